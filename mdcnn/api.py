"""Everything that the command line does, as one call each."""

from collections.abc import Iterable
from dataclasses import dataclass, fields, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mdcnn import files, limits
from mdcnn.checks import check_type
from mdcnn.errors import InputError, quote
from mdcnn.experiment.construct import construct
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import Spec, TargetSpec, given, parse_direction
from mdcnn.experiment.unused import in_use, refuse_unused, unmet
from mdcnn.network import Network
from mdcnn.table_api import TABLE_SETTINGS, table_problem

if TYPE_CHECKING:
    from mdcnn.charts.figure import Figure
    from mdcnn.outline import Outline

# Tables, training, charts and exports are imported where used: each costs a command start-up time.

_TARGET = {field.name for field in fields(TargetSpec)}


def build(**settings: Any) -> Result:
    """Construct a network. Settings are named as on the command line, with `_` for `-`.

    >>> result = build(target="sine", dim=5, depth=40)
    >>> result.errors.max <= result.bound
    True
    """
    problem, rest = _split(settings, _names(Spec))
    return _finished(construct(problem, _spec(problem, "build", rest)), settings)


def train(
    seconds: float | None = None, steps: int | None = None, fine_tune: bool = False, **settings: Any
) -> Result:
    """Train a network from scratch or, with `fine_tune`, what `build` makes of the settings.

    Ctrl-C stops training and returns the best network so far.
    """
    from mdcnn import training
    from mdcnn.experiment.trained import SHAPE_SETTINGS, TrainSpec, start_run, trained_result
    from mdcnn.training.run import budget

    check_type("setting fine_tune", fine_tune, bool | np.bool_ | None, "True or False")
    budget(seconds, steps)
    own = _names(TrainSpec) - ({"samples", "noise"} if settings.get("table") is not None else set())
    problem, rest = _split(settings, own | (_names(Spec) if fine_tune else set()))
    start = None
    if fine_tune:
        shape = {name: rest[name] for name in _names(Spec) & rest.keys()}
        start = construct(problem, _spec(problem, "build", shape))
        rest = {name: rest[name] for name in (own - set(SHAPE_SETTINGS)) & rest.keys()}
    spec = TrainSpec(**rest)
    if not fine_tune:
        asked = {"command": "train"} | rest
        refuse_unused(asked, problem, lambda: spec.shape.outline(problem.domain.dim))
    run = start_run(problem, spec, start)
    training.train(run, seconds, steps)
    return _finished(trained_result(problem, spec, run, start), settings)


class Report(list[dict[str, Any]]):
    """A list of summaries, one for each network, that `save` can write as a table or a figure."""

    def __init__(self, rows: Iterable[dict[str, Any]], source: "_Source") -> None:
        super().__init__(rows)
        self.source = source


@dataclass(frozen=True)
class _Source:
    problem: Problem
    plan: Plan
    settings: dict[str, Any]
    files: tuple[Path, ...]  # that it was made from
    terms: int | None = None  # of a comparison


def compare(**settings: Any) -> Report:
    """Every architecture for one `accuracy` or number of `terms`, then Yarotsky's network."""
    from mdcnn.studies.comparison import Comparison

    problem, rest = _split(settings, _names(Spec) - {"architecture", "depth"})
    if not rest.keys() & {"accuracy", "terms"}:
        raise InputError("The size is missing; give an accuracy or a number of terms.")
    comparison = Comparison.of(problem, _spec(problem, "compare", rest))
    recorded = in_use(problem.settings | {"command": "compare"} | rest, problem)
    source = _Source(problem, comparison.plan, recorded, _files(settings), comparison.allowed)
    return Report(comparison.rows(), source)


def sweep(**settings: Any) -> Report:
    """One architecture at a range of sizes: a quick range, or up to a `depth` or `terms`."""
    from mdcnn.experiment.search import ladder
    from mdcnn.studies import sweeps

    problem, rest = _split(settings, _names(Spec) - {"accuracy"})
    spec = _spec(problem, "sweep", rest)
    plan = Plan.of(problem, spec)
    terms, notes = sweeps.sizes(plan), tuple[str, ...]()
    if spec.depth or spec.terms:
        most, notes = plan.terms_for(spec, nearest=False)
        terms = sorted({*ladder(plan.method, most), most})
    recorded = in_use(problem.settings | {"command": "sweep"} | given(spec), problem)
    *rows, last = sweeps.by_size(problem, plan, terms)
    rows.append(last | {"notes": [*last["notes"], *notes]})
    return Report(rows, _Source(problem, plan, recorded, _files(settings)))


def tour(scenes: files.PathLike | None = None, *, out: files.PathLike) -> None:
    """Write a scene file's tour, or else the built-in one, as one HTML file that works offline."""
    from mdcnn.scenes import deck, file

    files.check_output(out, [".html"], [scenes])
    files.write(out, deck.built_in_page() if scenes is None else deck.page(file.load(scenes)))


def save(thing: Result | Network | Report, path: files.PathLike) -> None:
    """Write a network, a table or a figure; the file's ending picks which."""
    from mdcnn import export

    check_type("thing to save", thing, Result | Network | Report, "a result, network or report")
    network = thing.network if isinstance(thing, Result) else thing
    sources = network.source.files if isinstance(network, Report) else network.sources
    ending = check_output(path, isinstance(thing, Report), sources)
    if ending in export.NETWORK_ENDINGS:
        assert isinstance(network, Network)
        data = export.export_network(network, ending)
    else:
        data = _table_or_figure(thing, ending)
    files.write(path, data)


def check_output(path: files.PathLike, for_report: bool, inputs: Iterable[object]) -> str:
    """Refuse a path that `save` would, and return its ending."""
    from mdcnn import export

    endings = [
        *([] if for_report else export.NETWORK_ENDINGS),
        *export.TABLE_ENDINGS,
        *export.FIGURE_ENDINGS,
    ]
    return files.check_output(path, endings, inputs)


def _table_or_figure(thing: Result | Network | Report, ending: str) -> bytes:
    from mdcnn import export
    from mdcnn.experiment.loaded import loaded_result
    from mdcnn.studies import report

    if isinstance(thing, Network):
        thing = loaded_result(thing)
    is_report = isinstance(thing, Report)
    settings = thing.source.settings if isinstance(thing, Report) else thing.network.settings or {}
    if ending in export.TABLE_ENDINGS:
        rows = thing if isinstance(thing, Report) else [thing.summary()]
        turned = not is_report or settings["command"] == "compare"
        layout = (
            report.numbers
            if ending == ".csv"
            else report.side_by_side
            if turned
            else report.readable
        )
        return export.export_table(layout(rows), ending, settings)
    return export.export_figure(_figure(thing).standalone(), ending, settings)


def _figure(thing: Result | Report) -> "Figure":
    from mdcnn.studies.comparison import Comparison
    from mdcnn.views import compare, errors, overview

    if isinstance(thing, Result):
        return overview.figure(thing)
    source = thing.source
    if source.terms is None:
        return errors.curve_figure(source.problem, source.plan, thing)
    return compare.ranking(Comparison(source.problem, source.plan, source.terms), "stored", [])


def _spec(problem: Problem, command: str, settings: dict[str, Any]) -> Spec:
    spec = Spec(**settings)

    def shape() -> "Outline":
        plan = Plan.of(problem, spec)
        return plan.outline(spec.terms or plan.most_terms(spec.depth or limits.DEPTH.most))

    refuse_unused({"command": command} | settings, problem, shape)
    return spec


def _finished(result: Result, settings: dict[str, Any]) -> Result:
    from mdcnn.export.saved import to_save

    result = replace(result, network=to_save(result, _files(settings)))
    return replace(result, notes=result.notes + unmet(result))


def _files(settings: dict[str, Any]) -> tuple[Path, ...]:
    return files.located(settings.get("table"))


def _names(spec: type) -> set[str]:
    return {field.name for field in fields(spec)}


def _split(settings: dict[str, Any], allowed: set[str]) -> tuple[Problem, dict[str, Any]]:
    """The problem that the settings name, and the other settings."""
    settings = {name: value for name, value in settings.items() if value is not None}
    naming = TABLE_SETTINGS if "table" in settings else _TARGET
    for name in settings.keys() - naming - allowed:
        raise InputError(f"The setting {quote(name)} does not apply here; leave it out.")
    check_type("architecture", settings.get("architecture", ""), str, "its name")
    named = {name: settings.pop(name) for name in list(settings) if name in naming}
    if "table" in named:
        limits.SEED.check(seed := settings.get("seed", 0))
        return table_problem(seed, **named), settings
    if "direction" in named:
        named["direction"] = parse_direction(named["direction"])
    return FunctionProblem.of(TargetSpec(**named)), settings
