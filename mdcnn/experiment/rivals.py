"""What a network for classes, or for a grid, is judged against. All learn from the same rows."""

from typing import NamedTuple

import numpy as np

from mdcnn import progress
from mdcnn.design.relatives import dense_rival, linear_rival, pyramid
from mdcnn.experiment.grades import Grades
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.trained import TrainSpec, brief_run, briefly_trained
from mdcnn.training import Run

DENSE, LINEAR, COMMONEST = "Dense network", "Linear model", "Commonest class"


class Rival(NamedTuple):
    grades: Grades
    stored: int
    seconds: float  # of training


def dense_twin(result: Result) -> Result | None:
    """A trained dense network with about as many parameters, if there are rows to train it on."""
    if (problem := result.problem) is None or problem.dataset is None:
        return None
    design = dense_rival(problem.blueprint(pyramid((1,))), stored=result.network.outline.stored)
    return briefly_trained(problem, TrainSpec(design=str(design), seed=problem.dataset.seed))


def commonest(problem: Problem) -> Grades:
    """Always guessing the class that is commonest among the training rows."""
    rows = problem.dataset
    assert rows and rows.classes
    counts = np.bincount(rows.y[rows.train].astype(int), minlength=len(rows.classes))
    return Grades(rows.y[rows.test].astype(int), np.tile(counts * 1.0, (len(rows.test), 1)))


def class_rivals(result: Result) -> dict[str, Rival]:
    assert result.problem
    with progress.part(0, 2, "Training a dense network of equal size"):
        dense = dense_twin(result)
    with progress.part(1, 2, "Training a linear model"):
        linear = _linear(result.problem)
    assert dense and dense.grades
    return {
        DENSE: Rival(dense.grades, dense.network.outline.stored, dense.seconds),
        LINEAR: linear,
        COMMONEST: Rival(commonest(result.problem), 0, 0.0),
    }


def _linear(problem: Problem) -> Rival:
    rows = problem.dataset
    assert rows and rows.classes
    stored = (rows.dim + 1) * len(rows.classes)

    def compute() -> Rival:
        design = linear_rival(problem.blueprint(pyramid((1,))))
        run = brief_run(Run(design, problem.examples(0, 0.0, rows.seed), rows.seed), design)
        grades = Grades(rows.y[rows.test].astype(int), run.outputs(rows.x[rows.test]))
        return Rival(grades, stored, run.snapshot.seconds)

    return problem.cache.get((problem.key, LINEAR), compute)
