"""Each command at its usual size and at ten times that: `python -m benchmarks.scaling`.

Every run is a new process. The command's time includes start-up; the Python call's leaves out
imports and loading the kernels.
"""

import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

JOBS = [
    ("build --target sine --depth {}", 1000),
    ("build --target runge --architecture mdcnn-compact --depth {} --out a.json", 1000),
    ("build --target gaussian --dim 4 --terms {}", 48),
    ("build --target gaussian --terms 16 --dim {}", 12),
    ("sweep --target cusp --depth {}", 1000),
    ("compare --target sine --terms {}", 39),
    ("train --target gaussian --dim 4 --depth 6 --steps {}", 5),
    ("build --table {}.csv --terms 32 --out b.json", 2000),
    ("predict b.json {}.csv", 20_000),
]
IN_PYTHON = """
import runpy, sys, time
from mdcnn.cli import main
runpy.run_module("mdcnn.precompile", run_name="__main__")
sys.stdout, start = open("output.txt", "w", encoding="utf-8"), time.perf_counter()
main(sys.argv[1:])
print(time.perf_counter() - start, file=sys.__stdout__)
"""


def write_table(path: Path, rows: int) -> None:
    x = np.random.default_rng(0).uniform(-1, 1, (rows, 7))
    x[:, -1] = np.sin(3 * x[:, 0]) * x[:, 1] + x[:, 2] ** 2 + 0.05 * x[:, -1]
    pd.DataFrame(x.round(4), columns=list("abcdefy")).to_csv(path, index=False)


def measure(line: str, folder: str) -> str:
    start, peak = time.perf_counter(), 0
    command = psutil.Popen(
        [sys.executable, "-m", "mdcnn", *line.split()], cwd=folder, stdout=subprocess.DEVNULL
    )
    while command.poll() is None:
        with suppress(psutil.Error):
            peak = max(peak, command.memory_info().rss)
        time.sleep(0.01)
    assert command.returncode == 0, line
    seconds = time.perf_counter() - start
    call = float(
        subprocess.check_output([sys.executable, "-c", IN_PYTHON, *line.split()], cwd=folder)
    )
    return f"{seconds:.1f} s, {peak / 1e6:.0f} MB | {call:.2f} s"


def main() -> None:
    print("| mdcnn … | N | Command | Call | Command at 10 N | Call at 10 N |\n" + "|---" * 6 + "|")
    with tempfile.TemporaryDirectory() as folder:
        for rows in (2000, 20_000, 200_000):
            write_table(Path(folder, f"{rows}.csv"), rows)
        for line, size in JOBS:
            usual, larger = (measure(line.format(n), folder) for n in (size, 10 * size))
            print(f"| `{line.format('N')}` | {size:,} | {usual} | {larger} |", flush=True)


if __name__ == "__main__":
    main()
