"""Predicting a column of a visitor's table. Nothing made from it enters the shared cache."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from mdcnn import limits
from mdcnn.cache import Cache
from mdcnn.experiment.measure import Errors, summarise
from mdcnn.experiment.problem import Method, Problem, Solution
from mdcnn.fitting.table import TableFitter, baselines
from mdcnn.network import Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.tables import Dataset
from mdcnn.text import number, plural


class TableProblem(Problem):
    score_key, score_name = "rms_error", "RMS error on test rows"
    fits = ("best",)
    dataset: Dataset

    default_terms = limits.TERMS.most

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.table, self.key = dataset, dataset.table, dataset.key
        self.label, self.domain, self.settings = dataset.label, dataset.domain, dataset.settings
        self.notes = dataset.table.notes + dataset.notes
        self.inputs, self.outcome = dataset.inputs, dataset.outcome
        self.input_names, self.cache = tuple(dataset.input_names), Cache()
        self._fitter = TableFitter(dataset, dataset.seed)

    @cached_property
    def baselines(self) -> tuple[float, float]:
        """The test RMS error of a straight line, and of the plain mean."""
        line, mean = baselines(self.dataset)
        return line, mean

    @property
    def facts(self) -> dict[str, Any]:
        line, mean = self.baselines
        return {"rows": len(self.dataset.y), "line_rms_error": line, "mean_rms_error": mean}

    def solve(self, method: Method, terms: int) -> Solution:
        chosen = self._fitter.fit(terms)
        size = f"{chosen.terms:,}, with a smoothing penalty of {number(chosen.penalty)}"
        note = (
            f"Of up to {plural(terms, 'term')} (bends), validation chose "
            f"{size if chosen.terms else 'none: just a straight line'}. Errors are from "
            f"{len(self.dataset.test):,} test rows that nothing was chosen on; the network was "
            "then refitted on all rows."
        )
        return Solution(chosen.tested, lambda: chosen.final, notes=(note,))

    def smallest(self, method: Method, accuracy: float, most: int) -> tuple[int, str | None]:
        chosen = self._fitter.smallest(accuracy, most)
        if chosen.validation_rms <= accuracy:
            return max(
                chosen.terms, 1
            ), "the size that met it in validation missed on the test rows"
        return max(chosen.terms, 1), "no size predicts unseen rows that well"

    def measure(self, network: Network, fit: RidgeSum | None, seed: int) -> Errors:
        x, y = self.dataset.x[self.dataset.test], self.dataset.y[self.dataset.test]
        return replace(summarise(network(x), y, fit(x) if fit else None), fitting=None)
