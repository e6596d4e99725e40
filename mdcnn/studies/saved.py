"""A result's network with what its file should tell about it."""

from dataclasses import replace
from pathlib import Path

from mdcnn.experiment.result import FIGURES, Result
from mdcnn.experiment.unused import in_use
from mdcnn.network import Measured, Network
from mdcnn.studies import verdicts


def to_save(result: Result, sources: tuple[Path, ...] = ()) -> Network:
    """With its verdict, its inputs' names and only the settings that it uses."""
    network, problem, summary = result.network, result.problem, result.summary()
    if problem is None or result.origin == "loaded":
        return network
    figures = {key: summary[key] for key in FIGURES if summary.get(key) is not None}
    has_own_names = network.inputs is None and problem.input_names != network.names
    return replace(
        network,
        settings=in_use(network.settings or {}, problem),
        measured=Measured(verdicts.closeness(result), figures),
        input_names=problem.input_names if has_own_names else network.input_names,
        sources=sources,
    )
