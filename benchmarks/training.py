"""Our trainer against a stock torch loop: the same network, data and processor time, one core."""

import argparse
import time

import numpy as np
import torch

from mdcnn.targets.gallery import gallery_target
from mdcnn.training import Data, Run, Shape, train
from mdcnn.training.module import to_module

# (target, dimension, depth). The trainer's settings were chosen on the first half alone.
HALVES = {
    "tuning": [
        ("gaussian", 4, 6),
        ("gaussian", 4, 24),
        ("sine", 8, 6),
        ("sine", 8, 24),
        ("ishigami", 3, 12),
        ("ishigami", 3, 24),
        ("friedman", 5, 6),
        ("friedman", 5, 12),
        ("runge", 5, 12),
    ],
    "held-out": [
        ("cosines", 6, 6),
        ("cosines", 6, 24),
        ("borehole", 8, 6),
        ("borehole", 8, 12),
        ("product-peak", 3, 12),
        ("product-peak", 3, 24),
        ("sigmoid", 7, 6),
        ("sigmoid", 7, 24),
        ("bump", 4, 12),
    ],
}
PEER_RATE, PEER_BATCH = 2e-2, 128  # the best of those tried on the tuning half


def peer(shape: Shape, data: Data, seconds: float, seed: int) -> tuple[float, int]:
    """Test error and steps of float32 Adam from torch's default start, with cosine decay."""
    module = to_module(Run(shape, data, seed, "plain").snapshot.network).float()
    # The loop learns the standardised outcome, as the default start expects.
    mean, spread = data.training.y.mean(), data.spread
    with torch.no_grad():
        module.readout /= spread
        module.constant.sub_(mean).div_(spread)
    x = torch.tensor(data.training.x).float()
    y = torch.tensor((data.training.y - mean) / spread).float()
    optimiser = torch.optim.Adam(module.parameters(), PEER_RATE, fused=True)
    generator = torch.Generator().manual_seed(seed)
    began, steps = time.thread_time(), 0
    while (used := (time.thread_time() - began) / seconds) < 1:
        optimiser.param_groups[0]["lr"] = PEER_RATE * (1 + np.cos(np.pi * used)) / 2
        rows = torch.randint(len(y), (PEER_BATCH,), generator=generator)
        optimiser.zero_grad()
        torch.nn.functional.mse_loss(module(x[rows]), y[rows]).backward()
        optimiser.step()
        steps += 1
    with torch.no_grad():
        predicted = module(torch.tensor(data.test.x).float()).numpy() * spread + mean
    return float(np.sqrt(np.mean((predicted - data.test.y) ** 2))), steps


def ours(shape: Shape, data: Data, seconds: float, seed: int) -> tuple[float, int]:
    """As `peer`. The start counts as training time, and a step that ends late is not used."""
    began = time.thread_time()
    run = Run(shape, data, seed)
    in_time = run.snapshot
    while not in_time.ended:
        snapshot = run.step()
        if time.thread_time() - began > seconds:
            break
        in_time = snapshot
    return float(np.sqrt(np.mean((in_time.network(data.test.x) - data.test.y) ** 2))), in_time.steps


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=3.0)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)
    warm_up = Data.from_target(gallery_target("gaussian", 3), 256)
    train(Run(Shape(), warm_up), steps=1)
    peer(Shape(), warm_up, 0.1, 0)

    print(f"Test RMS error over the target's spread after {options.seconds:g} s on one core.\n")
    print("| half | target | d | depth | torch | steps | ours | steps | times lower |")
    print("|---|---|--:|--:|--:|--:|--:|--:|--:|")
    ratios: dict[str, list[float]] = {half: [] for half in HALVES}
    for half, cases in HALVES.items():
        for name, dim, depth in cases:
            data = Data.from_target(gallery_target(name, dim), seed=options.seed)
            task = Shape(depth=depth), data, options.seconds, options.seed
            results = peer(*task), ours(*task)
            ratios[half].append(results[0][0] / results[1][0])
            cells = [f"{error / data.test.y.std():.2g} | {steps}" for error, steps in results]
            row = [half, name, dim, depth, *cells, f"{ratios[half][-1]:.0f}"]
            print("|", " | ".join(map(str, row)), "|", flush=True)
    print("\n| half | geometric mean | target | goal |\n|---|--:|--:|--:|")
    for half, values in {**ratios, "both": np.concatenate(list(ratios.values()))}.items():
        print(f"| {half} | {np.exp(np.mean(np.log(values))):.0f} | 30 | 100 |")


if __name__ == "__main__":
    main()
