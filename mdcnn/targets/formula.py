"""Read a formula as a textbook would. The text is matched against this grammar, never executed.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | power}      the last is 2x
signed  = ("+" | "-") signed | power
power   = atom ["^" signed]
atom    = number | constant | input | (sum) | "|" sum "|" | "√" signed | call
call    = function ["^" signed] ((sum {"," sum}) | signed {power})
"""

from functools import reduce

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.targets.expression import (
    ANY_COUNT,
    CONSTANTS,
    FUNCTIONS,
    NEGATE,
    OPERATORS,
    Expression,
    Input,
    apply,
    number,
    power,
)
from mdcnn.targets.notation import (
    BRACKETS,
    CLOSE_BAR,
    INPUT,
    NUMBER,
    OPEN_BAR,
    check_nesting,
    tokens,
)

_END = ""
_BARS = {OPEN_BAR: "|", CLOSE_BAR: "|"}


def parse(text: str, profile: bool = False) -> Expression:
    """A function of x1, x2, ..., or for a profile, of t alone."""
    parser = _Parser(tokens(text), profile)
    expression = parser.sum()
    parser.expect(_END)
    return expression


class _Parser:
    def __init__(self, found: list[str], profile: bool) -> None:
        self.tokens = [*found, _END]
        self.profile = profile
        self.place = 0
        self.depth = 0

    @property
    def next(self) -> str:
        return self.tokens[self.place]

    def take(self) -> str:
        self.place += 1
        return self.tokens[self.place - 1]

    def accept(self, *choices: str) -> str | None:
        return self.take() if self.next in choices else None

    def expect(self, token: str) -> None:
        if self.next == token:
            self.take()
        elif self.next == _END:
            raise InputError(f"The formula leaves a bracket open; close it with {quote(token)}.")
        else:
            raise self.misplaced()

    def misplaced(self) -> InputError:
        before = "".join(_BARS.get(token, token) for token in self.tokens[: self.place][-6:])
        if self.next == _END:
            return InputError(f"The formula stops short after {quote(before)}; add what follows.")
        where = f"after {quote(before)}" if before else "at its start"
        way_out = "check the brackets and operators there"
        if self.next == ",":
            way_out = "write decimals with a point, as in 0.5"
        elif NUMBER.fullmatch(self.next):
            way_out = "put * or ^ before the number"
        token = quote(_BARS.get(self.next, self.next))
        return InputError(f"The formula has a stray {token} {where}; {way_out}.")

    def at_symbol(self) -> bool:
        return self.next in CONSTANTS or bool(INPUT.fullmatch(self.next))

    def at_factor(self) -> bool:
        """Does a product go on without a sign? Never with a number: t2 could be 2t or t^2."""
        return self.at_symbol() or self.next in (*FUNCTIONS, *BRACKETS, OPEN_BAR, "√")

    def sum(self) -> Expression:
        total = self.product()
        while sign := self.accept("+", "-"):
            total = apply(OPERATORS[sign], total, self.product())
        return total

    def product(self) -> Expression:
        total, sign = self.signed(), None
        while True:
            if sign == "/" and self.at_factor():
                raise InputError(
                    "A division like 1/2x can be read in two ways; write 1/(2x) or 1/2*x."
                )
            sign = "*" if self.at_factor() else self.accept("*", "/")
            if sign is None:
                return total
            total = apply(OPERATORS[sign], total, self.signed())

    def signed(self) -> Expression:
        check_nesting(self.depth)  # every recursion passes through here
        self.depth += 1
        sign = self.accept("+", "-")
        value = self.signed() if sign else self.power()
        self.depth -= 1
        return apply(NEGATE, value) if sign == "-" else value

    def power(self) -> Expression:
        exponential = self.next == "e"
        base = self.atom()
        if not self.accept("^"):
            return base
        exponent = self.signed()
        bare = self.tokens[self.place - 1] not in BRACKETS.values()
        if exponential and bare and exponent.constant is not None and self.at_factor():
            raise InputError("A power like e^2x can be read in two ways; write e^(2x) or e^2*x.")
        return power(base, exponent)

    def atom(self) -> Expression:
        if NUMBER.fullmatch(self.next):
            return number(float(self.take()))
        if not self.at_factor():
            raise self.misplaced()
        token = self.take()
        if token in CONSTANTS:
            return number(CONSTANTS[token])
        if token in FUNCTIONS:
            return self.call(token)
        if token == "√":
            return apply(FUNCTIONS["sqrt"], self.signed())
        if INPUT.fullmatch(token):
            return Expression((Input(self.input_index(token)),))
        inside = self.sum()
        self.expect(BRACKETS.get(token, CLOSE_BAR))
        return inside if token in BRACKETS else apply(FUNCTIONS["abs"], inside)

    def input_index(self, name: str) -> int:
        if self.profile:
            if name not in ("t", "x"):
                raise InputError(f"A profile has one input, so not {quote(name)}; write t.")
            return 0
        index = int(name[1:]) - 1 if name[1:] else "xyz".find(name)
        if not 0 <= index < limits.DIMENSION.most:
            raise InputError(
                f"A formula has no input {quote(name)}; "
                f"use x1 to x{limits.DIMENSION.most}, or x, y and z."
            )
        return index

    def call(self, name: str) -> Expression:
        operation = FUNCTIONS[name]
        exponent = self.signed() if self.accept("^") else None
        if exponent is not None and (exponent.constant is None or exponent.constant < 0):
            raise InputError(
                f"Only a positive number can be the power in {name}^2(x); "
                f"write {name}(x)^-1 for a reciprocal, or name an inverse, such as asin."
            )
        arguments = self.bracketed_arguments() if self.next in BRACKETS else [self.bare_argument()]
        if name in ANY_COUNT and len(arguments) > 1:
            value = reduce(lambda left, right: apply(operation, left, right), arguments)
        elif len(arguments) == operation.arity:
            value = apply(operation, *arguments)
        elif operation.arity == 1:
            raise InputError(f"{name} takes one argument; remove the comma, or write 0,5 as 0.5.")
        else:
            raise InputError(f"{name} takes two arguments; write {name}(a, b).")
        return value if exponent is None else power(value, exponent)

    def bracketed_arguments(self) -> list[Expression]:
        closing = BRACKETS[self.take()]
        arguments = [self.sum()]
        while self.accept(","):
            arguments.append(self.sum())
        self.expect(closing)
        return arguments

    def bare_argument(self) -> Expression:
        """All of 2 pi x in sin 2 pi x, but only x in sin x cos y and in sin x (1 + y)."""
        value = self.signed()
        while (self.at_symbol() and self.tokens[self.place - 1] != CLOSE_BAR) or (
            value.constant is not None and self.at_factor() and self.next not in FUNCTIONS
        ):
            value = apply(OPERATORS["*"], value, self.signed())
        return value
