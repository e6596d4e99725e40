"""The notation, and its counts against torch's for the same model."""

import numpy as np
import pytest
import torch
from torch import nn
from torch.utils.flop_counter import FlopCounterMode

import mdcnn
from mdcnn.design import Blueprint, Design, DesignError, Word
from mdcnn.design.relatives import dense_rival, pyramid
from mdcnn.geometry import field_sizes
from mdcnn.training import KINDS, Shape


def random_design(rng):
    words = [Word(*map(int, rng.integers(1, [6, 7, 4]))) for _ in range(rng.integers(1, 5))]
    return Design(tuple(words), str(rng.choice(["mean", "flat"])))


def convolutions(design, axes):
    layers, inputs = [], 1
    for channels, taps, stride, _ in design.layers:
        layers.append((nn.Conv1d, nn.Conv2d)[axes - 1](inputs, channels, taps, stride, taps // 2))
        inputs = channels
    return nn.Sequential(*layers)


@pytest.mark.parametrize("seed", range(30))
def test_counts_are_those_of_torch(seed):
    rng = np.random.default_rng(seed)
    design, outputs = random_design(rng), int(rng.integers(1, 5))
    grid = tuple(map(int, rng.integers(1, 14, 1 + seed % 2)))
    blueprint, body = Blueprint(design, grid, outputs), convolutions(design, len(grid))
    for weights in body.parameters():
        nn.init.ones_(weights)
    x = torch.ones(1, 1, *grid, requires_grad=True)
    with FlopCounterMode(display=False) as flops:
        cells = body(x)
        features = cells.flatten(2).mean(2) if design.readout == "mean" else cells.flatten(1)
        (readout := nn.Linear(features.shape[1], outputs))(features)
    stored = sum(each.numel() for each in [*body.parameters(), *readout.parameters()])
    assert blueprint.stored == blueprint.outline.stored == stored
    assert blueprint.multiplications == flops.get_total_flops() // 2
    assert blueprint.layers[-1].grid == cells.shape[2:]
    slopes = (torch.autograd.grad(cell, x, retain_graph=True)[0] for cell in cells[0, 0].flatten())
    assert [*field_sizes(blueprint.geometry)][-1] == max(int(s.count_nonzero()) for s in slopes)
    assert Design.parse(str(design)) == design


@pytest.mark.parametrize("typed", ["16X5, 16×3 / 2 * 2 MEAN", " 16x5/1*1 16x3/2 16x3/2  mean\n"])
def test_a_line_is_read_as_people_type_it(typed):
    assert str(Design.parse(typed)) == "16x5 16x3/2*2 mean"


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("dim", [1, 2, 9])
def test_a_shape_is_a_design(kind, dim):
    design = Design.parse(str(Shape(kind).design(dim)))
    assert Blueprint(design, (dim,)).outline == Shape(kind).outline(dim)


@pytest.mark.parametrize(
    ("line", "layer", "cause"),
    [
        ("", 0, "no layers"),
        ("8x3", 2, "no readout"),
        ("8x3 mean 8x3 flat", 2, "too early"),
        ("8x3*2 8y3 mean", 3, "'8y3' is not a layer"),
        ("8x3 0x3 mean", 2, "channels cannot be '0'"),
        ("8x0 mean", 1, "taps cannot be '0'"),
        ("8x3/0 mean", 1, "stride cannot be '0'"),
        ("8xall/2 flat", 1, "no stride"),
        ("8x3:odd flat", 1, "style"),
        ("8x3*999999999 mean", 1, "repeated"),
        ("8x3 1024x3 1024x3 mean", 3, "parameters to train"),
    ],
)
def test_an_impossible_design_names_its_layer(line, layer, cause):
    with pytest.raises(DesignError, match=cause) as refusal:
        Blueprint(Design.parse(line), (8,)).check()
    assert refusal.value.layer == layer


@pytest.mark.parametrize("grid", [(1,), (40,), (4096,), (2, 3), (28, 28), (64, 64), (2, 2048)])
def test_the_default_pyramid_can_be_trained_and_has_a_rival_of_its_size(grid):
    blueprint = Blueprint(pyramid(grid), grid, 10)
    blueprint.check()
    rival = Blueprint(dense_rival(blueprint), grid, 10)
    assert abs(rival.stored - blueprint.stored) <= max(np.prod(grid), 0.02 * blueprint.stored)


def test_a_trained_design_keeps_its_counts_and_its_line(tmp_path):
    result = mdcnn.train(target="sine", dim=23, design="5X5 7x3/2 7x3/2 mean", samples=64, steps=1)
    summary = result.summary()
    assert (summary["receptive_field"], summary["parameters"]["stored"]) == (11, 304)
    mdcnn.save(result, tmp_path / "design.json")
    settings = dict(mdcnn.load(tmp_path / "design.json").settings)
    assert (settings.pop("command"), settings["design"]) == ("train", "5x5 7x3/2*2 mean")
    assert mdcnn.train(**settings).errors == result.errors


@pytest.mark.parametrize("other", [{"depth": 3}, {"fine_tune": True}, {"start": "a.onnx"}])
def test_two_ways_to_choose_the_network_are_refused(other):
    with pytest.raises(mdcnn.InputError, match="each choose the network"):
        mdcnn.train(target="sine", design="4x3 mean", **other)
