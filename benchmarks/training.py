"""Our trainer against a tuned torch loop: the same design, data and processor time, one core."""

import argparse
import time

import numpy as np
import torch

from benchmarks import training_peer
from mdcnn.design import Design
from mdcnn.targets.gallery import gallery_target
from mdcnn.threads import one_core
from mdcnn.training import Data, Run, train

# (target, dimension, design). The settings of both sides were chosen on the first group alone.
GROUPS = {
    "tuning": [
        ("gaussian", 4, "4x3:paper*4 flat"),
        ("gaussian", 4, "4x3:paper*24 flat"),
        ("sine", 8, "4x3:paper*6 flat"),
        ("sine", 8, "4x3:paper*24 flat"),
        ("ishigami", 3, "4x3:paper*12 flat"),
        ("friedman", 5, "4x3:paper*6 flat"),
        ("runge", 5, "4x3:paper*12 flat"),
        ("rosenbrock", 16, "8x3 8x3/2*2 8x3 mean"),
        ("gaussian", 8, "8x3 8x3/2*3 8x1*2 flat"),
        ("friedman", 8, "6x3*3 6x3/2 6x3*3 6x3/2 6x3*4 flat"),
        ("sine", 8, "4x3*8 4x3/2 4x3*11 flat"),
        ("cosines", 6, "4x3:paper*4 flat"),
        ("cosines", 6, "4x3:paper*24 flat"),
        ("borehole", 8, "4x3:paper*6 flat"),
        ("product-peak", 3, "4x3:paper*12 flat"),
        ("sigmoid", 7, "4x3:paper*6 flat"),
        ("sigmoid", 7, "4x3:paper*24 flat"),
        ("bump", 4, "4x3:paper*12 flat"),
        ("cosines", 12, "8x5 8x3/2*2 8x3 mean"),
        ("borehole", 8, "8x3 8x3/2*2 8x3*3 flat"),
        ("corner-peak", 6, "6x3*5 6x3/2 6x3*6 flat"),
        ("bump", 6, "4x3*10 6x3/2 6x3*9 flat"),
    ],
    "held-out": [
        ("franke", 2, "4x3:paper*8 flat"),
        ("product-peak", 5, "4x3:paper*16 flat"),
        ("rosenbrock", 6, "4x3:paper*10 flat"),
        ("runge", 9, "4x3:paper*4 flat"),
        ("sigmoid", 12, "6x3*3 6x3/2 6x3*4 flat"),
        ("gaussian", 10, "6x3*4 6x3/2 6x3*11 flat"),
        ("corner-peak", 4, "4x3:paper*20 flat"),
        ("ishigami", 3, "8x3*3 8x3/2 8x3*4 flat"),
    ],
}
TARGET, TARGET_AT_WORST = 20, 4


@one_core()  # as `train` and the dashboard's jobs hold it
def ours(design: Design, data: Data, seconds: float, seed: int) -> float:
    """The test error. The start counts as training time, and a step that ends late is not used."""
    began = time.thread_time()
    run = Run(design, data, seed)
    in_time = run.snapshot
    while not in_time.ended:
        snapshot = run.step()
        if time.thread_time() - began > seconds:
            break
        in_time = snapshot
    return float(np.sqrt(np.mean((in_time.network(data.test.x) - data.test.y) ** 2)))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3.0)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    warm_up = Design.parse("4x3 flat"), Data.from_target(gallery_target("gaussian", 3), 256)
    train(Run(*warm_up), steps=1)
    training_peer.tuned(*warm_up, 0.05, 0)

    print(f"Test RMS error over the target's spread after {options.seconds:g} s on one core.\n")
    print("| group | target | d | design | torch's start | its rate | torch | ours | times lower |")
    print("|---|---|--:|---|---|--:|--:|--:|--:|")
    ratios: dict[str, list[float]] = {group: [] for group in (*GROUPS, "strided", "all")}
    for kind, cases in GROUPS.items():
        for name, dim, line in cases:
            data = Data.from_target(gallery_target(name, dim), seed=options.seed)
            task = Design.parse(line), data, options.seconds, options.seed
            peer, error = training_peer.tuned(*task), ours(*task)
            for group in (kind, "all", *["strided"] * ("/" in line)):
                ratios[group].append(peer.test / error)
            errors = (f"{each / data.test.y.std():.2g}" for each in (peer.test, error))
            row = [kind, name, dim, f"`{line}`", peer.start, f"{peer.rate:.2g}", *errors]
            print("|", " | ".join(map(str, row)), f"| {peer.test / error:.1f} |", flush=True)
    print(f"\n| runs | geometric mean (target {TARGET}) | at worst (target {TARGET_AT_WORST}) |")
    print("|---|--:|--:|")
    for group, values in ratios.items():
        print(f"| {group} | {np.exp(np.mean(np.log(values))):.1f} | {min(values):.1f} |")


if __name__ == "__main__":
    main()
