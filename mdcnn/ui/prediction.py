"""Running the network on a typed case, or on uploaded rows."""

import numpy as np
import pandas as pd
import streamlit as st

from mdcnn import limits, tables
from mdcnn.arrays import Array
from mdcnn.experiment.result import Result
from mdcnn.tables.prediction import network_inputs
from mdcnn.text import number, plural
from mdcnn.ui import controls, exports, show, table_panels


def one_case(result: Result) -> None:
    """A box for each column, starting at a middling real row if there are rows."""
    sources = network_inputs(result.network)
    start = _typical_input(result)
    case: dict[str, object] = {}
    boxes = st.container(horizontal=True)
    for index, column in enumerate(dict.fromkeys(source.column for source in sources)):
        own = [source for source in sources if source.column == column]
        label = show.plain(column if result.network.inputs else result.input_names[index])
        low, high = own[0].low, own[0].high
        if own[0].category is None:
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
    prediction, flag = tables.predict(result.network, tables.from_case(case)).iloc[0]
    if pd.notna(prediction):
        show.paragraph(
            f"Predicted {result.network.outcome or 'output'}: {number(prediction, 4)}", "lead"
        )
    show.notes([f"Take care: {flag}."] * bool(flag))


def _typical_input(result: Result) -> Array:
    if result.problem and (rows := result.problem.dataset):
        ranks = pd.DataFrame(rows.x[:2000]).rank(pct=True)
        return rows.x[int((ranks - 0.5).abs().sum(axis=1).argmin())]
    domain = result.network.input_domain
    return domain.from_unit(np.full(domain.dim, 0.2 if domain.dim <= 25 else 0.05))


def new_rows(result: Result) -> None:
    def take(data: bytes, name: str) -> None:
        st.session_state["new rows"] = tables.read_table(data, name)

    help_text = "Columns are matched by name. The column to predict may be missing."
    controls.upload("Or upload new rows", "rows", take, limits.TABLE_FILE, help=help_text)
    if (table := st.session_state.get("new rows")) is None:
        return
    predictions = tables.predict(result.network, table)
    flagged = int((predictions["flag"] != "").sum())
    first = predictions.head(20).reset_index()
    first["prediction"] = first["prediction"].map(lambda y: number(y, 4), na_action="ignore")
    table_panels.preview("First predictions", first)
    show.caption(
        f"{plural(len(predictions), 'row')} predicted from {table.name}; {flagged:,} flagged."
    )

    def beside_inputs() -> pd.DataFrame:
        return pd.concat([table.frame, predictions.reset_index(drop=True)], axis=1)

    exports.table_button("Download predictions", "predictions", beside_inputs)
