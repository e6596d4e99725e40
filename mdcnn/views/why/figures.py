"""A study's findings as a figure, whether or not all its runs have finished."""

from collections.abc import Iterator

import pandas as pd

from mdcnn.charts.figure import Figure
from mdcnn.charts.style import LOG_FLOOR
from mdcnn.studies import conclusions
from mdcnn.studies.findings import Findings, Shares
from mdcnn.studies.study_report import StudyReport, label, worth
from mdcnn.studies.trials import ABLATE, RACE, VARY
from mdcnn.studies.variants import KNOBS, TRAINED
from mdcnn.training import Snapshot
from mdcnn.views.why import charts

TITLES = {ABLATE: "What each ingredient is worth", VARY: "The sweep", RACE: "The race"}
_POINTS = 80  # of a curve that are drawn


def ablation(findings: Findings) -> Figure:
    """Each variant's distance from the design, which must have been measured."""
    own, scale = findings.own(), findings.scale
    assert own
    start, rows, seeds = scale.gap(own.error, own.error), [], []
    for place, outcome in enumerate(findings.outcomes):
        said = (
            f"{scale.noun} {scale.text(own.error)}" if outcome is own else worth(findings, outcome)
        )
        text = f"{label(outcome.variant)}|{said or '…'}"
        gap = scale.gap(outcome.error, own.error) if outcome.runs else start
        rows.append((text, place, conclusions.effect(findings, outcome) or "none", start, gap))
        for seed, error in enumerate(outcome.errors, 1):
            seeds.append((text, place, seed, scale.gap(error, own.error), scale.shown(error)))
    spread = [scale.gap(end(own.errors), own.error) for end in (min, max)]
    data = {
        "rows": pd.DataFrame(rows, columns=["label", "place", "effect", "start", "gap"]),
        "seeds": pd.DataFrame(seeds, columns=["label", "place", "seed", "gap", "score"]),
        "band": pd.DataFrame([spread], columns=["gap", "end"]),
    }
    spec = charts.worth(isinstance(scale, Shares))
    return Figure(TITLES[ABLATE], spec, data, StudyReport(findings).numbers())


def sweep(findings: Findings) -> Figure:
    study, points = findings.study, []
    for each in findings.measured:
        variant, scores = each.variant, [_drawn(findings, error) for error in each.errors]
        middle = _drawn(findings, each.error)
        points.append(
            (variant.name, variant.value, middle, min(scores), max(scores), variant.stored)
        )
    knob = KNOBS[study.spec.over]
    values = tuple(sorted({variant.value or 0.0 for variant in study.variants}))
    for_classes = isinstance(findings.scale, Shares)
    spec = charts.sweep(knob.label, values, not knob.limit.whole, _names(findings), for_classes)
    frame = pd.DataFrame(points, columns=["network", "value", "score", "least", "most", "stored"])
    title = f"{findings.scale.title} against {knob.label.lower()}"
    return Figure(title, spec, {"points": frame}, StudyReport(findings).numbers())


def race(findings: Findings, constructed: float | None = None) -> Figure:
    """`constructed` is the RMS error of the sidebar's network."""
    rows = [
        (variant.name, trial.repeat + 1, seconds, _drawn(findings, error))
        for variant in findings.study.variants
        for trial in findings.study.trials_of(variant)
        if trial in findings.snapshots
        for seconds, error in _best_so_far(findings.snapshots[trial])
    ]
    drawn = pd.DataFrame(rows, columns=["network", "seed", "seconds", "score"])
    data = {"curves": drawn.assign(dot=~drawn.duplicated(["network", "seed"], keep="last"))}
    names = _names(findings)
    if constructed is not None:
        names += (charts.CONSTRUCTED,)
        data["level"] = pd.DataFrame(
            {"network": names[-1:], "score": _drawn(findings, constructed)}
        )
    spec = charts.race(names, isinstance(findings.scale, Shares))
    return Figure(TITLES[RACE], spec, data, drawn.rename(columns={"score": findings.scale.key}))


def of(findings: Findings) -> Figure:
    return {ABLATE: ablation, VARY: sweep}.get(findings.study.spec.command, race)(findings)


def _best_so_far(run: Snapshot) -> Iterator[tuple[float, float]]:
    """Seconds, and the test error of the network that had done best in validation by then."""
    best, every = run.history[0], 1 + len(run.history) // _POINTS
    for index, record in enumerate(run.history[:-1]):
        best = min(record, best, key=lambda each: each.validation)
        if index % every == 0:
            yield record.seconds, best.test
    yield run.seconds, run.best.test


def _drawn(findings: Findings, error: float) -> float:
    return max(findings.scale.shown(error), LOG_FLOOR)


def _names(findings: Findings) -> tuple[str, ...]:
    trained = (variant for variant in findings.study.variants if variant.status == TRAINED)
    return tuple(dict.fromkeys(variant.name for variant in trained))
