"""A signal, an image or a row flows through every channel to its class scores, in the browser."""

from contextlib import suppress
from typing import Any

from mdcnn.errors import InputError
from mdcnn.experiment.result import Result
from mdcnn.experiment.rivals import dense_twin
from mdcnn.panels import View
from mdcnn.settings import Settings
from mdcnn.text import plural
from mdcnn.views.layers import wording
from mdcnn.views.layers.flow import inputs, weights

_NOUNS = {0: "a row", 1: "a signal", 2: "a picture"}  # by the number of the grid's axes
_TOO_LARGE = (
    "This network is too large to run in the browser, so drawing, sliding and a cell’s sum are "
    "off. The pictures and scores were computed for this example; some channels may be left out."
)
_UNNAMED = "The network names no classes, so its outputs are read as class scores, numbered from 0."


def applies(result: Result) -> bool:
    """Any other network is followed a layer at a time, beside the function that it nears."""
    network = result.network
    return not network.is_plain or bool(network.grid and not result.target)


def wants_rival(result: Result) -> bool:
    """Can the input be slid past a dense network too?"""
    network = result.network
    return bool(network.grid and result.dataset and weights.fits(network))


def rival_of(result: Result) -> Result | None:
    """That dense network, if there can be one. The first call trains it."""
    with suppress(InputError):  # it is past the limits of training
        return dense_twin(result) if wants_rival(result) else None
    return None


def lead(result: Result, settings: Settings, rival: Result | None, awaited: bool = False) -> View:
    """`awaited` says that the rival is still to come."""
    network = result.network
    given = result.derived("flow inputs", lambda: inputs.of(result))
    specimen = min(settings.specimen, len(given.x)) or given.opening
    is_live = weights.fits(network)
    if is_live:
        model = result.derived("flow model", lambda: weights.model(network))
    else:
        x = given.x[specimen - 1]
        model = result.derived(("flow still", specimen), lambda: weights.still(network, x))
    classes, axes = _classes(result), len(network.grid or ())
    notes = [_TOO_LARGE] * (not is_live) + [_UNNAMED] * bool(classes and not network.classes)
    payload = given.payload | {
        "kind": "flow",
        "axes": axes,
        "model": model,
        "classes": classes,
        "outcome": network.outcome or "Output",
        "note": " ".join(notes),
        **_rival(result, rival, awaited),
        "layer": settings.layer or 1,
        "cell": settings.cell,
        "specimen": specimen,
        "shift": settings.shift,
    }
    answer = plural(len(classes), "output") if classes else "one number"
    if network.classes:
        answer = f"a score for each of {len(network.classes)} classes"
    depth = len(network.layers)
    sentence = f"{plural(depth, 'layer')} turn{'s' * (depth == 1)} {_NOUNS[axes]} into {answer}."
    invitation = " Draw your own, and watch." if axes else " Change an input, and watch."
    return View(sentence + invitation * is_live, player=payload, evidence=wording.evidence(result))


def _classes(result: Result) -> list[str] | None:
    network = result.network
    if network.readout.ndim == 2 or len(network.readout) == 1:
        return None
    return list(network.classes or map(str, range(len(network.readout))))


def _rival(result: Result, rival: Result | None, awaited: bool) -> dict[str, Any]:
    if rival is None or not weights.fits(rival.network):
        lack = "A dense network of equal size is too large to run here."
        if awaited:
            lack = "A dense network of equal size is being trained…"
        elif not result.dataset:
            lack = "There are no rows here to train a dense network on."
        return {"rival": None, "rivalNote": lack}
    sizes = (each.network.outline.stored for each in (rival, result))
    return {
        "rival": result.derived(("flow rival", rival.key), lambda: weights.model(rival.network)),
        "rivalNote": "The dense network has {:,} parameters to this one’s {:,}.".format(*sizes),
    }
