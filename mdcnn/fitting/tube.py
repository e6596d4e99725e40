"""The broken line with the fewest pieces that stays inside a tube (Imai and Iri's method).

Each piece runs as far as any straight line can. Lines that still fit lie between the steepest and
the shallowest, and each of those two leans on the convex hull of one wall, and then of the other.
Side 0 is the floor and side 1 the ceiling; multiplying by `sign` makes one rule serve both.
"""

import numpy as np

from mdcnn.arrays import Array, Indices
from mdcnn.jit import njit


@njit(cache=True, nogil=True, error_model="numpy")
def thread(t: Array, y: Array, width: float, pieces: int) -> Array:
    """Corners (t, height) of a line within `width` of y; none if it needs more than `pieces`."""
    corners = np.empty((pieces + 1, 2))
    hull = np.empty((2, len(t) + 1, 2))  # (side, point, t or height)
    start, stop = np.zeros(2, np.int64), np.ones(2, np.int64)
    slope = np.empty(2)  # of the extreme line that leaves hull[side, start[side]]
    touch = np.zeros(2, np.int64)  # the sample at which that line touches the other wall
    for side in range(2):
        hull[side, 0] = t[0], y[0] + (2 * side - 1) * width
    # The piece starts somewhere on this window: at first the tube's mouth, later the piece before.
    window = hull[:, 0].copy()
    count, i, fresh = 0, 1, True
    while i < len(t):
        for side in range(2):
            sign = 1 - 2 * side
            if fresh or sign * _above(t[i], y[i] - sign * width, hull, side, start, slope) <= 0:
                continue
            # The tube has left even the extreme line behind, so that line is this piece.
            if count + 1 == pieces:
                return corners[:0]
            corners[count] = _crossing(window, hull, side, start, slope)
            count += 1
            window[0] = t[i - 1], y[i - 1] - sign * width
            window[1] = t[i], y[i] - sign * width
            window[side] = _crossing(window, hull, side, start, slope)
            window[1 - side] = t[touch[side]], y[touch[side]] + sign * width
            start[:], stop[:] = 0, 1
            hull[:, 0] = window
            for j in range(touch[side] + 1, i):
                _push(t[j], y[j] + sign * width, hull, 1 - side, start, stop)
            fresh = True
        for side in range(2):
            sign = 1 - 2 * side
            wall = y[i] + sign * width
            if fresh or sign * _above(t[i], wall, hull, side, start, slope) < 0:
                _lean(t[i], wall, hull, side, start, stop, slope)
                touch[side] = i
        for side in range(2):
            _push(t[i], y[i] + (2 * side - 1) * width, hull, side, start, stop)
        i, fresh = i + 1, False
    # The last piece has room to spare: run it midway between the two extreme lines.
    end = (
        -(_above(t[-1], 0.0, hull, 0, start, slope) + _above(t[-1], 0.0, hull, 1, start, slope)) / 2
    )
    hull[0, start[0]], slope[0] = (t[-1], end), slope.mean()
    corners[count] = _crossing(window, hull, 0, start, slope)
    corners[count + 1] = t[-1], end
    return corners[: count + 2]


@njit(cache=True, nogil=True, inline="always")
def _above(t: float, y: float, hull: Array, side: int, start: Indices, slope: Array) -> float:
    """How far a point is above one of the extreme lines."""
    return y - hull[side, start[side], 1] - slope[side] * (t - hull[side, start[side], 0])


@njit(cache=True, nogil=True, inline="always")
def _slope(t: float, y: float, hull: Array, side: int, point: int) -> float:
    return (y - hull[side, point, 1]) / max(t - hull[side, point, 0], 1e-18)


@njit(cache=True, nogil=True, inline="always")
def _lean(
    t: float, y: float, hull: Array, side: int, start: Indices, stop: Indices, slope: Array
) -> None:
    """Turn an extreme line to pass through a point of the other wall, tangent to this hull."""
    slope[side] = _slope(t, y, hull, side, start[side])
    while start[side] + 1 < stop[side]:
        further = _slope(t, y, hull, side, start[side] + 1)
        if (1 - 2 * side) * (further - slope[side]) > 0:
            break
        start[side] += 1
        slope[side] = further


@njit(cache=True, nogil=True, inline="always")
def _push(t: float, y: float, hull: Array, side: int, start: Indices, stop: Indices) -> None:
    while stop[side] - start[side] > 1:
        last = stop[side] - 1
        bend = _slope(t, y, hull, side, last) - _slope(t, y, hull, side, last - 1)
        if (1 - 2 * side) * bend < 0:
            break
        stop[side] = last
    hull[side, stop[side], 0], hull[side, stop[side], 1] = t, y
    stop[side] += 1


@njit(cache=True, nogil=True)
def _crossing(
    segment: Array, hull: Array, side: int, start: Indices, slope: Array
) -> tuple[float, float]:
    """The point of a segment at which an extreme line crosses it."""
    (t0, y0), (t1, y1) = segment
    first, second = (
        _above(t0, y0, hull, side, start, slope),
        _above(t1, y1, hull, side, start, slope),
    )
    share = min(max(first / (first - second), 0.0), 1.0) if first != second else 0.5
    return t0 + share * (t1 - t0), y0 + share * (y1 - y0)
