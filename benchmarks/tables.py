"""Test error on two real tables, and the time to read and fit generated ones.

Run as `python -m benchmarks.tables YACHT ENERGY`, with the paths of the UCI Yacht Hydrodynamics
and Energy Efficiency tables. Times are CPU seconds on one core.
"""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from mdcnn import files, limits
from mdcnn.errors import InputError
from mdcnn.fitting.table import TableFitter, baselines
from mdcnn.tables import Dataset, prepare, read_table

NOISE = 0.1


def fit(dataset: Dataset, seed: int) -> tuple[float, float, int, float]:
    """Test RMSE, the line's, the terms chosen under the largest limit, and the time."""
    start = time.process_time()
    result = TableFitter(dataset, seed).fit(limits.TERMS.most)
    seconds = time.process_time() - start
    errors = result.tested(dataset.x[dataset.test]) - dataset.y[dataset.test]
    return float(np.sqrt(np.mean(errors**2))), baselines(dataset).line, result.terms, seconds


def real_tables(yacht: Path, energy: Path, splits: int) -> Iterator[str]:
    yield "| table | test RMSE ± standard error | target | line | median terms | seconds a fit |"
    yield "|---|---|---|---|---|---|"
    for name, path, outcome, inputs, target in (
        ("yacht", yacht, None, None, 0.55),
        ("energy", energy, "Y1", [f"X{j}" for j in range(1, 9)], 0.45),
    ):
        table = read_table(files.read(path, limits.TABLE_FILE), path.name)
        runs = [fit(prepare(table, outcome, inputs, seed), seed) for seed in range(splits)]
        errors, line, terms, seconds = np.array(runs).T
        yield (
            f"| {name} | {errors.mean():.3f} ± {errors.std() / np.sqrt(max(splits - 1, 1)):.3f} "
            f"| {target} | {line.mean():.2f} | {np.median(terms):.0f} | {seconds.mean():.1f} |"
        )


def generate(rows: int, dim: int) -> bytes:
    """Friedman's function of five inputs. Single digits keep the widest table under the limit."""
    rng = np.random.default_rng(0)
    steps = 1000 if dim < 30 else 10
    digits = rng.integers(steps, size=(rows, dim), dtype=np.int16)
    a, b, c, d, e = digits[:, :5].T / (steps - 1)
    y = 10 * np.sin(np.pi * a * b) + 20 * (c - 0.5) ** 2 + 10 * d + 5 * e
    frame = pd.DataFrame(digits).add_prefix("x").assign(y=rng.normal(y, NOISE).round(3))
    return frame.to_csv(index=False, lineterminator="\n").encode()


def generated_tables() -> Iterator[str]:
    yield f"| rows | inputs | MB | read, s | prepare, s | fit, s | RMSE (noise {NOISE}) | line |"
    yield "|---|---|---|---|---|---|---|---|"
    for dim in (8, 120):
        for rows in (20_000, 200_000):
            data = generate(rows, dim)
            start = time.process_time()
            table = read_table(data, "generated")
            read = time.process_time()
            dataset = prepare(table)
            prepared = time.process_time()
            error, line, _, seconds = fit(dataset, 0)
            yield (
                f"| {rows:,} | {dim} | {len(data) / files.MEGABYTE:.1f} | {read - start:.2f} "
                f"| {prepared - read:.2f} | {seconds:.1f} | {error:.3f} | {line:.2f} |"
            )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("yacht", type=Path)
    parser.add_argument("energy", type=Path)
    parser.add_argument("--splits", type=int, default=20)
    arguments = parser.parse_args()
    try:
        for line in real_tables(arguments.yacht, arguments.energy, max(arguments.splits, 1)):
            print(line, flush=True)
    except InputError as error:
        parser.error(str(error))
    print()
    for line in generated_tables():
        print(line, flush=True)


if __name__ == "__main__":
    main()
