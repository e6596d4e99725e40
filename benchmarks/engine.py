"""Our float64 engine beside torch's conv1d and ONNX Runtime's Conv, both in float32.

Run as `python -m benchmarks.engine`. Times are the least of several, in CPU seconds on one core.
Each peer gets its best batch size and way of padding, and its set-up is not timed.
"""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch.nn import functional

import mdcnn
from mdcnn.architectures import ARCHITECTURES, COMPACT, DEEP, PAPER, Layout
from mdcnn.arrays import Array
from mdcnn.domain import Domain
from mdcnn.fitting.even import interpolate
from mdcnn.network import Layer, Network
from mdcnn.ridge_sum import RidgeSum
from mdcnn.targets.gallery import gallery_target
from mdcnn.threads import one_core

POINTS = 4096
BATCHES = (64, 256, 1024, POINTS)
TAPS = 3
Peer = Callable[[np.ndarray], np.ndarray]  # (n, 1, d) scaled inputs -> n outputs, in float32


def ridge(architecture: str, dim: int, n: int) -> Network:
    target = gallery_target("sine", dim)
    fit = interpolate(target.domain, target.ridge, n)
    return ARCHITECTURES[architecture].build(fit, Layout.of(fit, TAPS))


def term_sum(architecture: str, dim: int, terms: int) -> Network:
    """Random terms cost the same to run as fitted ones."""
    draw = np.random.default_rng(0).standard_normal
    directions = draw((terms + 1, dim)) / dim**0.5
    fit = RidgeSum(
        Domain.cube(dim), 0.0, directions[0], directions[1:], draw(terms) / 2, draw(terms)
    )
    return ARCHITECTURES[architecture].build(fit, Layout.of(fit, TAPS))


def compiled(target: str, dim: int) -> Network:
    return mdcnn.build(target=target, dim=dim, architecture=DEEP, accuracy=1e-6).network


def dense(channels: int, dim: int, depth: int) -> Network:
    """No tap is 0, as after training."""
    draw = np.random.default_rng(0).standard_normal
    layers = tuple(
        Layer(
            draw((channels, inputs, TAPS)) * (2 / (inputs * TAPS)) ** 0.5,
            np.arange(dim),
            0.1 + draw((channels, dim)) / 10,
        )
        for inputs in [1] + [channels] * (depth - 1)
    )
    return Network(np.zeros(dim), np.ones(dim), layers, draw((channels, dim)), 0.0)


# (name, how to build it, the speed-up that we aim for)
ROWS = [
    *((f"paper ridge, d = {d}", partial(ridge, PAPER, d, 64), 50) for d in (1, 2, 8, 64)),
    *((f"compact ridge, d = {d}", partial(ridge, COMPACT, d, 160), 50) for d in (5, 32)),
    *(
        (f"{name} sum, d = {d}", partial(term_sum, architecture, d, terms), 50)
        for name, architecture, sizes in [
            ("paper", PAPER, [(2, 64), (8, 32), (16, 16), (64, 4)]),
            ("compact", COMPACT, [(2, 256), (8, 64), (16, 32), (64, 8)]),
        ]
        for d, terms in sizes
    ),
    *(
        (f"deep {target}, d = {d}", partial(compiled, target, d), 1)
        for target, d in [
            ("sine", 5),
            ("friedman", 5),
            ("gaussian", 4),
            ("gaussian", 128),
            ("rosenbrock", 32),
        ]
    ),
    *((f"dense, 4 channels, d = {d}", partial(dense, 4, d, 12), 4) for d in (8, 64)),
    *((f"dense, 8 channels, d = {d}", partial(dense, 8, d, 12), 1) for d in (8, 64)),
]


def single(values: Array | float) -> np.ndarray:
    return np.array(values, np.float32, order="C")


class Correlation(NamedTuple):
    """A layer as a peer runs it."""

    filters: np.ndarray  # flipped
    pads: tuple[int, int]  # that yield the positions from the first kept to the last
    stride: int
    picks: np.ndarray | None  # among those, where the kept ones are not evenly spaced
    bias: np.ndarray


def correlations(network: Network) -> Iterator[Correlation]:
    width = network.dim
    for layer in network.layers:
        first, last, gaps = (
            int(layer.keep[0]),
            int(layer.keep[-1]),
            set(np.diff(layer.keep).tolist()),
        )
        pads = (layer.filters.shape[2] - 1 - first, last + 1 - width)
        stride, picks = (1, layer.keep - first) if len(gaps) > 1 else (max(gaps, default=1), None)
        yield Correlation(
            single(layer.filters[:, :, ::-1]), pads, stride, picks, single(layer.bias)
        )
        width = len(layer.keep)


def torch_peer(network: Network, pad_first: bool) -> Peer:
    """conv1d pads both ends alike, so either pad beforehand or slice afterwards."""
    layers = [
        [torch.tensor(part) if isinstance(part, np.ndarray) else part for part in layer]
        for layer in correlations(network)
    ]
    readout = torch.tensor(single(network.readout.ravel()))

    @torch.inference_mode()
    def run(z: np.ndarray) -> np.ndarray:
        state = torch.from_numpy(z)
        for filters, pads, stride, picks, bias in layers:
            if pad_first or stride > 1 or picks is not None or min(pads) < 0:
                state = functional.conv1d(functional.pad(state, pads), filters, stride=stride)
                state = (state if picks is None else state.index_select(2, picks)).add_(bias)
            else:
                full = functional.conv1d(state, filters, padding=max(pads))
                state = full.narrow(2, max(pads) - pads[0], bias.shape[1]) + bias
            state.relu_()
        return (state.flatten(1) @ readout + network.constant).numpy()

    return run


def onnx_peer(network: Network) -> Peer:
    nodes, tensors = [], []

    def add(operator: str, *constants: np.ndarray, **attributes: object) -> None:
        names = [f"c{len(tensors) + i}" for i in range(len(constants))]
        tensors.extend(map(numpy_helper.from_array, constants, names))
        inputs, output = [f"v{len(nodes)}", *names], f"v{len(nodes) + 1}"
        nodes.append(helper.make_node(operator, inputs, [output], **attributes))

    for filters, pads, stride, picks, bias in correlations(network):
        if min(pads) < 0:  # Conv cannot crop
            add("Pad", np.array([0, 0, pads[0], 0, 0, pads[1]]))
            pads = (0, 0)
        is_shared = (bias == bias[:, :1]).all()  # then Conv, bias and ReLU fuse into one
        add("Conv", filters, *[single(bias[:, 0])] * int(is_shared), pads=pads, strides=[stride])
        if picks is not None:
            add("Gather", picks, axis=2)
        if not is_shared:
            add("Add", bias)
        add("Relu")
    add("Flatten")
    add("MatMul", single(network.readout.ravel()))
    add("Add", single(network.constant))
    source = helper.make_tensor_value_info("v0", TensorProto.FLOAT, ["n", 1, network.dim])
    sink = helper.make_tensor_value_info(f"v{len(nodes)}", TensorProto.FLOAT, ["n"])
    graph = helper.make_graph(nodes, "peer", [source], [sink], tensors)
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 17)], ir_version=9)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    session = onnxruntime.InferenceSession(model.SerializeToString(), options)
    return lambda z: session.run(None, {"v0": z})[0]


def seconds(job: Callable[[], object], tries: int = 3) -> float:
    """Each try repeats the job for 50 ms, since the CPU clock is coarse on Windows."""
    best = np.inf
    for _ in range(tries):
        start, calls = time.process_time(), 0
        while (spent := time.process_time() - start) < 0.05:
            job()
            calls += 1
        best = min(best, spent / calls)
    return best


def peer_seconds(peers: list[Peer], z: np.ndarray) -> float:
    """Try each setting on one batch, then time the best on all the points."""

    def pace(setting: tuple[Peer, int]) -> float:
        peer, batch = setting
        return seconds(lambda: peer(z[:batch]), tries=2) / batch

    peer, batch = min(((peer, batch) for peer in peers for batch in BATCHES), key=pace)
    return seconds(lambda: [peer(z[i : i + batch]) for i in range(0, len(z), batch)])


def first_call_seconds(network: Network, x: Array) -> float:
    """A copy of a network has not been lowered yet."""
    copies = [replace(network) for _ in range(10)]
    start = time.process_time()
    for copy in copies:
        copy(x)
    return (time.process_time() - start) / len(copies)


def measure(name: str, network: Network, aim: float) -> str:
    x = network.input_domain.uniform(POINTS, np.random.default_rng(1))
    y = network(x)
    z = single((x - network.input_shift) / network.input_scale)[:, None]
    torches = [torch_peer(network, pad_first) for pad_first in (True, False)]
    runtime = onnx_peer(network)
    gap = max(np.abs(peer(z[:256]) - y[:256]).max() for peer in (*torches, runtime)) / np.ptp(y)
    if not gap < 0.01:
        raise SystemExit(f"{name}: a peer's outputs differ by {gap:.1e} of their range.")
    peers = [peer_seconds(torches, z), peer_seconds([runtime], z)]
    ours, first = seconds(lambda: network(x)), first_call_seconds(network, x)
    speed_up = min(peers) / ours
    times = " | ".join(f"{1e3 * t:.{2 if t < 0.01 else 0}f}" for t in (*peers, ours, first))
    verdict = f"{aim}×" if speed_up >= aim else f"{aim}× (missed)"
    return f"| {name} | {len(network.layers)} | {times} | {speed_up:.1f}× | {verdict} | {gap:.0e} |"


def main() -> None:
    torch.set_num_threads(1)
    print(
        f"Milliseconds for {POINTS:,} points on one core. Gap: the peers' error over the range.\n"
    )
    print("| network | layers | torch | ONNX Runtime | ours | first call | speed-up | aim | gap |")
    print("|---|" + "--:|" * 8)
    with one_core():
        for name, build, aim in ROWS:
            print(measure(name, build(), aim), flush=True)


if __name__ == "__main__":
    main()
