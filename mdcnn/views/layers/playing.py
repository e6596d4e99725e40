"""What the layer player is given for one input, and the layer at which it stands."""

from mdcnn.experiment.result import Result
from mdcnn.panels import View
from mdcnn.settings import Settings
from mdcnn.text import number, plural
from mdcnn.views.layers import contents, flow, payload, trace
from mdcnn.views.layers.probe import probe

READINGS = {
    "none": "No term has been formed yet",
    "running": "Approximation so far",
    "fitted": "Best linear readout",
    "part": "So far",
    "output": "Network’s output",
}


def picked(result: Result, settings: Settings) -> int:
    """Counted from 1."""
    if settings.layer or flow.applies(result):
        return min(settings.layer or 1, len(result.network.layers))
    folding = (
        [n for n, each in enumerate(result.program.layers, 1) if each.step.zigzag]
        if result.program
        else []
    )
    if folding:
        return folding[0]
    return result.derived("opening layer", lambda: contents.under_way(result.network))


def lead(result: Result, settings: Settings) -> View:
    if flow.applies(result):
        return flow.lead(result, settings, flow.rival_of(result))
    network, layer, point = result.network, picked(result, settings), probe(result, settings)
    run = payload.run_around(
        network, layer, len(trace.backdrop(result, point).x) * (3 if result.program else 1)
    )
    key = ("player", run, point.x.tobytes(), point.moved)
    drawn = result.derived(key, lambda: payload.build(result, point, run))
    output = network(point.x[None])[0]
    target = drawn["plot"]["targetHere"] if result.target else None
    subject = f"The input at {point.name} = {point.value}"
    if len(point.dials) > 1:
        subject = "This input"
    outcome = f"{network.outcome} = " if network.outcome else ""
    sentence = (
        f"{subject} passes through {plural(len(network.layers), 'layer')} and comes out as "
        f"{outcome}{number(output, 4)}"
    )
    sentence += "." if target is None else f"; the target is {number(target, 4)}."
    start = {"layer": layer, "raw": settings.raw, "readings": READINGS}
    return View(sentence, player=drawn | start)
