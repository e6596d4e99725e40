"""What `compare` and `sweep` return."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.studies import summaries, verdicts
from mdcnn.studies.comparison import Comparison
from mdcnn.studies.sweeps import Summary

if TYPE_CHECKING:
    import pandas as pd


class Report(list[Summary]):
    """A list of summaries, one for each network. Without a `comparison`, it is a sweep."""

    def __init__(
        self,
        rows: list[Summary],
        problem: Problem,
        plan: Plan | None,  # of its sums, if it has any
        settings: dict[str, Any],  # that reproduce it
        sources: tuple[Path, ...],  # the files that it was made from
        comparison: Comparison | None = None,
    ) -> None:
        super().__init__(rows)
        self.problem, self.plan, self.comparison = problem, plan, comparison
        self.settings, self.sources = settings, sources

    def _repr_html_(self) -> str:
        from mdcnn.notebook import as_html

        return as_html(self)

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for row in self for note in row["notes"]))

    def to_frame(self) -> "pd.DataFrame":
        """A row for each network, and a column of numbers for each count and error."""
        return self.numbers().fillna(float("nan")).infer_objects()

    def numbers(self) -> "pd.DataFrame":
        """The same as a CSV file has it, with whole numbers kept whole."""
        return summaries.numbers(self)

    def document(self) -> "pd.DataFrame":
        """All the figures as text, for print."""
        return summaries.side_by_side(self) if self.comparison else summaries.readable(self)

    def table(self) -> "pd.DataFrame":
        """The main figures as text, under headings that say how each is known."""
        if self.comparison:
            return summaries.side_by_side(self)
        shown = ("terms", "depth", "max_error", "rms_error", "bound")
        return summaries.readable(self, shown).drop(columns="Network")

    def verdict(self) -> tuple[str, ...]:
        """What it shows, a sentence each."""
        if self.comparison:
            return tuple(filter(None, verdicts.of_comparison(self.comparison, "stored")))
        key = self.problem.score_key
        first, last = (
            f"{verdicts.figure(key, row[key])} with {summaries.cost(row, 'stored'):,}"
            for row in (self[0], self[-1])
        )
        return (f"{self.problem.score_name} (measured): {first} stored parameters, and {last}.",)
