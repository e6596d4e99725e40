"""The built-in tour: its figures are computed, and what each slide claims is so."""

import json
import re
import threading
from pathlib import Path

import numpy as np
import pytest

import mdcnn
from mdcnn.architectures import COMPACT, DEEP, PAPER
from mdcnn.cli import main
from mdcnn.experiment.rivals import DENSE
from mdcnn.scenes import file, tour
from mdcnn.studies.findings import Findings
from mdcnn.studies.trials import VARY
from mdcnn.studies.variants import OWN, SINGLE
from mdcnn.targets.composed import sawtooth_text
from mdcnn.views.paper.example import Example

SOURCE = Path(__file__).parents[1] / "data" / "tour.json"
WRITTEN = json.loads(SOURCE.read_bytes())["scenes"]


def place_of(words):
    (place,) = (n for n, scene in enumerate(WRITTEN) if words in scene["caption"])
    return place


def saying(words):
    """The scene whose caption has these words, and the figures that it quotes."""
    scene = tour.scene_at(place_of(words))
    found = re.findall(r"\d[\d,]*(?:\.\d+)?(?:e-\d+)?", f"{scene.caption} {scene.text}")
    return scene, [float(figure.replace(",", "")) for figure in found]


def outcomes(scene):
    findings = Findings.among(scene.problem, scene.runs, VARY)
    return findings, {(o.variant.name, o.variant.value): o for o in findings.measured}


def test_the_story_is_in_order_and_no_figure_is_typed():
    story = ["A proof made", "Why channels", "Why depth", "Why convolution", "shallow", "Your turn"]
    places = list(map(place_of, story))
    assert places == sorted(places) and (places[0], places[-1]) == (0, len(WRITTEN) - 1)
    words = " ".join(f"{scene['caption']} {scene['text']}" for scene in WRITTEN)
    assert not re.search(r"\d", words)
    assert len(words.split()) < 450  # three minutes of reading, and two of play
    assert len(file.load(SOURCE)) == len(WRITTEN)


def test_each_layer_of_the_proof_adds_one_bend():
    scene, (layers,) = saying("one bend in each layer")
    deeper = mdcnn.build(target="sine", dim=5, depth=int(layers) + 2)
    assert len(scene.result.network.layers) == layers and scene.result.origin == "constructed"
    assert deeper.fit.terms == scene.result.fit.terms + 2


def test_more_layers_keep_the_promise():
    scene, (layers, bound, error) = saying("a promise kept")
    result, before = scene.result, saying("one bend in each layer")[0].result
    assert len(result.network.layers) == layers > len(before.network.layers)
    assert result.score < result.bound <= bound < 1.1 * result.bound
    assert error == pytest.approx(result.score, rel=0.05) and error < min(before.score, 0.01)


def test_one_channel_finds_rises_and_another_falls():
    example = Example.of(saying("Why channels")[0].settings)
    _, (rises, falls), (edges,) = example.states()
    steps = np.diff(example.x, prepend=0)
    assert np.array_equal(rises > 0, steps > 0) and np.array_equal(falls > 0, steps < 0)
    assert np.array_equal(edges, abs(steps))


def test_channels_beat_as_many_weights_in_one():
    scene, (channels, times) = saying("smaller than with one")
    findings, found = outcomes(scene)
    assert times == pytest.approx(found[SINGLE, channels].error / found[OWN, channels].error, 0.05)
    for value in {value for _, value in found}:
        own, single = found[OWN, value], found[SINGLE, value]
        assert findings.lead(own, single) == 1 and single.error > 2 * own.error
        assert single.variant.stored == pytest.approx(own.variant.stored, rel=0.15)


def test_folds_make_more_creases_than_they_have_neurons():
    scene, (strokes, layers, units, creases) = saying("Why depth")
    profile = sawtooth_text(scene.settings.sawtooth_folds)
    network = mdcnn.build(profile=profile, dim=1, architecture=DEEP, accuracy=1e-6).network
    slopes = np.diff(network(np.linspace(-1, 1, 2**10 + 1)[:, None]))
    assert (np.diff(np.sign(slopes)) != 0).sum() == creases == strokes - 1
    assert (network.outline.depth, network.outline.units) == (layers, units) and 3 * units < creases


def test_folding_gains_decimal_places_where_bends_do_not():
    scene, (layers, places, by_bends) = saying("By folding")
    result = scene.result
    paper = mdcnn.build(target="sine", dim=5, architecture=PAPER, depth=int(layers), fit="best")
    assert len(result.network.layers) == layers and result.bound <= 0.5 * 10**-places
    assert by_bends == pytest.approx(paper.score, rel=0.05) and by_bends > 1000 * result.score


@pytest.mark.slow
def test_convolution_learns_more_from_fewer_examples():
    scene, (inputs, least, most) = saying("Why convolution")
    findings, found = outcomes(scene)
    own, dense = found[OWN, least], found[DENSE, most]
    assert findings.lead(own, dense) == 1 and most >= 10 * least
    assert dense.variant.stored == pytest.approx(own.variant.stored, rel=0.1)
    assert scene.problem.domain.dim == inputs


def test_the_digits_are_read_and_can_be_drawn():
    scene, (share, rows) = saying("Draw a digit")
    data, network = scene.result.dataset, scene.result.network
    right = network(data.x[data.test]).argmax(axis=1) == data.y[data.test]
    assert len(right) == rows and share == pytest.approx(100 * right.mean(), abs=0.05)
    assert share > 90 and not {*data.test} & {*data.train}


def test_the_shallow_network_wins_where_the_tour_says():
    scene, (size, times) = saying("shallow network still wins")
    chosen = {name: getattr(scene.settings, name) for name in ("target", "dim", "accuracy")}
    sizes = mdcnn.compare(**chosen).to_frame().set_index("architecture")["stored"].dropna()
    assert sizes.idxmin() == "fnn" and sizes["fnn"] == size
    assert times == pytest.approx(sizes[[PAPER, COMPACT, DEEP]].min() / size, rel=0.05)


def test_the_first_slide_does_not_wait_and_visitors_share_the_rest(monkeypatch):
    gate, calls = threading.Event(), []

    def slow(place):
        calls.append(place)
        assert not place or gate.wait(30)
        return {"place": place}

    monkeypatch.setattr(tour, "_made", [])
    monkeypatch.setattr(tour, "slide_at", slow)
    assert tour.so_far() == tour.so_far() == [{"place": 0}] + [None] * (len(WRITTEN) - 1)
    gate.set()
    tour._made[-1].result(30)
    assert [slide["place"] for slide in tour.so_far()] == calls == list(range(len(WRITTEN)))


def test_the_command_writes_the_whole_tour(tmp_path):
    assert main(["tour", "--out", str(tmp_path / "tour.pdf")]) == 2
    assert main(["tour", "--out", str(tmp_path / "tour.html")]) == 0
    page = (tmp_path / "tour.html").read_text("utf-8")
    slides = json.loads(re.search(r'id="slides" type="application/json">(.*)</script>', page)[1])
    assert [slide["page"] for slide in slides] == [scene["page"] for scene in WRITTEN]
    assert all(slide["figures"] or slide["player"] for slide in slides[1:-1])
    assert not any("cannot be drawn" in slide["remark"] for slide in slides[1:-1])
