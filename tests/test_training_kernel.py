"""The Gauss-Newton trainer's values and derivatives against torch's, on random designs."""

from dataclasses import replace

import numpy as np
import oracle
import pytest
import torch
from numpy.testing import assert_allclose

from mdcnn.design import STYLES, Design, Word
from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.training import Data, Examples
from mdcnn.training.initialisation import first_model, fresh_channels
from mdcnn.training.sampler import Sampler
from mdcnn.training.weight_vector import Model


def random_case(seed, lacking=""):
    """A design of any styles on one axis or two, its data, and a model with random weights."""
    rng = np.random.default_rng(seed)
    grid = tuple(rng.integers(2, 8, 1 + seed % 2).tolist())
    words = [
        Word(int(channels), int(taps), int(stride), str(rng.choice([*STYLES, "centred"])))
        if rng.random() < 0.85
        else Word(int(channels), None)
        for channels, taps, stride in rng.integers(1, [6, 5, 3], (rng.integers(1, 4), 3))
    ]
    design = Design(tuple(words), str(rng.choice(["mean", "flat"])), lacking)
    x = rng.normal(3, 2, (37, np.prod(grid)))
    rows = Examples(x, 5 * np.sin(x[:, 0]))
    data = Data(Domain(x.min(0), x.max(0)), rows, rows, rows, grid=grid)
    model = first_model(design, data, rng)
    model = model.at(model.weights + 0.2 * rng.normal(size=len(model.weights)))
    return data.blueprint(design), model, rows


def in_torch(blueprint, weights, z):
    """The design by torch's own convolution: one for each cell, where weights are not shared."""
    state, used = torch.tensor(z).reshape(len(z), 1, -1, blueprint.grid[-1]), 0

    def take(*shape):
        nonlocal used
        used += np.prod(shape)
        return weights[used - np.prod(shape) : used].reshape(shape)

    for layer in blueprint.layers:
        taps, keep = (1, *layer.taps)[-2:], layer.keep.ravel()
        sets = take(len(keep) if layer.is_local else 1, layer.channels, layer.inputs, *taps)
        full = torch.conv2d(state, sets.flatten(0, 1).flip(2, 3), padding=[n - 1 for n in taps])
        full = full.flatten(2).unflatten(1, sets.shape[:2]).transpose(1, 2)
        state = full[:, :, np.arange(len(keep)) % len(sets), keep]
        state = state + take(layer.channels, 1 if layer.shared_bias else len(keep))
        state = state if blueprint.design.lacking == "relu" else state.relu()
        state = state.unflatten(2, (-1, layer.grid[-1]))
    state = state.mean((2, 3)) if blueprint.shared_readout else state.flatten(1)
    outputs = state @ take(state.shape[1]) + take(1)
    assert used == len(weights) == blueprint.stored
    return outputs


@pytest.mark.parametrize("lacking", ["", "sharing", "relu"])
@pytest.mark.parametrize("seed", range(12))
def test_values_and_derivatives_equal_torchs(seed, lacking):
    blueprint, model, rows = random_case(seed, lacking)
    examples = model.scaled(rows)
    weights = torch.tensor(model.weights, requires_grad=True)
    outputs = in_torch(blueprint, weights, examples.x)
    jacobian = np.array([torch.autograd.grad(y, weights, retain_graph=True)[0] for y in outputs]).T
    residuals = outputs.detach().numpy() - examples.y
    assert_allclose(model.residuals(examples), residuals, atol=1e-9)
    assert_allclose(model.centred_on(examples).residuals(examples), residuals, atol=1e-9)
    shares = np.linspace(0.5, 2, len(residuals))
    gradient = jacobian @ (shares * residuals) / len(residuals)
    assert_allclose(model.jacobian(examples, shares), jacobian * shares, 1e-4, 1e-4)
    assert_allclose(model.gradient(examples, shares), gradient, 1e-4, 1e-4)


@pytest.mark.parametrize("lacking", ["", "sharing"])
@pytest.mark.parametrize("seed", range(6))
def test_a_centred_models_gradient_is_the_slope_of_its_loss(seed, lacking, rng):
    _, model, rows = random_case(seed, lacking)
    examples = model.scaled(rows)
    model, step = model.centred_on(examples), 1e-7 * rng.normal(size=len(model.weights))
    up, down = (
        np.mean(model.at(model.weights + s).residuals(examples) ** 2) for s in (step, -step)
    )
    gradient = model.gradient(examples, np.ones(len(examples.y)))
    assert gradient @ step == pytest.approx((up - down) / 4, rel=1e-3)


@pytest.mark.parametrize("lacking", ["", "sharing"])
@pytest.mark.parametrize("seed", range(6))
def test_a_fresh_channel_is_alive_and_changes_no_output(seed, lacking, rng):
    _, model, rows = random_case(seed, lacking)
    examples = model.scaled(rows)
    next(model.layers())[1][0] = -1e3  # the first channel's bias
    model = model.centred_on(examples)
    assert not model.alive(examples)[0][0]
    new = fresh_channels(model, examples, rng)
    revived = model.at(np.where(np.isnan(new), model.weights, new))
    assert revived.alive(examples)[0].all()
    assert_allclose(revived.residuals(examples), model.residuals(examples), atol=1e-9)


def test_a_weighted_draw_is_unbiased_and_varies_less_at_a_peak(rng):
    y = np.exp(-30 * rng.random(5000))
    sampler = Sampler(y, rng)
    means = [np.mean(shares * y[rows]) for rows, shares in (sampler.draw(64) for _ in range(400))]
    assert np.mean(means) == pytest.approx(y.mean(), rel=0.03)
    assert np.std(means) < 0.5 * y.std() / np.sqrt(64)


@pytest.mark.parametrize("seed", range(12))
def test_a_model_gives_the_network_of_its_design(seed):
    blueprint, model, rows = random_case(seed)
    examples = model.scaled(rows)
    network = model.centred_on(examples).network()
    assert (network.outline, network.grid) == (blueprint.outline, blueprint.grid)
    assert np.ptp(network.input_shift) == np.ptp(network.input_scale) == 0
    assert_allclose(network(rows.x) - rows.y, model.unit * model.residuals(examples), atol=1e-9)
    assert_allclose(Model.of(network, model.unit).weights, model.weights, atol=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_model_is_the_network_about_any_centres(seed):
    rng = np.random.default_rng(seed)
    network = oracle.random_network(rng)
    x = rng.normal(size=(45, network.dim))
    model = Model.of(network, unit=3.0)
    examples = model.scaled(Examples(x, np.zeros(45)))
    model = model.centred_on(examples)
    assert_allclose(3 * model.residuals(examples), oracle.evaluate(network, x), atol=1e-9)
    assert_allclose(oracle.evaluate(model.network(), x), oracle.evaluate(network, x), atol=1e-9)


@pytest.mark.parametrize("lacking", ["sharing", "relu"])
def test_an_ablation_gives_no_network(lacking):
    with pytest.raises(InputError, match=f"lacks {lacking}"):
        random_case(0, lacking)[1].network()


def test_several_outputs_are_refused():
    network = random_case(0)[1].network()
    with pytest.raises(InputError, match="several outputs"):
        Model.of(replace(network, readout=network.readout[None], constant=np.zeros(1)))
