"""What the layer player is given for one input, and the layer at which it stands."""

from mdcnn.experiment.result import Result
from mdcnn.panels import View
from mdcnn.settings import Settings
from mdcnn.views.layers import contents, flow, payload, trace, wording
from mdcnn.views.layers.probe import probe

READINGS = {
    "none": "Output, after all the layers",
    "running": "Approximation so far",
    "fitted": "Best sum of these cells",
    "part": "So far",
    "output": "Network’s output",
}
_EARLY = 12  # the page opens on one of so many first layers, so that Play has far to go


def picked(result: Result, settings: Settings) -> int:
    """Counted from 1."""
    if settings.layer or flow.applies(result):
        return min(settings.layer or 1, len(result.network.layers))
    return result.derived("opening layer", lambda: _opening(result))


def _opening(result: Result) -> int:
    """An early layer whose cells are at work. In a compiled network, one that folds a zigzag."""
    compiled = enumerate(result.program.layers if result.program else (), 1)
    folding = [place for place, each in compiled if each.step.zigzag]
    among = folding or range(1, len(result.network.layers) + 1)
    return contents.liveliest(result.network, probe(result, Settings()).x, among[:_EARLY])


def lead(result: Result, settings: Settings) -> View:
    if flow.applies(result):
        return flow.lead(result, settings, flow.rival_of(result))
    network, layer, point = result.network, picked(result, settings), probe(result, settings)
    run = payload.run_around(
        network, layer, len(trace.backdrop(result, point).x) * (3 if result.program else 1)
    )
    live = payload.is_live(network, run)
    key = ("player", run, trace.line_key(result, point), live or (point.moved, point.places))
    drawn = result.derived(key, lambda: payload.build(result, point, run, live))
    start = {"layer": layer, "raw": settings.raw, "readings": READINGS}
    start |= {"moved": point.moved + 1, "places": list(point.places)}
    return View(wording.headline(result), player=drawn | start, evidence=wording.evidence(result))
