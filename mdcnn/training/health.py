"""What is wrong with a network in training, in plain words."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from mdcnn.arrays import Array
from mdcnn.training.data import Examples
from mdcnn.training.weight_vector import Model

DIVERGED = "Training diverged: the error grew without bound, so the best earlier weights are kept."
UNSTABLE = "Training is diverging: the error is far above its best, whose weights are kept."
NOT_IMPROVED = "Training has found nothing better than the starting network, so that is kept."


def diagnose(model: Model, examples: Examples) -> tuple[str, ...]:
    """A sentence for each fault. A channel is dead if it is 0 everywhere, for every example."""
    outputs = model.residuals(examples) + examples.y
    return faults(model.alive(examples), has_faded(outputs, examples.y))


def faults(alive: Sequence[ArrayLike], is_faint: bool) -> tuple[str, ...]:
    """`alive` says of each layer's channels which are not 0 everywhere, for every example."""
    for number, is_on in enumerate(alive, 1):
        if not np.any(is_on):
            cut = f"Every channel of layer {number} is dead (always 0)"
            return (f"{cut}, so the output is a constant.",)
    notes, channels = [], np.concatenate(alive)
    if dead := np.count_nonzero(~channels):
        verb = "is" if dead == 1 else "are"
        notes.append(
            f"{dead:,} of {len(channels):,} channels {verb} dead: 0 for every example tried."
        )
    if is_faint:
        notes.append("The signal fades out on its way through, so the output is nearly constant.")
    return tuple(notes)


def has_faded(outputs: Array, y: Array) -> bool:
    """Whether (n,) values or (n, classes) scores hardly vary, although the outcomes do."""
    expected = np.std(y) if outputs.ndim == 1 else float(np.ptp(y) > 0)
    return bool(outputs.std(axis=0).max() < 1e-3 * expected)
