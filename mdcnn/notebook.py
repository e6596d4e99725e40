"""Results and reports as charts, and as a notebook displays them."""

import base64
import html
from collections import Counter, defaultdict

import altair as alt
import pandas as pd

from mdcnn import export
from mdcnn.architectures import ARCHITECTURES
from mdcnn.charts.figure import Figure, row
from mdcnn.checks import check_choice, check_type
from mdcnn.errors import InputError
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec
from mdcnn.panels import LEAD, Context
from mdcnn.setting_fields import declared
from mdcnn.settings import Settings
from mdcnn.settings_table import TABLE
from mdcnn.studies import summaries, verdicts
from mdcnn.studies.report import Report
from mdcnn.studies.study_report import StudyReport
from mdcnn.views.compare.ranking import bar_chart
from mdcnn.views.errors import charts, digits
from mdcnn.views.errors.convergence import curve_figure, log_points
from mdcnn.views.pages import PAGES
from mdcnn.views.why import figures as why

_SHOWN = (
    *("Depth", "Channels", "Stored parameters"),
    *("Share right", "Largest error", "RMS error", "Error bound"),
)


def chart(*things: Result | Report, panel: str | None = None) -> alt.TopLevelMixin:
    """An Altair chart, which holds its data.

    One result or report gives its own picture, and several give their errors against their sizes.
    For one result, `panel` names another of the dashboard's, such as "layers/all-layers".
    """
    for thing in things or [None]:
        check_type("thing to chart", thing, Result | Report, "a result or a report")
    if panel is not None and (len(things) > 1 or isinstance(things[0], Report)):
        raise InputError("A panel shows one result; give one, or leave the panel out.")
    spec = (_together(things) if len(things) > 1 else figure_of(things[0], panel)).standalone()
    kinds = {"layer": alt.LayerChart, "concat": alt.ConcatChart, "mark": alt.Chart}
    return next(kind for key, kind in kinds.items() if key in spec).from_dict(spec, validate=False)


def figure_of(thing: Result | Report, panel: str | None = None) -> Figure:
    if isinstance(thing, StudyReport):
        return why.of(thing.findings)
    if isinstance(thing, Report):
        if thing.comparison:
            return bar_chart(thing.comparison, "stored", [])
        if thing.plan is None:
            return digits.figure({ARCHITECTURES[thing[0]["architecture"]].label: thing}, [])
        return curve_figure(thing.problem, thing.plan, thing)
    context = _context(thing)
    offered = {
        f"{page}/{name}".removesuffix(f"/{LEAD}"): each
        for page in ("overview", "layers", "errors", "compare")
        for name, each in PAGES[page].offered(context).items()
        if (page, name) != ("layers", LEAD)  # the player is not a chart
    }
    check_choice("panel for this result", name := "overview" if panel is None else panel, offered)
    return row(offered[name].title, offered[name].view(context).figures)


def _context(result: Result) -> Context:
    """As the dashboard would be set to show it. Any problem can stand as the sidebar's table."""
    own = (result.network.settings or {}) if result.construction else {}
    sizes = [size for size in ("depth", "terms", "accuracy") if size in own]
    link = {name: str(value) for name, value in own.items() if name in declared(Spec)}
    link |= {"target": TABLE, "size": [*sizes, "depth"][0], "best_size": str(not sizes).lower()}
    return Context(Settings.from_query(link)[0], table=result.problem, network=result)


def _together(things: tuple[Result | Report, ...]) -> Figure:
    """A curve for each sweep, and a dot for each other network."""
    problems = [thing.problem for thing in things if thing.problem]
    if len(problems) < len(things):
        raise InputError("A loaded network has no errors to chart; leave it out.")
    if len({bool(problem.classes) for problem in problems}) > 1:
        raise InputError("Classes and numbers have different errors; chart them apart.")
    key, title = "max_error", "Largest error"
    if problems[0].classes:
        key, title = "correct", "Share wrong"
    elif any(p.dataset for p in problems) or any(isinstance(t, StudyReport) for t in things):
        key, title = "rms_error", "RMS error"
    differ, seen = len({problem.subject for problem in problems}) > 1, Counter[str]()
    points = []
    for thing, problem in zip(things, problems, strict=True):
        for name, sizes in _series(thing, key).items():
            seen[name := name + f" for {problem.label}" * differ] += 1
            name += f" ({seen[name]})" * (seen[name] > 1)
            points += [(name, *point) for point in sizes]
    names = tuple(dict.fromkeys(point[0] for point in points))
    spec = charts.convergence("Stored parameters (counted)", f"{title} (measured)", names, ())
    data = {"curves": log_points(points), "marks": log_points([])}
    return Figure("Error against size", spec, data)


def _series(thing: Result | Report, key: str) -> dict[str, list[tuple[float, float]]]:
    """Stored parameters and errors, by the name of their curve."""
    found = defaultdict[str, list[tuple[float, float]]](list)
    if isinstance(thing, StudyReport):
        for outcome in thing.findings.measured:
            found[outcome.variant.title].append((outcome.variant.stored or 0, outcome.error))
        return found
    if isinstance(thing, Result):
        named = [(thing.label, thing.summary())]
    elif thing.comparison:
        named = [(each["label"], each) for each in thing if each["status"] == "built"]
    else:
        named = [(ARCHITECTURES[thing[0]["architecture"]].label, each) for each in thing]
    for name, each in named:
        error = 1 - each[key] if key == "correct" else each[key]
        found[name].append((summaries.cost(each, "stored"), error))
    return found


def as_html(thing: Result | Report) -> str:
    """A sentence, a small table and a picture, which need no script and no network."""
    if isinstance(thing, Report):
        subject, sentence = thing.problem.subject, " ".join(thing.verdict())
        table, notes = thing.table(), thing.notes
    else:
        subject, sentence = verdicts.subject(thing), verdicts.closeness(thing)
        facts = [fact for fact in verdicts.facts(thing) if fact[0] in _SHOWN]
        table = pd.DataFrame({f"{name} ({kind})": [value] for name, value, kind in facts})
        notes = thing.all_notes
    figure = figure_of(thing)
    picture = base64.b64encode(export.export_figure(figure.standalone(), ".svg")).decode()
    return (
        f"<p><b>{html.escape(subject)}</b><br>{html.escape(sentence)}</p>"
        + table.to_html(index=False)
        + f'<img alt="{html.escape(figure.title)}" src="data:image/svg+xml;base64,{picture}">'
        + "".join(f"<p><small>{html.escape(note)}</small></p>" for note in notes)
    )
