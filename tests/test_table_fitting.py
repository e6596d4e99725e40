"""A table's fit is honest: it never sees the test rows, and gives way to the line."""

from dataclasses import replace
from itertools import count

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mdcnn
from mdcnn import progress
from mdcnn.arrays import rms
from mdcnn.fitting.table import TableFitter, baselines
from mdcnn.studies import table_verdict, verdicts
from mdcnn.tables import from_frame, prepare
from mdcnn.tables.examples import EXAMPLES
from mdcnn.tables.split import cross_validation


def dataset_of(x, y):
    return prepare(from_frame(pd.DataFrame(np.column_stack([x, y]))))


def error(function, dataset, rows):
    return np.sqrt(np.mean((function(dataset.x[rows]) - dataset.y[rows]) ** 2))


@pytest.fixture(scope="module")
def fitter():
    return TableFitter(prepare(EXAMPLES["throw"].read()), 0)


@pytest.mark.slow
def test_a_curved_table_is_fitted_nearly_to_its_noise(fitter):
    dataset, fit = fitter.dataset, fitter.fit(48)
    assert 16 < fit.terms == fit.tested.terms == fit.final.terms <= 48
    assert error(fit.tested, dataset, dataset.test) < 0.55 < baselines(dataset).line / 10
    assert error(fit.final, dataset, dataset.test) < error(fit.tested, dataset, dataset.test)


def test_more_room_never_validates_worse(fitter):
    fits = [fitter.fit(most) for most in range(1, 49)]
    assert all(fit.terms <= most for most, fit in enumerate(fits, 1))
    assert (np.diff([fit.validation_rms for fit in fits]) <= 0).all()


def test_smallest_is_the_first_size_that_is_good_enough(fitter):
    fit = fitter.smallest(1.0, 48)
    assert fit.validation_rms <= 1.0 < fitter.fit(fit.terms - 1).validation_rms
    assert fit is fitter.fit(fit.terms)
    assert fitter.smallest(1e-9, 48) is fitter.fit(48)


def test_each_term_in_turn_leaves_the_least_residual(fitter):
    whole, dataset = fitter.fit(8).tested, fitter.dataset
    rows = np.concatenate([dataset.train, dataset.validation])

    def left(terms):
        part = replace(whole, weights=whole.weights * np.isin(np.arange(whole.terms), terms))
        return error(part, dataset, rows)

    for done in range(whole.terms):
        assert min(range(done, whole.terms), key=lambda j: left([*range(done), j])) == done


def test_the_test_rows_do_not_reach_the_tested_sum(fitter):
    dataset = fitter.dataset
    x, y = dataset.x.copy(), dataset.y.copy()
    x[dataset.test], y[dataset.test] = x[dataset.test[::-1]] / 2, 1000.0
    fit, other = fitter.fit(4), TableFitter(replace(dataset, x=x, y=y), 0).fit(4)
    assert_array_equal(other.tested(x), fit.tested(x))
    assert other.final(x).mean() > fit.final(x).mean() + 50


def test_history_and_cancelling_change_nothing(fitter):
    fitter.fit(12)
    interrupted = TableFitter(fitter.dataset, 0)
    calls = count(1)

    def cancel(fraction, text):
        if next(calls) % 400 == 0:
            raise TimeoutError

    for _ in range(3):
        with pytest.raises(TimeoutError), progress.listen(cancel):
            interrupted.fit(6)
    x = fitter.dataset.x
    assert_array_equal(interrupted.fit(6).final(x), fitter.fit(6).final(x))


@pytest.mark.parametrize("kind", ["noise", "line", "wild input", "wild outcome", "collinear"])
@pytest.mark.slow
def test_a_small_noisy_table_does_as_well_as_the_line(kind, rng):
    x = rng.normal(size=(40, 3))
    y = rng.normal(size=40) + (kind != "noise") * x.sum(axis=1)
    x[:2, 0] *= 1000 if kind == "wild input" else 1
    y[:2] *= 100 if kind == "wild outcome" else 1
    if kind == "collinear":
        x[:, 2] = x[:, 0] + 2 * x[:, 1]
    dataset = dataset_of(x, y)
    fit = TableFitter(dataset, 0).fit(1000)
    assert error(fit.tested, dataset, dataset.test) <= 1.1 * baselines(dataset).line


def test_the_line_is_least_squares_without_the_test_rows():
    dataset = prepare(EXAMPLES["taxi"].read())
    rows = np.concatenate([dataset.train, dataset.validation])
    design = np.column_stack([dataset.x, np.ones(len(dataset.y))])
    line = design @ np.linalg.lstsq(design[rows], dataset.y[rows])[0]
    fit = TableFitter(dataset, 0).fit(4)
    assert (fit.terms, list(fit.tested.weights)) == (0, [0.0])
    assert_allclose(fit.tested(dataset.x), line)
    errors = np.column_stack([line - dataset.y, dataset.y[rows].mean() - dataset.y])[dataset.test]
    assert_allclose(baselines(dataset), np.sqrt(np.mean(errors**2, axis=0)))


@pytest.mark.parametrize("scale", [1e-60, 1e60])
def test_units_do_not_matter(fitter, scale):
    dataset = fitter.dataset
    fit = TableFitter(dataset_of(dataset.x * [scale, 1 / scale], dataset.y * scale), 0).fit(1)
    assert_allclose(fit.validation_rms / scale, fitter.fit(1).validation_rms, rtol=1e-3)


@pytest.mark.slow
def test_a_long_wide_table_finds_its_bend(rng):
    x = rng.normal(size=(12_000, 40))
    dataset = dataset_of(x, np.abs(x[:, 0] + x[:, 1]) + rng.normal(0, 0.1, len(x)))
    assert error(TableFitter(dataset, 0).fit(2).tested, dataset, dataset.test) < 0.11


def test_rounded_bends_take_a_smooth_table_to_its_noise(fitter):
    assert fitter.fit(128).validation_rms < 0.85 * fitter.fit(48).validation_rms


@pytest.mark.slow
def test_inputs_that_do_not_matter_do_little_harm(rng):
    x = rng.random((300, 15))
    dataset = dataset_of(x, np.sin(5 * x[:, 0] * x[:, 1]) + rng.normal(0, 0.05, 300))
    assert TableFitter(dataset, 0).fit(32).validation_rms < 0.1


def vapour_pressure(t):
    return 800 * np.exp(7200 * (1 / 633 - 1 / (t + 273)))


@pytest.mark.parametrize(
    ("curve", "low", "high", "rows"),
    [(vapour_pressure, 0, 360, 19), (np.log, 1, 20, 15), (lambda x: np.exp(-x * x), -3, 4, 16)],
)
@pytest.mark.slow
def test_a_short_clean_curve_is_followed_between_its_rows(curve, low, high, rows):
    x, fine = np.linspace(low, high, rows), np.linspace(low, high, 500)
    result = mdcnn.build(table=pd.DataFrame({"x": x, "y": curve(x)}))
    assert_allclose(result.network(fine[:, None]), curve(fine), atol=0.03 * np.ptp(curve(fine)))
    assert verdicts.closeness(result).endswith("clearly better than a straight line.")


@pytest.mark.slow
def test_a_short_noisy_line_gets_the_line_and_its_cross_validated_error(rng):
    x = np.arange(12.0) ** 1.2
    y = 2 * x + rng.normal(size=12)
    result = mdcnn.build(table=pd.DataFrame({"x": x, "y": y}))
    assert_allclose(result.network(x[:, None]), np.polyval(np.polyfit(x, y, 1), x))
    lines = [np.polyfit(np.delete(x, i), np.delete(y, i), 1) for i in range(1, 11)]
    errors = [np.polyval(line, x[i]) - y[i] for i, line in enumerate(lines, 1)]
    assert_allclose([result.errors.rms, result.summary()["line_rms_error"]], rms(np.array(errors)))
    dots = table_verdict.test_rows(result, result.problem.dataset)
    assert_allclose(np.sort(dots["error"]), np.sort(errors))
    assert "in cross-validation" in verdicts.closeness(result)
    assert verdicts.closeness(result).endswith("a straight line would have done as well.")


def test_cross_validation_holds_out_each_row_once_and_with_its_duplicates(rng):
    x = np.tile(rng.normal(size=(25, 2)), (2, 1))
    splits = cross_validation(x, x[:, 0], 0)
    assert sorted(np.concatenate([held_out for _, held_out in splits])) == list(range(50))
    assert not any(set(x[rows, 0]) & set(x[held_out, 0]) for rows, held_out in splits)


@pytest.mark.parametrize(
    ("name", "size", "suggested"),
    [
        ("throw", {"terms": 4}, True),
        ("throw", {"accuracy": 3.0}, False),
        ("taxi", {"terms": 2}, True),
        ("taxi", {"terms": 8}, False),
    ],
)
@pytest.mark.slow(keep=2)
def test_a_larger_size_is_suggested_only_when_the_given_one_bound(name, size, suggested):
    result = mdcnn.build(table=EXAMPLES[name].path, **size)
    assert ("a larger" in verdicts.closeness(result)) == suggested


def test_a_trained_network_is_not_ranked_on_a_handful_of_test_rows():
    x = np.linspace(0, 360, 19)
    result = mdcnn.train(table=pd.DataFrame({"x": x, "y": vapour_pressure(x)}), steps=2)
    assert "on 4 test rows, too few to be sure" in verdicts.closeness(result)
