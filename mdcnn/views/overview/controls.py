"""Running the network on a typed case, or on uploaded rows."""

from functools import partial

import numpy as np
import pandas as pd
import streamlit as st

from mdcnn import limits, tables
from mdcnn.arrays import Array
from mdcnn.errors import InputError
from mdcnn.experiment.result import Result
from mdcnn.export.sheets import SHEET_ENDINGS, export_sheet
from mdcnn.table_choices import Choices, Question
from mdcnn.tables.dates import DAYS, date_text
from mdcnn.tables.numerals import CLOCKS
from mdcnn.tables.prediction import network_inputs
from mdcnn.tables.sheet import predicted_sheet
from mdcnn.text import plural
from mdcnn.ui import reading_controls, show, table_text, uploads
from mdcnn.ui.own_table import OwnTable

_DOWNLOADS = {".xlsx": "Download for Excel", ".csv": "Download as CSV"}


def one_case(result: Result) -> None:
    """A box for each column, starting at a middling real row if there are rows."""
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
        prediction, flag = tables.predict(result.network, tables.from_case(case)).iloc[0]
    except Question:
        prediction, flag = np.nan, "write the date with its year first, as in 2026-03-01"
    if pd.notna(prediction):
        name = result.network.outcome or "output"
        show.paragraph(
            f"Predicted {name}: {table_text.prediction_text(result, prediction)}", "lead"
        )
    show.notes([f"Take care: {flag}."] * bool(flag))


def _typical_input(result: Result) -> Array:
    if rows := result.dataset:
        ranks = pd.DataFrame(rows.x[:2000]).rank(pct=True)
        return rows.x[int((ranks - 0.5).abs().sum(axis=1).argmin())]
    domain = result.network.input_domain
    return domain.from_unit(np.full(domain.dim, 0.2 if domain.dim <= 25 else 0.05))


def new_rows(result: Result) -> None:
    def take(data: bytes, name: str) -> None:
        st.session_state.pop("new rows", None)  # or their predictions would pass for this file's
        st.session_state["new rows"] = OwnTable.read(data, name)

    help_text = "Columns are matched by name. The column to predict may be missing."
    uploads.upload("Or upload new rows", "rows", take, limits.TABLE_FILE, help=help_text)
    own: OwnTable | None = st.session_state.get("new rows")
    if own is None:
        return

    def adopt(choices: Choices) -> None:
        st.session_state["new rows"] = own.with_choices(choices)

    try:
        _predictions(result, tables.as_fitted(result.network, own.table))
    except Question as question:
        reading_controls.ask(question, own.choices, adopt, "new rows' answer")
    except InputError as error:
        show.error(f"{own.table.name}: {error}")
    if st.toggle("Change how this file is read", help="Its sheet, its header and more."):
        reading_controls.draw(own.choices, own.table.sheets, own.table.sheet, adopt, "new rows")


def _predictions(result: Result, table: tables.Table) -> None:
    found = tables.predict(result.network, table)
    show.table("First predictions", table_text.first_predictions(result, table, found))
    made, flagged = int(found["prediction"].count()), int((found["flag"] != "").sum())
    show.caption(
        f"{plural(made, 'row')} predicted from {table.name}; {flagged:,} flagged. "
        "A download is your own sheet, with the predictions and flags beside it."
    )

    def sheet(ending: str) -> bytes:
        rows = predicted_sheet(table, found)
        return export_sheet(rows, ending, table.separator, table.choices.decimal)

    with st.container(horizontal=True):
        for ending, label in _DOWNLOADS.items():
            file = (partial(sheet, ending), f"mdcnn-predictions{ending}", SHEET_ENDINGS[ending])
            st.download_button(label, *file, on_click="ignore", icon=":material/download:")
