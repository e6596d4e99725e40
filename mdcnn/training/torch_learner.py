"""Training with torch's kernels: for classes, and for what Gauss-Newton does not suit."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from math import prod

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from mdcnn.arrays import Array
from mdcnn.design import Design
from mdcnn.network import Network
from mdcnn.training.data import Data, Examples
from mdcnn.training.pace import Pace
from mdcnn.training.stack import Stack
from mdcnn.training.updates import Updates

_CHUNK = 200_000  # cells of one layer at a time, which stay in the processor's cache


@contextmanager
def _one_thread() -> Iterator[None]:
    """Torch counts threads for each calling thread apart, so no lock is needed."""
    before = torch.get_num_threads()
    if before > 1:
        torch.set_num_threads(1)
    try:
        with torch.inference_mode(False):  # which also turns gradients on
            yield
    finally:
        if before > 1:
            torch.set_num_threads(before)


@dataclass(frozen=True, eq=False)
class TorchCandidate:
    stack: Stack
    weights: Tensor
    data: Data
    shift: Array
    scale: Array
    origin: Network | None

    def scaled(self, x: Array) -> Tensor:
        return torch.from_numpy((x - self.shift) / self.scale).to(self.weights.dtype)

    def outputs(self, x: Array) -> Array:
        widest = max(stage.channels * stage.geometry.keep.size for stage in self.stack.stages)
        parts, size = self.stack.parts(self.weights), max(_CHUNK // widest, 16)
        with _one_thread():
            chunks = (self.scaled(x[i : i + size]) for i in range(0, len(x), size))
            y = torch.cat([self.stack.run(parts, z) for z in chunks]).double().numpy()
        return y if self.data.classes else y[:, 0] * self.data.spread + self.data.training.y.mean()

    def network(self) -> Network:
        data = self.data
        layers, readout, constant = self.stack.unpacked(self.weights)
        if not data.classes:
            readout = readout[0] * data.spread
            constant = float(constant[0] * data.spread + data.training.y.mean())
        if self.origin:
            return replace(
                self.origin,
                layers=layers,
                readout=readout,
                constant=constant,
                settings=None,
                measured=None,
            )
        return Network(
            self.shift,
            self.scale,
            layers,
            readout,
            constant,
            data.domain,
            data.inputs,
            data.outcome,
            grid=data.grid,
            shared_readout=self.stack.shared_readout,
            classes=data.classes,
        )

    def diagnose(self, examples: Examples) -> tuple[str, ...]:
        return ()


class TorchLearner:
    label = "Adam"

    def __init__(
        self, start: Design | Network, data: Data, rng: np.random.Generator, plain: bool
    ) -> None:
        self._data, self._rng = data, rng
        self._normalise = isinstance(start, Design) and not plain
        rate, dtype = 0.01, torch.float32
        if isinstance(start, Network):
            stack, weights = Stack.of_network(start)
            if not data.classes:
                weights[-1] -= data.training.y.mean()
                weights[-1 - prod(stack.shapes[-2]) :] /= data.spread
                dtype = torch.float64
            rate, outline = 1e-3 / len(start.layers), start.outline
            rest = start.input_shift, start.input_scale, start
        else:
            blueprint = data.blueprint(start)
            stack, outline = Stack.of_design(blueprint), blueprint.outline
            fans = [shape[-1] for shape in stack.shapes[::2] for _ in range(2)]
            weights = np.concatenate(
                [
                    rng.uniform(-1, 1, prod(s)) / np.sqrt(f)
                    for s, f in zip(stack.shapes, fans, strict=True)
                ]
            )
            x, axis = data.training.thinned(2048).x.astype(float), None if data.grid else 0
            scale = np.where(np.ptp(x, axis) > 0, x.std(axis), 1.0)
            rest = np.full(data.dim, x.mean(axis)), np.full(data.dim, scale), None
        self._pace = Pace(outline, len(weights), len(data.training.y))
        self.watched = self._pace.watched
        self._updates = Updates(stack, weights, rate)
        self._live = TorchCandidate(stack, torch.tensor(weights, dtype=dtype), data, *rest)
        self._mean, self._count = weights.copy(), 0
        self._parts = [
            part.requires_grad_() for part in map(Tensor.detach, stack.parts(self._live.weights))
        ]
        with _one_thread():
            self.first = self._candidate()
            self._gradient(data.training.thinned(self._pace.batch))

    def step(self, error: float) -> TorchCandidate:
        with _one_thread():
            for _ in range(self._pace.updates):
                self._updates.apply(
                    self._gradient(self._data.training.drawn(self._pace.batch, self._rng))
                )
                self._live.weights.copy_(torch.from_numpy(self._updates.weights))
                self._count += 1
                self._mean += min(8 / self._count, 1) * (self._updates.weights - self._mean)
            return self._candidate()

    def _gradient(self, batch: Examples) -> Array:
        data, y = self._data, batch.y
        outputs = self._live.stack.run(self._parts, self._live.scaled(batch.x), self._normalise)
        if data.classes:
            loss = functional.cross_entropy(
                outputs, torch.from_numpy(y).long(), label_smoothing=0.05
            )
        else:
            loss = (
                outputs[:, 0] - torch.from_numpy((y - data.training.y.mean()) / data.spread)
            ).square().mean() / 2
        return (
            torch.cat([g.flatten() for g in torch.autograd.grad(loss, self._parts)])
            .double()
            .numpy()
        )

    def _candidate(self) -> TorchCandidate:
        weights = torch.tensor(self._mean, dtype=self._live.weights.dtype)
        if self._normalise:
            weights = self._live.stack.folded(
                weights, self._live.scaled(self._data.training.thinned(256).x)
            )
        return replace(self._live, weights=weights)
