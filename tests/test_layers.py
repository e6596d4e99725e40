import base64
import json
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose
from showing import showing

import mdcnn
from mdcnn.architectures import ARCHITECTURES
from mdcnn.experiment.loaded import loaded_result
from mdcnn.network import Input, Layer, Network
from mdcnn.settings import Settings
from mdcnn.views.layers import contents, panels, payload
from mdcnn.views.layers import trace as tracing
from mdcnn.views.layers.probe import places, placing
from mdcnn.views.layers.probe import probe as probe_of

build = cache(mdcnn.build)


def ridge(depth=24):
    return build(target="sine", dim=5, depth=depth)


def bare(network, **notes):
    """As a file with only the required keys would load."""
    plain = tuple(Layer(layer.filters, layer.keep, layer.bias) for layer in network.layers)
    parts = (network.input_shift, network.input_scale, plain, network.readout, network.constant)
    return loaded_result(Network(*parts, **notes))


def trace(result, **settings):
    probe = probe_of(result, Settings(**settings))
    drawn = tracing.backdrop(result, probe)
    return drawn, list(tracing.steps(result, probe, drawn, range(len(result.network.layers))))


def test_lemma_16_is_right_up_to_the_next_knot_and_wild_beyond():
    result = ridge()
    drawn, steps = trace(result)
    assert [step.reading for step in steps] == ["none"] * 2 + ["running"] * 21 + ["output"]
    step, next_knot = steps[8], result.fit.thresholds[7]
    assert drawn.position[step.settled - 1] == pytest.approx(next_knot)
    assert np.abs(step.so_far - drawn.target)[: step.settled].max() <= result.errors.max * 1.001
    assert np.abs(step.so_far - drawn.target).max() > 10 * result.errors.max
    (here,) = steps[-1].so_far[drawn.places == 0.3]
    assert here == pytest.approx(np.sin(0.9), abs=result.errors.max)


def test_without_a_running_total_the_best_readout_is_shown_against_the_final_output():
    drawn, steps = trace(bare(ridge().network, domain=ridge().network.domain))
    assert drawn.goal == "Final output"
    assert {step.reading for step in steps[:-1]} == {"fitted"}
    gaps = [np.abs(step.so_far - drawn.output).max() for step in steps]
    assert gaps[-2] < 1e-3 < gaps[1] and gaps[-1] == 0


def test_the_input_stays_in_a_ball_and_the_moved_one_goes_where_it_is_put():
    result = bare(ridge().network, domain=ridge().network.domain)
    x = probe_of(result, Settings(point="1:1,2:0.8,3:1", moved=2)).x
    assert x[1] == 0.8 and np.linalg.norm(x) == pytest.approx(1)


def with_categories():
    inputs = (Input("Heat", 10, 30), *(Input("Soil", 0, 1, name) for name in "abcd"))
    shift, scale = np.array([20, 0.5, 0.5, 0.5, 0.5]), np.array([10, 0.5, 0.5, 0.5, 0.5])
    return bare(replace(ridge().network, input_shift=shift, input_scale=scale), inputs=inputs)


def test_a_category_is_one_dial_and_values_are_in_the_tables_units():
    result = with_categories()
    before = probe_of(result, Settings(point="1:-0.5"))
    link = placing(before, "1:-0.5", [-0.5, before.dials[1].stops[2]])
    assert link == {"point": "1:-0.5,2:0.333"}
    assert_allclose(probe_of(result, Settings(**link, moved=9)).x, [15, 0, 0, 1, 0])
    assert placing(before, "1:-0.5", [None, "x"]) == placing(before, "1:-0.5", 7)


@pytest.mark.parametrize("target", ["sine", "franke"])
def test_one_payload_serves_wherever_the_input_is_moved(target):
    result = build(target=target, depth=24)
    here, there = (
        panels.lead(showing(result, along=place, point=f"1:{place}")) for place in (0.3, -0.84)
    )
    assert here.sentence == there.sentence and there.player["places"][0] == -0.84
    assert here.player["numbers"] is there.player["numbers"]


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_the_page_opens_where_half_the_cells_carry_a_signal(architecture):
    result = build(target="sine", dim=5, architecture=architecture, accuracy=0.01)
    index = panels.lead(showing(result)).player["layer"] - 1
    cells = list(result.network.activations(probe_of(result, Settings()).x[None]))[index]
    assert np.mean(contents.signal(result.network.layers[index], cells[:, :, 0]) != 0) >= 0.5


def test_the_headline_says_what_these_layers_do():
    said = panels.lead(showing(ridge()))
    assert f"24 layers make {ridge().fit.terms} bends in a straight line" in said.sentence
    assert f"{ridge().network.outline.stored:,} parameters" in said.evidence
    shallow = build(target="franke", architecture="fnn", terms=7)
    assert "One layer makes 7 bends in a flat sheet" in panels.lead(showing(shallow)).sentence
    assert "24 layers turn 5 inputs" in panels.lead(showing(bare(ridge().network))).sentence


def test_a_damaged_point_keeps_what_can_be_read():
    assert places("1:nan,2:9,x,3:-0.25,4:1e999,:") == {2: 1.0, 3: -0.25}


@pytest.mark.slow
def test_a_deep_network_is_cut_into_runs_that_hold_the_engines_cells():
    result = ridge(10_000)
    sent = panels.lead(showing(result, layer=9_000)).player
    assert len(json.dumps(sent, allow_nan=False)) < 5e6
    run = payload.run_around(result.network, 9_000)
    assert 8_999 in run and run.start > 0
    assert payload.run_around(result.network, run.start + 1) == run
    assert payload.run_around(result.network, run.start).stop == run.start
    numbers = np.frombuffer(base64.b64decode(sent["numbers"]))
    start = sent["frames"][9_000 - run.start]["values"]
    cells = list(result.network.activations(probe_of(result, Settings()).x[None]))[8_999]
    assert numbers[start : start + cells.size].tolist() == cells.ravel().tolist()
    assert "network" not in sent and "network" in panels.lead(showing(ridge(2_000))).player


@pytest.mark.parametrize("architecture", ["fnn", "dcnn-downsampled"])
def test_a_huge_layer_is_sampled(architecture):
    result = build(target="sine", dim=4, architecture=architecture, terms=50_000, fit="even")
    assert len(json.dumps(panels.lead(showing(result)).player)) < 3e5
    assert "sample" in panels.all_layers(showing(result)).caption
    assert all(frame.size < 10_000 for _, frame, _ in panels.weights(showing(result, layer=99)))


def test_the_map_holds_signals_by_name_or_else_raw_values():
    result = ridge()
    cell = "channel == 'value' and cell == 5"
    signals = panels.all_layers(showing(result, along=-0.4)).figures[0].numbers
    assert list(signals["channel"].unique()) == ["sum", "shifted", "value", "term", "total"]
    assert_allclose(signals.query(cell)["value"], [-0.4] * 21 + [0])
    raw = panels.all_layers(showing(result, along=-0.4, raw=True)).figures[0].numbers
    assert raw["value"].min() == 0 and raw.query(cell)["value"].iloc[0] == pytest.approx(0.6)


def test_the_picked_layers_tables_and_downsampling():
    result = build(target="sine", dim=5, depth=12, architecture="mdcnn-compact")
    (_, filters, _), (_, bias, _) = panels.weights(showing(result, layer=3))
    assert filters.to_numpy().tolist() == [["value", "sum", 1, 1, 1], ["terms", "sum", 1, 1, 1]]
    assert_allclose(bias.iloc[:, 1:].to_numpy(), result.network.layers[2].bias)
    assert panels.downsampling(showing(result, layer=3)).endswith("keeps 3–7 and drops 1–2.")


def test_a_layer_without_a_caption_gets_one_from_its_weights():
    layer = Layer(np.ones((2, 1, 3)), np.arange(4), np.zeros((2, 4)))
    assert "3 taps along the input to make 2 channels of 4 cells" in contents.caption(layer, None)


@pytest.mark.parametrize("target", [{"profile": "sin(200t)"}, {"formula": "sin(200x) + y"}])
def test_the_player_draws_every_wave_of_a_fast_target(target):
    result = mdcnn.build(**target, dim=2, terms=5)
    wave = tracing.backdrop(result, probe_of(result, Settings())).target
    crossings = np.count_nonzero(np.diff(wave > wave.mean()))
    assert crossings == pytest.approx(400 / np.pi, abs=2) and np.ptp(wave) > 1.98
    assert len(json.dumps(panels.lead(showing(result)).player)) < 5e6
