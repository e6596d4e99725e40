"""The Layers page's words. None names the input, which moves in the browser."""

from mdcnn.experiment.result import Result
from mdcnn.studies import verdicts
from mdcnn.text import inputs_text, plural, share_text


def headline(result: Result) -> str:
    """What the layers do, as far as the network's making tells."""
    network, fit = result.network, result.fit
    depth, inputs = len(network.layers), inputs_text(network.dim, None)
    layers, s = plural(depth, "layer"), "s" * (depth == 1)
    if result.program:
        return f"{layers} work{s} out the formula part by part, from {inputs} to one number."
    if not (fit and fit.terms):
        return f"{layers} turn{s} {inputs} into one number, by weighing and adding."
    shape = "a straight line" if fit.is_ridge else "a flat sheet"
    bends = f"{plural(fit.terms, 'bend')} in {shape}"
    if depth == 1:
        return f"One layer makes {bends}, to follow the target."
    if any(layer.running for layer in network.layers[:-1]):
        return f"Step by step, {layers} make {bends}, to follow the target."
    return f"{layers} mix the inputs, and the last makes {bends}."


def evidence(result: Result) -> str:
    shape = result.network.outline
    counted = (
        f"Counted: {plural(shape.depth, 'layer')}, up to {plural(shape.channels, 'channel')} in "
        f"each, and {plural(shape.stored, 'parameter')} (stored numbers)."
    )
    if grades := result.grades:
        return f"{counted} Measured: {share_text(grades.correct)} right on rows it never saw."
    if result.score is None:
        return counted
    error = "typical error on rows it never saw" if result.dataset else "largest error"
    return f"{counted} Measured: {error} {verdicts.score(result)}."


def terms(result: Result) -> list[str]:
    """The words on show that need explaining: keys of `player.terms.MEANINGS`."""
    network = result.network
    said = " ".join({f"{layer.stage} {layer.names}" for layer in network.layers}).lower()
    return [
        *("channel", "cell", "filter", "bias", "ReLU"),
        *(["stride"] * (result.construction is None)),
        *(word for word in ("inner product", "term", "zigzag") if word in said),
        *(["offset"] * any(layer.offsets is not None for layer in network.layers)),
    ]
