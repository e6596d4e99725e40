"""Fitted sums beside scikit-learn's MLPRegressor; the cost of a sweep; time and memory at scale.

Run as `python -m benchmarks.fitting`. Times are CPU seconds on one core.
"""

import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterable
from typing import Any

import numpy as np

from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.fitting.sums import LADDER, SumFitter
from mdcnn.targets.gallery import gallery_target
from mdcnn.targets.target import Function, Target
from mdcnn.threads import one_core

TERMS = 48
PEER_SAMPLES = 4096
PEER_SOLVERS: dict[str, dict[str, Any]] = {
    "adam": {"learning_rate_init": 3e-3, "max_iter": 1000, "tol": 1e-7, "n_iter_no_change": 50},
    "lbfgs": {"max_iter": 3000, "max_fun": 10_000, "tol": 1e-9},
}


def on_cube(label: str, dim: int, function: Function) -> Target:
    return Target(label, "", Domain.cube(dim), function)


def piston(z: Array) -> Array:
    """The cycle time of a piston, a standard test function for emulators."""
    box = np.array(
        [[30, 0.005, 0.002, 1000, 9e4, 290, 340], [60, 0.02, 0.01, 5000, 11e4, 296, 360]]
    )
    mass, area, volume, spring, pressure, ambient, gas = Domain(*box).from_unit(z).T
    force = pressure * area + 19.62 * mass - spring * volume / area
    energy = pressure * volume * ambient / gas
    swept = area / (2 * spring) * (np.sqrt(force**2 + 4 * spring * energy) - force)
    return 2 * np.pi * np.sqrt(mass / (spring + area**2 * energy / swept**2))


def amplifier(z: Array) -> Array:
    """The midpoint voltage of a push-pull circuit, another such test function."""
    box = np.array([[50, 25, 0.5, 1.2, 0.25, 50], [150, 70, 3, 2.5, 1.2, 300]])
    upper, lower, feedback, first, second, gain = Domain(*box).from_unit(z).T
    base, load = 12 * lower / (upper + lower), gain * (second + 9)
    return ((base + 0.74 + 0.74 * feedback / first) * load + 11.35 * feedback) / (load + feedback)


def branin(z: Array) -> Array:
    x, y = 7.5 * z[:, 0] + 2.5, 7.5 * z[:, 1] + 7.5
    valley = y - 5.1 * (x / (2 * np.pi)) ** 2 + 5 * x / np.pi - 6
    return valley**2 + 10 * (1 - 1 / (8 * np.pi)) * np.cos(x)


def robot_arm(z: Array) -> Array:
    """How far the end of an arm of four segments is from its shoulder."""
    angles, lengths = np.pi * (z[:, :4] + 1), (z[:, 4:] + 1) / 2
    return np.abs(np.sum(lengths * np.exp(1j * np.cumsum(angles, axis=1)), axis=1))


# The fitter's constants were chosen on the first group, and never on the second.
GROUPS = {
    "tuning": [
        gallery_target("franke"),
        gallery_target("ishigami"),
        gallery_target("gaussian", 4),
        gallery_target("friedman", 5),
        gallery_target("cosines", 10),
        on_cube("sin(3 x1) cos(2 x2)", 2, lambda x: np.sin(3 * x[:, 0]) * np.cos(2 * x[:, 1])),
        gallery_target("product-peak", 3),
        gallery_target("bump", 6),
        on_cube("Piston", 7, piston),
        gallery_target("borehole"),
    ],
    "held out": [
        on_cube("Branin", 2, branin),
        on_cube("x1 exp(x2 x3)", 3, lambda x: x[:, 0] * np.exp(x[:, 1] * x[:, 2])),
        on_cube("log sum exp(3 xi)", 5, lambda x: np.log(np.exp(3 * x).sum(axis=1))),
        on_cube("Push-pull circuit", 6, amplifier),
        on_cube("Robot arm", 8, robot_arm),
    ],
}


def hidden_directions() -> Target:
    directions = np.linalg.qr(np.random.default_rng(1).standard_normal((128, 3)))[0]

    def function(x: Array) -> Array:
        u, v, w = (x @ directions).T
        return np.sin(2 * u) + v * w

    return on_cube("sin 2u + vw, hidden", 128, function)


AT_SCALE = [
    (gallery_target("gaussian", 2), 1000),
    (gallery_target("gaussian", 128), 180),
    (hidden_directions(), 180),
]


def timed(work: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    return work(), time.process_time() - start


def errors(model: Function, target: Target) -> tuple[float, float]:
    """RMS and sampled maximum error on unseen points, over the target's standard deviation."""
    rng = np.random.default_rng(2024)
    even, extreme = target.domain.uniform(20_000, rng), target.domain.extremes(4000, rng)
    x = np.vstack([even, extreme])
    y = target(x)
    error = (model(x) - y) / y[: len(even)].std()
    return float(np.sqrt(np.mean(error[: len(even)] ** 2))), float(np.abs(error).max())


def peer(target: Target, solver: str) -> tuple[float, float, float]:
    """MLPRegressor's RMS error, maximum error and seconds, on standardised data."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPRegressor

    x = target.domain.uniform(PEER_SAMPLES, np.random.default_rng(0))
    y = target(x)
    centre, spread = x.mean(axis=0), x.std(axis=0)
    model = MLPRegressor(
        hidden_layer_sizes=(TERMS,),
        solver=solver,
        alpha=1e-6,
        random_state=0,
        **PEER_SOLVERS[solver],
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        _, seconds = timed(lambda: model.fit((x - centre) / spread, (y - y.mean()) / y.std()))
    rms, worst = errors(lambda x: model.predict((x - centre) / spread) * y.std() + y.mean(), target)
    return rms, worst, seconds


def ours(target: Target, terms: int) -> tuple[float, float, float]:
    """The same three figures for a fit from nothing, its sampling and smaller rungs included."""
    fit, seconds = timed(lambda: SumFitter(target, 0).fit(terms))
    return (*errors(fit, target), seconds)


def print_row(*cells: object) -> None:
    texts = (f"{cell:.3g}" if isinstance(cell, float) else str(cell) for cell in cells)
    print("|", " | ".join(texts), "|", flush=True)


def print_head(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    print_row(*columns)
    print_row(*["---"] * len(columns))


def print_mean(label: str, ratios: Iterable[Array]) -> None:
    print_row(f"**Geometric mean, {label}**", *[""] * 8, *np.exp(np.log([*ratios]).mean(axis=0)))


def beside_the_peer() -> None:
    """The peer is charged only for its better solver, although finding that takes both."""
    print_head(
        f"{TERMS} terms beside MLPRegressor with {TERMS} units (errors over the target's spread)",
        *("target", "d", "RMS", "max", "seconds", "peer", "its RMS", "its max", "its seconds"),
        *("RMS ratio", "max ratio", "time ratio"),
    )
    ratios = []
    for group, targets in GROUPS.items():
        for target in targets:
            fitted = ours(target, TERMS)
            theirs, solver = min((peer(target, solver), solver) for solver in PEER_SOLVERS)
            ratios.append(np.divide(fitted, theirs))
            print_row(target.label, target.dim, *fitted, solver, *theirs, *ratios[-1])
        print_mean(group, ratios[-len(targets) :])
    print_mean("all", ratios)


def sweep_cost() -> None:
    target, counts = gallery_target("gaussian", 4), [count for count in LADDER if count <= 128]
    fitter = SumFitter(target, 0)
    _, sweep = timed(lambda: [fitter.fit(count) for count in counts])
    _, largest = timed(lambda: SumFitter(target, 0).fit(counts[-1]))
    print_head("A sweep beside its largest fit", "target", "d", "fits", "sweep, s", "largest, s")
    print_row(target.label, target.dim, f"{len(counts)}, up to {counts[-1]} terms", sweep, largest)


def at_scale() -> None:
    print_head("At scale", "target", "d", "terms", "RMS", "max", "seconds", "peak MB allocated")
    for target, terms in AT_SCALE:
        tracemalloc.start()
        fitted = ours(target, terms)
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        print_row(target.label, target.dim, terms, *fitted, round(peak / 1e6))


def main() -> None:
    with one_core():
        for warm_up in (GROUPS["tuning"][0], on_cube("", 1, lambda x: np.abs(x[:, 0]))):
            SumFitter(warm_up, 0).fit(2)  # compiles the kernel in both precisions
        beside_the_peer()
        sweep_cost()
        at_scale()


if __name__ == "__main__":
    main()
