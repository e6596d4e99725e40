"""Pasted LaTeX as the plain notation."""

import re
from typing import Any, NoReturn

from pylatexenc import latex2text, latexwalker, macrospec

from mdcnn.errors import InputError, quote
from mdcnn.targets.operations import ALIASES, FUNCTIONS

_FRACTIONS = ("frac", "dfrac", "tfrac")
_WRAPPERS = ("operatorname", "mathrm", "mathit", "text")
_SPACING = ("left", "right", "big", "Big", "bigl", "bigr", "Bigl", "Bigr", "displaystyle", "quad")
_SIGNS = {"cdot": "*", "times": "*", "div": "/", "{": "(", "}": ")"}
_SIGNS |= {"lvert": "|", "rvert": "|", "vert": "|"}
_SIGNS |= {"lfloor": " floor(", "rfloor": ")", "lceil": " ceil(", "rceil": ")"}
_SIGNS |= {name: f" {name}" for name in (*FUNCTIONS, *ALIASES, "pi") if name != "sqrt"}
_SIGNS |= dict.fromkeys((*_SPACING, *",;:! "), " ")


def from_latex(text: str) -> str:
    if mixed := re.search(r"(?<![\d.^_])(\d+)\s*\\[dt]?frac\s*\{(\d+)\}\{(\d+)\}", text):
        whole, part = mixed[1], f"{mixed[2]}/{mixed[3]}"
        raise InputError(
            f"The formula can be read in two ways; write ({whole} + {part}) or {whole}*({part})."
        )
    arguments = dict.fromkeys(_FRACTIONS, "{{") | dict.fromkeys(_WRAPPERS, "{") | {"sqrt": "[{"}
    # A fraction keeps its braces: after \sin they need not end the argument, as brackets would.
    writers: dict[str, Any] = dict.fromkeys(_FRACTIONS, "{(%s)/(%s)}")
    writers |= dict.fromkeys(_WRAPPERS, _unwrapped) | {"sqrt": _root} | _SIGNS
    reading, writing = macrospec.LatexContextDb(), macrospec.LatexContextDb()
    reading.add_context_category("formula", [macrospec.MacroSpec(*m) for m in arguments.items()])
    writing.add_context_category("formula", [latex2text.MacroTextSpec(*m) for m in writers.items()])
    writing.set_unknown_macro_spec(latex2text.MacroTextSpec("", _unknown))
    writer = latex2text.LatexNodes2Text(
        writing, keep_braced_groups=True, keep_braced_groups_minlen=0, keep_comments=True
    )
    try:
        walker = latexwalker.LatexWalker(text, reading, tolerant_parsing=False)
        return str(writer.nodelist_to_text(walker.get_latex_nodes()[0]))
    except (latexwalker.LatexWalkerError, RecursionError, AttributeError):
        raise InputError(
            "The LaTeX is incomplete or nested too deeply; check its braces and dollar signs."
        ) from None


def _unwrapped(node: Any, l2tobj: Any) -> str:
    return f" {l2tobj.node_arg_to_text(node, 0)}"


def _root(node: Any, l2tobj: Any) -> str:
    degree, inside = (l2tobj.node_arg_to_text(node, index).strip() for index in (0, 1))
    if degree in ("", "3"):
        return f" {'cbrt' if degree else 'sqrt'}({inside})"
    return f"(({inside})^(1/({degree})))"


def _unknown(node: Any) -> NoReturn:
    command = quote("\\" + node.macroname).replace("\\\\", "\\")
    raise InputError(
        f"The formula cannot contain {command}; "
        "use \\frac, \\sqrt, \\pi, functions such as \\sin, and sum(x[i]) for a sum."
    )
