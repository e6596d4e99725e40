"""The commands that make networks, as one call each."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from mdcnn import files, limits, training
from mdcnn.architectures import ARCHITECTURES
from mdcnn.commands import Build, RunSpec, TableSpec, Train, takes
from mdcnn.errors import InputError
from mdcnn.experiment.construct import construct
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.planning import Plan
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.search import ladder
from mdcnn.experiment.spec import Spec, TargetSpec
from mdcnn.experiment.trained import (
    SAMPLE_SETTINGS,
    SHAPE_SETTINGS,
    TrainSpec,
    start_run,
    trained_result,
)
from mdcnn.experiment.unused import in_use, refuse_unused, unmet
from mdcnn.outline import Outline
from mdcnn.setting_fields import declared, refuse_others
from mdcnn.studies import sweeps
from mdcnn.studies.comparison import Comparison
from mdcnn.studies.report import Report
from mdcnn.studies.saved import to_save
from mdcnn.table_api import table_problem

Given = dict[str, Any]


@takes(Build)
def build(given: Given) -> Result:
    """Construct a network for a depth, a number of terms or an accuracy.

    Name what it approximates with one of target, profile, formula, function and table.

    >>> result = build(target="sine", dim=5, depth=40)
    >>> result.errors.max <= result.bound
    True
    """
    problem, rest = _split(given)
    return _finished(construct(problem, _spec(problem, "build", rest)), given)


@takes(Train)
def train(given: Given) -> Result:
    """Train a network from scratch, or fine-tune a constructed one.

    Ctrl-C stops training and returns the best network so far.
    """
    budget = RunSpec.of(given)
    problem, rest = _split({n: v for n, v in given.items() if n not in declared(RunSpec)})
    own = declared(TrainSpec).keys() - (SAMPLE_SETTINGS if problem.dataset else ())
    refuse_others(rest, [*own, *(declared(Spec) if budget.fine_tune else ())])
    start = None
    if budget.fine_tune:
        spec = TrainSpec.of(rest | dict.fromkeys(SHAPE_SETTINGS))
        start = construct(problem, _spec(problem, "build", rest))
    else:
        spec = TrainSpec.of(rest)
        asked = {"command": "train"} | rest
        refuse_unused(asked, problem, lambda: spec.shape.outline(problem.domain.dim))
    run = start_run(problem, spec, start)
    training.train(run, budget.seconds, budget.steps)
    return _finished(trained_result(problem, spec, run, start), given)


@takes(Build)
def compare(given: Given) -> Report:
    """Count and run every architecture, for one accuracy or number of terms."""
    problem, rest = _split(given)
    if not rest.keys() & {"accuracy", "terms"}:
        raise InputError("The size is missing; give an accuracy or a number of terms.")
    comparison = Comparison.of(problem, _spec(problem, "compare", rest))
    recorded = in_use(problem.settings | {"command": "compare"} | rest, problem)
    return Report(comparison.rows(), problem, comparison.plan, recorded, _files(given), comparison)


@takes(Build)
def sweep(given: Given) -> Report:
    """Measure one architecture at a range of sizes: a quick one, or up to a depth or terms."""
    problem, rest = _split(given)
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
    return files.located(given.get("table"))


def _split(given: Given) -> tuple[Problem, Given]:
    """The problem that the settings name, and the other settings."""
    own, other = (TableSpec, TargetSpec) if "table" in given else (TargetSpec, TableSpec)
    refuse_others(given, given.keys() - declared(other))
    named = {name: value for name, value in given.items() if name in declared(own)}
    rest = {name: value for name, value in given.items() if name not in named}
    if "table" in named:
        return table_problem(Spec.of({"seed": rest.get("seed")}).seed, **named), rest
    return FunctionProblem.of(TargetSpec(**named)), rest
