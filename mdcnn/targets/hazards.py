"""The places where a formula could break down."""

from typing import NamedTuple

from mdcnn.domain import Domain
from mdcnn.targets.expression import INPUT, Expression, apply, leaf
from mdcnn.targets.formula import parse
from mdcnn.targets.operations import OPERATIONS


class Hazard(NamedTuple):
    """Where the clearance falls to 0 a part may stop existing or, at a pole, blow up."""

    part: Expression
    clearance: Expression
    is_pole: bool


def hazards(expression: Expression, domain: Domain) -> list[Hazard]:
    """The formula's poles and edges that its bounds on the domain do not rule out."""
    found = []
    for part in expression.parts:
        if not part.arguments:
            continue
        operation, argument = OPERATIONS[part.name], part.arguments[-1]
        pole, edge = operation.pole, operation.edge
        if part.name == "^":
            argument, fixed = part.arguments[0], part.arguments[1].constant
            whole = fixed is not None and fixed.is_integer()
            pole = ("|x|" if whole else "x") if fixed is None or fixed < 0 else None
            edge = None if whole else "x"
        if (text := pole or edge) and argument.constant is None:
            clearance = parse(text).replaced({leaf(INPUT, 0): argument})
            clearance = apply("min over", clearance) if clearance.is_term else clearance
            if clearance.bounds(domain.low[None], domain.high[None]).low[0] <= 0:
                found.append(Hazard(part, clearance, pole is not None))
    return found
