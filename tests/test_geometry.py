"""Strides, shared biases, two axes and several outputs, against torch's Conv1d and Conv2d."""

import json
from dataclasses import replace

import numpy as np
import onnx
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.signal import convolve2d
from test_export import opened

import mdcnn
from mdcnn import network_file
from mdcnn.errors import InputError
from mdcnn.export import export_network
from mdcnn.geometry import Geometry, Slide, receptive_field
from mdcnn.network import Layer, Network
from mdcnn.training.weight_vector import Model

torch = pytest.importorskip("torch")

generators = st.integers(0, 2**32).map(np.random.default_rng)


def case(rng):
    network, model = oracle.random_design(rng)
    return network, model, rng.normal(size=(rng.choice([1, 5, 37]), network.dim))


def convolutions(model):
    return [module for module in model if isinstance(module, torch.nn.Conv1d | torch.nn.Conv2d)]


def designed(grid, words, outputs=10):
    """`words` holds (channels, taps, stride) for each layer. The readout is a mean."""
    rng, layers, inputs, before = np.random.default_rng(0), [], 1, grid
    for channels, taps, stride in words:
        filters = rng.normal(size=(channels, inputs, *[taps] * len(grid))) / inputs
        layers.append(Layer.centred(filters, rng.normal(size=channels), before, stride))
        inputs, before = channels, layers[-1].keep.shape
    readout = rng.normal(size=(outputs, inputs, 1)).repeat(np.prod(before), axis=2)
    parts = np.zeros(np.prod(grid)), np.ones(np.prod(grid)), tuple(layers), readout
    return Network(*parts, rng.normal(size=outputs), grid=grid, shared_readout=True)


@settings(max_examples=200)
@given(generators)
def test_outputs_and_activations_equal_torchs(rng):
    network, model, x = case(rng)
    assert_allclose(network(x), model(torch.tensor(x)), atol=1e-12, strict=True)
    for number, cells in enumerate(network.activations(x)):
        wanted = model[: 3 + 2 * number](torch.tensor(x))
        assert wanted.shape[2:] == network.layers[number].keep.shape
        assert_allclose(cells, wanted.flatten(2).permute(1, 2, 0), atol=1e-12, strict=True)


@given(generators)
def test_slopes_equal_torchs_in_the_users_units(rng):
    network, model, x = case(rng)
    shift, scale = rng.normal(size=network.dim), rng.uniform(0.5, 2, network.dim)
    network = replace(network, input_shift=shift, input_scale=scale)
    z = torch.tensor((x - shift) / scale)
    wanted = torch.autograd.functional.jacobian(lambda z: model(z).sum(0), z).movedim(-2, 0)
    y, slopes = network.with_slopes(x)
    assert_allclose(y, model(z), atol=1e-12, strict=True)
    assert_allclose(slopes, wanted.numpy() / scale, atol=1e-12, strict=True)


@given(generators)
def test_counts_equal_torchs(rng):
    from torch.utils.flop_counter import FlopCounterMode

    network, model, x = case(rng)
    assert network.parameters == (sum(p.numel() for p in model.parameters()),) * 3
    with FlopCounterMode(display=False) as counter:
        model[: 1 + 2 * len(network.layers)](torch.tensor(x[:1]))
    assert 2 * network.outline.multiplications == counter.get_total_flops()


@given(generators)
def test_a_cell_reads_and_sees_what_it_depends_on_in_torch(rng):
    network, model, _ = case(rng)
    last, geometry = convolutions(model)[-1], network.geometry[-1]
    cell = rng.integers(geometry.keep.size)

    def slopes(module, shape):
        ones = torch.ones(shape, dtype=torch.float64, requires_grad=True)
        return torch.autograd.grad(module(ones).flatten(2)[0, 0, cell], ones)[0][0].numpy()

    taps, sources = geometry.reads(cell)
    found = np.zeros(geometry.before)
    found.flat[sources] = network.layers[-1].filters[0, 0].flat[taps]
    assert_allclose(found, slopes(last, (1, last.in_channels, *geometry.before))[0])
    for conv in convolutions(model):
        conv.weight.fill_(1.0)
    seen = slopes(model[: 1 + 2 * len(network.layers)], (1, network.dim))
    assert_array_equal(receptive_field(network.geometry, cell), np.flatnonzero(seen))


def test_the_figures_of_known_designs():
    signal = designed((40,), [(16, 5, 1), (16, 3, 1), (16, 3, 2), (16, 3, 1), (16, 3, 2)])
    assert signal.parameters.stored == 96 + 4 * 784 + 170
    pyramid = designed((40,), [(5, 5, 1), (7, 3, 2), (7, 3, 2)])
    assert list(receptive_field(pyramid.geometry, 5)) == list(range(15, 26))


@given(generators)
def test_a_slide_is_found_exactly_when_there_is_one(rng):
    width, taps = rng.integers(1, 6, 2).tolist()
    slides = [Slide((stride,), (pad,)) for stride in range(1, 12) for pad in range(taps)]
    keeps = [slide.keep((width,), (taps,)) for slide in slides if width + 2 * slide[1][0] >= taps]
    for keep in [*keeps, *(rng.integers(0, width + taps - 1, n) for n in (1, 2, 3))]:
        slide = Geometry((width,), (taps,), keep).slide
        assert (slide is not None) == any(np.array_equal(keep, known) for known in keeps)
        assert slide is None or np.array_equal(slide.keep((width,), (taps,)), keep)


@given(generators)
def test_a_file_keeps_outputs_and_counts_in_the_oldest_format_that_can(rng):
    network, _, x = case(rng)
    data = network_file.to_json(network)
    again, document = network_file.from_json(data), json.loads(data)
    assert_array_equal(again(x), network(x), strict=True)
    assert (again.parameters, network_file.to_json(again)) == (network.parameters, data)
    assert document["format"] == (2 if len(network.grid) == 2 or network(x).ndim == 2 else 1)
    if document["format"] == 1:  # a reader that knows only its required keys gets the same outputs
        layers = [
            {k: layer[k] for k in ("filters", "keep", "bias")} for layer in document["layers"]
        ]
        required = ("format", "input_shift", "input_scale", "readout", "constant")
        bare = network_file.from_document({k: document[k] for k in required} | {"layers": layers})
        assert_allclose(oracle.evaluate(bare, x), network(x), atol=1e-12)


@given(generators)
def test_onnx_holds_a_strided_conv_for_each_layer(rng):
    network, model, x = case(rng)
    assert_allclose(opened(network, ".onnx")[0](x), network(x), atol=1e-5, strict=True)
    graph = onnx.load_from_string(export_network(network, ".onnx")).graph
    drawn = ["Conv", "Relu"] * len(network.layers) + ["GlobalAveragePool"] * network.shared_readout
    kinds = [node.op_type for node in graph.node if node.op_type not in ("Cast", "Squeeze")]
    assert kinds == ["Reshape", *drawn, "Flatten", "Gemm"]
    nodes = [node for node in graph.node if node.op_type == "Conv"]
    for node, conv, layer in zip(nodes, convolutions(model), network.layers, strict=True):
        found = {attribute.name: tuple(attribute.ints) for attribute in node.attribute}
        assert (found["kernel_shape"], found["pads"]) == (conv.kernel_size, 2 * conv.padding)
        assert found["strides"] == conv.stride or 1 in layer.keep.shape  # one cell has no stride


@given(generators)
def test_the_script_and_the_module_are_torchs_model_in_stock_layers(rng):
    network, model, x = case(rng)
    script, wanted = {"__name__": "exported"}, model(torch.tensor(x))
    exec(export_network(network, ".py"), script)
    for module in script["model"], mdcnn.to_module(network):
        assert_allclose(module(torch.tensor(x)).detach(), wanted, atol=1e-12, strict=True)
        assert type(module) is torch.nn.Sequential
        assert all(type(part) in vars(torch.nn).values() for part in module[1:])
        assert len(convolutions(module)) == len(network.layers)
        assert sum(p.numel() for p in module.parameters()) == network.parameters.stored
    again = mdcnn.from_module(script["model"], network.grid)
    assert again.outline == network.outline
    assert_allclose(again(x).ravel(), wanted.ravel(), atol=1e-12)


@given(generators)
@pytest.mark.slow
def test_a_changed_module_comes_back_with_its_weights_still_shared(rng):
    network, _, x = case(rng)
    module = mdcnn.to_module(network).requires_grad_(False)
    assert mdcnn.from_module(module) is network
    for parameter in module.parameters():
        parameter += 0.1
    changed = mdcnn.from_module(module)
    assert_allclose(changed(x), module(torch.tensor(x)), atol=1e-12, strict=True)
    assert changed.parameters == network.parameters


@pytest.mark.parametrize("shared", [False, True])
def test_two_axes_with_any_downsampling_set_equal_scipys_full_convolution(shared, rng):
    filters, keep = rng.normal(size=(2, 1, 2, 3)), rng.integers(0, 5 * 7, (3, 2))
    bias = rng.normal(size=(2, 1)).repeat(6, axis=1) if shared else rng.normal(size=(2, 6))
    layers, readout = (Layer(filters, keep, bias, shared_bias=shared),), rng.normal(size=(2, 6))
    network = Network(np.zeros(20), np.ones(20), layers, readout, 0.5, grid=(4, 5))
    x = rng.normal(size=(1, 20))
    full = np.array([convolve2d(x.reshape(4, 5), taps).ravel() for taps in filters[:, 0]])
    wanted = [np.sum(readout * np.maximum(full[:, keep.ravel()] + bias, 0)) + 0.5]
    assert_allclose(network(x), wanted)
    assert_allclose(mdcnn.to_module(network)(torch.tensor(x)).detach(), wanted)
    for ending in ".json", ".onnx", ".py":
        assert_allclose(opened(network, ending)[0](x), wanted, atol=1e-5)


@pytest.mark.parametrize("ending", [".json", ".onnx", ".py"])
def test_several_outputs_are_each_a_network_of_one(ending, rng):
    for _ in range(8):
        one = oracle.random_network(rng)
        readout, constant = rng.normal(size=(3, *one.readout.shape)), rng.normal(size=3)
        x = rng.normal(size=(4, one.dim))
        each = [replace(one, readout=r, constant=c) for r, c in zip(readout, constant, strict=True)]
        several = opened(replace(one, readout=readout, constant=constant), ending)[0]
        assert_allclose(several(x).T, [oracle.evaluate(single, x) for single in each], atol=1e-10)


def test_a_network_for_digits_runs_and_its_file_follows_its_parameters(rng):
    network = designed((28, 28), [(8, 5, 2), (16, 3, 2), (24, 3, 1), (32, 3, 1)])
    x = rng.normal(size=(3, 784))
    assert_allclose(network(x), opened(network, ".py")[0](x), rtol=1e-9)
    assert len(network_file.to_json(network)) < 25 * network.parameters.stored
    assert network(x[:0]).shape == opened(network, ".onnx")[0](x[:0]).shape == (0, 10)


def test_the_trainer_reads_a_strided_signal_and_keeps_its_weights_shared(rng):
    network = designed((9,), [(3, 4, 2), (2, 3, 2)])
    network = replace(network, readout=network.readout[0], constant=0.5)
    model, x = Model.of(network), rng.normal(size=(5, 9))
    assert_allclose(model.network()(x), network(x))
    moved = model.at(model.weights + rng.normal(size=len(model.weights))).network()
    assert moved.parameters.stored == len(model.weights) == network.parameters.stored


IMAGE = designed((3, 4), [(2, 3, 2)], outputs=2)
LAYER = IMAGE.layers[0]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"grid": (3, 5)}, "12 inputs do not fill its grid"),
        ({"grid": (-3, -4)}, "1 to 4,096"),
        ({"grid": (2, 2, 3)}, "do not fill"),
        ({"grid": None}, "channels and axes"),
        ({"constant": 0.0}, "for each constant"),
        ({"constant": np.zeros(3)}, "for each constant"),
        ({"readout": np.arange(16.0).reshape(2, 2, 4)}, "shared readout varies"),
        ({"layers": (replace(LAYER, bias=np.eye(2, 4)),)}, "layer 1's shared bias varies"),
        ({"layers": (replace(LAYER, keep=LAYER.keep + 9),)}, "positions from 0 to 29"),
        ({"layers": (replace(LAYER, keep=LAYER.keep.ravel()),)}, "layer 1 must keep"),
        ({"input_shift": np.zeros(4097)}, "1 to 4,096"),
    ],
)
def test_a_network_that_does_not_hold_together_names_its_fault(change, cause):
    with pytest.raises(InputError, match=cause):
        replace(IMAGE, **change)


@pytest.mark.parametrize(
    ("biases", "grid", "stride"), [(2, (9,), 1), (3, (3, 3), 1), (2, (3, 3), 0)]
)
def test_a_centred_layer_refuses_parts_that_do_not_fit(biases, grid, stride):
    with pytest.raises(InputError, match="make no layer"):
        Layer.centred(LAYER.filters, np.zeros(biases), grid, stride)


def test_the_trainer_of_one_output_refuses_several():
    with pytest.raises(InputError, match="several outputs"):
        Model.of(IMAGE)
