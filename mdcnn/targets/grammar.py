"""Turn tokens into an expression, by this grammar. Each rule is a method of `Parser`.

sum     = product {("+" | "-") product}
product = signed {("*" | "/") signed | signed}      the last is 2x
signed  = ("+" | "-") signed | power
power   = atom ["^" signed]
atom    = number | constant | input | (sum) | "|" sum "|" | "√" signed | call
call    = function ["^" signed] ((sum {"," sum}) | signed {signed})
"""

from collections.abc import Callable
from functools import reduce

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.targets.expression import INPUT, NUMBER, WINDOW, Expression, apply, leaf, number
from mdcnn.targets.notation import (
    BRACKETS,
    CALLS,
    CLOSE_BAR,
    INPUT_TOKEN,
    NUMBER_TOKEN,
    NUMPY_SINC,
    OPEN_BAR,
    check_nesting,
)
from mdcnn.targets.operations import ANY_COUNT, CONSTANTS, FUNCTIONS

_END = ""
_BARS = {OPEN_BAR: "|", CLOSE_BAR: "|"}


class Parser:
    def __init__(self, found: list[str], profile: bool, is_second: bool) -> None:
        self.tokens = [*found, _END, _END]
        self.profile = profile
        self.is_second = is_second  # of the two readings of an unclear formula
        self.place = 0
        self.depth = 0
        self.neighbours: dict[Expression, int] | None = None  # of the term being read: x[i+k] -> k

    @property
    def next(self) -> str:
        return self.tokens[self.place]

    @property
    def after_next(self) -> str:
        return self.tokens[self.place + 1]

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
        elif NUMBER_TOKEN.fullmatch(self.next):
            way_out = "put * or ^ before the number"
        token = quote(_BARS.get(self.next, self.next))
        return InputError(f"The formula has a stray {token} {where}; {way_out}.")

    def at_symbol(self) -> bool:
        return self.next in CONSTANTS or bool(INPUT_TOKEN.fullmatch(self.next))

    def at_factor(self) -> bool:
        """Whether a factor follows without a sign. A number never does: t2 could be 2t or t^2."""
        return self.at_symbol() or self.next in (*CALLS, *BRACKETS, OPEN_BAR, "√")

    def could_go_on(self, signs: str = "*/") -> bool:
        """Whether what follows might belong to a bare argument. Another function never does."""
        if self.next in tuple(signs):
            return self.after_next not in (*CALLS, "√")
        return self.at_factor() and self.next not in (*CALLS, "√")

    def extended(self, value: Expression, unclear: Callable[[], bool]) -> Expression:
        """In the second reading, `value` goes on through the factors that might belong to it."""
        while self.is_second and unclear():
            value = apply(self.accept("*", "/") or "*", value, self.signed())
        return value

    def whole(self) -> Expression:
        value = self.sum()
        self.expect(_END)
        return value

    def sum(self) -> Expression:
        total = self.product()
        while sign := self.accept("+", "-"):
            total = apply(sign, total, self.product())
        return total

    def product(self) -> Expression:
        total = self.signed()
        while sign := "*" if self.at_factor() else self.accept("*", "/"):
            factor = self.signed()
            if sign == "/":  # 1/2x
                factor = self.extended(factor, self.at_factor)
            total = apply(sign, total, factor)
        return total

    def signed(self) -> Expression:
        check_nesting(self.depth)  # every recursion passes through here
        self.depth += 1
        sign = self.accept("+", "-")
        value = self.signed() if sign else self.power()
        self.depth -= 1
        return apply("negative", value) if sign == "-" else value

    def power(self) -> Expression:
        first, base = self.next, self.atom()
        if not self.accept("^"):
            return base
        exponent = self.signed()
        fixed = exponent.constant

        def unclear() -> bool:
            if self.next == "/":  # x^1/2 and e^-x^2/2, but not x^2/2 or e^x/x
                by_number = bool(NUMBER_TOKEN.fullmatch(self.after_next))
                return by_number and (fixed in (1, -1) or (fixed is None and grows))
            # e^2x, 2^xy and e^-2*t, but not e^2*x
            return grows and self.could_go_on("*" if fixed is not None and fixed < 0 else "")

        grows = first == "e" or (first != "10" and bool(NUMBER_TOKEN.fullmatch(first)))
        grows = grows or (base.constant is not None and fixed is None)
        if self.tokens[self.place - 1] not in (*BRACKETS.values(), CLOSE_BAR):
            exponent = self.extended(exponent, unclear)
        return apply("^", base, exponent)

    def atom(self) -> Expression:
        if NUMBER_TOKEN.fullmatch(self.next):
            return number(float(self.take()))
        if not self.at_factor():
            raise self.misplaced()
        token = self.take()
        if token in CONSTANTS:
            return leaf(NUMBER, token)
        if token in CALLS:
            return self.call(token)
        if token == "√":
            return apply("sqrt", self.radicand())
        if INPUT_TOKEN.fullmatch(token):
            return self.input(token)
        inside = self.sum()
        self.expect(BRACKETS.get(token, CLOSE_BAR))
        return inside if token in BRACKETS else apply("abs", inside)

    def radicand(self) -> Expression:
        """Read what stands under √. √2x is unclear; √3/2 and √(1+y)x are not."""
        closed, value = self.next in (*BRACKETS, OPEN_BAR), self.signed()
        signs = "*/" if value.constant is None else ""
        return value if closed else self.extended(value, lambda: self.could_go_on(signs))

    def input(self, name: str) -> Expression:
        if self.profile:
            if name not in ("t", "x"):
                raise InputError(f"A profile has one input, so not {quote(name)}; write t.")
            return leaf(INPUT, 0)
        if "i" in name:
            if self.neighbours is None:
                raise InputError(
                    f"{name} needs a sum, mean, prod, max or min around it; write sum({name})."
                )
            waiting = leaf(WINDOW, (name, self.depth))  # until the term's span is known
            self.neighbours[waiting] = int(name[3:-1] or 0)
            return waiting
        index = int(name[1:]) - 1 if name[1:] else "xyz".find(name)
        if not 0 <= index < limits.DIMENSION.most:
            raise InputError(
                f"A formula has no input {quote(name)}; "
                f"use x1 to x{limits.DIMENSION.most}, or x, y and z."
            )
        return leaf(INPUT, index)

    def call(self, name: str) -> Expression:
        exponent = self.signed() if self.accept("^") else None
        if exponent is not None and (exponent.constant is None or exponent.constant < 0):
            raise InputError(
                f"Only a positive number can be the power in {name}^2(x); "
                f"write {name}(x)^-1 for a reciprocal, or name an inverse, such as asin."
            )
        if name == NUMPY_SINC:
            value = apply("sinc", apply("*", leaf(NUMBER, "pi"), *self.arguments(name)))
        elif name not in FUNCTIONS or (name in ("min", "max") and not self.has_comma()):
            value = self.reduction(name)
        elif name in ANY_COUNT:
            value = reduce(lambda left, right: apply(name, left, right), self.arguments(name))
        else:
            value = apply(name, *self.arguments(name))
        return value if exponent is None else apply("^", value, exponent)

    def has_comma(self) -> bool:
        """Whether the brackets that follow hold several arguments."""
        level = 0
        for token in self.tokens[self.place :]:
            level += (token in BRACKETS) - (token in BRACKETS.values())
            if level == 0 or (level, token) == (1, ","):
                break
        return level > 0

    def reduction(self, name: str) -> Expression:
        """Read a sum or the like, which runs over every i at which all its term's inputs exist."""
        outer, self.neighbours = self.neighbours, {}
        term = self.atom() if self.next in BRACKETS else None
        neighbours, self.neighbours = self.neighbours, outer
        if term is None or not neighbours:
            two = f"two arguments, as in {name}(x, y), or " * (name in FUNCTIONS)
            raise InputError(f"{name} takes {two}a term in x[i]; write {name}(x[i]^2), say.")
        first, last = min(neighbours.values()), max(neighbours.values())
        limits.DIMENSION.refuse_above(last - first + 1, "The term", "use nearer neighbours")
        windows = {n: leaf(WINDOW, (k - first, last - k)) for n, k in neighbours.items()}
        return apply(f"{name} over", term.replaced(windows))

    def arguments(self, name: str) -> list[Expression]:
        if self.next in BRACKETS:
            closing = BRACKETS[self.take()]
            found = [self.sum()]
            while self.accept(","):
                found.append(self.sum())
            self.expect(closing)
            if closing == "}":  # LaTeX's braces do not show, so \sin\frac{\pi}{2}t is unclear
                found[-1] = self.extended(found[-1], self.at_symbol)
        else:
            found = [self.bare_argument(name)]
        arity = FUNCTIONS[name.removeprefix("np.")].arity
        if len(found) == arity or (name in ANY_COUNT and len(found) > arity):
            return found
        if arity == 1:
            raise InputError(f"{name} takes one argument; remove the comma, or write 0,5 as 0.5.")
        raise InputError(f"{name} takes two arguments; write {name}(a, b).")

    def bare_argument(self, name: str) -> Expression:
        """Read an argument without brackets: 2 pi x in sin 2 pi x, but only x in sin x cos y."""
        start, value = self.place, self.signed()
        while (self.at_symbol() and self.tokens[self.place - 1] != CLOSE_BAR) or (
            value.constant is not None and self.at_factor() and self.next not in CALLS
        ):
            # Another plain input belongs to it, as in sin xy; the e in cos 5t e^-t may not.
            taken = self.tokens[start : self.place]
            is_new = INPUT_TOKEN.fullmatch(self.next) and self.next not in taken
            is_clear = value.constant is not None or (is_new and self.after_next != "^")
            if self.is_second and (not is_clear or name in ("sqrt", "cbrt")):
                return value
            value = apply("*", value, self.signed())
        if self.tokens[self.place - 1] == CLOSE_BAR:
            return value
        cancels = self.next == "/" and INPUT_TOKEN.fullmatch(self.after_next)  # as sin t/t would
        if cancels and self.after_next in self.tokens[start : self.place]:
            return value
        return self.extended(value, self.could_go_on)
