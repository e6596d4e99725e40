"""The targets that the theorems cover, and the depth that each theorem asks for."""

import math
from decimal import Decimal

from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.spec import Spec, TargetSpec
from mdcnn.targets.target import Ridge

_QUICK = 8  # the most dimensions in which a general sweep is quick enough for a guide


def ridge_problem(chosen: Problem | None) -> Problem:
    """The chosen target if Theorem 6 bounds its error, or else the sine."""
    ridge = chosen and chosen.target and chosen.target.ridge
    if chosen and ridge and ridge.alpha and ridge.lipschitz:
        return chosen
    return FunctionProblem.of(TargetSpec("sine"))


def smooth_problem(chosen: Problem | None) -> Problem:
    """The chosen target if Theorem 9 is the one that builds it, or else the Gaussian."""
    target = chosen and chosen.target
    if chosen and target and target.meets_theorem_9 and not target.ridge and target.dim <= _QUICK:
        return chosen
    return FunctionProblem.of(TargetSpec("gaussian"))


def proved_resolution(ridge: Ridge, accuracy: float) -> int:
    """The least N with L/(2N)^alpha <= accuracy. It can be past the range of a float."""
    lipschitz, alpha, wanted = (Decimal(str(v)) for v in (ridge.lipschitz, ridge.alpha, accuracy))
    return max(math.ceil((lipschitz / wanted) ** (1 / alpha) / 2), 1)


def proved_depth(problem: Problem, spec: Spec, accuracy: float) -> int:
    assert problem.target and problem.target.ridge
    n = proved_resolution(problem.target.ridge, accuracy)
    return Plan.of(problem, spec).outline(2 * n + 3).depth
