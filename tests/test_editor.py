"""The design editor: its edits, its counts and its frames."""

from dataclasses import replace
from functools import reduce

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mdcnn
from mdcnn.design import Blueprint, Design
from mdcnn.experiment.loaded import loaded_result
from mdcnn.network import Layer, Network
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.ui.session import Session
from mdcnn.views.editor import charts, frames, payload
from mdcnn.views.editor.stacks import Stacks
from mdcnn.views.train import designing
from mdcnn.views.train.runs import LiveRun, Setup
from mdcnn.views.train.state import TrainingState
from mdcnn.views.why import race

LINE = "2x3 4x5/2 6xall flat"


class Tab:
    """Speaks to the page as the editor's script does."""

    def __init__(self, **settings):
        self.state = TrainingState(Session(Settings(**{"dim": 8, "samples": 64} | settings)))

    @property
    def setup(self):
        return Setup.of(designing.in_hand(self.state, Context(self.state.visitor.settings)))

    @property
    def drawn(self):
        return designing.drawing(self.state, self.setup)

    def send(self, *edits, **batch):
        draft = self.state.draft
        batch = {"token": draft.token, "first": draft.taken, "edits": edits} | batch
        designing.take(self.state, Context(self.state.visitor.settings), batch)
        return self.drawn


def edit(kind, layer=0, **more):
    return {"kind": kind, "layer": layer} | more


def positive(line, grid):
    """A network in which every cell is on, and grows with every input that it sees."""
    rng, layers = np.random.default_rng(0), []
    for each in Blueprint(Design.parse(line), grid).layers:
        filters = rng.uniform(1, 2, (each.channels, each.inputs, *each.taps))
        bias = np.zeros((each.channels, each.keep.size))
        layers.append(Layer(filters, each.keep, bias, shared_bias=each.shared_bias))
    dim, shared = np.prod(grid), line.endswith("mean")
    parts = np.zeros(dim), np.ones(dim), tuple(layers), np.ones_like(bias), 0.0
    return Network(*parts, grid=grid, shared_readout=shared)


@pytest.mark.parametrize(
    ("change", "line"),
    [
        (edit("step", 1, amount=-5), "1x3 4x5/2 6xall flat"),
        (edit("set", 2, field="taps", amount=7), "2x3 4x7/2 6xall flat"),
        (edit("style", 2, text="dense"), "2x3 4xall 6xall flat"),
        (edit("style", 3, text="paper"), "2x3 4x5/2 6x3:paper flat"),
        (edit("add", 2), "2x3 4x5/2 4x3 6xall flat"),
        (edit("copy", 2), "2x3 4x5/2*2 6xall flat"),
        (edit("remove", 9), "2x3 4x5/2 flat"),
        (edit("move", 1, amount=3), "4x5/2 6xall 2x3 flat"),
        (edit("readout", text="mean"), "2x3 4x5/2 6xall mean"),
        (edit("line", text="3 × 3, 3x3 MEAN"), "3x3*2 mean"),
    ],
)
def test_an_edit_reaches_the_link_and_can_be_undone(change, line):
    tab = Tab(design=LINE)
    assert tab.send(change)["line"] == tab.state.visitor.settings.to_query()["design"] == line
    assert tab.send(edit("undo"))["line"] == LINE
    assert tab.send(edit("redo"))["line"] == line


def test_edits_that_are_sent_again_are_taken_once():
    tab, more = Tab(design="1x3 mean"), edit("step", 1, amount=1)
    tab.send(more)
    assert tab.send(more, more, more, first=0)["line"] == "4x3 mean"
    assert tab.send(more, token="of an ended session")["line"] == "4x3 mean"
    assert tab.send({"kind": "unheard of"})["taken"] == 3


def test_an_impossible_design_is_explained_at_its_layer_and_stays_as_typed():
    tab = Tab(design=LINE)
    drawn = tab.send(edit("line", text="2x3*2 4y3 mean"))
    assert (drawn["line"], drawn["fault"]["layer"], drawn["depth"]) == ("2x3*2 4y3 mean", 3, 2)
    drawn = tab.send(edit("line", text="8x3 1024x3*2 mean"))
    assert drawn["fault"]["layer"] == 3 and drawn["layers"][2]["stored"] == 1024 * (3 * 1024 + 1)
    assert tab.send(edit("undo"))["line"] == LINE  # past the slip
    drawn = tab.send(edit("set", 2, amount=5000))
    assert (drawn["line"], drawn["refusal"]["layer"], drawn["fault"]) == (LINE, 2, None)
    assert (
        "never read" in tab.send(edit("set", 1, field="stride", amount=4))["layers"][0]["caution"]
    )


@pytest.mark.parametrize("dim", [1, 5, 128])
def test_every_start_can_be_trained_and_only_the_construction_is_constructed(dim, monkeypatch):
    monkeypatch.setattr(Context, "constructed", property(lambda _: pytest.fail("constructed")))
    tab = Tab(dim=dim, train="dcnn", train_layers=8, filter_size=2)
    assert tab.drawn["line"] == "1x2:wide*8 flat"
    for name in ("paper", "zhou", "pyramid", "shallow", "deep"):
        drawn = tab.send(edit("start", text=name))
        assert [start["name"] for start in drawn["starts"] if start["isChosen"]] == [name]
        assert drawn["fault"] is None


def test_editing_a_construction_goes_on_from_a_design_of_its_size():
    tab = Tab(depth=10)
    drawn = tab.send(edit("start", text="constructed"))
    stored = tab.setup.tuned.network.outline.stored
    assert drawn["totals"]["stored"] == stored
    drawn = tab.send(edit("step", 1, amount=1), edit("step", 1, amount=-1))
    assert tab.setup.tuned is None and drawn["totals"]["stored"] == stored
    assert tab.send(edit("undo"), edit("undo"))["isTuned"]


def opening(network):
    tab = Tab()
    tab.state.visitor.show_own(loaded_result(replace(network, grid=None)))
    return tab


def test_an_opened_network_is_studied_as_the_design_of_its_shape():
    tab = opening(positive(LINE, (8,)))
    assert tab.setup.tuned
    plan = race.planned("ablate", designing.designed(tab.setup), Settings())
    assert (
        plan.spec.design == LINE
        and plan.variants[0].stored == tab.setup.tuned.network.outline.stored
    )


def test_a_shape_that_is_no_design_says_why_and_leads_to_the_nearest():
    unpadded = Layer(np.ones((2, 1, 3)), np.arange(2, 8), np.zeros((2, 6)), shared_bias=True)
    tab = opening(Network(np.zeros(8), np.ones(8), (unpadded,), np.ones((2, 6)), 0.0))
    with pytest.raises(designing.NoDesign, match="layer 1 pads"):
        designing.designed(tab.setup)
    designing.to_nearest(tab.state, tab.setup)
    assert str(designing.designed(tab.setup).design) == "2x3 flat"


def test_an_opened_network_is_a_start_only_where_it_fits():
    tab, network = Tab(), positive("2x3/2 mean", (8,))
    tab.state.visitor.open(loaded_result(network, "mine.onnx"))
    x = np.full((1, 8), 0.1)
    assert tab.drawn["line"] == "2x3/2 mean"
    assert_allclose(LiveRun(tab.setup).snapshot.network(x), network(x), rtol=1e-5)
    tab.state.visitor.change(dim=9)
    assert "has 9 inputs" in tab.send(edit("start", text="opened"))["refusal"]["text"]
    assert tab.setup.tuned is None


@pytest.mark.parametrize("grid", [(23,), (9, 12)])
@pytest.mark.parametrize("line", ["2x4 3x3/3 2x3 mean", "2x3:paper*2 1x3/2:wide 3xall flat"])
def test_cells_light_up_the_inputs_that_move_them(line, grid):
    network, stacks = positive(line, grid), Stacks.of_design(Blueprint(Design.parse(line), grid))
    drawn = payload.drawing(stacks)
    assert drawn == payload.drawing(Stacks.of_network(network))
    assert drawn["totals"]["stored"] == network.outline.stored
    seen = np.eye(network.dim, dtype=bool)
    for layer, cells in zip(drawn["layers"], network.activations(seen), strict=True):
        reads = []
        for axis, place in enumerate(layer["reads"]):
            first, last = (
                np.frombuffer(drawn["windows"][place], "<i4").reshape(-1, 2, 1).swapaxes(0, 1)
            )
            reads.append((first <= np.arange(grid[axis])) & (np.arange(grid[axis]) <= last))
        seen, grid = reduce(np.kron, reads) @ seen, layer["grid"]
        assert_array_equal(seen, cells[0] > 0)
        assert layer["sees"] == seen.sum(axis=1).max()


@pytest.mark.parametrize(("target", "kind"), [("sine", "curve"), ("gaussian", "map")])
def test_a_frame_holds_what_the_network_computes(target, kind):
    run = LiveRun(Tab(target=target, design="20x3 2x3/2 mean").setup)
    network, x = run.snapshot.network, run.probe.x
    frame = frames.weights(network, run.probe)
    assert frame["fit"]["kind"] == kind
    assert_allclose(np.frombuffer(frame["outputs"]), network(x), atol=1e-12)
    tiles = frame["layers"][1]["tiles"]
    assert tiles["shape"][0] == frames.CHANNELS
    means = next(network.activations(x))[0].mean(axis=0).reshape(run.probe.tile)
    places = (
        np.linspace(0, side - 1, n) for side, n in zip(means.shape, tiles["shape"][1:], strict=True)
    )
    means = means[np.ix_(*(each.round().astype(int) for each in places))].ravel()
    shares = np.frombuffer(tiles["bytes"], np.uint8)[: len(means)] / 255
    assert_allclose(shares, (means - means.min()) / np.ptp(means), atol=1 / 255)


def test_a_deep_network_is_drawn_in_part_and_counted_whole():
    network = mdcnn.build(target="sine", dim=2, depth=300).network
    drawn, figure = payload.drawing(Stacks.of_network(network)), charts.stacks(network)
    assert len(drawn["layers"]) == payload.DRAWN < drawn["depth"] == network.outline.depth
    assert figure.numbers["parameters"].sum() == network.outline.stored
    assert f"{drawn['depth'] - 7} more" in set(figure.data["labels"]["shape"])
