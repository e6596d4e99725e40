"""Any text or number as LaTeX that pdflatex sets with its standard fonts."""

import math
import re
import unicodedata
from decimal import Decimal
from functools import lru_cache
from numbers import Integral, Real

from pylatexenc.latexencode import unicode_to_latex

LONGEST_WORD = 24  # a longer one may break anywhere

# Half of pylatexenc's commands need further fonts or packages, so it gets only these characters.
_IN_STANDARD_FONTS = re.compile(r"[ -·¹-ķĹ-ňŊ-žΑ-ΡΣ-Ωα-ω–—‘’“”…‰•€⁄−≤≥≠≈∞√∑∏∫∂∈→←⌈⌉⌊⌋‖]")
_LITERAL = {
    **{c: "{" + c + "}" for c in "[]*"},  # after a row's end these would be its options
    '"': '"',  # this and the next would become curly quotes
    "`": r"\textasciigrave{}",
}
# For letters that pylatexenc lacks, as in Vietnamese: each combining accent's command.
_ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        "`'^~=u.\"rHvdck",
        strict=True,
    )
)
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}


def escape(text: str) -> str:
    """LaTeX that prints this text on one line. A character that no font has shows its code."""
    words = unicodedata.normalize("NFC", text).split()
    joined = " ".join(
        (r"\allowbreak{}" if len(word) > LONGEST_WORD else "").join(map(_character, word))
        for word in words
    )
    return joined.replace("--", "-{}-{}")


@lru_cache(maxsize=1024)
def _character(character: str) -> str:
    if unicodedata.category(character) in ("Cc", "Cf", "Mn"):  # takes no room of its own
        return ""
    if _IN_STANDARD_FONTS.match(character):
        return _LITERAL.get(character) or unicode_to_latex(character)
    parts = unicodedata.normalize("NFKD", character)
    if parts == character:
        return rf"{{[}}U+{ord(character):04X}{{]}}"  # no standard font has it
    latex = ""
    for part in parts:
        latex = rf"\{_ACCENTS[part]}{{{latex}}}" if part in _ACCENTS else latex + _character(part)
    script = _SCRIPTS.get(unicodedata.decomposition(character).partition(" ")[0])
    return f"{script}{{{latex}}}" if script else latex


def is_number(cell: object) -> bool:
    return isinstance(cell, Real) and not isinstance(cell, bool)


def number(value: float) -> str:
    """Whole numbers in full below 10^12, and otherwise to four significant digits."""
    if value in (math.inf, -math.inf):
        return r"$\infty$" if value > 0 else r"$-\infty$"
    # Decimal, since a count can be past the range of a float.
    exact = Decimal(int(value) if isinstance(value, Integral) else float(value))
    if not exact or 1e-4 <= abs(exact) < 10**12:
        digits = f"{exact:,.0f}" if abs(exact) >= 1000 else f"{float(exact):.4g}"
        return "$" + digits.replace(",", r"\,") + "$"
    digits, power = f"{exact:.3e}".split("e")
    return rf"${float(digits):g} \times 10^{{{int(power)}}}$"
