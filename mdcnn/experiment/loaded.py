"""A saved network as a Result, measured afresh if its file says what it approximates."""

from contextlib import suppress
from dataclasses import replace

from mdcnn import limits
from mdcnn.architectures import ARCHITECTURES, DEEP, DENSE
from mdcnn.errors import InputError
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.measure import measure_rippled
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import TargetSpec
from mdcnn.network import Network
from mdcnn.targets.formula import first_reading
from mdcnn.training import KINDS


def loaded_result(network: Network, name: str = "") -> Result:
    """`name` is its file's."""
    network.check_plain("shown or measured")
    network(network.input_shift[None])  # refuses here, not on a page, one that cannot be run
    network = _in_present_notation(network)
    settings = network.settings or {}
    result = Result(network, *_kind(network), name=name)
    try:
        problem = FunctionProblem.of(TargetSpec.of(settings))
        limits.SEED.check(seed := settings.get("seed", 0))
        if result.architecture in (DEEP, DENSE) and network.dim == problem.domain.dim:
            errors = measure_rippled(network, problem.target, seed, None)
        else:
            errors = problem.measure(network, None, seed)
        return replace(result, problem=problem, errors=errors)
    except InputError:
        note = "The file names no function to compare with, so there is no error to measure."
        return result if network.measured else replace(result, notes=(note,))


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
    if name in KINDS and command == "train":
        return name, f"Trained {KINDS[name]}"
    return "loaded", "Loaded network"
