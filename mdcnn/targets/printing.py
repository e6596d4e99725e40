"""An expression as text that reads back as itself, or as LaTeX. Neither holds any typed text."""

from functools import partial

from mdcnn.targets.expression import INPUT, NUMBER, WEIGHTED, WINDOW, Expression
from mdcnn.targets.operations import REDUCTIONS

_SUM, _PRODUCT, _POWER, _ATOM = range(4)  # how tightly a piece of text holds together
Piece = tuple[str, int]

_LATEX = {
    "sqrt": r"\sqrt{%s}",
    "cbrt": r"\sqrt[3]{%s}",
    "abs": r"\left|%s\right|",
    "floor": r"\left\lfloor %s\right\rfloor",
    "ceil": r"\left\lceil %s\right\rceil",
    "log": r"\ln\left(%s\right)",
    "log2": r"\log_2\left(%s\right)",
    "log10": r"\log_{10}\left(%s\right)",
}


def plain(expression: Expression, names: tuple[str, ...] = ()) -> str:
    """The expression as text that parses back to it. `names` stand in for x1, x2, ..."""
    return expression.fold(partial(_write, names, False))[0]


def latex(expression: Expression, names: tuple[str, ...] = ()) -> str:
    return expression.fold(partial(_write, names, True))[0]


def _write(names: tuple[str, ...], typeset: bool, part: Expression, pieces: list[Piece]) -> Piece:
    def held(index: int, strength: int) -> str:
        text, own = pieces[index]
        return text if own >= strength else rf"\left({text}\right)" if typeset else f"({text})"

    name, texts = part.name, [text for text, _ in pieces]
    if not pieces:
        return _leaf(part, names, typeset)
    if name in ("+", "-"):
        return f"{texts[0]} {name} {held(1, _PRODUCT)}", _SUM
    if name == "negative":
        return f"-{held(0, _PRODUCT)}", _SUM
    if name == "/" and typeset:
        return rf"\frac{{{texts[0]}}}{{{texts[1]}}}", _POWER
    if name in ("*", "/"):
        left = texts[0] if part.arguments[0].name == "negative" else held(0, _PRODUCT)
        right = held(1, _POWER)
        sign = name if not typeset else r" \cdot " if right[0].isdigit() else r"\,"
        return left + sign + right, _SUM if left[0] == "-" else _PRODUCT
    if name == "^" and typeset:
        return f"{held(0, _ATOM)}^{{{texts[1]}}}", _POWER
    if name == "^":
        bare = part.arguments[0].constant is None and texts[1] != "1"
        return f"{held(0, _ATOM)}^{held(1, _ATOM + (not bare))}", _POWER
    inside, word = ", ".join(texts), name.removesuffix(" over")
    if not typeset:
        return f"{word}({inside})", _ATOM
    if name in _LATEX:
        return _LATEX[name] % inside, _ATOM
    return rf"\operatorname{{{word}}}{'_i' * (name in REDUCTIONS)}\left({inside}\right)", _ATOM


def _leaf(part: Expression, names: tuple[str, ...], typeset: bool) -> Piece:
    value = part.value
    if part.name == INPUT and value < len(names):
        return names[value], _ATOM
    if part.name == INPUT:
        return f"x_{{{value + 1}}}" if typeset else f"x{value + 1}", _ATOM
    if part.name == WINDOW:
        index = f"i+{value[0]}" if value[0] else "i"
        return f"x_{{{index}}}" if typeset else f"x[{index}]", _ATOM
    if part.name == WEIGHTED:
        return r"w \cdot x" if typeset else "w·x", _PRODUCT
    assert part.name == NUMBER
    if isinstance(value, str):
        return r"\pi" if typeset and value == "pi" else value, _ATOM
    digits, _, power = repr(value).removesuffix(".0").partition("e")
    if power and typeset:
        return rf"{digits} \cdot 10^{{{int(power)}}}".removeprefix(r"1 \cdot "), _PRODUCT
    return f"{digits}e{int(power)}" if power else digits, _SUM if value < 0 else _ATOM
