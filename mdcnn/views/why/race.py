"""Many short runs at equal time: the three kinds of network, or one on more and more samples."""

from collections.abc import Hashable, Mapping
from dataclasses import replace

import pandas as pd

from mdcnn.text import compared, listing, number, plural
from mdcnn.training import KINDS, Shape, Snapshot, Status, equal_shapes
from mdcnn.views.train.runs import Setup, WatchedJob

SAMPLE_COUNTS = tuple(32 * 4**power for power in range(6))
_LEVEL = 1.1  # errors closer than this factor are a tie
_POINTS = 80  # of a curve that are drawn
Snapshots = Mapping[Hashable, Snapshot]


class Study(WatchedJob):
    """Runs that each get `seconds` of processor time."""

    def __init__(self, setup: Setup, runs: Mapping[Hashable, Setup], seconds: float) -> None:
        super().__init__(setup, {name: run.start for name, run in runs.items()}, seconds)
        self.seconds, self.runs = seconds, len(runs)
        self.key = (setup.key, self.runs, seconds)

    def is_complete(self, status: Status) -> bool:
        """Did every run have its full time? Only then is there a verdict."""
        endings = [snapshot.ended for snapshot in status.snapshots.values()]
        return len(endings) == self.runs and not {None, "stopped"} & set(endings)


def shapes(setup: Setup) -> tuple[Shape, ...]:
    return equal_shapes(setup.spec.shape, setup.problem.domain.dim)


def of_kinds(setup: Setup, seeds: int, seconds: float) -> Study:
    """Runs are named (kind, repeat). Within a repeat, all three see the same examples."""
    runs: dict[Hashable, Setup] = {
        (shape.kind, repeat): replace(setup, tuned=None).varied(
            repeat, architecture=shape.kind, depth=shape.depth, channels=shape.channels
        )
        for repeat in range(seeds)
        for shape in shapes(setup)
    }
    return Study(setup, runs, seconds)


def by_samples(setup: Setup, seconds: float) -> Study:
    """Runs are named by their number of samples."""
    return Study(setup, {count: setup.varied(samples=count) for count in SAMPLE_COUNTS}, seconds)


def curves(snapshots: Snapshots) -> pd.DataFrame:
    """(network, repeat, seconds, error): the test error of a run's best network so far."""
    rows = []
    for name, snapshot in snapshots.items():
        assert isinstance(name, tuple)
        best, points = snapshot.history[0], []
        for record in snapshot.history:
            best = min(best, record, key=lambda r: r.validation)
            points.append((record.seconds, best.test))
        points = [
            *points[: -1 : 1 + len(points) // _POINTS],
            (snapshot.seconds, snapshot.best.test),
        ]
        rows += [(KINDS[name[0]], name[1] + 1, *point) for point in points]
    return pd.DataFrame(rows, columns=["network", "repeat", "seconds", "error"])


def finals(drawn: pd.DataFrame) -> pd.DataFrame:
    """The last errors of `curves`: a row for each repeat, and a column for each kind."""
    return drawn.pivot_table("error", "repeat", "network", aggfunc="last")


def race_verdict(errors: pd.DataFrame, constructed: float) -> str:
    """`errors` is from `finals`."""
    medians = errors.median().sort_values()
    first, second = map(str, medians.index[:2])
    best, seeds = float(medians.iloc[0]), len(errors)
    kind = f"median test error over {seeds} seeds" if seeds > 1 else "test error"
    rest = listing([f"{number(error)} for the {name}" for name, error in medians[1:].items()])
    opening = f"The {first} wins: its"
    if medians.iloc[1] <= _LEVEL * best:
        opening = f"The {first} and the {second} finish level: the {first}'s"
    if medians.iloc[-1] <= _LEVEL * best:
        opening = f"All three finish level: the {first}'s"
    verdict = (
        f"{opening} {kind} is {number(best)}, against {rest} (measured). That is "
        f"{compared(best, constructed)} the constructed network's typical error, "
        f"{number(constructed)}."
    )
    wins = int((errors.idxmin(axis=1) == first).sum())
    if seeds == 1:
        return f"{verdict} One seed can be luck, so race over more."
    if wins == seeds:
        return f"{verdict} The {first} came first with every seed."
    return (
        f"{verdict} The {first} came first with only {wins} of the {seeds} seeds, so luck "
        "plays a part."
    )


def sample_errors(snapshots: Snapshots) -> pd.DataFrame:
    rows = [(count, s.best.training, s.best.test) for count, s in snapshots.items()]
    return pd.DataFrame(rows, columns=["samples", "training", "test"])


def samples_verdict(errors: pd.DataFrame) -> str:
    """`errors` is from `sample_errors`."""
    (few, seen, unseen), (many, _, last) = errors.to_numpy()[[0, -1]]
    verdict = (
        f"The test error is {number(unseen)} with {plural(int(few), 'sample')}, "
        f"and {number(last)} with {int(many):,} (measured)."
    )
    if unseen > 2 * seen:
        verdict += (
            f" With few samples the network learns them by heart: its error on those {int(few)} "
            f"is only {number(seen)}."
        )
    enough = errors["samples"][errors["test"] <= 1.5 * errors["test"].min()].iloc[0]
    if enough < many:
        return f"{verdict} Beyond {enough:,} samples, more gain little in this time."
    return f"{verdict} More samples were still helping at the end."
