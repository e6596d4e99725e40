"""Running the network on a typed case, or on uploaded rows."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mdcnn import limits, tables
from mdcnn.arrays import Array
from mdcnn.charts.specimens import specimens
from mdcnn.errors import InputError
from mdcnn.experiment.result import Result
from mdcnn.export.sheets import SHEET_ENDINGS, export_sheet
from mdcnn.network import Network
from mdcnn.table_choices import Choices, Question
from mdcnn.tables.dates import DAYS, date_text
from mdcnn.tables.matching import network_inputs
from mdcnn.tables.numerals import CLOCKS
from mdcnn.tables.prediction import grid_cells
from mdcnn.tables.sheet import predicted_sheet
from mdcnn.text import plural
from mdcnn.ui import reading_controls, show, table_text, uploads
from mdcnn.ui.table_shape import SHOWN

_DOWNLOADS = {".xlsx": "Download for Excel", ".csv": "Download as CSV"}
_UPLOADS = (  # by the axes of the network's grid
    "Or upload new rows",
    "Upload signals, one to a row",
    "Upload a picture, a zip of pictures, or rows of pixels",
)


def one_case(result: Result) -> None:
    """A box for each column, starting at a middling real row if there are rows."""
    if result.network.grid:  # nobody types a signal
        return
    sources = network_inputs(result.network)
    start = _typical_input(result)
    case: dict[str, object] = {}
    boxes = st.container(horizontal=True)
    for index, column in enumerate(dict.fromkeys(source.column for source in sources)):
        own = [source for source in sources if source.column == column]
        label = show.plain(column if result.network.inputs else result.input_names[index])
        label += f" ({show.plain(own[0].unit)})" * (own[0].unit not in ("", "%", DAYS, *CLOCKS))
        low, high = own[0].low, own[0].high
        if own[0].unit == DAYS:
            help_text = f"Fitted from {date_text(low)} to {date_text(high)}."
            typical = date_text(start[sources.index(own[0])])
            case[column] = boxes.text_input(label, typical, help=help_text, width=170)
        elif own[0].category is None:
            case[column] = boxes.number_input(
                label,
                value=float(start[sources.index(own[0])]),
                step=float(f"{(high - low) / 20:.1g}") or 1.0,
                format="%g",
                help=f"Fitted from {low:.6g} to {high:.6g}.",
                width=170,
            )
        else:
            categories = [source.category for source in own]
            case[column] = boxes.selectbox(
                label, categories, help="A category in the table.", width=170
            )
    try:
        row = tables.predict(result.network, tables.from_case(case)).iloc[0]
        answer, flag = table_text.answer_text(result, row), row["flag"]
    except Question:
        answer, flag = "", "write the date with its year first, as in 2026-03-01"
    if answer:
        show.paragraph(f"Predicted {result.network.outcome or 'output'}: {answer}", "lead")
    show.notes([f"Take care: {flag}."] * bool(flag))


def _typical_input(result: Result) -> Array:
    if rows := result.dataset:
        ranks = pd.DataFrame(rows.x[:2000]).rank(pct=True)
        return rows.x[int((ranks - 0.5).abs().sum(axis=1).argmin())]
    domain = result.network.input_domain
    return domain.from_unit(np.full(domain.dim, 0.2 if domain.dim <= 25 else 0.05))


@dataclass
class _NewRows:
    """An uploaded file, and what was last made of it."""

    data: bytes
    name: str
    choices: Choices = field(default_factory=Choices)
    network: Network | None = None
    table: tables.Table | None = None
    found: pd.DataFrame | None = None

    def read(self, network: Network) -> tables.Table:
        if self.table is None or self.network is not network:
            self.table = tables.read_new(network, self.data, self.name, self.choices)
            self.network, self.found = network, None
        return self.table

    def predictions(self, network: Network) -> pd.DataFrame:
        table = self.read(network)
        if self.found is None:
            self.found = tables.predict(network, table)
        return self.found


def new_rows(result: Result) -> None:
    network = result.network

    def take(new: _NewRows) -> None:
        new.read(network)
        st.session_state["new rows"] = new

    def replace_file(data: bytes, name: str) -> None:
        st.session_state.pop("new rows", None)  # or their predictions would pass for this file's
        take(_NewRows(data, name))

    label = _UPLOADS[len(network.grid or ())]
    help_text = "Columns are matched by name. The column to predict may be missing."
    uploads.upload(label, "rows", replace_file, limits.TABLE_FILE, help=help_text)
    new: _NewRows | None = st.session_state.get("new rows")
    if new is None:
        return

    def adopt(choices: Choices) -> None:
        take(_NewRows(new.data, new.name, choices))

    try:
        _predictions(result, new.read(network), new.predictions(network))
    except Question as question:
        reading_controls.ask(question, new.choices, adopt, "new rows' answer")
    except InputError as error:
        show.error(f"{new.name}: {error}")
    if (table := new.table) is None:
        return
    if table.pictures or st.toggle(
        "Change how this file is read", help="Its sheet, its header and more."
    ):
        reading_controls.draw(new.choices, table, adopt, "new rows")


def _draw_answers(result: Result, table: tables.Table, found: pd.DataFrame) -> None:
    """The first rows as the network gets them, with its answers."""
    grid = result.network.grid or ()
    usable = np.flatnonzero(found["prediction"].notna())[: SHOWN[len(grid)]]
    if not len(usable):
        return
    x = grid_cells(result.network, table, usable)
    labels = [table_text.answer_text(result, found.iloc[row], "\n") for row in usable]
    show.chart(specimens("Your rows, as the network gets them", x, grid, labels))
    if table.pictures and (rows := result.dataset):
        theirs, own = (rows.domain.to_unit(cells).mean() for cells in (rows.x[rows.train[:200]], x))
        if theirs * own < -0.15:  # on opposite sides of middle grey, and not by a little
            shade = "lighter" if own > 0 else "darker"
            show.notes(
                [f"This is far {shade} than what it learned from: try swapping light and dark."]
            )


def _predictions(result: Result, table: tables.Table, found: pd.DataFrame) -> None:
    if result.network.grid:
        _draw_answers(result, table, found)
    show.table("First predictions", table_text.first_predictions(result, table, found))
    made, flagged = int(found["prediction"].count()), int((found["flag"] != "").sum())
    noun, holds = ("picture", "names each file") if table.pictures else ("row", "is your own sheet")
    show.caption(
        f"{plural(made, noun)} predicted from {table.name}; {flagged:,} flagged. "
        f"A download {holds}, with the predictions and flags beside it."
    )

    def sheet(ending: str) -> bytes:
        rows = predicted_sheet(table, found)
        return export_sheet(rows, ending, table.separator, table.choices.decimal)

    width = found.shape[1] + (1 if table.pictures else len(table.columns))
    is_huge = (table.rows[-1] + 1) * width > limits.WORKBOOK_CELLS.high
    with st.container(horizontal=True):
        for ending, label in _DOWNLOADS.items():
            if ending == ".xlsx" and is_huge:
                continue
            file = (partial(sheet, ending), f"mdcnn-predictions{ending}", SHEET_ENDINGS[ending])
            st.download_button(label, *file, on_click="ignore", icon=":material/download:")
