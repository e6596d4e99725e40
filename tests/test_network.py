import json
import tracemalloc
from pathlib import Path

import numpy as np
import oracle
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal

import mdcnn
from mdcnn import network_file
from mdcnn.errors import InputError
from mdcnn.network import Layer, Network

generators = st.integers(0, 2**32).map(np.random.default_rng)

SMALLEST_FILE = {
    "format": 1,
    "input_shift": [0, 0],
    "input_scale": [1, 2],
    "layers": [{"filters": [[[1, -1]]], "keep": [0, 1], "bias": [[0, 0.5]]}],
    "readout": [[1, 10]],
    "constant": 0.25,
}


@settings(max_examples=300)
@given(generators, st.sampled_from([0, 1, 31, 32, 70]))
def test_engine_equals_toeplitz_matrices(rng, count):
    network = oracle.random_network(rng)
    x = rng.normal(size=(count, network.dim))
    assert_allclose(network(x), oracle.evaluate(network, x), atol=1e-10)
    for ours, theirs in zip(network.activations(x), oracle.layer_states(network, x), strict=True):
        assert_allclose(ours, theirs, atol=1e-10)


@given(generators)
def test_slopes_equal_differences_of_toeplitz_matrices(rng):
    network = oracle.random_network(rng)
    x = rng.normal(size=(35, network.dim))
    y, slopes = network.with_slopes(x)
    moved = [oracle.evaluate(network, x + step) for step in 1e-7 * np.eye(network.dim)]
    assert_allclose(y, oracle.evaluate(network, x), atol=1e-10)
    assert_allclose(slopes.T, (moved - y) / 1e-7, atol=1e-5)


@given(generators)
def test_counts_follow_their_definitions(rng):
    network = oracle.random_network(rng)
    weights = [*network.readout.flat, network.constant]
    weights += [tap for layer in network.layers for tap in layer.filters.flat]
    rows = [list(row) for layer in network.layers for row in layer.bias]
    nonzero = sum(weight != 0 for weight in weights)
    assert network.parameters == (
        len(weights) + sum(map(len, rows)),
        nonzero + sum(bias != 0 for row in rows for bias in row),
        nonzero + sum(len(set(row) - {0}) for row in rows),
    )
    assert network.outline.stored == network.parameters.stored
    assert network.outline.units == sum(map(len, rows))
    assert network.outline.widest_layer == max(layer.bias.size for layer in network.layers)


def test_memory_does_not_grow_with_depth_times_points():
    layer = Layer(np.array([[[0.5, 0.5]]]), np.arange(4), np.full((1, 4), 0.01))
    network = Network(np.zeros(4), np.ones(4), (layer,) * 2000, np.ones((1, 4)), 0.0)
    x = np.ones((50_000, 4))
    network(x[:1])
    tracemalloc.start()
    network(x)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < x.nbytes


@pytest.mark.parametrize("x", [[1, 2], [[1, 2, 3]], [[1, np.nan]], [["a", "b"]]])
def test_bad_points_are_refused(x):
    with pytest.raises(InputError, match=r"\(n, 2\) array"):
        network_file.from_document(SMALLEST_FILE)(x)


@given(generators)
def test_file_round_trip_is_exact(rng):
    network = oracle.random_network(rng)
    x = rng.normal(size=(5, network.dim))
    assert_array_equal(network_file.from_json(network_file.to_json(network))(x), network(x))


@pytest.mark.parametrize("name", ["function", "table"])
def test_a_file_written_by_commit_61f6ae7_opens_whole(name):
    folder = Path(__file__).with_name("networks-format-1")
    then = json.loads((folder / "outputs.json").read_bytes())[name]
    network = mdcnn.load(folder / f"{name}.json")
    assert_allclose(network(then["x"]), then["y"], rtol=1e-13)
    assert list(network.parameters) == then["parameters"]
    written = json.loads((folder / f"{name}.json").read_bytes())
    assert json.loads(network_file.to_json(network)) == written


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_file_with_only_the_required_keys_runs(encoding):
    network = network_file.from_json(json.dumps(SMALLEST_FILE).encode(encoding))
    assert network([[1, 4]]) == [1 + 10 * (2 - 1 + 0.5) + 0.25]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"format": 3}, "update mdcnn"),
        ({"readout": [[1]]}, "readout is not 1 by 2"),
        ({"readout": [[1, 2], [1]]}, "differ in length"),
        ({"input_scale": [1, 0]}, "scale is 0"),
        ({"constant": float("nan")}, "constant"),
        ({"layers": []}, "no layers"),
        ({"layers": [{"filters": [[[1]]], "keep": [0, 2], "bias": [[0, 0]]}]}, "from 0 to 1"),
        ({"layers": SMALLEST_FILE["layers"] * 10_001}, "10,000 layers"),
    ],
)
def test_damaged_file_names_its_fault(change, cause):
    with pytest.raises(InputError, match=cause):
        network_file.from_json(json.dumps(SMALLEST_FILE | change).encode())


json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 3) | st.floats() | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=300)
@given(st.data(), json_values)
def test_any_edit_of_a_file_runs_correctly_or_is_refused(data, value):
    document = json.loads(json.dumps(SMALLEST_FILE))
    document["layers"][0] |= {"names": ["a"], "offsets": [0]}
    document["domain"] = {"low": [-1, -1], "high": [1, 1]}
    node = document
    while True:
        key = data.draw(st.sampled_from(list(node if isinstance(node, dict) else range(len(node)))))
        if not isinstance(node[key], dict | list) or data.draw(st.booleans()):
            break
        node = node[key]
    node[key] = value
    try:
        network = network_file.from_json(json.dumps(document).encode())
        x = np.full((1, network.dim), 0.3)
        y = network(x)
    except InputError:
        return
    with np.errstate(all="ignore"):
        assert_allclose(y, oracle.evaluate(network, x))


def test_only_taps_that_are_not_0_count_towards_the_limit_on_connections():
    def network(taps):
        wide = Layer(np.ones((1, 1, 1)), np.zeros(8000, np.int64), np.zeros((1, 8000)))
        layers = wide, Layer(taps[None, None], np.arange(8000), wide.bias)
        return Network(np.zeros(1), np.ones(1), layers, np.ones((1, 8000)), 0.0)

    assert network(np.eye(1, 8000)[0])([[2.0]]) == [16_000]
    with pytest.raises(InputError, match="50,000,000 connections"):
        network(np.ones(8000))([[2.0]])


def test_a_large_constant_is_rounded_once(rng):
    layer = Layer(rng.normal(size=(2000, 1, 1)), np.array([0]), rng.normal(size=(2000, 1)))
    parts = (np.zeros(1), np.ones(1), (layer,), rng.normal(size=(2000, 1)))
    x = rng.normal(size=(50, 1))
    assert np.array_equal(Network(*parts, 1e9)(x), Network(*parts, 0.0)(x) + 1e9)
