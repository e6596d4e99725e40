"""A saved network as a Result, measured afresh if its file says what it approximates."""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, DEEP, DENSE
from mdcnn.cache import Cache
from mdcnn.errors import InputError
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.measure import measure_rippled
from mdcnn.experiment.problem import Problem
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import TargetSpec
from mdcnn.experiment.trained import DESIGN
from mdcnn.network import Network
from mdcnn.targets.formula import first_reading
from mdcnn.text import inputs_text, plural
from mdcnn.training import KINDS

_NO_TARGET = "The file names no function to compare with, so there is no error to measure."
_MAY_HAVE_SEEN = "If this network once learned from the test rows, their figures flatter it."


def loaded_result(network: Network, name: str = "") -> Result:
    """`name` is its file's."""
    network(network.input_shift[None])  # refuses here, not on a page, one that cannot be run
    network = _in_present_notation(network)
    settings = network.settings or {}
    result = Result(network, *_kind(network), name=name)
    try:
        problem = FunctionProblem.of(TargetSpec.of(settings))
        limits.SEED.check(seed := settings.get("seed", 0))
        if why_not(network, problem):
            raise InputError("It does not fit the target that it names.")
        if result.architecture in (DEEP, DENSE):
            errors = measure_rippled(network, problem.target, seed, None)
        else:
            errors = problem.measure(network, None, seed)
        return replace(result, problem=problem, errors=errors)
    except InputError:
        return result if network.measured else replace(result, notes=(_NO_TARGET,))


def why_not(network: Network, problem: Problem) -> str | None:
    """Why the network cannot be used on this problem, if it cannot."""
    grids, outputs = (network.grid, problem.grid), np.size(network.constant)
    if network.dim != problem.domain.dim or (all(grids) and grids[0] != grids[1]):
        theirs = inputs_text(problem.domain.dim, problem.grid)
        return (
            f"it takes {inputs_text(network.dim, network.grid)}, and {problem.label} has {theirs}"
        )
    if outputs != len(problem.classes or [0]):
        wanted = f"{len(problem.classes)} classes" if problem.classes else "one number to predict"
        return f"it has {plural(outputs, 'output')}, and {problem.label} has {wanted}"
    if network.classes not in (None, problem.classes):
        return f"its classes are not those of {problem.label}"
    if network.inputs and problem.dataset and network.names != problem.input_names:
        return f"its inputs are not the columns of {problem.label}, in their order"
    return None


def measured_on(result: Result, problem: Problem, seed: int) -> Result:
    """A loaded network, as one for this problem. Inputs and classes are taken in their order."""
    if reason := why_not(result.network, problem):
        raise InputError(f"The network cannot be used here, since {reason}; choose what suits it.")
    network = replace(result.network, domain=problem.domain, measured=None, input_names=None)
    network = replace(problem.labelled(network, {}), settings=None)
    notes = [_MAY_HAVE_SEEN] * bool(problem.dataset)
    if problem.classes and not result.network.classes:
        notes.append("Its outputs are taken to be the classes in sorted order.")
    errors = problem.errors(network, seed)
    named = (result.architecture, result.label)
    return Result(network, *named, problem, errors, notes=tuple(notes), name=result.name)


def tried_on(result: Result, problem: Problem, seed: int) -> Result:
    """One that awaits a target is measured on this problem if it suits; else it says why not."""
    if not (result.awaits_target or _is_back_with_its_rows(result, problem, seed)):
        return result

    def compute() -> Result:
        if not result.awaits_target:
            return replace(result, problem=problem, key=object(), cache=Cache())
        if reason := why_not(result.network, problem):
            way_out = "Choose a target or a table that suits it"
            return replace(result, notes=(f"It is not measured, since {reason}. {way_out}.",))
        return measured_on(result, problem, seed)

    return result.derived((problem.key, seed), compute)


def _is_back_with_its_rows(result: Result, problem: Problem, seed: int) -> bool:
    """A saved classifier was never refitted, so the same split's test rows are still unseen."""
    network, own = result.network, problem.settings | {"seed": seed}
    is_saved = network.classes and not result.problem
    is_same = all((network.settings or {}).get(name) == value for name, value in own.items())
    return bool(is_saved and is_same and not why_not(network, problem))


def _in_present_notation(network: Network) -> Network:
    """With its formula written so as to mean what the network was built for."""
    settings = dict(network.settings or {})
    for name in ("profile", "formula"):
        if network.notation == 1 and isinstance(text := settings.get(name), str):
            with suppress(InputError):
                settings[name] = first_reading(text, name == "profile")
                return replace(network, settings=settings, notation=2)
    return network


def _kind(network: Network) -> tuple[str, str]:
    """The architecture and the label that it had when it was made."""
    settings = network.settings or {}
    name, command = str(settings.get("architecture")), settings.get("command")
    if name in ARCHITECTURES and (command == "build" or settings.get("fine_tune")):
        return name, "Fine-tuned " * (command == "train") + ARCHITECTURES[name].label
    if "design" in settings and command == "train":
        return DESIGN, f"Trained {DESIGN}"
    if name in KINDS and command == "train":
        return name, f"Trained {KINDS[name]}"
    return "loaded", "Loaded network"
