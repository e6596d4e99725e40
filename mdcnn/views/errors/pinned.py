"""The pinned network on a chart of errors, wherever the axes can hold it."""

from mdcnn.experiment.result import Result
from mdcnn.studies import verdicts

Point = tuple[str, float, float]  # a series' name, a size and an error


def is_comparable(result: Result, pinned: Result) -> bool:
    """Are their errors of one kind? A table's are in its outcome's own units."""
    if not (result.problem and pinned.problem) or pinned.score is None:
        return False
    if result.dataset and pinned.dataset:
        return result.dataset.outcome == pinned.dataset.outcome
    return result.problem.score_key == pinned.problem.score_key


def marks(result: Result, pinned: Result | None, size: str, otherwise: float = 1) -> list[Point]:
    """At its `size`, a key of its summary; or, if it has none, at `otherwise`."""
    if not (pinned and is_comparable(result, pinned)):
        return []
    name, at = verdicts.pin_name(result, pinned), pinned.summary()[size]
    if not at:
        name, at = f"{name} (error only)", otherwise
    return [(name, at, pinned.score or 0.0)]
