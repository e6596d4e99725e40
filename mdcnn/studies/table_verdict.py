"""How well a network predicts rows that it has not seen."""

from typing import TYPE_CHECKING

import pandas as pd

from mdcnn.experiment.result import Result
from mdcnn.text import number

if TYPE_CHECKING:
    from mdcnn.tables import Dataset

AMPLE_TERMS = 128
_MOST_ROWS = 1500


def against_line(result: Result) -> str:
    """The end of a sentence whose subject is the network."""
    assert result.problem and result.errors
    rivals, error = result.problem.facts, result.errors.rms
    line, mean = rivals["line_rms_error"], rivals["mean_rms_error"]
    return (
        f"is typically off by {number(error, 3)} on test rows, against "
        f"{number(line, 3)} for a straight line and {number(mean, 3)} for the plain mean "
        f"(measured): {_against_line(error, line, mean, is_cramped(result))}"
    )


def is_cramped(result: Result) -> bool:
    """Might a table's fit have chosen more terms, had they been allowed?"""
    if result.fit is None or result.allowed >= AMPLE_TERMS:
        return False
    return result.allowed < 8 or 2 * result.fit.terms > result.allowed


def _against_line(error: float, line: float, mean: float, cramped: bool) -> str:
    if error <= 0.9 * line and line >= 1e-9 * mean:
        return "the network is clearly better than the line"
    if cramped and line >= 1e-9 * mean:
        return "at this size the line is as good, but a larger network may beat it"
    if min(error, line) > 0.95 * mean:
        return "these inputs say little about the outcome"
    return "a straight line would have done as well"


def test_rows(result: Result, dataset: "Dataset") -> pd.DataFrame:
    """Predictions for rows that the network had not seen, from before it was refitted on them."""
    rows = dataset.test[:: -(-len(dataset.test) // _MOST_ROWS)]
    actual, predicted = dataset.y[rows], (result.judged or result.network)(dataset.x[rows])
    return pd.DataFrame({"actual": actual, "predicted": predicted, "error": predicted - actual})
