"""The torch module against the Toeplitz oracle, and the trainer's derivatives against torch's."""

from dataclasses import replace

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose

from mdcnn.errors import InputError
from mdcnn.training import Examples
from mdcnn.training.weight_vector import Model

torch = pytest.importorskip("torch")

from mdcnn.training.module import from_module, to_module  # noqa: E402


@pytest.fixture(params=range(12))
def case(request):
    rng = np.random.default_rng(request.param)
    network = oracle.random_network(rng)
    return network, rng.normal(size=(37, network.dim))


def test_module_equals_the_network_and_has_its_parameters(case):
    network, x = case
    module = to_module(network)
    output = module(torch.tensor(x)).detach().numpy()
    assert_allclose(output, oracle.evaluate(network, x), rtol=0, atol=1e-9)
    assert_allclose(output, network(x), rtol=0, atol=1e-9)
    assert sum(p.numel() for p in module.parameters()) == network.parameters.stored


def test_module_passes_a_numerical_gradient_check(case):
    network, x = case
    module = to_module(network)
    names, values = zip(*module.named_parameters(), strict=True)

    def call(points, *weights):
        return torch.func.functional_call(module, dict(zip(names, weights, strict=True)), points)

    # Moved off the zeros and copies, where a cell can sit exactly on its kink.
    values = [(v + 0.01 * (i + 1)).detach().requires_grad_() for i, v in enumerate(values)]
    points = torch.tensor(x[:3], requires_grad=True)
    assert torch.autograd.gradcheck(call, (points, *values), fast_mode=True)


def test_trainers_derivatives_equal_torchs(case):
    network, x = case
    module, model, y = to_module(network), Model.of(network), np.sin(x[:, 0])
    order = [p for layer in module.layers for p in (layer.filters, layer.bias)]
    order += [module.readout, module.constant]

    def derivative(value):
        return np.concatenate(torch.autograd.grad(value, order, retain_graph=True), axis=None)

    output, examples = module(torch.tensor(x)), model.scaled(Examples(x, y))
    loss = ((output - torch.tensor(y)) ** 2).mean() / 2
    even = np.ones(len(y))
    assert_allclose(model.gradient(examples, even), derivative(loss), 1e-5, 1e-5)  # float32
    assert_allclose(model.jacobian(examples, even).T, [derivative(v) for v in output], 1e-6, 1e-6)


def test_a_network_comes_back_with_its_names_until_a_weight_changes(rng):
    network = oracle.random_network(rng)
    layers = tuple(replace(layer, stage="named") for layer in network.layers)
    network, x = replace(network, layers=layers, outcome="y"), rng.normal(size=(9, network.dim))
    module, before = to_module(network), oracle.evaluate(network, x)
    assert from_module(module) is network
    with torch.no_grad():
        for parameter in module.parameters():
            parameter += 0.1
        changed = from_module(module)
        assert_allclose(oracle.evaluate(changed, x), module(torch.tensor(x)), atol=1e-9)
    assert (changed.layers[0].stage, changed.outcome) == (None, "y")
    assert (oracle.evaluate(network, x) == before).all()


def test_a_foreign_module_needs_a_shape():
    with pytest.raises(InputError, match="give a shape"):
        from_module(torch.nn.Identity())
