from dataclasses import replace

import pytest
from playwright.sync_api import expect
from test_layers import bare, with_categories

import mdcnn
from mdcnn.files import app_folder
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.views.layers import panels
from mdcnn.views.layers.contents import channel_name
from mdcnn.views.layers.probe import probe

# Points all over the channels, and reads the sum written for each cell that it meets.
READ_SUMS = """async () => {
  const canvas = document.querySelector(".channels"), box = canvas.getBoundingClientRect();
  const found = {};
  for (let i = 0; i < 17; i++) {
    const clientX = box.right - box.width * 0.15 - box.width * 0.35 * ((i * 0.618) % 1);
    const clientY = box.top + box.height * (0.25 + (0.7 * i) / 17);
    canvas.dispatchEvent(new PointerEvent("pointermove", { clientX, clientY }));
    await new Promise(requestAnimationFrame);
    const values = (kind) =>
      [...document.querySelectorAll(`.part.${kind}`)].map((part) => +part.dataset.value);
    const label = document.querySelector(".result small").textContent;
    const [floor] = values("relu"); // a cell of the layer before has none
    if (floor !== undefined) found[label] = [values("addend"), floor, ...values("result")];
  }
  return found;
}"""


def sine(**settings):
    return mdcnn.build(target="sine", **{"dim": 5} | settings)


def many_channels():
    return mdcnn.build(target="franke", architecture="mdcnn-compact", depth=2, channels=14)


def design():
    return mdcnn.train(target="sine", dim=12, design="10x5 4x3/2 12xall mean", steps=1)


def averaged():
    return mdcnn.train(target="sine", dim=12, design="3x4 5x3/2 mean", steps=1)


CASES = {
    "inner product": (lambda: sine(depth=24), 2),
    "keeps last": (lambda: sine(depth=12, architecture="mdcnn-compact"), 3),
    "sampled units": (lambda: sine(architecture="fnn", terms=1000, fit="even"), 1),
    "widening": (lambda: sine(architecture="dcnn", depth=24), 15),
    "long filter": (lambda: sine(architecture="dcnn-downsampled", terms=3000, fit="even"), 4),
    "sampled channels": (many_channels, 2),
    "strided": (design, 2),
    "dense": (design, 3),
    "mean": (averaged, 2),
    "still": (lambda: sine(architecture="fnn", terms=50_000, fit="even"), 1),
    "loaded": (lambda: bare(many_channels().network), 2),
}


@pytest.mark.parametrize("case", CASES)
@pytest.mark.slow(keep=3)
def test_a_cells_arithmetic_adds_up_to_the_engines_value(offline, case):
    make, number = CASES[case]
    result, settings = make(), Settings(layer=number)
    layer, x = result.network.layers[number - 1], probe(result, settings).x
    cells = list(result.network.activations(x[None]))[number - 1][:, :, 0]
    names = [channel_name(layer, channel) for channel in range(len(cells))]
    for raw in (False, True):
        payload = panels.lead(Context(settings, network=result)).player | {"raw": raw}
        offline.evaluate(
            "(p) => { window.one?.destroy(); one = mount(document.body, p); }", payload
        )
        expected = cells if raw or layer.offsets is None else cells - layer.offsets
        sums = offline.evaluate(READ_SUMS)
        assert len(sums) >= 3
        for label, (addends, floor, shown) in sums.items():
            name, _, cell = label.partition(", cell ")
            value = expected[names.index(name), int(cell.replace(",", "") or 1) - 1]
            assert [max(sum(addends), floor), shown] == pytest.approx([value] * 2, abs=1e-9)


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("case", ["cusp", *CASES])
@pytest.mark.slow(keep=3)
def test_the_last_layer_shows_the_readout_that_gives_the_output(offline, case, raw):
    cusp = case == "cusp"  # its readout has a large constant
    result = mdcnn.build(target="cusp", fit="best", depth=24) if cusp else CASES[case][0]()
    settings = Settings(layer=10_000, raw=raw)
    offline.evaluate(
        "(p) => void mount(document.body, p)", panels.lead(Context(settings, network=result)).player
    )
    addends, (output,) = (
        offline.locator(kind).evaluate_all("(all) => all.map((part) => +part.dataset.value)")
        for kind in (".addend", ".output")
    )
    expected = result.network(probe(result, settings).x[None])[0]
    assert [sum(addends), output] == pytest.approx([expected] * 2, abs=1e-7)


def shown(offline, result, settings):
    payload = panels.lead(Context(settings, network=result)).player
    offline.evaluate("(p) => void (window.one = mount(document.body, p))", payload)


def drawn_now(offline):
    offline.evaluate("new Promise(requestAnimationFrame)")


def value_of(offline, selector):
    return float(offline.locator(selector).get_attribute("data-value"))


def greenhouse():
    return mdcnn.build(
        table=app_folder() / "data/tables/greenhouse.csv", architecture="fnn", terms=4
    )


MOVABLE = {
    "ridge": (lambda: sine(depth=24), 1),
    "slice": (many_channels, 2),
    "compiled": (lambda: mdcnn.build(target="franke", architecture="mdcnn-deep", depth=40), 1),
    "design": (design, 1),
    "ball": (lambda: bare(sine(depth=24).network, domain=sine(depth=24).network.domain), 2),
    "category": (with_categories, 2),
    "table": (greenhouse, 2),
}


@pytest.mark.parametrize("case", MOVABLE)
@pytest.mark.slow(keep=3)
def test_with_no_server_the_input_moves_and_the_browser_agrees_with_the_engine(offline, case):
    make, moved = MOVABLE[case]
    result, settings = make(), Settings(moved=moved, layer=1)
    shown(offline, result, replace(settings, moved=1) if case == "table" else settings)
    if case == "table":
        offline.get_by_label("Input to move").select_option(str(moved))
    for key, place in (
        ("Home", -1),
        ("End", 1),
        ("ArrowLeft", 0.333 if case == "category" else 0.98),
    ):
        offline.get_by_role("slider", name="Move the input").press(key)
        drawn_now(offline)
        x = probe(result, replace(settings, along=place, point=f"{moved}:{place}")).x[None]
        assert value_of(offline, ".outcome") == pytest.approx(result.network(x)[0], abs=1e-9)


def test_a_network_too_large_to_run_says_so_in_place_of_the_slider(offline):
    shown(offline, CASES["still"][0](), Settings())
    expect(offline.locator(".input")).to_contain_text("too large for the input to move")
    expect(offline.get_by_role("slider", name="Move the input")).to_have_count(0)


# For each layer: how far the ring is from the curve's nearest corner, or null if none is drawn.
RING_GAPS = """async (depth) => {
  const context = document.querySelector(".curve").getContext("2d"), gaps = [];
  let corners, ring;
  for (const name of ["lineTo", "arc"]) {
    const draw = context[name].bind(context);
    context[name] = (x, y, ...more) => {
      if (name === "arc") ring = [x, y];
      else corners.push([x, y]);
      draw(x, y, ...more);
    };
  }
  for (let layer = 1; layer <= depth; layer++) {
    [corners, ring] = [[], null];
    one.go(layer);
    await new Promise(requestAnimationFrame);
    gaps.push(ring && Math.min(...corners.map(([x, y]) => Math.hypot(x - ring[0], y - ring[1]))));
  }
  return gaps;
}"""


def test_the_marker_is_on_its_curve_and_gives_way_where_that_leaves_the_chart(offline):
    shown(offline, sine(depth=24), Settings(along=0.317))
    gaps = offline.evaluate(RING_GAPS, 24)
    assert set(gaps) == {0, None} and gaps[-1] == 0


def test_cells_are_picked_by_keyboard_and_named_aloud(offline):
    result = sine(depth=24)
    shown(offline, result, Settings(layer=1))
    cells = offline.get_by_role("application", name="The cells of this layer")
    for key in ["ArrowUp"] * 2 + ["ArrowLeft"] * 5 + ["ArrowRight", "ArrowDown"]:
        cells.press(key)
    layer = result.network.layers[0]
    held = next(result.network.activations(probe(result, Settings()).x[None]))[1, 1, 0]
    assert value_of(offline, ".result") == pytest.approx(held - layer.offsets[1, 1])
    expect(offline.get_by_role("status")).to_contain_text(f"{layer.names[1]}, cell 2: ")
    assert offline.evaluate("one.layer") == 1


def test_players_are_independent_and_take_arrow_keys_only_with_focus(offline):
    payload = panels.lead(Context(Settings(layer=5), network=sine(depth=24))).player
    offline.evaluate(
        """(payload) => {
          window.players = [1, 1.4].map((scale) => mount(document.body, payload, { scale }));
          window.passed = 0;
          addEventListener("keydown", (event) => (passed += event.key === "ArrowRight"));
        }""",
        payload,
    )
    state = "[...players.map((each) => each.layer), passed]"
    offline.keyboard.press("ArrowRight")
    assert offline.evaluate(state) == [5, 5, 1]
    offline.locator(".story").last.click()
    offline.keyboard.press("ArrowRight")
    assert offline.evaluate(state) == [5, 6, 1]
    offline.keyboard.press("Escape")
    offline.keyboard.press("ArrowRight")
    assert offline.evaluate(state) == [5, 6, 2]


def test_a_files_own_text_stays_text(offline):
    payload = panels.lead(Context(Settings(layer=5), network=sine(depth=24))).player
    frames = [frame | {"caption": "<i>mine</i>"} for frame in payload["frames"]]
    offline.evaluate("(p) => void mount(document.body, p)", payload | {"frames": frames})
    assert offline.locator(".caption").inner_text() == "<i>mine</i>"


@pytest.mark.slow
def test_the_resting_layer_reaches_the_link_and_the_detail(visit):
    tab = visit("layers?layer=5")
    place = tab.page.locator(".mdcnn-player .place")
    expect(place).to_have_text("Layer 5 of 24")
    assert tab.page.locator(".mdcnn-player .foot").bounding_box()["y"] < 700
    tab.page.get_by_role("slider", name="Layer in the player").focus()
    tab.do(lambda: tab.page.keyboard.press("ArrowRight"))
    tab.do(tab.page.get_by_label("Raw values").check)
    assert tab.page.url.endswith("?layer=6&raw=true")
    tab.do(tab.page.locator(".mdcnn-player .curve").click)
    assert "along=" in tab.page.url
    tab.click("Every layer at once")
    tab.click("This layer’s filters and bias")
    assert "Filters of layer 6" in tab.text and min(tab.marks()) > 20
    tab.type("Layer", "9")
    expect(place).to_have_text("Layer 9 of 24")


@pytest.mark.slow
def test_playing_goes_on_into_the_next_run_of_layers(visit):
    tab = visit("layers?depth=3000&layer=2250")
    note = tab.page.locator(".mdcnn-player .note")
    expect(note).to_contain_text("Layers 1 to")
    tab.page.get_by_role("button", name="Play").click()
    tab.page.wait_for_url("**layer=3000", timeout=90_000)
    expect(note).to_contain_text("to 3,000 are loaded")


def test_a_tables_values_stay_out_of_the_link(visit):
    tab = visit("layers?target=table&example=greenhouse&architecture=fnn&terms=4")
    before = tab.page.locator(".outcome").inner_text()
    tab.do(lambda: tab.page.get_by_role("slider", name="Temperature (°C)").press("ArrowRight"))
    assert tab.page.locator(".outcome").inner_text() != before and tab.page.url.endswith(
        "point=1%3A0.42"
    )
