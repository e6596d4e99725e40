"""Pooling as convolutions and ReLU, exact for every input."""

from math import isqrt

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array, Indices
from mdcnn.importing.sliding import Note, Sliding, check_size
from mdcnn.importing.stack import Stack
from mdcnn.importing.steps import Pool, Sum, Windows

_COPY = np.ones((1, 1, 1))  # patterns along one axis are (out, in, taps)
_NOTHING = -1  # a cell in the padding
_SUMMED_AT_ONCE = 16


def take_largest(stack: Stack, pool: Pool) -> None:
    """A knockout along each axis in turn, by max(a, b) = relu(a - b) + relu(b) - relu(-b)."""

    def note(action: str) -> Note:
        return Note("Max pooling", f"For {pool.name}: {action}.")

    signs = (1, 1) if stack.is_positive else (1, 1, -1)
    for axis, (first, count, gap, _) in enumerate(pool.windows):
        while count.max() > 1:
            pairs = (count.max() + 1) // 2  # a short window repeats its last pair
            check_size(limits.CELLS, len(first) * pairs)
            places = np.minimum(2 * np.arange(pairs), np.maximum(count - 2, 0)[:, None])
            left = first[:, None] + gap * places
            if count.min() == 1:  # a lone cell meets a copy of itself
                both = np.stack([left, left + gap * (count > 1)[:, None]], axis=-1)
                _along(stack, axis, _COPY, both, note("lays each window's cells side by side"))
                left, gap = 2 * np.arange(left.size), 1
            duel = np.zeros((len(signs), 1, gap + 1))
            duel[0, 0, 0], duel[:, 0, -1] = 1, (-1, *signs[1:])
            _along(stack, axis, duel, left, note("compares pairs, as max(a, b) = b + relu(a − b)"))
            stack.relu()
            stack.slide(Sliding.mixing(stack.shape, *signs), note("holds each window's largest"))
            first, count, gap = pairs * np.arange(len(first)), np.full(len(first), pairs), 1
        if not np.array_equal(first, np.arange(stack.shape[1 + axis])):
            _along(stack, axis, _COPY, first, note("keeps one cell of each window"))
    if len(signs) == 2:
        stack.relu()


def take_means(stack: Stack, pool: Pool) -> None:
    """A fixed filter. Where windows differ, a layer before it sets their cells out in step."""
    sides = pool.before[1:]
    picks, taps, starts = zip(*map(_one_filter, pool.windows, sides), strict=True)
    if not all(map(np.array_equal, picks, map(np.arange, sides))):
        caption = f"For {pool.name}: lays each window's cells side by side."
        copy = Sliding.by_channel(stack.shape, _COPY[None], picks)
        stack.slide(copy, Note("Average pooling", caption))
    means = Sliding.by_channel(stack.shape, np.outer(*taps)[None, None], starts)
    stack.slide(means, Note("Average pooling", f"For {pool.name}: holds each window's mean."))
    if stack.is_positive:
        stack.relu()


def take_sums(stack: Stack, total: Sum) -> None:
    """Each channel's sum, a few cells at a time: one filter for all would be as large as a grid."""
    note, divisor = Note("Average pooling", f"For {total.name}: adds up cells."), total.divisor
    while (sides := stack.shape[1:]) != (1, 1):
        taps = np.minimum(sides, _SUMMED_AT_ONCE if min(sides) == 1 else isqrt(_SUMMED_AT_ONCE))
        starts = [np.arange(0, side, size) for side, size in zip(sides, taps, strict=True)]
        weights, divisor = np.full((1, 1, *taps), 1 / divisor), 1
        stack.slide(Sliding.by_channel(stack.shape, weights, starts), note)
    if stack.is_positive:
        stack.relu()


def _one_filter(windows: Windows, side: int) -> tuple[Indices, Array, Indices]:
    """Cells to pick along an axis, then the taps and starts of a filter that gives their means."""
    first, count, gap, divisor = windows
    size = count.max()
    starts = np.where(first < gap, first - gap * (size - count), first)
    is_cut_by_edge = (first < gap) | (first + gap * count >= side)
    if (divisor == divisor[0]).all() and (is_cut_by_edge | (count == size)).all():
        taps = np.zeros(gap * (size - 1) + 1)
        taps[::gap] = 1 / divisor[0]
        return np.arange(side), taps, starts
    # The filter has a run of taps for each divisor. A window fills its own run, and no other.
    divisors = np.unique(divisor)
    check_size(limits.CELLS, len(first) * len(divisors) * size)
    lengths = [count[divisor == each].max() for each in divisors]
    runs, places = np.repeat(divisors, lengths), np.concatenate(list(map(np.arange, lengths)))
    is_own = (runs == divisor[:, None]) & (places < count[:, None])
    picks = np.where(is_own, first[:, None] + gap * places, _NOTHING)
    return picks.ravel(), 1 / runs, len(runs) * np.arange(len(first))


def _along(stack: Stack, axis: int, patterns: Array, starts: Indices, note: Note) -> None:
    both = [np.arange(side) for side in stack.shape[1:]]
    both[axis] = starts.ravel()
    stack.slide(Sliding.by_channel(stack.shape, np.expand_dims(patterns, 3 - axis), both), note)
