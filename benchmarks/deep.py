"""The depth and time that compiled formulas take: `python -m benchmarks.deep`."""

import time

import mdcnn
from mdcnn.architectures import DEEP

# (name, settings, the most layers that we aim for)
ROWS = [
    ("Gaussian, d = 4", {"target": "gaussian", "dim": 4}, 40),
    ("Gaussian, d = 128", {"target": "gaussian", "dim": 128}, 44),
    ("Rosenbrock, d = 32", {"target": "rosenbrock", "dim": 32}, 16),
    ("Rosenbrock, d = 128", {"target": "rosenbrock", "dim": 128}, 17),
    ("x1 x2 x3", {"formula": "x1 x2 x3"}, 15),
    ("Friedman", {"target": "friedman"}, 100),
    ("Ishigami", {"target": "ishigami"}, 250),
    ("sin 3t", {"target": "sine"}, 60),
    ("sin 3t, to 1e-9", {"target": "sine", "accuracy": 1e-9}, 120),
    ("Runge", {"target": "runge"}, 200),
    ("tanh 10t", {"profile": "tanh(10t)"}, 200),
]


def main() -> None:
    mdcnn.build(formula="x exp(y)", architecture=DEEP, accuracy=0.01)  # loads the engine
    print("| Target | Layers | Aim | Stored | Measured | Proved | Seconds |\n" + "|---" * 7 + "|")
    for name, settings, aim in ROWS:
        start = time.process_time()
        result = mdcnn.build(**{"architecture": DEEP, "accuracy": 1e-6} | settings)
        seconds, shape = time.process_time() - start, result.network.outline
        print(
            f"| {name} | {shape.depth} | {aim} | {shape.stored:,} | {result.errors.max:.1e} "
            f"| {result.bound:.1e} | {seconds:.2f} |"
        )
    deep = mdcnn.build(target="gaussian", dim=128, architecture=DEEP, accuracy=1e-6)
    terms = -(-deep.network.outline.stored // 130)  # each has 128 weights, a bias and its own
    shallow = mdcnn.build(target="gaussian", dim=128, architecture="fnn", terms=terms)
    gain = shallow.errors.max / deep.errors.max
    print(
        f"\nGaussian, d = 128: the best shallow FNN within {130 * (terms + 1) + 1:,} parameters "
        f"leaves {shallow.errors.max:.2g}, or {gain:,.0f} times more."
    )


if __name__ == "__main__":
    main()
