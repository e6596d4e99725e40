"""The share right beside the rivals', the confusion matrix, and the worst mistakes."""

import numpy as np
import pandas as pd

from mdcnn.charts.figure import Figure
from mdcnn.experiment import rivals
from mdcnn.experiment.result import Result
from mdcnn.panels import View
from mdcnn.studies import class_verdict
from mdcnn.text import compared, number, plural, share_text
from mdcnn.views.verdict import charts

_THIS = "This network"
_MISTAKES = 12


def is_trained_only(result: Result) -> bool:
    """Is it for a problem that no construction serves?"""
    return bool(result.problem and not result.problem.fits)


def standing(result: Result, with_sizes: bool = False) -> View:
    """It trains the rivals, unless it has done so before."""
    return _by_share(result, with_sizes) if result.grades else _by_error(result)


def _by_share(result: Result, with_sizes: bool) -> View:
    assert result.grades
    others = rivals.class_rivals(result)
    own = rivals.Rival(result.grades, result.network.outline.stored, result.seconds)
    rows = []
    for name, (grades, stored, _) in ({_THIS: own} | others).items():
        size = f", {plural(stored, 'parameter')}" * (with_sizes and stored > 0)
        label = f"{name}: {share_text(grades.correct)}{size}"
        rows.append((name, grades.correct, *grades.interval, stored, label))
    data = pd.DataFrame(rows, columns=["network", "value", "low", "high", "stored", "label"])
    spec = charts.standing("Test rows right (measured)", tuple(data["network"]), True)
    dense, linear = others[rivals.DENSE], others[rivals.LINEAR]
    caption = (
        "The thin lines are 95% intervals; gaps that luck could explain are called level. The "
        f"rivals learned from the same rows, for {dense.seconds:.1f} and {linear.seconds:.1f} s"
        + (f"; this network had {own.seconds:.1f} s." if own.seconds else ".")
    )
    caption += " Parameters are counted." * with_sizes
    sentence = class_verdict.against_rivals(result.grades, others)
    return View(sentence, (Figure("Share right", spec, {"standing": data}),), caption)


def _by_error(result: Result) -> View:
    dense = rivals.dense_twin(result)
    assert result.problem and result.errors and dense and dense.errors
    facts, error = result.problem.facts, result.errors.rms
    errors = {
        _THIS: error,
        rivals.DENSE: dense.errors.rms,
        rivals.LINEAR: facts["line_rms_error"],
        "Plain mean": facts["mean_rms_error"],
    }
    rows = [(name, value, f"{name}: {number(value, 3)}") for name, value in errors.items()]
    data = pd.DataFrame(rows, columns=["network", "value", "label"])
    spec = charts.standing("RMS error on test rows (measured)", tuple(errors), False)
    sentence = (
        f"This network is typically off by {number(error, 3)} (measured). That is "
        f"{compared(error, dense.errors.rms)} a dense network of equal size, and "
        f"{compared(error, errors[rivals.LINEAR])} a linear model."
    )
    caption = (
        f"The dense network has {plural(dense.network.outline.stored, 'parameter')} and this one "
        f"{result.network.outline.stored:,} (counted). It learned from the same rows, for "
        f"{dense.seconds:.1f} s."
    )
    return View(sentence, (Figure("Error beside rivals", spec, {"standing": data}),), caption)


def confusion(result: Result) -> View:
    grades, classes = result.grades, result.network.classes
    assert grades and classes
    counts = grades.confusion
    actual, predicted = np.indices(counts.shape).reshape(2, -1)
    shares = counts / np.maximum(counts.sum(axis=1, keepdims=True), 1)
    data = pd.DataFrame(
        {"actual": np.take(classes, actual), "predicted": np.take(classes, predicted)}
        | {"rows": counts.ravel(), "right": actual == predicted}
        | {"shade": np.where(actual == predicted, 1, -1) * shares.ravel() ** 0.25}
    )
    wrong, tested = data[~data["right"]], plural(len(grades.actual), "test row")
    sentence = f"It is right on all {tested} (measured)."
    if missed := int(wrong["rows"].sum()):
        most = wrong.iloc[int(wrong["rows"].argmax())]
        sentence = f"It is wrong on {missed:,} of {tested} (measured)"
        if most["rows"] > wrong["rows"].nlargest(2).iloc[-1] and most["rows"] > 1:
            sentence += f"; most often, {most['rows']:,} times, it takes “{most['actual']}” for "
            sentence += f"“{most['predicted']}”"
        sentence += "."
    table = data[["actual", "predicted", "rows"]]
    figure = Figure("Confusion matrix", charts.confusion(len(classes)), {"confusion": data}, table)
    return View(sentence, (figure,), "Each row is a true class. Blue is right, and orange wrong.")


def has_mistakes_to_draw(result: Result) -> bool:
    return bool(
        result.grades and result.problem and result.problem.grid and len(result.grades.worst)
    )


def worst_mistakes(result: Result) -> View:
    from mdcnn.charts.specimens import specimens

    grades, rows = result.grades, result.dataset
    assert grades and rows and rows.grid and rows.classes
    worst = grades.worst[:_MISTAKES]
    pairs = zip(grades.actual[worst], grades.predicted[worst], strict=True)
    labels = [f"{rows.classes[actual]} → {rows.classes[answer]}" for actual, answer in pairs]
    figure = specimens("The worst mistakes", rows.x[rows.test[worst]], rows.grid, labels)
    sentence = "Its worst mistakes: the true class, and then the network's answer."
    return View(sentence, (figure,))


def class_table(result: Result) -> pd.DataFrame:
    """How it does on each class."""
    grades, rows = result.grades, result.dataset
    assert grades and rows and rows.classes
    sizes = np.bincount(rows.y.astype(int), minlength=len(rows.classes))
    found = [
        (name, f"{size:,}", f"{tested:,}", share_text(right / tested) if tested else "–")
        for name, size, (tested, right) in zip(rows.classes, sizes, grades.by_class, strict=True)
    ]
    columns = ["Class", "Rows (counted)", "Test rows (counted)", "Share right (measured)"]
    return pd.DataFrame(found, columns=columns)
