"""A network as it learns, the race, and error against samples."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from mdcnn.charts import train as charts
from mdcnn.charts.figure import Figure, Spec
from mdcnn.experiment.result import Result
from mdcnn.studies import train_race
from mdcnn.studies.train_live import Setup
from mdcnn.studies.train_race import Snapshots
from mdcnn.text import at_most, listing, number, plural
from mdcnn.training import ENDINGS, KINDS, Snapshot, Status
from mdcnn.views import View, layers, overview

_FLOOR = 1e-17  # a log axis cannot show 0
_POINTS = 200  # of a history that are drawn
_ABOUT_EQUAL = 1.25  # the most that the largest of such counts is, over the least
_SPLIT = ("Training", "Test")


def lead(
    setup: Setup,
    glimpse: Result,
    snapshot: Snapshot,
    constructed: Result,
    axes: Sequence[int],
    is_live: bool = False,
) -> View:
    """`glimpse` holds the snapshot's network, with its errors once they are measured. `axes` are
    the inputs drawn, if it takes maps."""
    fitted = overview.lead(glimpse, *axes)
    figures = fitted.figures[:2]  # of maps, the target and the network
    if is_live and overview.has_maps(glimpse):
        figures = tuple(map(charts.live_map, figures))
    # A fine-tuning starts as the constructed network, so has its error on the very same examples.
    error, level = (
        snapshot.best.test,
        snapshot.history[0].test if setup.tuned else _rms(constructed),
    )
    shape, outcome = constructed.network.outline, setup.problem.outcome
    what = f"the predicted {outcome}" if outcome else "it"
    off = f"{what} is typically off by {number(error)} (measured)"
    mark = (
        f"the sidebar's {constructed.label}, constructed with {plural(shape.depth, 'layer')} and "
        f"{plural(shape.stored, 'parameter')} (counted)"
    )
    if not snapshot.steps:
        start, aim = (
            ("As constructed,", "fine-tune it")
            if setup.tuned
            else ("With random weights", "watch it learn")
        )
        sentence = f"{start} {off}; press Play to {aim}."
        caption = f"{fitted.caption} The mark to beat is {number(level)}, from {mark}."
        return View(sentence, figures, caption.strip())
    sentence = f"After {plural(snapshot.steps, 'step')} {off}"
    if setup.tuned and not snapshot.best.step:
        sentence += ": no step has improved on the constructed network, so it is unchanged."
    else:
        sentence += (
            f", which is {train_race.compared(error, level)} the constructed one's typical error."
        )
        sentence += _largest(glimpse, constructed)
    caption = (
        f"{fitted.caption} The best network so far is drawn, and marked by the dots, from "
        f"{snapshot.seconds:.1f} seconds of "
        f"training by {snapshot.method}. Test error is on examples that it never learns from. "
        f"“Constructed” is {mark}."
    )
    caption += " A construction leaves some channels dead on purpose." * bool(
        setup.tuned and snapshot.notes
    )
    return View(sentence, (*figures, _history(snapshot, level)), caption.strip())


def _largest(trained: Result, constructed: Result) -> str:
    """Training lowers the typical error, and may raise the largest meanwhile."""
    if not (trained.errors and constructed.errors):
        return ""
    ours, theirs = at_most(trained.errors.max), at_most(constructed.errors.max)
    if ours == theirs:
        return f" Its largest error is the same, {ours}."
    change = "higher" if trained.errors.max > constructed.errors.max else "lower"
    return f" Its largest error is {change}: {ours} against {theirs}."


def subject(glimpse: Result) -> str:
    stored = plural(glimpse.network.outline.stored, "parameter")
    return f"{overview.subject(glimpse)} · {stored} (counted)"


def about_constructed(constructed: Result) -> list[str]:
    """A table's many notes have their own place, on Overview."""
    is_table = constructed.problem is not None and constructed.problem.dataset is not None
    notes = [*filter(None, [constructed.shortfall]), *(() if is_table else constructed.notes)]
    return [f"About the constructed network: {note}" for note in notes]


def state(status: Status) -> str:
    """What the job is doing, or why it is not."""
    if status.state == "waiting":
        return (
            f"Others are training, so you are number {status.place} in the queue; it will "
            "start by itself."
        )
    return status.message or {"running": "Training.", "paused": "Paused."}.get(status.state, "")


def alerts(status: Status, snapshot: Snapshot) -> list[str]:
    """Why it is not training, if the visitor did not ask for that, and what is wrong with it."""
    if snapshot.ended:
        return [f"{ENDINGS[snapshot.ended]} Its best weights are kept.", *snapshot.notes]
    unasked = status.state == "waiting" or bool(status.message)
    return [state(status)] * unasked + list(snapshot.notes)


def set_aside(setup: Setup, snapshot: Snapshot) -> str:
    return (
        f"Your earlier run ({setup.name} for {setup.problem.label}, "
        f"{plural(snapshot.steps, 'step')}) "
        "had other settings. It is kept until you train this one."
    )


def inside(glimpse: Result, is_live: bool = False) -> View:
    """The channels for one input, which stays the same while the weights change."""
    domain = glimpse.network.input_domain
    x = domain.uniform(1, np.random.default_rng(0))[0]
    caption = (
        "Each band is a channel, and each block a cell, for one fixed input. A stronger colour "
        "is a larger number."
    )
    figure = layers.activations_figure(glimpse.network, x, raw=True)
    return View("", (charts.live_cells(figure) if is_live else figure,), caption)


def _history(snapshot: Snapshot, level: float) -> Figure:
    history = snapshot.history
    kept = {*history[:: 1 + len(history) // _POINTS], snapshot.best, history[-1]}
    drawn = pd.DataFrame(sorted(kept))
    curves = _both_errors(drawn, "step")
    curves["dot"] = curves["step"] == snapshot.best.step
    spec = charts.errors("step", "Step", _SPLIT)
    return _figure("Error while training", spec, curves, level, pd.DataFrame(history))


def _both_errors(frame: pd.DataFrame, x: str) -> pd.DataFrame:
    named = frame.rename(columns=str.capitalize).rename(columns={x.capitalize(): x})
    return named.melt(x, list(_SPLIT), "network", "error").assign(repeat=1, dot=True)


def _figure(
    title: str, spec: Spec, curves: pd.DataFrame, constructed: float, table: pd.DataFrame
) -> Figure:
    curves = curves.assign(error=curves["error"].clip(lower=_FLOOR))
    level = pd.DataFrame({"network": [charts.CONSTRUCTED], "error": max(constructed, _FLOOR)})
    return Figure(title, spec, {"curves": curves, "level": level}, table)


def _rms(constructed: Result) -> float:
    assert constructed.errors is not None
    return constructed.errors.rms


def race_invitation(setup: Setup) -> str:
    dim = setup.problem.domain.dim
    sizes = {KINDS[shape.kind]: shape.outline(dim).stored for shape in train_race.shapes(setup)}
    counts = listing([f"{name} {size:,}" for name, size in sizes.items()])
    fairness = f", with about equal parameters (counted): {counts}."
    if max(sizes.values()) > _ABOUT_EQUAL * min(sizes.values()):
        fairness = (
            f", but their parameters differ (counted): {counts}. More layers or channels allow "
            "a closer match."
        )
    return (
        "Which kind of network learns this best? All three start from random weights and get the "
        f"same examples and time{fairness}"
    )


def race(snapshots: Snapshots, constructed: Result, is_complete: bool) -> View:
    drawn = train_race.curves(snapshots)
    curves = drawn.assign(dot=~drawn.duplicated(["network", "repeat"], keep="last"))
    spec = charts.errors("seconds", "Seconds of training", tuple(KINDS.values()), 340)
    verdict = ""
    if is_complete:
        verdict = train_race.race_verdict(train_race.finals(drawn), _rms(constructed))
    caption = (
        "Each line is one seed, and shows the test error of its best network so far. A line that "
        "ends early had stopped improving."
    )
    caption += " A run diverged; its best earlier weights count." * any(
        snapshot.ended == "diverged" for snapshot in snapshots.values()
    )
    return View(verdict, (_figure("The race", spec, curves, _rms(constructed), drawn),), caption)


def race_table(setup: Setup, snapshots: Snapshots) -> pd.DataFrame:
    errors, rows = train_race.finals(train_race.curves(snapshots)), []
    for shape in train_race.shapes(setup):
        outline, found = shape.outline(setup.problem.domain.dim), errors[KINDS[shape.kind]]
        counts = (f"{size:,}" for size in (outline.depth, outline.channels, outline.stored))
        spread = map(number, (found.median(), found.min(), found.max()))
        rows.append((KINDS[shape.kind], *spread, *counts))
    measured = [f"{name} error (measured)" for name in ("Median", "Best", "Worst")]
    counted = [f"{name} (counted)" for name in ("Layers", "Channels", "Parameters")]
    return pd.DataFrame(rows, columns=["Network", *measured, *counted])


def samples_invitation(setup: Setup) -> str:
    counts = train_race.SAMPLE_COUNTS
    return (
        "The paper leaves open how well these networks do on examples that they have not seen. "
        f"This trains the {setup.name} on {counts[0]} to {counts[-1]:,} samples, with "
        f"{100 * setup.spec.noise:g}% noise."
    )


def samples(snapshots: Snapshots, constructed: Result, is_complete: bool) -> View:
    errors = train_race.sample_errors(snapshots)
    spec = charts.errors("samples", "Training samples", _SPLIT, 340)
    figure = _figure(
        "Error against samples", spec, _both_errors(errors, "samples"), _rms(constructed), errors
    )
    caption = (
        "Training samples carry the noise and test samples do not, so noise lifts the "
        "training error."
    )
    return View(train_race.samples_verdict(errors) if is_complete else "", (figure,), caption)
