"""Multichannel deep convolutional networks as real weights.

>>> import mdcnn
>>> result = mdcnn.build(target="sine", dim=2, depth=40)
>>> result.network([[0.0, 0.0]]).shape
(1,)
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from mdcnn.errors import InputError

if TYPE_CHECKING:
    from mdcnn.api import build, compare, measure, sweep, train
    from mdcnn.experiment.result import Result
    from mdcnn.importing import load
    from mdcnn.network import Network
    from mdcnn.notebook import chart
    from mdcnn.saving import save, tour
    from mdcnn.server import serve
    from mdcnn.studies.report import Report
    from mdcnn.study_api import ablate, vary
    from mdcnn.table_api import predict
    from mdcnn.training.module import from_module, to_module

__version__ = "0.3.0"
__all__ = [
    "InputError",
    "Network",
    "Report",
    "Result",
    "ablate",
    "build",
    "chart",
    "compare",
    "from_module",
    "load",
    "measure",
    "predict",
    "save",
    "serve",
    "sweep",
    "to_module",
    "tour",
    "train",
    "vary",
]

# Each name is imported when first used, so that nobody waits for a part that they do not need.
_HOMES = {
    "Network": "network",
    "Result": "experiment.result",
    "Report": "studies.report",
    "chart": "notebook",
    "save": "saving",
    "tour": "saving",
    "load": "importing",
    "ablate": "study_api",
    "vary": "study_api",
    "predict": "table_api",
    "serve": "server",
    "from_module": "training.module",
    "to_module": "training.module",
}


def __getattr__(name: str) -> Any:
    if name not in __all__:
        raise AttributeError(f"module 'mdcnn' has no attribute {name!r}")
    return getattr(import_module(f"mdcnn.{_HOMES.get(name, 'api')}"), name)


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
