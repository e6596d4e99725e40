"""What is wrong with a network in training, in plain words."""

import numpy as np

from mdcnn.training.data import Examples
from mdcnn.training.weight_vector import Model

DIVERGED = "Training diverged: the error grew without bound, so the best earlier weights are kept."
UNSTABLE = "Training is diverging: the error is far above its best, whose weights are kept."
NOT_IMPROVED = "Training has found nothing better than the starting network, so that is kept."


def diagnose(model: Model, examples: Examples) -> tuple[str, ...]:
    """A sentence for each fault. A channel is dead if it is 0 everywhere, for every example."""
    moments = model.moments(examples)
    dead, total, cut = 0, 0, None
    for number, span in enumerate(model.wiring.spans()[:-1], 1):
        is_on = moments[span.cells, 1].reshape(span.channels, -1).any(axis=1)
        dead, total = dead + int(np.sum(~is_on)), total + span.channels
        if cut is None and not is_on.any():
            cut = number
    if cut:
        return (f"Every channel of layer {cut} is dead (always 0), so the output is a constant.",)
    notes = []
    if dead:
        verb = "is" if dead == 1 else "are"
        notes.append(f"{dead:,} of {total:,} channels {verb} dead: 0 for every example tried.")
    if np.std(model.residuals(examples) + examples.y) < 1e-3 * np.std(examples.y):
        notes.append("The signal fades out on its way through, so the output is nearly constant.")
    return tuple(notes)
