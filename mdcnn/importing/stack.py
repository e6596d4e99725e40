"""The layers made so far, and the linear steps since the last of them.

Those steps wait for a ReLU, which closes them into one layer, or for the end, where they are the
readout. Where they cannot be joined, a layer carries signed values as relu(v) and relu(-v).
"""

from dataclasses import replace
from math import prod

import numpy as np

from mdcnn import limits
from mdcnn.arrays import Array
from mdcnn.importing.sliding import Note, Shape, Sliding, check_size, once_if_shared
from mdcnn.importing.steps import Convolution, Linear, Scale, Step
from mdcnn.network import Layer


class Stack:
    def __init__(self, shape: Shape) -> None:
        self.layers: list[Layer] = []
        self.cells = shape  # (channels, rows, columns) of the last layer, or of the input
        self.sliding: Sliding | None = None  # what waits: first this,
        self.waiting: list[Step] = []  # and then these
        self.name = "the input"  # of the model's layer that made the present values
        self._stored = self._units = 0

    @property
    def shape(self) -> Shape:
        """Of the values that `waiting` starts from."""
        return self.sliding.after if self.sliding else self.cells

    @property
    def is_positive(self) -> bool:
        """Whether no input can make those values negative."""
        parts = (self.sliding.filters, self.sliding.bias) if self.sliding else ()
        return bool(self.layers) and all(part.min() >= 0 for part in parts)

    def wait(self, step: Step) -> None:
        last = self._last_dense()
        if last and isinstance(step, Scale):
            factor, shift = step.spread(last.bias.shape)
            weights, bias = last.weights * factor[:, None], last.bias * factor + shift
            self.waiting[-1] = replace(last, weights=weights, bias=bias)
        else:
            self.waiting.append(step)

    def slide(self, sliding: Sliding, note: Note | None = None) -> None:
        """Follow with a convolution. Call `arrange` first."""
        if self.sliding and not self.sliding.is_pointwise:
            self.carry()
        sliding = replace(sliding, note=note or sliding.note)
        self.sliding = self.sliding.then(sliding) if self.sliding else sliding

    def relu(self, layout: Shape | None = None) -> None:
        """A dense layer's units are channels of one cell, unless they are wanted in a `layout`."""
        if not self._absorb():
            self.make_dense(layout)
        if self.sliding or not self.layers:
            self._push()

    def arrange(self, shape: Shape) -> None:
        """Leave nothing waiting but a convolution, with its values in this shape."""
        if not self._absorb() or shape[0] != self.shape[0]:
            self.make_dense(shape)
            self.carry()
        elif shape != self.shape:  # the same cells on another grid: only `keep` changes shape
            if self.sliding or not self.layers:
                self.carry()
            last, blocks = self.layers[-1], self.cells[0] // shape[0]
            self.layers[-1] = replace(last, keep=last.keep.reshape(shape[1:]))
            self.cells = (self.cells[0], *shape[1:])
            self.sliding = Sliding.mixing(self.cells, 1, -1) if blocks == 2 else None

    def carry(self) -> None:
        """Make a layer of the waiting convolution, though the model has no ReLU here."""
        if self.is_positive:
            return self._push()
        sliding = self.sliding or Sliding.mixing(self.cells, 1)
        caption = f"No ReLU follows {self.name}, so this holds its positive and negative parts."
        note = sliding.note if sliding.note.stage else Note("Signed values", caption)
        self.sliding = replace(sliding.with_negatives(), note=note)
        self._push()
        self.sliding = Sliding.mixing(self.cells, 1, -1)

    def make_dense(self, layout: Shape | None = None) -> None:
        """Turn all that waits into one convolution, with filters as long as what they read."""
        weights, bias = self.weights()
        self.sliding = Sliding.dense(weights, bias, layout or (len(bias), 1, 1))
        self.waiting = []

    def weights(self) -> tuple[Array, Array]:
        """All that waits, as (k, *cells) weights and k constants."""
        steps = list(self.waiting)
        if self.sliding:
            steps.insert(0, Convolution(self.name, self.cells, self.shape, self.sliding))
        if last := self._last_dense():
            rows, bias, steps = last.weights, last.bias, steps[:-1]
        else:
            count = prod(steps[-1].after if steps else self.cells)
            check_size(limits.STORED, count**2)
            rows, bias = np.eye(count), np.zeros(count)
        for step in reversed(steps):
            check_size(limits.STORED, len(bias) * prod(step.before))
            rows, constants = step.pull(rows.reshape(len(bias), *step.after))
            bias = bias + constants
        return rows.reshape(len(bias), *self.cells), bias

    def _last_dense(self) -> Linear | None:
        last = self.waiting[-1] if self.waiting else None
        return last if isinstance(last, Linear) and prod(last.after[:-1]) == 1 else None

    def _absorb(self) -> bool:
        """Fold the waiting steps into the convolution, if they only scale its channels."""
        if not all(isinstance(step, Scale) for step in self.waiting):
            return False
        while self.waiting and isinstance(step := self.waiting[0], Scale):
            factor, shift = map(once_if_shared, step.spread(self.shape))
            if factor.shape[1:] != (1, 1):
                return False
            self.sliding = (self.sliding or Sliding.mixing(self.cells, 1)).scaled(factor, shift)
            del self.waiting[0]
        return True

    def _push(self) -> None:
        sliding = self.sliding or Sliding.mixing(self.cells, 1)
        self._stored += sliding.filters.size
        self._units += prod(sliding.after)
        check_size(limits.LAYERS, len(self.layers) + 1)
        check_size(limits.STORED, self._stored)
        check_size(limits.CELLS, self._units)
        self.layers.append(sliding.layer())
        self.cells, self.sliding = sliding.after, None
