"""The race, and error against samples."""

import pandas as pd

from mdcnn.charts.figure import Figure, Spec
from mdcnn.charts.style import LOG_FLOOR
from mdcnn.experiment.result import Result
from mdcnn.panels import Context, View
from mdcnn.training import KINDS
from mdcnn.views.train.panels import TRAIN
from mdcnn.views.why import charts, race
from mdcnn.views.why.race import Snapshots

RACE, SAMPLES = "Race: MDCNN, DCNN and FNN", "Test error against samples"
_SPLIT = ("Training", "Test")


def _both_errors(frame: pd.DataFrame, x: str) -> pd.DataFrame:
    named = frame.rename(columns=str.capitalize).rename(columns={x.capitalize(): x})
    return named.melt(x, list(_SPLIT), "network", "error").assign(repeat=1, dot=True)


def _figure(
    title: str, spec: Spec, curves: pd.DataFrame, constructed: float, table: pd.DataFrame
) -> Figure:
    curves = curves.assign(error=curves["error"].clip(lower=LOG_FLOOR))
    level = pd.DataFrame({"network": [charts.CONSTRUCTED], "error": max(constructed, LOG_FLOOR)})
    return Figure(title, spec, {"curves": curves, "level": level}, table)


def _rms(constructed: Result) -> float:
    assert constructed.errors is not None
    return constructed.errors.rms


def _study(context: Context, named_by: type) -> Snapshots:
    """A study's runs are told from the others by the type of their names."""
    return {name: run for name, run in context.runs.items() if isinstance(name, named_by)}


@TRAIN.panel("race", "The race", lambda c: c.problem and _study(c, tuple), RACE)
def the_race(context: Context) -> View:
    snapshots, constructed = _study(context, tuple), context.constructed
    drawn = race.curves(snapshots)
    curves = drawn.assign(dot=~drawn.duplicated(["network", "repeat"], keep="last"))
    spec = charts.errors("seconds", "Seconds of training", tuple(KINDS.values()), 340)
    verdict = ""
    if not context.is_running:
        verdict = race.race_verdict(race.finals(drawn), _rms(constructed))
    caption = (
        "Each line is one seed, and shows the test error of its best network so far. A line that "
        "ends early had stopped improving."
    )
    caption += " A run diverged; its best earlier weights count." * any(
        snapshot.ended == "diverged" for snapshot in snapshots.values()
    )
    return View(verdict, (_figure("The race", spec, curves, _rms(constructed), drawn),), caption)


@TRAIN.panel("samples", SAMPLES, lambda c: c.problem and _study(c, int))
def samples(context: Context) -> View:
    errors, constructed = race.sample_errors(_study(context, int)), context.constructed
    spec = charts.errors("samples", "Training samples", _SPLIT, 340)
    figure = _figure(
        "Error against samples", spec, _both_errors(errors, "samples"), _rms(constructed), errors
    )
    caption = (
        "Training samples carry the noise and test samples do not, so noise lifts the "
        "training error."
    )
    return View("" if context.is_running else race.samples_verdict(errors), (figure,), caption)
