"""The Layers page for signals, images and classes: its forward pass, drawing and sliding."""

import json
from dataclasses import replace

import numpy as np
import oracle
import pytest
from numpy.testing import assert_allclose
from playwright.sync_api import expect
from test_flow import CLASSES, alone, classifier, numbers, sent, too_large, with_rows

from mdcnn import limits
from mdcnn.geometry import receptive_field
from mdcnn.network import Input
from mdcnn.scenes import deck
from mdcnn.scenes.scene import Scene
from mdcnn.settings import Settings
from mdcnn.views.layers.flow import weights
from mdcnn.views.layers.packing import encoded

MOUNT = "(text) => { window.one?.destroy(); one = mount(document.body, JSON.parse(text)); }"


def mounted(page, payload, x=None):
    """Gives the input, each layer's cells, and the scores."""
    if x is not None:
        payload = payload | {"examples": [{"x": encoded(x), "label": "", "truth": None}]}
    page.evaluate(MOUNT, json.dumps(payload, allow_nan=False))
    return page.evaluate("one.values")


def values_of(page, selector):
    page.evaluate("new Promise(requestAnimationFrame)")
    return page.locator(selector).evaluate_all("(all) => all.map((each) => +each.dataset.value)")


def test_the_browsers_pass_gives_what_torch_and_the_toeplitz_matrices_give(offline):
    import torch

    rng = np.random.default_rng(0)
    for _ in range(12):
        network, model = oracle.random_design(rng)
        x = rng.normal(size=network.dim)
        scores = mounted(offline, sent(alone(network)), x)[-1]
        assert_allclose(scores, model(torch.tensor(x[None])).ravel(), rtol=0, atol=1e-12)
    for _ in range(6):  # with any downsampling sets, scaled inputs and a bias for each cell
        network = oracle.random_network(rng)
        x = rng.normal(size=network.dim)
        _, *cells, output = mounted(offline, sent(alone(replace(network, grid=(network.dim,)))), x)
        for found, state in zip(cells, oracle.layer_states(network, x[None]), strict=True):
            assert_allclose(found, state.ravel(), rtol=0, atol=1e-12)
        assert_allclose(output, oracle.evaluate(network, x[None]), rtol=0, atol=1e-12)


def test_weights_too_many_for_float64_go_as_float32(offline, monkeypatch):
    network = classifier((6, 8), [(30, 3, 2), (30, 3, 2)])
    room = replace(limits.BROWSER_BYTES, high=6 * network.outline.stored)
    monkeypatch.setattr(limits, "BROWSER_BYTES", room)
    payload = sent(alone(network))
    x, *_, scores = mounted(offline, payload)
    assert payload["model"]["single"]
    assert_allclose(scores, network([x])[0], atol=1e-4)


@pytest.mark.parametrize("grid", [(17,), (9, 12)])
def test_a_picked_cells_sum_adds_up_and_its_field_is_counted(offline, grid):
    network = classifier(grid)
    x = np.random.default_rng(2).random(network.dim)
    mounted(offline, sent(alone(network), layer=2, cell=1), x)
    cells = list(network.activations(x[None]))[1][:, :, 0]
    offline.locator(".tiles").last.focus()
    down = 6 if len(grid) == 2 else 0  # on one axis, down is the next channel
    moves = [
        ("ArrowRight", 0, 1),
        ("Shift+ArrowRight", 1, 1),
        ("ArrowDown", 2 - down // 6, 1 + down),
    ]
    for key, channel, cell in moves:
        offline.keyboard.press(key)
        found = [max(sum(values_of(offline, ".addend")), 0), *values_of(offline, ".part.result")]
        assert found == pytest.approx([cells[channel, cell]] * 2, abs=1e-12)
        seen = len(receptive_field(network.geometry, cell))
        expect(offline.locator(".story")).to_contain_text(f"sees {seen} of the {network.dim} ")
    offline.locator(".score").first.click()
    assert sum(values_of(offline, ".addend")) == pytest.approx(network(x[None])[0, 0], abs=1e-12)
    expect(offline.locator(".story")).to_contain_text(f"The score of “{CLASSES[0]}”")


def test_a_filter_is_written_as_it_lies_on_the_window(offline):
    network = classifier((6, 6), [(1, 3, 1)])
    stored = np.arange(19.0, 10, -1).reshape(1, 1, 3, 3)
    network = replace(network, layers=(replace(network.layers[0], filters=stored),))
    offline.evaluate(
        """() => { window.written = [];
        const pen = CanvasRenderingContext2D.prototype;
        pen.fillText = (text, x, y) => written.push([y, x, text]); }"""
    )
    mounted(offline, sent(alone(network), cell=15), np.full(36, 0.5))
    in_order = [text for *_, text in sorted(offline.evaluate("written")) if text.isdigit()]
    assert list(dict.fromkeys(text for text in in_order if text != "0")) == [
        str(tap) for tap in range(11, 20)
    ]


@pytest.mark.parametrize("grid", [(30,), (14, 14)])
def test_the_scores_follow_while_the_pointer_is_still_down(offline, grid):
    result = alone(classifier(grid))
    payload = sent(result)
    mounted(offline, payload)
    offline.get_by_role("button", name="Clear and draw").click()
    assert set(offline.evaluate("one.values[0]")) == {payload["brush"]["background"]}
    box, seen = offline.locator(".pad").bounding_box(), set()
    for share in (0.3, 0.5, 0.7):
        offline.mouse.move(box["x"] + share * box["width"], box["y"] + share * box["height"])
        if not seen:
            offline.mouse.down()
        scores, x = values_of(offline, ".stream .score"), offline.evaluate("one.values[0]")
        assert_allclose(scores, result.network([x])[0], atol=1e-12)
        seen.add(tuple(scores))
    assert len(seen) == 3


def test_a_drawing_larger_than_the_examples_is_shrunk_to_their_size(offline):
    payload = sent(alone(classifier((20, 20))))
    mounted(offline, payload | {"brush": payload["brush"] | {"extent": 0.5, "radius": 1}})
    offline.get_by_role("button", name="Clear and draw").click()
    box = offline.locator(".pad").bounding_box()
    offline.mouse.move(box["x"] + 2, box["y"] + box["height"] / 2)
    offline.mouse.down()
    offline.mouse.move(box["x"] + box["width"] - 2, box["y"] + box["height"] / 2)
    offline.mouse.up()
    expect(offline.locator(".inlet header")).to_contain_text("shrunk to fit")
    picture = np.reshape(offline.evaluate("one.values[0]"), (20, 20))
    assert np.flatnonzero((picture > 0.5).any(axis=0)).tolist() == list(range(5, 15))


def winning(network, inputs, count):
    """The network, with "b" raised until it wins on so many of the inputs."""
    scores = network(inputs)
    lacking = np.sort(scores[:, [0, 2]].max(axis=1) - scores[:, 1])
    return replace(network, constant=network.constant + np.array([0, lacking[count - 1] + 1e-9, 0]))


@pytest.mark.parametrize(
    ("held", "said"),
    [
        ((5, 2), "“b” at all of them, and the dense one at 2 of them."),
        ((5, 5), "“b” at all of them, and so does the dense one."),
        ((1, 3), "“b” at 1 of them, and the dense one at 3 of them. Here the dense one holds"),
    ],
)
def test_sliding_runs_both_networks_and_says_which_holds(offline, held, said):
    payload = sent(with_rows((6, 8)), specimen=2)
    picture = numbers(payload["examples"][1]["x"]).reshape(6, 8)
    padded = np.pad(picture, [(0, 0), (2, 2)], constant_values=payload["brush"]["background"])
    slid = [padded[:, 2 - shift : 10 - shift].ravel() for shift in range(-2, 3)]
    ours, dense = (winning(classifier((6, 8), seed=n), slid, held[n]) for n in (0, 1))
    mounted(offline, payload | {"model": weights.model(ours), "rival": weights.model(dense)})
    offline.get_by_label("Slide the input sideways").fill("2")
    assert_allclose(values_of(offline, ".score"), [*ours(slid)[-1], *dense(slid)[-1]], atol=1e-12)
    expect(offline.locator(".finding")).to_contain_text(said)


def test_a_row_of_a_table_is_changed_by_its_columns(offline):
    inputs = (Input("Heat", 0, 1), *(Input("Soil", 0, 1, name) for name in ("clay", "sand")))
    network = replace(classifier((3,)), grid=None, inputs=inputs)
    mounted(offline, sent(alone(network)))
    offline.get_by_label("Heat").fill("0.25")
    offline.get_by_label("Soil").select_option("sand")
    assert_allclose(values_of(offline, ".score"), network([[0.25, 0, 1]])[0], atol=1e-12)


def test_a_network_too_large_to_run_there_still_shows_its_scores(offline):
    result = too_large()
    payload = sent(result)
    mounted(offline, payload)
    x = numbers(payload["examples"][0]["x"])
    assert_allclose(values_of(offline, ".score"), result.network(x[None])[0])
    assert offline.locator(".tiles").count() == 2 and not offline.locator(".clear").count()


def test_the_offline_file_draws_steps_and_plays(offline, tmp_path):
    scene = Scene(Settings(), "layers", network=alone(classifier((9, 12))))
    (file := tmp_path / "tour.html").write_bytes(deck.page([scene]))
    offline.goto(file.as_uri())
    before = offline.locator("[data-drawn] .score").first.get_attribute("data-value")
    offline.locator(".pad").click()
    expect(offline.locator(".score").first).not_to_have_attribute("data-value", before)
    offline.keyboard.press("ArrowDown")
    offline.keyboard.press("p")
    expect(offline.get_by_role("button", name="Pause")).to_be_visible()
    expect(offline.locator(".story")).to_contain_text("Layer 2, channel")


@pytest.mark.slow
def test_a_drawn_shape_is_recognised_and_outlives_the_pages_reruns(visit):
    tab = visit("layers?target=table&example=shapes")
    tab.page.get_by_role("button", name="Clear and draw").click()
    box = tab.page.locator(".pad").bounding_box()
    middle = np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])
    for number, corner in enumerate([(0, -1), (1, 1), (-1, 1), (0, -1)]):
        tab.page.mouse.move(*(middle + 0.3 * box["width"] * np.array(corner)), steps=4)
        if not number:
            tab.page.mouse.down()
    tab.page.mouse.up()
    tab.page.get_by_label("Slide the input sideways").fill("1")
    tab.page.wait_for_url("**shift=1*")
    tab.click("This layer’s filters and bias")
    expect(tab.page.locator(".stream .verdict")).to_have_text("“triangle”")
    expect(tab.page.locator(".finding")).to_contain_text("dense one")
    assert "Filters of layer 1" in tab.text
