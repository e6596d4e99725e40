"""The commands that make networks, as one call each."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from mdcnn import files, limits, training
from mdcnn.architectures import ARCHITECTURES
from mdcnn.checks import check_type
from mdcnn.commands import Build, Given, Measure, RunSpec, Train, problem_of, takes
from mdcnn.design import Design
from mdcnn.errors import InputError
from mdcnn.experiment.construct import construct
from mdcnn.experiment.loaded import loaded_result, measured_on
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.search import ladder
from mdcnn.experiment.spec import Spec
from mdcnn.experiment.trained import (
    SAMPLE_SETTINGS,
    SHAPE_SETTINGS,
    TrainSpec,
    start_run,
    trained_result,
)
from mdcnn.experiment.unused import in_use, refuse_unused, unmet
from mdcnn.network import Network
from mdcnn.outline import Outline
from mdcnn.setting_fields import declared, refuse_others
from mdcnn.studies import sweeps
from mdcnn.studies.comparison import Comparison
from mdcnn.studies.report import Report
from mdcnn.studies.saved import to_save


@takes(Build)
def build(given: Given) -> Result:
    """Construct a network for a depth, a number of terms or an accuracy.

    Name what it approximates with one of target, profile, formula, function and table.

    >>> result = build(target="sine", dim=5, depth=40)
    >>> result.errors.max <= result.bound
    True
    """
    problem, rest = problem_of(given)
    return _finished(construct(problem, _spec(problem, "build", rest)), given)


@takes(Train)
def train(given: Given) -> Result:
    """Train a design or a shape from scratch, or else a constructed or loaded network further.

    Ctrl-C stops training and returns the best network so far.
    """
    budget = RunSpec.of(given)
    problem, rest = problem_of({n: v for n, v in given.items() if n not in declared(RunSpec)})
    own = declared(TrainSpec).keys() - (SAMPLE_SETTINGS if problem.dataset else ())
    ways = [
        name for name in ("design", "start", "fine_tune") if given.get(name, False) is not False
    ]
    if len(ways) > 1 or (ways and not budget.fine_tune and rest.keys() & SHAPE_SETTINGS):
        first, second, *_ = *ways, *(name for name in SHAPE_SETTINGS if name in rest)
        raise InputError(f"The settings {first} and {second} each choose the network; give one.")
    refuse_others(rest, [*own, "start", *(declared(Spec) if budget.fine_tune else ())])
    spec, start = TrainSpec.of(rest | dict.fromkeys(SHAPE_SETTINGS if ways else ())), None
    if budget.fine_tune:
        start = construct(problem, _spec(problem, "build", rest))
    elif "start" in rest:
        start = measured_on(_opened(rest["start"]), problem, spec.seed)
    elif "design" in rest:
        problem.blueprint(Design.parse(rest["design"])).check()  # before any example is drawn
    else:
        asked = {"command": "train"} | rest
        refuse_unused(asked, problem, lambda: spec.shape.outline(problem.domain.dim))
    run = start_run(problem, spec, start)
    training.train(run, budget.seconds, budget.steps)
    return _finished(trained_result(problem, spec, run, start), given)


@takes(Measure)
def measure(given: Given) -> Result:
    """Measure a network of your own on a function or a table."""
    problem, rest = problem_of(given)
    return measured_on(_opened(rest.get("network")), problem, Spec.of(rest).seed)


@takes(Build, without=("architecture", "depth"))
def compare(given: Given) -> Report:
    """Count and run every architecture, for one accuracy or number of terms."""
    problem, rest = problem_of(given)
    if not rest.keys() & {"accuracy", "terms"}:
        raise InputError("The size is missing; give an accuracy or a number of terms.")
    comparison = Comparison.of(problem, _spec(problem, "compare", rest))
    recorded = in_use(problem.settings | {"command": "compare"} | rest, problem)
    return Report(comparison.rows(), problem, comparison.plan, recorded, _files(given), comparison)


@takes(Build, without=("accuracy",))
def sweep(given: Given) -> Report:
    """Measure one architecture at a range of sizes: a quick one, or up to a depth or terms."""
    problem, rest = problem_of(given)
    spec = _spec(problem, "sweep", rest)
    recorded = in_use(problem.settings | {"command": "sweep"} | spec.given, problem)
    if ARCHITECTURES[spec.architecture].from_formula:
        return Report(sweeps.by_accuracy(problem, spec), problem, None, recorded, ())
    plan = Plan.of(problem, spec)
    terms, notes = sweeps.sizes(plan), tuple[str, ...]()
    if spec.depth or spec.terms:
        most, notes = plan.terms_for(spec, nearest=False)
        terms = sorted({*ladder(plan.method, most), most})
    *rows, last = sweeps.by_size(problem, plan, terms)
    rows.append(last | {"notes": [*last["notes"], *notes]})
    return Report(rows, problem, plan, recorded, _files(given))


def _spec(problem: Problem, command: str, given: Given) -> Spec:
    spec = Spec.of(given)

    def shape() -> Outline:
        plan = Plan.of(problem, spec)
        return plan.outline(spec.terms or plan.most_terms(spec.depth or limits.DEPTH.most))

    refuse_unused({"command": command} | given, problem, shape)
    return spec


def _finished(result: Result, given: Given) -> Result:
    result = replace(result, network=to_save(result, _files(given)))
    return replace(result, notes=result.notes + unmet(result))


def _files(given: Given) -> tuple[Path, ...]:
    return files.located(given.get("table"), given.get("start"))


def _opened(source: Any) -> Result:
    kinds = Result | Network | str | os.PathLike
    check_type("network", source, kinds, "a network, a result or the path of a file")
    if isinstance(source, str | os.PathLike):
        from mdcnn import importing

        return loaded_result(importing.load(source), files.as_path(source).name)
    return loaded_result(source.network if isinstance(source, Result) else source)
