"""What was read from a table, what the network makes of each input, and predictions."""

import pandas as pd
import streamlit as st

from mdcnn import limits
from mdcnn.experiment.result import Result
from mdcnn.experiment.table_problem import TableProblem
from mdcnn.tables import Table, from_case, predict, read_table
from mdcnn.tables.prediction import network_inputs
from mdcnn.text import number, plural
from mdcnn.ui import controls, exports, show

_PREVIEW = (8, 24)  # rows and columns


def preview(table: Table) -> None:
    corner = table.frame.iloc[: _PREVIEW[0], : _PREVIEW[1]]
    show.table("First rows", _as_text(corner))
    show.caption(
        f"{plural(len(table.rows), 'row')} and {plural(len(table.columns), 'column')} were read."
    )


def what_was_read(problem: TableProblem) -> None:
    preview(problem.table)
    if len(left_out := problem.dataset.left_out):
        show.shown().tables["Rows left out"] = left_out
        st.dataframe(left_out, hide_index=True, height=180)


def _as_text(frame: pd.DataFrame) -> pd.DataFrame:
    return frame.map(
        lambda v: "" if pd.isna(v) else f"{v:.8g}" if isinstance(v, float) else str(v)[:120]
    )


def one_case(result: Result) -> None:
    """A box for each column, starting in the middle of its range."""
    sources = network_inputs(result.network)
    case: dict[str, object] = {}
    boxes = st.container(horizontal=True)
    for column in dict.fromkeys(source.column for source in sources):
        own, label = [source for source in sources if source.column == column], show.plain(column)
        low, high = own[0].low, own[0].high
        if own[0].category is None:
            middle, span = float(f"{(low + high) / 2:.6g}"), f"Fitted from {low:.6g} to {high:.6g}."
            step = float(f"{(high - low) / 20:.1g}")
            case[column] = boxes.number_input(
                label, value=middle, step=step, format="%g", help=span, width=170
            )
        else:
            categories = [source.category for source in own]
            case[column] = boxes.selectbox(
                label, categories, help="A category in the table.", width=170
            )
    prediction, flag = predict(result.network, from_case(case)).iloc[0]
    if pd.notna(prediction):
        show.paragraph(
            f"Predicted {result.network.outcome or 'output'}: {number(prediction, 4)}", "lead"
        )
    show.notes([f"Take care: {flag}."] * bool(flag))


def new_rows(result: Result) -> None:
    def take(data: bytes, name: str) -> None:
        st.session_state["new rows"] = read_table(data, name)

    help_text = "Columns are matched by name. The column to predict may be missing."
    controls.upload("Or upload new rows", "rows", take, limits.TABLE_FILE, help=help_text)
    if (table := st.session_state.get("new rows")) is None:
        return
    predictions = predict(result.network, table)
    flagged = int((predictions["flag"] != "").sum())
    show.table("First predictions", _as_text(predictions.head(_PREVIEW[0]).reset_index()))
    show.caption(
        f"{plural(len(predictions), 'row')} predicted from {table.name}; {flagged:,} flagged."
    )

    def beside_inputs() -> pd.DataFrame:
        return pd.concat([table.frame, predictions.reset_index(drop=True)], axis=1)

    exports.table_button("Download predictions", "predictions", beside_inputs)
