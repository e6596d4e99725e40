"""Any text or number as LaTeX that pdflatex sets with its standard fonts."""

import math
import unicodedata
from decimal import Decimal
from functools import lru_cache
from numbers import Integral, Real

LONGEST_WORD = 24  # a longer one may break anywhere


def _commands(characters: str, names: str, form: str) -> dict[str, str]:
    return {c: form % name for c, name in zip(characters, names.split(), strict=True)}


_SYMBOLS = {
    **{c: "\\" + c for c in "#$%&_{}"},
    **{c: "{" + c + "}" for c in "[]*"},  # after a row's end these would be its options
    **_commands(
        "\\~^<>|`–—‘’“”…°£€¥§©®¿¡‰•",
        "backslash asciitilde asciicircum less greater bar asciigrave endash emdash quoteleft "
        "quoteright quotedblleft quotedblright ellipsis degree sterling euro yen section copyright "
        "registered questiondown exclamdown perthousand bullet",
        r"\text%s{}",
    ),
    **_commands("«»", "guillemotleft guillemotright", r"\%s{}"),
    **_commands("ßæÆœŒøØłŁđĐðÐþÞı", "ss ae AE oe OE o O l L dj DJ dh DH th TH i", r"\%s{}"),
    **_commands(
        "αβγδεζηθικλμνξπρςστυφχψωΓΔΘΛΞΠΣΥΦΨΩ",
        "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho "
        "varsigma sigma tau upsilon varphi chi psi omega "
        "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega",
        r"$\%s$",
    ),
    **dict(zip("ΑΒΕΖΗΙΚΜΝΟΡΤΧο⁄", "ABEZHIKMNOPTXo/", strict=True)),
    **_commands(
        "×·÷±≤≥≠≈∞√∑∏∫∂∈→←⌈⌉⌊⌋‖",
        "times cdot div pm leq geq neq approx infty surd Sigma Pi int partial in rightarrow "
        "leftarrow lceil rceil lfloor rfloor Vert",
        r"$\%s$",
    ),
    "−": "$-$",
}
_ACCENTS = _commands(
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
    "` ' ^ ~ = u . \" r H v d c k",
    r"\%s",
)
_SCRIPTS = {"<super>": r"\textsuperscript", "<sub>": r"\textsubscript"}


def escape(text: str) -> str:
    words = unicodedata.normalize("NFC", text).split()
    joined = " ".join(
        (r"\allowbreak{}" if len(word) > LONGEST_WORD else "").join(map(_character, word))
        for word in words
    )
    return joined.replace("--", "-{}-{}")


@lru_cache(maxsize=1024)
def _character(character: str) -> str:
    if character in _SYMBOLS:
        return _SYMBOLS[character]
    if unicodedata.category(character) in ("Cc", "Cf", "Mn"):  # takes no room of its own
        return ""
    if character.isascii():
        return character
    parts = unicodedata.normalize("NFKD", character)
    if parts == character:
        return rf"{{[}}U+{ord(character):04X}{{]}}"  # no standard font has it
    latex = ""
    for part in parts:
        latex = f"{_ACCENTS[part]}{{{latex}}}" if part in _ACCENTS else latex + _character(part)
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
