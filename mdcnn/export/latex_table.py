"""A table as a complete LaTeX document. Long tables run over pages, and wide ones are split."""

from collections.abc import Iterator
from string import Template
from typing import TYPE_CHECKING, NamedTuple

from mdcnn.export.formats import Settings, json_text
from mdcnn.export.latex_text import LONGEST_WORD, escape, is_number, number

if TYPE_CHECKING:
    from pandas import DataFrame, Series

# Widths are in characters of the table's type, with 2 between columns.
_UPRIGHT, _SIDEWAYS, _WIDEST_COLUMN = 98, 146, 44
_EM = 0.56  # a generous character
_LONGEST_CELL = 1000  # a row cannot break across pages
_COMMENT_LINE = 1000  # TeX reads a line into a fixed buffer

_DOCUMENT = Template(r"""% A table exported by mdcnn. Its settings, as JSON:
$settings
\documentclass{article}
\usepackage[T1]{fontenc}
\IfFileExists{lmodern.sty}{\usepackage{lmodern}}{}
\usepackage[a4paper,$orientation,margin=15mm]{geometry}
\usepackage{array,longtable,textcomp}
\newcolumntype{L}[1]{>{\raggedright\arraybackslash}p{#1}}
\newcolumntype{R}[1]{>{\raggedleft\arraybackslash}p{#1}}
\renewcommand{\arraystretch}{1.2}
\setlength{\tabcolsep}{4pt}
\pagestyle{empty}
\begin{document}
\small
$tables
\end{document}
""")


class _Column(NamedTuple):
    cells: list[str]  # as LaTeX, the heading first
    width: int
    numeric: bool


def to_latex(frame: "DataFrame", settings: Settings) -> str:
    columns = [_column(str(name), values) for name, values in frame.items()]
    record = json_text(settings or {})
    lines = range(0, len(record), _COMMENT_LINE)
    return _DOCUMENT.substitute(
        settings="\n".join("% " + record[start : start + _COMMENT_LINE] for start in lines),
        orientation="portrait" if _width(columns) <= _UPRIGHT else "landscape",
        tables="\n".join(map(_longtable, _panels(columns))) if columns else "The table is empty.",
    )


def _column(name: str, values: "Series") -> _Column:
    # The heading may wrap, to about three lines.
    width = min(max([len(name) // 3, *map(len, name.split())]) + 1, LONGEST_WORD + 1)
    cells, numeric = [rf"\textbf{{{_text(name)}}}"], True
    for value, missing in zip(values, values.isna(), strict=True):
        if missing:
            cells.append("")
        elif is_number(value):
            cells.append(number(value))
            width = max(width, min(len(cells[-1].replace(r"\,", "")) - 1, 14))
        else:
            cells.append(_text(str(value)))
            width, numeric = max(width, len(str(value)) + 1), False
    return _Column(cells, min(width, _WIDEST_COLUMN), numeric)


def _text(text: str) -> str:
    return escape(text if len(text) <= _LONGEST_CELL else text[:_LONGEST_CELL] + "…")


def _width(columns: list[_Column]) -> int:
    return sum(column.width + 2 for column in columns)


def _panels(columns: list[_Column]) -> Iterator[list[_Column]]:
    """As many columns as fit a page. Each panel repeats the first, which names the rows."""
    panel = columns[:1]
    for column in columns[1:]:
        if _width([*panel, column]) > _SIDEWAYS:
            yield panel
            panel = columns[:1]
        panel.append(column)
    yield panel


def _longtable(columns: list[_Column]) -> str:
    layout = "".join(f"{'R' if c.numeric else 'L'}{{{c.width * _EM:.1f}em}}" for c in columns)
    cells = zip(*(column.cells for column in columns), strict=True)
    heading, *rows = (" & ".join(row) + r" \\" for row in cells)
    head = [rf"\begin{{longtable}}{{{layout}}}", r"\hline", heading, r"\hline", r"\endhead"]
    return "\n".join([*head, r"\hline", r"\endfoot", *rows, r"\end{longtable}"])
