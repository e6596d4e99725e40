"""A torch loop as a competent user would write and tune it, to measure our trainer against."""

import time
from functools import partial
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn

from mdcnn.design import Blueprint, Design, PlacedLayer
from mdcnn.geometry import Geometry
from mdcnn.training import Data
from mdcnn.training.initialisation import first_model

# Of those tried on the benchmark's tuning group, these did best.
BATCH, BETAS, WARM_UP = 128, (0.9, 0.99), 0.1
FIRST_RATE, RATE_FACTOR = 0.01, 3


class Trial(NamedTuple):
    validation: float  # RMS error
    test: float
    start: str  # "identity", or "batch norm" from torch's default weights
    rate: float
    updates: int


class Block(nn.Module):
    """One layer of a design on one axis: by nn.Conv1d, or as one product of matrices.

    The product keeps the batch on the last axis, which is often quicker on few channels.
    """

    def __init__(self, layer: PlacedLayer, geometry: Geometry, normalised: bool, kernel: str):
        super().__init__()
        (taps,), (stride,) = layer.taps, [kept.step for kept in layer.kept]
        self.conv = nn.Conv1d(layer.inputs, layer.channels, taps, stride, taps // 2)
        self.norm = nn.BatchNorm1d(layer.channels) if normalised else None
        self.kernel, self.shape = kernel, (layer.channels, *layer.grid, -1)
        self.reads = torch.tensor(geometry.table().T[::-1].ravel() + 1)  # the padding is cell 0
        by_cell = nn.Parameter(torch.zeros(*self.shape[:2], 1))
        self.bias = self.conv.bias if layer.shared_bias else by_cell

    def forward(self, state: Tensor) -> Tensor:
        if self.kernel == "Conv1d":
            return torch.relu(self.norm(self.conv(state)) if self.norm else self.conv(state))
        filters = self.conv.weight.flatten(1)
        windows = nn.functional.pad(state, (0, 0, 1, 0)).index_select(1, self.reads)
        state = filters @ windows.view(filters.shape[1], -1)
        state = self.norm(state[None]) if self.norm else state
        return torch.relu(state.view(self.shape) + self.bias.view(len(filters), -1, 1))


class Peer(nn.Module):
    def __init__(self, blueprint: Blueprint, normalised: bool, kernel: str) -> None:
        super().__init__()
        pairs = zip(blueprint.layers, blueprint.geometry, strict=True)
        self.blocks = nn.Sequential(*(Block(*pair, normalised, kernel) for pair in pairs))
        self.readout = nn.Linear(blueprint.readout_stored - 1, 1)
        self.kernel, self.takes_mean = kernel, blueprint.shared_readout

    def forward(self, x: Tensor) -> Tensor:
        if self.kernel == "Conv1d":
            state = self.blocks(x[:, None])
        else:
            state = self.blocks(x.T[None]).permute(2, 0, 1)
        return self.readout(state.mean(2) if self.takes_mean else state.flatten(1))[:, 0]


def tuned(design: Design, data: Data, seconds: float, seed: int) -> Trial:
    """The best on the validation examples of four or more runs, each given all the `seconds`.

    Both starts are tried at one rate. The better is tried at a lower and a higher rate, and
    further while the best lies at an end. All use the kernel that was quicker in a brief trial.
    """
    kernel = "product"
    if all(layer.shared_bias for layer in data.blueprint(design).layers):
        brief = partial(run, design, data, seconds / 15, seed, start="identity")
        kernel = max(("Conv1d", "product"), key=lambda kernel: brief(kernel).updates)
    attempt = partial(run, design, data, seconds, seed, kernel)
    trials = [attempt("identity"), attempt("batch norm")]
    start = min(trials).start
    trials += [attempt(start, FIRST_RATE / RATE_FACTOR), attempt(start, FIRST_RATE * RATE_FACTOR)]
    rate = min(trials).rate
    onwards = RATE_FACTOR ** np.sign(rate - FIRST_RATE)
    while onwards != 1 and min(trials).rate == rate:
        trials.append(attempt(start, rate := rate * onwards))
    return min(trials)


def run(
    design: Design,
    data: Data,
    seconds: float,
    seed: int,
    kernel: str,
    start: str,
    rate: float = FIRST_RATE,
) -> Trial:
    """Fused float32 Adam, whose rate rises and then falls to 0. Only its loop is timed."""
    torch.manual_seed(seed)
    network = first_model(design, data, np.random.default_rng(seed)).network()
    module = Peer(data.blueprint(design), start == "batch norm", kernel)
    mean, spread = data.training.y.mean(), data.spread
    if start == "identity":  # the very weights that our trainer starts from
        for block, layer in zip(module.blocks, network.layers, strict=True):
            _fill(block.conv.weight, layer.filters[:, :, ::-1])
            _fill(block.bias, layer.stored_bias)
        weights = network.readout.sum(axis=1) if network.shared_readout else network.readout
        _fill(module.readout.weight, weights / spread)
        _fill(module.readout.bias, np.array((network.constant - mean) / spread))

    (x, y), *held_out = (
        (
            torch.tensor((part.x - network.input_shift) / network.input_scale).float(),
            torch.tensor((part.y - mean) / spread).float(),
        )
        for part in (data.training, data.validation, data.test)
    )
    optimiser = torch.optim.Adam(module.parameters(), rate, BETAS, fused=True)
    began, updates = time.thread_time(), 0
    while (used := (time.thread_time() - began) / seconds) < 1:
        optimiser.param_groups[0]["lr"] = rate * min(used / WARM_UP, (1 - used) / (1 - WARM_UP))
        rows = torch.randint(len(y), (BATCH,))
        optimiser.zero_grad()
        nn.functional.mse_loss(module(x[rows]), y[rows]).backward()
        optimiser.step()
        updates += 1
    with torch.no_grad():
        module.eval()
        squares = (nn.functional.mse_loss(module(x), y).nan_to_num(np.inf) for x, y in held_out)
        return Trial(*(spread * square.item() ** 0.5 for square in squares), start, rate, updates)


def _fill(parameter: Tensor, values: np.ndarray) -> None:
    parameter.data.copy_(torch.tensor(values.copy()).reshape(parameter.shape))
