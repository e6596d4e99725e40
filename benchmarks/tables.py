"""Test error beside tuned gradient boosting, short curves, and the time that large tables take.

Run as `python -m benchmarks.tables YACHT ENERGY [AIRFOIL]`, with the paths of the UCI Yacht
Hydrodynamics, Energy Efficiency and Airfoil Self-Noise tables. Times are CPU seconds on one core.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.stats import loguniform
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.model_selection import PredefinedSplit, RandomizedSearchCV
from threadpoolctl import threadpool_limits

import mdcnn
from mdcnn import files, limits
from mdcnn.arrays import Array, rms
from mdcnn.errors import InputError
from mdcnn.fitting.table import TableFitter, baselines
from mdcnn.tables import Dataset, from_frame, prepare, read_table
from mdcnn.tables.split import TEST

NOISE = 0.1
CURVES: dict[str, tuple[Callable[[Array], Array], float, float]] = {
    "`x^3`": (lambda x: x**3, 0, 5),
    "`exp(-x)`": (lambda x: np.exp(-x), 0, 5),
    "`log(1 + x)`": (np.log1p, 0, 50),
    "`tanh(x)`": (np.tanh, -4, 3),
    "`x exp(-x)`": (lambda x: x * np.exp(-x), 0, 7),
    "`exp(-x/3) cos(x)`": (lambda x: np.exp(-x / 3) * np.cos(x), 0, 10),
}


def friedman(x: Array) -> Array:
    a, b, c, d, e = x.T[:5]
    return 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e


def tariff(x: Array) -> Array:
    """Jumps at thresholds of single inputs, which trees draw exactly."""
    return 5 * (x[:, 0] > 0.3) * (x[:, 1] < 0.6) + np.floor(4 * x[:, 2]) + 3 * (x[:, 3] > 0.8)


def drawn(function: Callable[[Array], Array], seed: int) -> Dataset:
    rng = np.random.default_rng(seed)
    x = rng.random((1000, 8))
    frame = pd.DataFrame(x).add_prefix("x").assign(y=rng.normal(function(x), 0.5))
    return prepare(from_frame(frame), seed=seed)


def ours(dataset: Dataset) -> Array:
    fit = TableFitter(dataset, dataset.seed).fit(limits.TERMS.most)
    return fit.tested(dataset.x[dataset.test])


def boosted(dataset: Dataset) -> Array:
    """The best of 12 random settings on our own five folds, refitted on all but the test rows."""
    known = dataset.folds != TEST
    settings = {
        "learning_rate": loguniform(0.04, 0.3),
        "max_iter": [100, 300, 600],
        "max_leaf_nodes": [4, 8, 16, 31],
        "min_samples_leaf": [1, 2, 5, 10, 20],
        "l2_regularization": loguniform(0.01, 10),
        "max_features": [0.5, 1.0],
    }
    search = RandomizedSearchCV(
        HistGradientBoostingRegressor(random_state=dataset.seed),
        settings,
        n_iter=12,
        scoring="neg_mean_squared_error",
        cv=PredefinedSplit(dataset.folds[known]),
        random_state=dataset.seed,
    )
    return np.asarray(
        search.fit(dataset.x[known], dataset.y[known]).predict(dataset.x[dataset.test])
    )


def timed(predict: Callable[[Dataset], Array], dataset: Dataset) -> tuple[float, float]:
    """The test RMSE, and the seconds taken."""
    start = time.process_time()
    return rms(predict(dataset) - dataset.y[dataset.test]), time.process_time() - start


def beside_boosting(tables: dict[str, Callable[[int], Dataset]], splits: int) -> Iterator[str]:
    yield "| table | ours | boosting | line | splits that boosting wins | our s | its s |"
    yield "|---|---|---|---|---|---|---|"
    for name, make in tables.items():
        datasets = map(make, range(splits))
        runs = np.array(
            [(*timed(ours, d), *timed(boosted, d), baselines(d).line) for d in datasets]
        )
        error, seconds, rival, rival_seconds, line = runs.mean(axis=0)
        wins = np.sum(runs[:, 2] < runs[:, 0])
        yield (
            f"| {name} | {error:.2f} | {rival:.2f} | {line:.2f} "
            f"| {wins} of {splits} | {seconds:.1f} | {rival_seconds:.0f} |"
        )


def short_curves() -> Iterator[str]:
    """The network's RMS and largest error between the rows, as shares of the curve's range."""
    yield "| curve | 15 rows | 20 rows | 25 rows |"
    yield "|---|---|---|---|"
    for name, (curve, low, high) in CURVES.items():
        cells, fine = [name], np.linspace(low, high, 1000)
        for rows in (15, 20, 25):
            x = np.linspace(low, high, rows)
            network = mdcnn.build(table=pd.DataFrame({"x": x, "y": curve(x)})).network
            errors = (network(fine[:, None]) - curve(fine)) / np.ptp(curve(fine))
            cells.append(f"{rms(errors):.1%}, {np.abs(errors).max():.1%}")
        yield f"| {' | '.join(cells)} |"


def generate(rows: int, dim: int) -> bytes:
    """Friedman's function of five inputs. Single digits keep the widest table under the limit."""
    rng = np.random.default_rng(0)
    steps = 1000 if dim < 30 else 10
    digits = rng.integers(steps, size=(rows, dim), dtype=np.int16)
    y = friedman(digits[:, :5] / (steps - 1))
    frame = pd.DataFrame(digits).add_prefix("x").assign(y=rng.normal(y, NOISE).round(3))
    return frame.to_csv(index=False, lineterminator="\n").encode()


def large_tables() -> Iterator[str]:
    yield f"| rows | inputs | MB | read, s | prepare, s | fit, s | RMSE (noise {NOISE}) | line |"
    yield "|---|---|---|---|---|---|---|---|"
    for rows, dim in ((20_000, 8), (200_000, 8), (200_000, 120)):
        data = generate(rows, dim)
        start = time.process_time()
        table = read_table(data, "generated")
        read = time.process_time()
        dataset = prepare(table)
        prepared = time.process_time()
        error, seconds = timed(ours, dataset)
        line = baselines(dataset).line
        yield (
            f"| {rows:,} | {dim} | {len(data) / files.MEGABYTE:.1f} | {read - start:.2f} "
            f"| {prepared - read:.2f} | {seconds:.1f} | {error:.3f} | {line:.2f} |"
        )


def real(
    path: Path, outcome: str | None = None, inputs: list[str] | None = None
) -> Callable[[int], Dataset]:
    table = read_table(files.read(path, limits.TABLE_FILE), path.name)
    return partial(prepare, table, outcome, inputs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yacht", type=Path)
    parser.add_argument("energy", type=Path)
    parser.add_argument("airfoil", type=Path, nargs="?")
    parser.add_argument("--splits", type=int, default=3)
    arguments = parser.parse_args()
    try:
        tables = {
            "yacht": real(arguments.yacht),
            "energy": real(arguments.energy, "Y1", [f"X{j}" for j in range(1, 9)]),
        }
        if arguments.airfoil:
            tables["airfoil"] = real(arguments.airfoil)
    except InputError as error:
        parser.error(str(error))
    tables |= {"Friedman": partial(drawn, friedman), "tariff": partial(drawn, tariff)}
    with threadpool_limits(1):
        for report in (
            beside_boosting(tables, max(arguments.splits, 1)),
            short_curves(),
            large_tables(),
        ):
            for line in report:
                print(line, flush=True)
            print()


if __name__ == "__main__":
    main()
