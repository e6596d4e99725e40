"""Each feature at its usual size and at ten times that: `python -m benchmarks.scaling`.

Every run is a new process. A command's time includes start-up. A call is forked from a process that
has made the imports and loaded the kernels, so this needs Linux or macOS.
"""

import contextlib
import multiprocessing
import runpy
import shlex
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
import torch
from torch import nn

import mdcnn
from mdcnn import cli

DEEP = "--architecture mdcnn-deep"
STUDY = "--target bump --dim 8 --design '4x3*2 mean' --seeds 1"
COMMANDS = [
    ("build --target sine --depth {}", 1000),
    ("build --target runge --architecture mdcnn-compact --depth {} --out a.json", 1000),
    ("build --target gaussian --dim 4 --terms {}", 24),
    ("build --target gaussian --terms 16 --dim {}", 12),
    (f"build --formula 'sum(cos(2x[i]) x[i+1])' {DEEP} --accuracy 1e-5 --dim {{}}", 12),
    (f"build --formula 'log(3+x y) sin(4z)' {DEEP} --depth {{}}", 40),
    ("sweep --target cusp --depth {}", 1000),
    ("compare --target sine --terms {}", 39),
    ("train --target gaussian --dim 4 --depth 6 --steps {}", 5),
    ("train --target runge --design '6x5/2*2 mean' --steps 3 --dim {}", 12),
    ("train --table {}-pictures.csv --grid 12x12 --classify --steps 20 --json", 1000),
    (f"ablate {STUDY} --steps {{}}", 1),
    (f"vary {STUDY} --steps 2 --values 64,{{}}", 400),
    ("measure {}.onnx --target runge --dim 32", 2),
    ("build --table {}.csv --out b.json", 500),
    ("predict b.json {}.csv", 20_000),
    ("tour --out tour.html", None),
]
# What only Python can do. `model(N)` has N convolutions, as N.onnx has.
CALLS = [
    ("build(function=lambda x: np.cos(x).prod(1), dim=3, terms={})", 12),
    ("from_module(model({}), shape=(32,))", 20),
    ("chart(mdcnn.build(target='cusp', depth={})).to_dict()", 1000),
]


def model(depth: int) -> nn.Module:
    torch.manual_seed(0)
    blocks = [
        nn.Sequential(nn.Conv1d(8 if index else 1, 8, 3, padding=1), nn.BatchNorm1d(8), nn.ReLU())
        for index in range(depth)
    ]
    return nn.Sequential(*blocks, nn.MaxPool1d(2), nn.Flatten(), nn.Linear(8 * 16, 1)).eval()


def write_inputs() -> None:
    rng = np.random.default_rng(0)
    for rows in (500, 5000, 20_000, 200_000):
        x = rng.uniform(-1, 1, (rows, 7))
        x[:, -1] = np.sin(3 * x[:, 0]) * x[:, 1] + x[:, 2] ** 2 + 0.05 * x[:, -1]
        pd.DataFrame(x.round(4), columns=list("abcdefy")).to_csv(f"{rows}.csv", index=False)
    for rows in (1000, 10_000):
        pixels, kinds = rng.integers(0, 128, (rows, 12, 12)), rng.integers(0, 4, rows)
        pixels[np.arange(rows), 3 * kinds] += 127  # a bright line, whose height is the class
        pictures = pd.DataFrame(pixels.reshape(rows, -1)).add_prefix("pixel").assign(label=kinds)
        pictures.to_csv(f"{rows}-pictures.csv", index=False)
    for depth in (2, 20):
        with warnings.catch_warnings(action="ignore"):  # the quicker exporter is the older one
            torch.onnx.export(model(depth), (torch.zeros(1, 1, 32),), f"{depth}.onnx", dynamo=False)


def command(line: str) -> str:
    start, peak = time.perf_counter(), 0
    words = [sys.executable, "-m", "mdcnn", *shlex.split(line)]
    run = psutil.Popen(words, stdout=subprocess.DEVNULL)
    while run.poll() is None:
        with contextlib.suppress(psutil.Error):
            peak = max(peak, run.memory_info().rss)
        time.sleep(0.01)
    assert run.returncode == 0, line
    return f"{time.perf_counter() - start:.1f} s, {peak / 1e6:.0f} MB"


def call(line: str) -> str:
    with multiprocessing.get_context("fork").Pool(1) as pool:
        return f"{pool.apply(_seconds, (line,)):.2f} s"


def _seconds(line: str) -> float:
    with Path("output.txt").open("w", encoding="utf-8") as out, contextlib.redirect_stdout(out):
        start = time.perf_counter()
        if line.startswith("mdcnn."):
            eval(line, {"mdcnn": mdcnn, "np": np, "model": model})
        else:
            assert not cli.main(shlex.split(line)), line
        return time.perf_counter() - start


def main() -> None:
    print("| Job | N | Command | Call | Command at 10 N | Call at 10 N |\n" + "|---" * 6 + "|")
    torch.set_num_threads(1)  # its pool of threads would not survive a fork
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        write_inputs()
        runpy.run_module("mdcnn.precompile", run_name="__main__")
        mdcnn.chart(mdcnn.build(target="sine", depth=12))
        for line, size in COMMANDS:
            lines = [line.format(n) for n in (size, 10 * size)] if size else [line]
            cells = " | ".join(f"{command(each)} | {call(each)}" for each in lines)
            rest = f"{size:,} | {cells}" if size else f"| {cells} | |"
            print(f"| `mdcnn {line.format('N')}` | {rest} |", flush=True)
        for line, size in CALLS:
            usual, larger = (call(f"mdcnn.{line.format(n)}") for n in (size, 10 * size))
            print(f"| `mdcnn.{line.format('N')}` | {size:,} | | {usual} | | {larger} |", flush=True)


if __name__ == "__main__":
    main()
