"""Split what people type or paste into tokens with one spelling each."""

import re
import unicodedata

from mdcnn import limits
from mdcnn.errors import InputError, quote
from mdcnn.targets.operations import ALIASES, CONSTANTS, FUNCTIONS, REDUCTIONS

BRACKETS = {"(": ")", "[": "]", "{": "}"}
OPEN_BAR, CLOSE_BAR = "|<", ">|"
NUMBER_TOKEN = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:e[-+]?[0-9]+)?")
INPUT_TOKEN = re.compile(r"x\[i(?:[-+][0-9]{1,3})?\]|x[0-9]+|[xyzt]")
NUMPY_SINC = "np.sinc"  # sin(pi x)/(pi x), where sinc is sin(x)/x
CALLS = {*FUNCTIONS, *(name.removesuffix(" over") for name in REDUCTIONS), NUMPY_SINC}

_SIGNS = {"−–—‐‑": "-", "×·⋅∙•∗": "*", "÷⁄∕": "/", "∣│": "|", "π": "pi ", "\u200b\ufeff": ""}
_PLAIN = str.maketrans({sign: plain for signs, plain in _SIGNS.items() for sign in signs})
_BEFORE_UNICODE = [
    (r"[⁰¹²³⁴-⁹⁺⁻⁽⁾ˣʸᶻᵗ]+", r"^(\g<0>)"),
    (r"([0-9]*)([¼-¾⅐-⅞])", r"(0\1+\2)"),  # 1½
]
_AFTER_UNICODE = [
    (r"^\s*[a-z]\s*(\([\w\s,]*\)\s*)?:?=", ""),  # f(x, y) =
    (r"(?<![a-z])(np|numpy)\.sinc\b", NUMPY_SINC),
    (r"(?<![a-z])(np|numpy|math)\.(?!sinc\b)", ""),
    (r"(x|log)\s*_(?:([0-9]+)|\{([0-9]+)\})", r"\1\2\3"),
    (r"x\[\s*([0-9]+)\s*\]", r"x\1"),
    (r"x(?:\[|_\{)\s*i\s*([-+]?)\s*([0-9]*)\s*[\]}]|x_i", r"x[i\1\2]"),
    (r"\*\*", "^"),
]
_NAMES = "|".join(map(re.escape, sorted([*CALLS, *ALIASES, *CONSTANTS], key=len, reverse=True)))
# log3(x) is not a product, so it matches nothing and is refused.
_TOKEN = re.compile(
    rf"\s*((?!log(?!(?:2|10)(?![0-9.]))[0-9])"
    rf"(?:{NUMBER_TOKEN.pattern}|{_NAMES}|{INPUT_TOKEN.pattern}|[-+*/^()\[\]{{}}|,√]))"
)


def tokens(text: str) -> list[str]:
    """The text's numbers, names and signs in order, with each bar marked as opening or closing."""
    if not isinstance(text, str):
        raise InputError(f"The formula {quote(text)} is not text; put it in quotes.")
    limits.FORMULA_LENGTH.refuse_above(len(text), "The formula", "shorten it")
    if "\\" in text or "$" in text:
        from mdcnn.targets.latex import from_latex  # slow to import, and seldom wanted

        text = from_latex(text)
    plain = unicodedata.normalize("NFKC", _rewrite(text, _BEFORE_UNICODE))
    plain = _rewrite(plain.lower().translate(_PLAIN), _AFTER_UNICODE).strip()
    found, position = [], 0
    while position < len(plain):
        match = _TOKEN.match(plain, position)
        if match is None:
            raise _unknown(plain, position)
        found.append(ALIASES.get(match[1], match[1]))
        position = match.end()
    if not found:
        raise InputError("The formula is empty; type one, such as sin(3x).")
    return _pair_bars(found)


def _rewrite(text: str, rules: list[tuple[str, str]]) -> str:
    for pattern, replacement in rules:
        text = re.sub(pattern, replacement, text)
    return text


def _unknown(text: str, position: int) -> InputError:
    words = re.finditer(r"[^\W\d]\w*|\S", text)
    word = next(match[0] for match in words if match.end() > position)
    return InputError(
        f"The formula cannot contain {quote(word)}; use numbers, inputs such as x1 or t, "
        "+ - * / ^, pi, e and functions such as sin, exp, log, sqrt, abs and max."
    )


def check_nesting(depth: int) -> None:
    limits.FORMULA_NESTING.refuse_above(depth, "The formula", "write it more simply")


# (bars still open, whether a value has just ended) -> (oddness, the places of the closing bars)
_Readings = dict[tuple[int, bool], tuple[int, tuple[int, ...]]]


def _pair_bars(found: list[str]) -> list[str]:
    """Say which bars open and which close, by the least odd reading that pairs them all."""
    start: _Readings = {(0, False): (0, ())}
    levels = [start]  # bars pair up within one pair of brackets
    closing: set[int] = set()
    for place, token in enumerate(found):
        if token == "|":
            levels[-1] = _read_bar(
                levels[-1], place, found[place + 1 : place + 2] in (["+"], ["-"])
            )
            continue
        if token in BRACKETS:
            levels.append(start)
            check_nesting(len(levels) - 1)
            continue
        if token in BRACKETS.values() and len(levels) > 1:
            closing.update(_closing_bars(levels.pop()))
        ends_value = token not in CALLS and token not in "+-*/^,√"
        best_last = sorted(levels[-1].items(), key=lambda item: item[1], reverse=True)
        levels[-1] = {(bars, ends_value): reading for (bars, _), reading in best_last}
    closing.update(place for level in levels for place in _closing_bars(level))
    return [
        token if token != "|" else CLOSE_BAR if place in closing else OPEN_BAR
        for place, token in enumerate(found)
    ]


def _read_bar(readings: _Readings, place: int, before_sign: bool) -> _Readings:
    options = []
    for (bars, after_value), (oddness, closing) in readings.items():
        if bars and after_value:
            options.append(((oddness, (*closing, place)), (bars - 1, True)))
        if bars < limits.FORMULA_NESTING.most:
            # |x|y|z| is a product, yet |2|x|-1| is not |2| x |-1|.
            extra = (bool(bars) + 2 * before_sign) if after_value else 0
            options.append(((oddness + extra, closing), (bars + 1, False)))
    if not options:
        check_nesting(limits.FORMULA_NESTING.most + 1)
    return {state: reading for reading, state in sorted(options, reverse=True)}


def _closing_bars(readings: _Readings) -> tuple[int, ...]:
    paired = [reading for (bars, _), reading in readings.items() if bars == 0]
    if not paired:
        raise InputError("The formula's bars | | do not pair up; check them, or write abs(...).")
    return min(paired)[1]
