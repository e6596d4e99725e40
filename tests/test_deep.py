"""Compiled formulas: each lemma, the proved bound, and the depths that they take."""

import json

import numpy as np
import oracle
import pytest
from formulas import random_formula
from numpy.testing import assert_allclose

import mdcnn
from mdcnn import InputError
from mdcnn.architectures import DEEP, DENSE
from mdcnn.cli import main
from mdcnn.deep import discs
from mdcnn.deep.curve import Curve
from mdcnn.deep.rewriting import JUMPS, MAXIMA
from mdcnn.experiment import compiled
from mdcnn.panels import Context
from mdcnn.settings import Settings
from mdcnn.tables.examples import EXAMPLES
from mdcnn.targets.formula import parse
from mdcnn.targets.operations import FUNCTIONS
from mdcnn.views.compare import panels as compare
from mdcnn.views.errors import panels as errors
from mdcnn.views.layers import panels as layers
from mdcnn.views.layers import parts


def deep(accuracy=1e-6, **settings):
    return mdcnn.build(architecture=DEEP, accuracy=accuracy, **settings)


def points(result, rng, count=1500):
    domain = result.network.input_domain
    return np.vstack([domain.uniform(count, rng), domain.extremes(count // 3, rng)])


@pytest.mark.parametrize("channels", [4, 5, 8])
def test_each_layer_of_k_hinges_divides_a_squares_error_by_k_squared(channels):
    result, x = deep(formula="x^2", channels=channels), np.linspace(-1, 1, 100_001)
    steps = parts.progress(result, x[:, None], 0, range(3))
    gaps = [np.max(step.so_far - x**2) for step in steps]
    hinges = np.array([channels, channels - 1, channels - 1])  # the total takes one from layer 2 on
    assert_allclose(gaps, 1 / np.cumprod(hinges**2), rtol=1e-3)


@pytest.mark.parametrize(
    "formula", ["mean(x[i]^2)", "max(x[i]^2)", "min(x[i]+1)", "sin(3 x1)", "sum(|x[i]|)"]
)
def test_a_part_drawn_under_a_formulas_name_is_that_formula(formula, rng):
    result, part = deep(formula=f"max({formula}, 0.1)", dim=5), deep(formula=formula, dim=5)
    x = points(result, rng, 60)
    steps = [step for step in parts.progress(result, x, 0, range(999)) if step]
    name = result.program.tree("")[2].text
    named = [step.finished for step in steps if step.name == name]
    assert named
    assert_allclose(named, [part.target(x)] * len(named), atol=1e-5)


def test_a_product_is_a_difference_of_squares(rng):
    result = deep(1e-10, formula="(3 + x) (y - 100)")
    x = points(result, rng)
    assert (
        np.abs(result.network(x) - (3 + x[:, 0]) * (x[:, 1] - 100)).max() <= result.bound <= 1e-10
    )


def test_maxima_are_exact_and_halve_the_width(rng):
    result = deep(target="largest-jump", dim=100)
    x = points(result, rng)
    assert_allclose(result.network(x), np.abs(np.diff(x)).max(axis=1), rtol=0, atol=1e-14)
    assert [len(layer.keep) for layer in result.network.layers][2:] == [50, 25, 13, 7, 4, 2, 1]


def test_a_sawtooth_of_1024_strokes_takes_ten_layers():
    network = deep(target="sawtooth", dim=1).network
    assert len(network.layers) == 10
    assert_allclose(
        network(np.linspace(-1, 1, 1025)[:, None]), (-1.0) ** np.arange(1025), atol=1e-9
    )


@pytest.mark.parametrize("name", sorted(FUNCTIONS.keys() - {*JUMPS, *MAXIMA, "hypot", "atan2"}))
def test_a_disc_holds_the_functions_complex_values(name, rng):
    import mpmath

    own = {"sigmoid": lambda z: 1 / (1 + mpmath.exp(-z)), "log2": lambda z: mpmath.log(z, 2)}
    function, checked = own.get(name) or getattr(mpmath, name), 0
    centres, radii = rng.uniform(0.05, 3, 60), 10 ** rng.uniform(-2, 0.5, 60)
    reaches = discs.reach(parse(f"{name}(x)"), centres, radii)
    for centre, radius, reach in zip(centres, radii, reaches, strict=True):
        if np.isfinite(reach) and not complex(function(centre)).imag:
            rim = centre + radius * np.exp(2j * np.pi * np.arange(16) / 16)
            assert max(abs(function(z) - function(centre)) for z in rim) <= reach * (1 + 1e-9)
            checked += 1
    assert checked >= 5


@pytest.mark.parametrize("text", ["1/(1+25x^2)", "sqrt(1-x^2)", "exp(-1e8(x-0.3)^2)", "cbrt(x)"])
@pytest.mark.parametrize("tolerance", [1e-2, 1e-4])
def test_a_curves_pieces_are_within_their_proved_error(text, tolerance):
    pieces, error = Curve(parse(text), (-1.0, 1.0), (-1.0, 1.0)).fit(tolerance, 6)
    v = np.linspace(0, 1, 2001)[None]
    u = pieces.knots[:-1, None] + np.diff(pieces.knots)[:, None] * v
    u = np.sort(np.append(u, 0.65))
    zigzag = np.interp(u, pieces.knots, pieces.zigzag)
    lines = [np.interp(u, pieces.knots, line) for line in pieces.lines]
    ours = sum(line * (4 * zigzag * (1 - zigzag)) ** k for k, line in enumerate(lines))
    assert np.abs(ours - parse(text)((2 * u - 1)[:, None])).max() <= error <= 2 * tolerance


@pytest.mark.parametrize("seed", range(48))
@pytest.mark.slow(keep=16)
def test_the_bound_holds_for_random_formulas(seed):
    rng = np.random.default_rng(seed)
    over_positions, accuracy = seed % 3 == 0, 10 ** rng.uniform(-6, -1)
    dim = int(rng.integers(2, 12) if over_positions else rng.integers(1, 7))
    text, function = random_formula(
        rng, dim, rng.integers(1, 3 if over_positions else 6), over_positions
    )
    channels, taps = int(rng.choice([4, 5, 8, 8, 13])), int(rng.choice([2, 3, 3, 5]))
    result = deep(accuracy, formula=text, dim=dim, channels=channels, filter_size=taps)
    x = np.vstack([points(result, rng, 300), result.errors.worst])
    missed = np.abs(oracle.evaluate(result.network, x) - function(x)).max()
    assert max(missed, result.errors.max) <= result.bound <= accuracy, text
    assert (
        result.network.outline.channels <= channels and result.network.outline.filter_size <= taps
    )


@pytest.mark.parametrize(
    ("settings", "layers"),
    [
        ({"target": "gaussian", "dim": 4}, 40),
        ({"target": "gaussian", "dim": 128}, 44),
        ({"target": "rosenbrock", "dim": 32}, 16),
        ({"target": "rosenbrock", "dim": 128}, 17),
        ({"formula": "x1 x2 x3"}, 15),
        ({"target": "friedman"}, 100),
        ({"target": "ishigami"}, 250),
        ({"target": "sine"}, 60),
        ({"target": "sine", "accuracy": 1e-9}, 120),
        ({"target": "runge"}, 200),
        ({"profile": "tanh(10t)"}, 200),
        ({"profile": "sin(5000t)"}, 50),
    ],
    ids=str,
)
@pytest.mark.slow(keep=4)
def test_six_digits_take_few_layers(settings, layers):
    result = deep(**settings)
    assert result.errors.max <= result.bound <= settings.get("accuracy", 1e-6)
    assert len(result.network.layers) <= layers and result.network.outline.channels <= 8


@pytest.mark.parametrize(
    "settings", [{"target": "ishigami"}, {"target": "gaussian", "dim": 24}, {"target": "runge"}]
)
def test_no_long_search_finds_a_larger_error(settings, rng):
    result = deep(1e-4, **settings)
    x = points(result, rng, 150_000)
    x[::4] = x[::4, :1]  # on the diagonal, the errors of all positions add up
    x = x if not result.network.input_domain.ball else points(result, rng, 150_000)
    assert np.abs(result.network(x) - result.target(x)).max() <= 1.05 * result.errors.max


def test_more_depth_or_channels_never_prove_less():
    found = [mdcnn.build(target="franke", architecture=DEEP, depth=d) for d in (30, 31, 45, 60)]
    assert [each.bound for each in found] == sorted((each.bound for each in found), reverse=True)
    assert len(found[2].network.layers) <= 45 and found[-1].bound < found[0].bound / 5
    depths = [len(deep(target="gaussian", channels=c).network.layers) for c in (4, 6, 8, 16)]
    assert depths == sorted(set(depths), reverse=True)


@pytest.mark.parametrize(
    ("settings", "reason", "error"),
    [
        ({"target": "step"}, "has a jump", 0.6),
        ({"profile": "|t|^0.2"}, "turns vertical", 0.02),
        ({"target": "sine", "accuracy": 1e-20}, "64-bit", 1e-11),
        ({"profile": "(1 - cos t)/t^2"}, "has no bound", 1e-6),
        ({"formula": "y sin(x)/x"}, "has no bound", 1e-6),
    ],
)
@pytest.mark.slow(keep=2)
def test_what_cannot_be_proved_is_built_and_explained(settings, reason, error):
    result = deep(**settings)
    assert result.bound is None and reason in result.notes[0] and result.errors.max < error


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"function": np.sum, "dim": 1}, "Python function has none; choose mdcnn-paper"),
        ({"table": EXAMPLES["taxi"].path}, "table has none"),
        ({"target": "sine", "channels": 3}, "4 channels or more"),
        ({"target": "sine", "fit": "best"}, "fits no terms"),
        ({"target": "sawtooth", "accuracy": None, "depth": 3}, "choose 12 or more"),
    ],
)
def test_what_cannot_be_compiled_is_refused(settings, words):
    with pytest.raises(InputError, match=words):
        deep(**settings)


@pytest.mark.parametrize("formula", ["mean(sin(x[i] x[i+1])) max(x[i])", "x1 x5 + cos(x3)", "7"])
def test_the_dense_network_computes_the_same(formula, rng):
    shared = deep(1e-4, formula=formula, dim=6)
    dense = mdcnn.build(architecture=DENSE, accuracy=1e-4, formula=formula, dim=6).network
    x = points(shared, rng, 200)
    assert_allclose(oracle.evaluate(dense, x), shared.network(x), atol=1e-10)
    assert dense.outline.width == 1 and dense.outline.depth == shared.network.outline.depth


def test_it_is_saved_in_format_1_and_can_be_fine_tuned(tmp_path, rng, capsys):
    line = [
        "--architecture",
        DEEP,
        "--formula",
        "cos(3mean(x[i]^2))",
        "--dim",
        "6",
        "--depth",
        "12",
    ]
    file = tmp_path / "deep.json"
    assert main(["build", *line, "--json", "--out", str(file)]) == 0
    built, network = json.loads(capsys.readouterr().out), mdcnn.load(file)
    x = network.input_domain.uniform(500, rng)
    assert json.loads(file.read_bytes())["format"] == 1
    assert np.abs(network(x) - np.cos(3 * np.mean(x**2, axis=1))).max() <= built["bound"]
    assert main(["train", *line, "--fine-tune", "--steps", "15", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["rms_error"] < built["rms_error"]


@pytest.mark.parametrize(
    ("settings", "verdict"),
    [
        ({"target": "sine", "dim": 2, "accuracy": 0.01}, "A shallow dense network wins"),
        (
            {"target": "sawtooth", "dim": 1, "accuracy": 0.01},
            "Depth pays here, and weight sharing does not",
        ),
        (
            {"target": "largest-jump", "dim": 8, "accuracy": 1e-9},
            "Depth and weight sharing each pay",
        ),
    ],
)
@pytest.mark.slow(keep=1)
def test_compare_says_which_ingredient_won(settings, verdict):
    view = compare.lead(Context(Settings(architecture=DEEP, size="accuracy", **settings)))
    assert verdict in view.sentence + view.caption


@pytest.mark.slow
def test_errors_states_the_gain_that_its_curve_shows():
    view = errors.lead(Context(Settings(target="product", dim=3, architecture=DEEP)))
    curve = view.figures[0].numbers.query("network == 'MDCNN (deep), measured'")
    gain = -np.polyfit(curve["size"], np.log10(curve["error"]), 1)[0]
    layers = float(view.sentence.split("every ")[1].split()[0])
    assert layers == pytest.approx(1 / gain, rel=0.15)


def test_the_tree_lights_each_part_in_its_own_layers():
    context = Context(Settings(target="gaussian", dim=9, architecture=DEEP, depth=20))
    tree = layers.lead(context).player["tree"]
    assert [text for _, text, _ in tree[2:]] == ["mean(x[i]²)", "x[i]²", "x[i]"]
    lit = [n for *_, span in tree[::-1] if span for n in range(span[0], span[1] + 1)]
    assert lit == list(range(1, len(context.result.network.layers) + 1))


def test_a_step_of_the_depth_builds_no_point_of_the_curve_again(monkeypatch):
    def curve(depth):
        settings = Settings(target="formula", formula="1.37 x y", architecture=DEEP, depth=depth)
        errors.lead(Context(settings))

    build, built = compiled.build, []
    curve(40)
    monkeypatch.setattr(compiled, "build", lambda *given: built.append(given) or build(*given))
    curve(38)
    assert len(built) == 1  # the network on show
