"""How well a network predicts rows that it has not seen."""

from typing import TYPE_CHECKING, cast

from mdcnn.experiment.result import Result
from mdcnn.text import number, plural

if TYPE_CHECKING:  # pandas is slow to load
    import pandas as pd

    from mdcnn.experiment.table_problem import TableProblem
    from mdcnn.tables import Dataset

_MOST_ROWS = 1500


def against_line(result: Result) -> str:
    """The end of a sentence whose subject is the network."""
    return ": ".join(filter(None, figures_and_conclusion(result)))


def figures_and_conclusion(result: Result) -> tuple[str, str]:
    """The two parts of `against_line`. Too few rows allow no conclusion."""
    assert result.errors
    problem, error = _problem(result), result.errors.rms
    line, mean = problem.baselines
    off = f"is typically off by {number(error, 3)}"
    rivals = f"{number(line, 3)} for a straight line and {number(mean, 3)} for the plain mean"
    if problem.has_few_rows and not is_cross_validated(result):
        rows = plural(len(problem.dataset.test), "test row")
        doubt = f"{off} on {rows}, too few to be sure"
        return f"{doubt}; cross-validation gives {rivals} (measured)", ""
    where = "in cross-validation" if problem.has_few_rows else "on test rows"
    conclusion = _conclusion(error, line, mean, is_cramped(result))
    return f"{off} {where}, against {rivals} (measured)", conclusion


def is_cross_validated(result: Result) -> bool:
    """A small table's fit is repeated for each fold. Training is too slow for that."""
    return _problem(result).has_few_rows and result.fit is not None


def is_cramped(result: Result) -> bool:
    """Did a depth or a number of terms that the user gave, and could raise, hold the fit back?"""
    made = result.fitted
    if not (made and (result.network.settings or {}).keys() & {"depth", "terms"}):
        return False
    can_grow = made.allowed < made.plan.most_terms()
    return can_grow and _problem(result).fitter.is_bound_by(made.allowed)


def _conclusion(error: float, line: float, mean: float, cramped: bool) -> str:
    if line < 1e-9 * mean:
        return "a straight line would have done as well"
    if error <= 0.9 * line:
        return (
            "the network is clearly better than a straight line"
            + ", and a larger one may be better still" * cramped
        )
    if cramped:
        return "at this size a straight line is as good, but a larger network may beat it"
    if min(error, line) > 0.95 * mean:
        return "these inputs say little about the outcome"
    return f"a straight line would have done {'better' if line < 0.9 * error else 'as well'}"


def test_rows(result: Result, dataset: "Dataset") -> "pd.DataFrame":
    """The rows that the errors come from, as predicted by fits that had not seen them."""
    import pandas as pd

    if result.fitted and is_cross_validated(result):
        fitter = _problem(result).fitter
        actual = dataset.y[fitter.validated]
        predicted = actual + fitter.fit(result.fitted.allowed).validation_errors
    else:
        rows = dataset.test[:: -(-len(dataset.test) // _MOST_ROWS)]
        actual, predicted = dataset.y[rows], (result.tested or result.network)(dataset.x[rows])
    return pd.DataFrame({"actual": actual, "predicted": predicted, "error": predicted - actual})


def dots_caption(result: Result) -> str:
    """What a chart of `test_rows` shows."""
    if is_cross_validated(result):
        return "Each dot is a row, predicted by a fit that left it out."
    return "Each dot is a test row."


def _problem(result: Result) -> "TableProblem":
    return cast("TableProblem", result.problem)
