"""Imported models against torch and ONNX Runtime, and what must be refused."""

import io
import json
import pickle
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from importlib.util import find_spec

import chains
import numpy as np
import onnx
import oracle
import pytest
import torch
from chains import Written
from numpy.testing import assert_allclose, assert_array_equal
from onnx import TensorProto, helper, numpy_helper
from test_export import constructed, opened, runtime
from torch import nn
from torch.nn import functional as F
from torch.nn.utils import parametrizations, prune

import mdcnn
from mdcnn import importing, network_file
from mdcnn.errors import InputError
from mdcnn.export import export_network

pytestmark = pytest.mark.filterwarnings("ignore:Using padding='same'")
EVERYDAY = chains.everyday_models()
NEEDS_DYNAMO = [pytest.mark.slow, pytest.mark.skipif(not find_spec("onnxscript"), reason="absent")]


def assert_same(network, model, shape, rng, tolerance=1e-9):
    """On rows that are small, large and of one sign. `model` maps arrays or tensors."""
    x = (
        rng.normal(size=(6, network.dim)) * [[0.1], [1], [1], [100], [1], [1]]
        + np.c_[[0] * 4 + [-9, 9]]
    )
    wanted = np.asarray(model(torch.tensor(x).reshape(6, *shape))).reshape(6, -1)
    wanted = wanted[:, 0] if wanted.shape[1] == 1 else wanted
    assert_allclose(network(x), wanted, rtol=0, atol=tolerance, strict=True)


def test_random_chains_equal_torch(rng):
    for _ in range(100):
        model, grid = chains.random_chain(rng)
        assert_same(mdcnn.from_module(model, grid), model, (1, *grid), rng)


@pytest.mark.parametrize("name", EVERYDAY)
def test_everyday_models_equal_torch(name, rng):
    model, shape = EVERYDAY[name]
    grid = shape[1:] or shape
    assert_same(mdcnn.from_module(model, shape=grid), model, shape, rng)


@pytest.mark.parametrize(
    "pool",
    [
        nn.AvgPool2d(3, 2, 1, ceil_mode=True, divisor_override=5),
        nn.AvgPool2d(7, 3, 3, divisor_override=2),
        nn.AdaptiveMaxPool2d((None, 7)),
        Written(lambda x: x.amax((2, 3)) - 1),
        Written(lambda x: 1 - x.sum(1).transpose(1, 2).mean(-1)),
    ],
)
def test_rarer_pools_equal_torch(pool, rng):
    model = chains.with_statistics(nn.Sequential(nn.Conv2d(1, 2, 2), pool))
    assert_same(mdcnn.from_module(model, (7, 6)), model, (1, 7, 6), rng)


def test_a_plain_chain_keeps_its_layers_and_its_count(rng):
    for _ in range(30):
        drawn, model = oracle.random_design(rng)
        network = mdcnn.from_module(model, drawn.grid)
        assert network.parameters.stored == sum(p.numel() for p in model.parameters())
        assert network.outline == drawn.outline
        for found, wanted in zip(network.layers, drawn.layers, strict=True):
            assert_array_equal(found.filters.ravel(), wanted.filters.ravel())


def test_pooling_adds_layers_that_say_where_they_came_from():
    network = mdcnn.from_module(EVERYDAY["lenet"][0], (14, 14))
    assert [layer.stage for layer in network.layers] == [None, *["Max pooling"] * 3] * 2 + [None]
    assert network.layers[3].keep.shape == (6, 6) and "max_pool2d" in network.layers[3].caption


@pytest.mark.parametrize("grid", [(1000,), (19, 30)])
@pytest.mark.parametrize("before", [nn.ReLU(), nn.Identity()])
def test_a_mean_before_a_hidden_layer_stays_small(grid, before, rng):
    conv = (nn.Conv1d, nn.Conv2d)[len(grid) - 1](1, 4, 3)
    mean = Written(lambda x: x.flatten(2).mean(2))
    model = chains.with_statistics(nn.Sequential(conv, before, mean, nn.Linear(4, 20), nn.ReLU()))
    network = mdcnn.from_module(model, grid)
    assert_same(network, model, (1, *grid), rng)
    assert network.parameters.stored < 4000


def test_the_model_is_left_as_it_was(rng):
    model = deepcopy(EVERYDAY["nested"][0]).float().train()
    before, seed = deepcopy(model.state_dict()), torch.get_rng_state()
    network = mdcnn.from_module(model, 23)
    for name, values in model.state_dict().items():
        assert_array_equal(values.numpy(), before[name].numpy(), strict=True)
    assert all(module.training for module in model.modules())
    assert torch.equal(seed, torch.get_rng_state())
    assert_same(network, model.double().eval(), (1, 23), rng)


def test_hooks_and_subclasses_are_read_for_what_they_do(rng):
    class Doubled(nn.ReLU):
        def forward(self, x):
            return 2 * super().forward(x)

    first, last = nn.Linear(4, 5), parametrizations.weight_norm(nn.Linear(5, 2))
    model = nn.Sequential(prune.l1_unstructured(first, "weight", 0.5), Doubled(), last).double()
    last.register_forward_hook(lambda module, inputs, output: output + 1)
    assert_same(mdcnn.from_module(model, (4,)), torch.no_grad()(model), (4,), rng)
    first.register_forward_hook(lambda module, inputs, output: output.tanh())
    with pytest.raises(InputError, match=r"tanh in layer '0' \(Linear\)"):
        mdcnn.from_module(model, (4,))


def between(layer):
    return nn.Sequential(nn.Conv1d(1, 2, 3), layer, nn.Flatten())


REFUSED = {
    r"'1' \(Tanh\)": between(nn.Tanh()),
    r"'1.0' \(LeakyReLU\)": between(nn.Sequential(nn.LeakyReLU())),
    r"\(ReLU6\)": between(nn.ReLU6()),
    r"\(LogSoftmax\).*leave it off": between(nn.LogSoftmax(1)),
    r"add in layer '1'.*skip connection": between(Written(lambda x: x + x.relu())),
    r"'0' \(Conv1d\) reads 3 channels.*one channel": nn.Sequential(nn.Conv1d(3, 2, 3)),
    r"'1' \(Conv1d\).*zero padding": between(nn.Conv1d(2, 2, 3, 1, 1, padding_mode="circular")),
    "own statistics": between(nn.BatchNorm1d(2, track_running_stats=False)),
    "evaluation mode too": between(Written(F.dropout)),
    "mixes the rows": between(Written(lambda x: x.mean(0))),
    "gt in layer '1'": between(Written(lambda x: x if (x > 1e9).any() else -x)),
    "other outputs": between(Written(lambda x: x + torch.rand(1))),
    "not one tensor": Written(lambda x: (x, x)),
    r"\(Linear\) has weights \(2, 5\)": nn.Sequential(between(nn.ReLU()), nn.Linear(5, 2)),
    "fails on inputs": Written(lambda x: x.view(-1, 17)),
    "3,000,000 cells": nn.Conv1d(1, 2, 3, padding=10**10),
    "10,000,000 stored": nn.Linear(8, 10**10, device="meta"),
    "missing or infinite": between(Written(lambda x: x / 0)),
    "give a torch.nn.Module": "model.pt",
}


@pytest.mark.parametrize("cause", REFUSED)
def test_other_models_are_refused_by_name(cause):
    with pytest.raises(InputError, match=cause):
        mdcnn.from_module(REFUSED[cause], (8,))


@pytest.mark.parametrize("shape", [(3, 8, 8), (2, 8), (0,), (65, 65), (), "8", (2.5,)])
def test_a_wrong_shape_is_refused(shape):
    with pytest.raises(InputError, match=r"one channel|4,096|give one"):
        mdcnn.from_module(nn.Conv1d(2, 2, 3), shape)


@pytest.mark.parametrize("dynamo", [False, pytest.param(True, marks=NEEDS_DYNAMO)])
@pytest.mark.parametrize("batch", [None, 1])
def test_torchs_onnx_files_equal_their_models(dynamo, batch, rng):
    for model, shape in EVERYDAY.values():
        network = importing.from_bytes(chains.exported(model, shape, batch, dynamo), "model.onnx")
        assert_same(network, model, shape, rng, 1e-3)


def test_random_chains_come_through_onnx(rng):
    for index in range(30):
        model, grid = chains.random_chain(rng)
        if "Adaptive" not in str(model) and "same" not in str(model):  # torch cannot write them all
            options = {"batch": [None, 1, 3][index % 3], "opset_version": [13, 20][index % 2]}
            network = importing.from_bytes(chains.exported(model, (1, *grid), **options))
            assert_same(network, model, (1, *grid), rng, 1e-3)


def onnx_file(shape, *nodes, kind=np.float32):
    """Each node is (operator, constants, attributes), and reads the one before it."""
    made, constants, value = [], [], "x"
    for number, (operator, arrays, attributes) in enumerate(nodes):
        names = [f"constant {number} {i}" for i in range(len(arrays))]
        constants += map(numpy_helper.from_array, (np.asarray(a, kind) for a in arrays), names)
        made.append(
            helper.make_node(operator, [value, *names], [value := f"v{number}"], **attributes)
        )
    code = helper.np_dtype_to_tensor_dtype(np.dtype(kind))
    ends = [helper.make_tensor_value_info("x", code, ["n", *shape])]
    outputs = [helper.make_tensor_value_info(value, code, None)]
    graph = helper.make_graph(made, "test", ends, outputs, constants)
    model = helper.make_model(graph, ir_version=9, opset_imports=[helper.make_opsetid("", 19)])
    return model.SerializeToString()


@pytest.mark.parametrize("operator", ["Conv", "MaxPool", "AveragePool"])
@pytest.mark.parametrize(
    "padding", [{"auto_pad": "SAME_UPPER"}, {"auto_pad": "SAME_LOWER"}, {"pads": [0, 2, 1, 0]}]
)
def test_onnx_padding_equals_the_runtimes(operator, padding, rng):
    weights = [rng.normal(size=(2, 1, 2, 3))] * (operator == "Conv")
    moves = {"kernel_shape": [2, 3], "strides": [1, 2], **padding}
    data = onnx_file((1, 5, 6), (operator, weights, moves))
    run = runtime(data).run
    model = lambda x: run(None, {"x": x.float().numpy()})[0].astype(float)  # noqa: E731
    assert_same(importing.from_bytes(data), model, (1, 5, 6), rng, 1e-3)


def test_float64_weights_keep_their_digits(rng):
    data = onnx_file(
        (4,),
        ("Gemm", [rng.normal(size=(4, 5)), rng.normal(size=(1, 5))], {"alpha": 0.5, "beta": 2.0}),
        ("Relu", [], {}),
        ("MatMul", [rng.normal(size=(5, 2))], {}),
        ("Add", [rng.normal(size=2)], {}),
        kind=np.float64,
    )
    run = runtime(data).run
    assert_same(importing.from_bytes(data), lambda x: run(None, {"x": x.numpy()})[0], (4,), rng)


def test_our_exports_load_back_whole(rng, tmp_path):
    labelled = replace(
        mdcnn.from_module(EVERYDAY["lenet"][0], (14, 14)),
        classes=("007", "None", "é"),
        outcome="digit",
        settings={"seed": 3},
    )
    for network in labelled, constructed("mdcnn-paper", 4, 30, rng):
        mdcnn.save(network, path := tmp_path / "network.onnx")
        assert network_file.to_json(mdcnn.load(path)) == network_file.to_json(network)
        assert mdcnn.load(path).sources == (path.resolve(),)
    notes = runtime(export_network(labelled, ".onnx")).get_modelmeta().custom_metadata_map
    assert json.loads(notes["classes"]) == ["007", "None", "é"]


def test_an_imported_model_exports_as_any_network_does(rng):
    for _ in range(25):
        network = mdcnn.from_module(*chains.random_chain(rng))
        x, module = rng.normal(size=(3, network.dim)), mdcnn.to_module(network)
        assert_allclose(module(torch.tensor(x)).detach(), network(x), atol=1e-12, strict=True)
        assert sum(p.numel() for p in module.parameters()) == network.parameters.stored
        assert mdcnn.from_module(module) is network
        for ending, tolerance in (".json", 0), (".py", 1e-12), (".onnx", 1e-5):
            assert_allclose(opened(network, ending)[0](x), network(x), atol=tolerance, strict=True)


def edited(network):
    """Its export, with every fraction in the graph doubled."""
    model = onnx.load_from_string(export_network(network, ".onnx"))
    for tensor in model.graph.initializer:
        if tensor.data_type in (TensorProto.FLOAT, TensorProto.DOUBLE):
            tensor.CopyFrom(numpy_helper.from_array(2 * numpy_helper.to_array(tensor), tensor.name))
    return model.SerializeToString()


def test_an_edited_export_is_read_from_its_graph_or_refused(rng):
    for _ in range(10):
        design = replace(oracle.random_design(rng)[0], settings={"seed": 3})
        network, x = importing.from_bytes(data := edited(design)), rng.normal(size=(5, design.dim))
        assert_allclose(network(x).ravel(), runtime(data).run(None, {"x": x})[0].ravel(), atol=1e-4)
        assert (network.settings, network.parameters.stored) == (None, design.parameters.stored)
    with pytest.raises(InputError, match="was edited"):
        importing.from_bytes(edited(constructed("mdcnn-paper", 4, 30, rng)))


def test_other_graphs_are_refused_by_name():
    filters = [np.ones((2, 1, 3))]
    cases = {
        r"'v1' \(Tanh\)": onnx_file((1, 8), ("Conv", filters, {}), ("Tanh", [], {})),
        r"\(Conv\) has inputs or attributes": onnx_file((1, 8), ("Conv", filters, {"new": 1})),
        "3,000,000 cells": onnx_file((1, 8), ("Conv", filters, {"pads": [10**12, 0]})),
        "rounds its values": onnx_file((8,), ("Cast", [], {"to": TensorProto.INT32})),
        "one channel": onnx_file((3, 8, 8), ("Relu", [], {})),
        "no fixed size": onnx_file((1, "length"), ("Relu", [], {})),
        "skip connection": chains.exported(between(Written(lambda x: x + x.relu())), (1, 8)),
    }
    for cause, data in cases.items():
        with pytest.raises(InputError, match=cause):
            importing.from_bytes(data, "model.onnx")


def test_weights_in_another_file_are_not_followed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    model = onnx.load_from_string(onnx_file((4,), ("MatMul", [np.ones((4, 2))], {})))
    onnx.save(model, "model.onnx", save_as_external_data=True, size_threshold=0)
    with pytest.raises(InputError, match="external_data=False"):
        mdcnn.load("model.onnx")


@pytest.mark.parametrize("name", ["model.pt", "model.onnx", "model.json"])
def test_a_pickle_is_told_how_to_export(name):
    torch.save(nn.Linear(2, 1), saved := io.BytesIO())
    for data in saved.getvalue(), pickle.dumps({"weights": [1.0]}):
        with pytest.raises(InputError, match=r"torch\.onnx\.export"):
            importing.from_bytes(data, name)


def test_a_damaged_file_gives_a_network_or_one_sentence(rng):
    whole = chains.exported(*EVERYDAY["nested"])
    for size in 0, 1, len(whole) // 2:
        with pytest.raises(InputError, match="not a complete ONNX model"):
            importing.from_bytes(whole[:size], "model.onnx")
    for _ in range(200):
        data = bytearray(whole)
        data[rng.integers(len(data))] = rng.integers(256)
        try:
            assert isinstance(importing.from_bytes(bytes(data), "model.onnx"), mdcnn.Network)
        except InputError as error:
            assert str(error).isprintable()


def test_opening_json_loads_neither_onnx_nor_torch():
    code = "import sys, mdcnn.importing; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"onnx", "torch"} & set(loaded)
