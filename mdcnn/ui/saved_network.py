"""Opening a saved network."""

from mdcnn import limits, network_file
from mdcnn.experiment.function_problem import FunctionProblem
from mdcnn.experiment.loaded import loaded_result
from mdcnn.ui import session, uploads


def draw() -> None:
    help_text = "A .json file that mdcnn saved. It stays in memory, for you alone."
    uploads.upload(
        "Network file", "network", _load, limits.NETWORK_FILE, type="json", help=help_text
    )


def _load(data: bytes, name: str) -> None:
    visitor, result = session.current(), loaded_result(network_file.from_json(data), name)
    if isinstance(result.problem, FunctionProblem):
        visitor.adopt(visitor.settings.aimed_at(result.problem))
    visitor.open(result)
