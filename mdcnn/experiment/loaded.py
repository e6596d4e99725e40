"""A saved network as a Result, measured afresh if its file says what it approximates."""

import msgspec

from mdcnn.errors import InputError
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.result import Result
from mdcnn.experiment.spec import TargetSpec
from mdcnn.network import Network

LABEL = "Loaded network"


def loaded_result(network: Network) -> Result:
    network(network.input_shift[None])  # refuses here, not on a page, one that cannot be run
    try:
        problem = FunctionProblem.of(msgspec.convert(network.settings or {}, TargetSpec))
        errors = problem.measure(network, None, seed=0)
    except (msgspec.ValidationError, InputError):
        note = "The file names no function to compare with, so there is no error to measure."
        return Result(network, "loaded", "loaded", LABEL, notes=(note,))
    return Result(network, "loaded", "loaded", LABEL, problem, errors)
