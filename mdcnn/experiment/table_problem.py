"""Predicting a column of a visitor's table. Nothing made from it enters the shared cache."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from mdcnn.arrays import Array, rms
from mdcnn.cache import Cache
from mdcnn.experiment.measure import Errors, summarise
from mdcnn.experiment.problem import Method, Problem, Solution
from mdcnn.fitting.table import TableFitter, baselines
from mdcnn.network import Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.table_choices import GRID_EXAMPLES
from mdcnn.tables import Dataset
from mdcnn.tables.split import FEW_ROWS
from mdcnn.text import inputs_text, plural
from mdcnn.training import Data, Examples


class TableProblem(Problem):
    score_key, score_name = "rms_error", "RMS error on test rows"
    dataset: Dataset

    def __init__(self, dataset: Dataset) -> None:
        self.dataset, self.key = dataset, dataset.key
        self.label, self.domain, self.settings = dataset.label, dataset.domain, dataset.settings
        self.grid, self.classes = dataset.grid, dataset.classes
        self.notes = dataset.table.notes + dataset.notes
        inputs = inputs_text(dataset.domain.dim, self.grid)
        self.subject = f"{dataset.outcome} from {inputs} of {dataset.label}"
        if dataset.table.example:
            self.subject = f"{GRID_EXAMPLES[dataset.table.example]} · {inputs}"
        self.input_names, self.cache = tuple(dataset.input_names), Cache()
        self.fits = () if self.grid or self.classes else ("best",)
        self.has_few_rows = bool(self.fits) and len(dataset.y) < FEW_ROWS
        if self.has_few_rows:
            self.score_name = "RMS error in cross-validation"
        self._cross_validated: dict[RidgeSum | None, Array] = {}  # each sum's errors, row by row

    @cached_property
    def fitter(self) -> TableFitter:
        return TableFitter(self.dataset, self.dataset.seed)

    @cached_property
    def baselines(self) -> tuple[float, float]:
        """The RMS error of a straight line, and of the plain mean."""
        line, mean = baselines(self.dataset, self.fitter.splits if self.has_few_rows else ())
        return line, mean

    @property
    def facts(self) -> dict[str, Any]:
        if self.classes:
            return {"rows": len(self.dataset.y), "classes": list(self.classes)}
        line, mean = self.baselines
        return {"rows": len(self.dataset.y), "line_rms_error": line, "mean_rms_error": mean}

    def solve(self, method: Method, terms: int) -> Solution:
        chosen = self.fitter.fit(terms)
        size = f"{plural(chosen.terms, 'term')} (bends)" if chosen.terms else "a straight line"
        if self.has_few_rows:
            self._cross_validated[chosen.tested] = chosen.validation_errors
            source = (
                "Rows are few, so errors are cross-validated: each row is predicted by a fit that "
                "left it out. The same rows chose the size, which can flatter a little"
            )
        else:
            source = (
                f"Errors are from {len(self.dataset.test):,} test rows that nothing was chosen on"
            )
        note = f"Validation chose {size}. {source}. The network was then refitted on all rows."
        return Solution(chosen.tested, lambda: chosen.final, notes=(note,))

    def smallest(self, method: Method, accuracy: float, most: int) -> tuple[int, str | None]:
        chosen = self.fitter.smallest(accuracy, most)
        reason = "no size predicts unseen rows that well"
        if chosen.validation_rms <= accuracy:
            reason = "the size that met it in validation missed on the test rows"
        return max(chosen.terms, 1), reason

    def measure(self, network: Network, fit: RidgeSum | None, seed: int) -> Errors:
        x, y = self.dataset.x[self.dataset.test], self.dataset.y[self.dataset.test]
        errors = replace(summarise(network(x), y, fit(x) if fit else None), fitting=None)
        if (gaps := self._cross_validated.get(fit)) is None:
            return errors
        spread = float(self.dataset.y.std())
        return replace(errors, max=float(abs(gaps).max()), rms=rms(gaps), spread=spread)

    def examples(self, samples: int, noise: float, seed: int) -> Data:
        rows = self.dataset
        parts = (Examples(rows.x[i], rows.y[i]) for i in (rows.train, rows.validation, rows.test))
        labels = rows.inputs, rows.outcome, rows.grid, rows.classes
        return Data(rows.domain, next(parts), next(parts), next(parts), *labels)

    def labelled(self, network: Network, settings: dict[str, Any]) -> Network:
        rows = self.dataset
        return replace(
            super().labelled(network, settings),
            inputs=rows.inputs,
            outcome=rows.outcome,
            outcome_range=None if rows.classes else (float(rows.y.min()), float(rows.y.max())),
            classes=rows.classes,
        )
