"""The sentences for a network whose signal does not get through."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from mdcnn.arrays import Array


def faults(alive: Sequence[NDArray[np.bool_]], is_faint: bool) -> tuple[str, ...]:
    """`alive` says of each layer's channels which are not 0 everywhere, for every example."""
    for number, is_on in enumerate(alive, 1):
        if not is_on.any():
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
