"""The compact constructions beside the paper's: `python -m benchmarks.constructions`."""

import mdcnn
from mdcnn.architectures import ARCHITECTURES, COMPACT, PAPER, Layout

PROFILES = [
    "sin 3t",
    "t^2",
    "1/(1+25t^2)",
    "exp(-4t^2) cos(8t)",
    "sqrt|t-0.3|",
    "|t|^0.1",
    "sign(t)",
]
DEPTHS = [44, 400, 10_000]


def main() -> None:
    print("| g(t), d = 8 |", " | ".join(f"depth {depth:,}" for depth in DEPTHS), "|")
    print("|---" * (len(DEPTHS) + 1) + "|")
    for profile in PROFILES:
        cells = []
        for depth in DEPTHS:
            paper, compact = (
                mdcnn.build(profile=profile, dim=8, depth=depth, architecture=name).summary()[
                    "max_error"
                ]
                for name in (PAPER, COMPACT)
            )
            cells.append(f"{paper:.1e} / {compact:.1e} = {paper / compact:,.0f}")
        print("| `{}` | {} |".format(profile.replace("|", r"\|"), " | ".join(cells)))

    print(
        "\n| 64 terms | Theorem 9 | compact, 4 channels | compact, 10 channels |\n|---|---|---|---|"
    )
    for dim in (2, 8, 128):
        depths = [
            ARCHITECTURES[name].outline(Layout(dim, False, 3, channels), 64).depth
            for name, channels in ((PAPER, 4), (COMPACT, 4), (COMPACT, 10))
        ]
        print(f"| layers at d = {dim} |", " | ".join(f"{depth:,}" for depth in depths), "|")


if __name__ == "__main__":
    main()
