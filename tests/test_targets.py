"""The gallery's reference values and claims, and the checks on typed targets."""

import re

import numpy as np
import pytest
from numpy.testing import assert_allclose
from sklearn.datasets import make_friedman1

from mdcnn.errors import InputError
from mdcnn.targets.gallery import GALLERY, gallery_target
from mdcnn.targets.holder import needed_constant
from mdcnn.targets.typed import formula_target, profile_target

pytestmark = pytest.mark.filterwarnings("error")


def typed(text):
    return profile_target(text, 1) if re.search(r"(?<![a-z])t\b", text) else formula_target(text)


def mean(function, domain, order=80):
    """Over a box, by Gauss-Legendre quadrature."""
    nodes, weights = np.polynomial.legendre.leggauss(order)
    index = np.indices([order] * domain.dim).reshape(domain.dim, -1).T
    return function(domain.from_unit(nodes[index])) @ np.prod(weights[index] / 2, axis=1)


@pytest.mark.parametrize(
    ("name", "dim", "expected"),
    [
        ("franke", 2, 0.40696958949155612),
        ("ishigami", 3, 3.5),
        ("product-peak", 2, 141.679016431524),
        ("corner-peak", 2, 1 / 66),
    ],
)
def test_reference_means(name, dim, expected):
    target = gallery_target(name, dim)
    assert mean(target, target.domain) == pytest.approx(expected, rel=1e-11)


def test_ishigami_variance():
    target = gallery_target("ishigami")
    variance = mean(lambda x: (target(x) - 3.5) ** 2, target.domain, order=30)
    assert variance == pytest.approx(13.8445879407, rel=1e-10)


def test_borehole_midpoint():
    target = gallery_target("borehole")
    assert_allclose(target(target.domain.centre[None]), 70.87291263681897, rtol=1e-13)


def test_friedman_is_scikit_learns():
    x, y = make_friedman1(50, 7, random_state=0)
    assert_allclose(gallery_target("friedman", 7)(x), y, rtol=1e-13)


@pytest.mark.parametrize("name", GALLERY)
def test_no_gallery_target_vanishes_in_its_highest_dimension(name, rng):
    target = gallery_target(name, GALLERY[name].dims[-1])
    values = target(target.sample(500, rng))
    assert values.shape == (500,)
    assert values.std() > 0.01 * np.abs(values).max() > 0


@pytest.mark.parametrize("name", ["sine", "cosines"])
def test_a_spectrum_is_its_target(name, rng):
    target = gallery_target(name, 4)
    x = target.sample(50, rng)
    assert_allclose(target.spectrum(x), target(x), atol=1e-13)


CLAIMS = [(name, {}) for name in ("sine", "runge", "abs", "weierstrass", "sigmoid", "corner-peak")]
CLAIMS += [("cusp", {"alpha": alpha}) for alpha in (0.1, 0.5, 1.0)]


@pytest.mark.parametrize(("name", "knob"), CLAIMS)
def test_gallery_constants_hold_and_are_nearly_sharp(name, knob):
    ridge = gallery_target(name, **knob).ridge
    share = needed_constant(ridge.profile, ridge.alpha) / ridge.lipschitz
    assert (0.3 if name == "weierstrass" else 0.999) < share <= 1 + 1e-9


def test_a_step_claims_no_bound():
    assert gallery_target("step").ridge.alpha is None


def squares(dim):
    return "+".join(f"(x{i + 1}-.3)^2" for i in range(dim))


UNBOUNDED = [
    *["tan(3t)", "1/t", "1/(t-1/3)", "log|t-0.3|", "|t-0.3|^-0.1", "1/|t-0.3|^0.1", "tan(pi t/2)"],
    *["log(1-t)", "atanh(t)", "1/(1-cos(t-0.3))", "sin(1/t)/t", "1/sqrt(1-t^2)", "cot(t+0.2)"],
    *["100t + log|t-0.3|", "t + 1e-6/(t-0.3)", "sin(t)/(t^2(t-0.7))*t", "exp(1/(t-0.3))"],
    *["log|x1|", "1/(x1-x2)", "1/(x^2+y^2)", "log((x-0.3)^2+100(y+0.2)^2)", "1/(x1x128-0.2)"],
    *["1/(|x-0.3|+|y-0.1|)", "1/((x-y)^2+5(x+y-0.3)^2)", "1/(x+y+z-3)", "log|x^2+y^2-0.5|"],
    *["1e6+log|t|", "1e20+log|t-0.3|", "1e6t+log|t-1/3|", "t+1e-9log|t-0.3|", "log|log|t/2||"],
    *["1e6+log|x-y|", "1/(1-2exp(-1e8(t-0.3)^2))", "(1-cos t)/t^3", "sum(log|x[i]-0.3|)"],
    *["y/(x-0.3)", f"1/({squares(5)})", f"log({squares(128)})"],
    # Unequal scales and a bent valley, where Newton's steps or L-BFGS stop short of the pole.
    "log(" + "+".join(f"{1.25**i:.1f}(x{i + 1}-{np.sin(i) / 2:.2f})^2" for i in range(32)) + ")",
    "log((x1-0.25)^2" + "".join(f"+{2.7**i:.1f}(x{i + 1}-0.7x{i}^2)^2" for i in range(1, 8)) + ")",
]
UNDEFINED = ["sqrt(t)", "log(t)", "t^0.5", "asin(2t)", "sqrt((t-0.3)^2-1e-9)", "sqrt(1-x^2-y^2)"]
BOUNDED = [
    *["1/(1e-6+t^2)", "1/(1e-12+(t-0.3)^2)", "|t-0.3|^0.1", "exp(20t)", "sign(t)", "sqrt(1-t^2)"],
    *["tan(1.57t)", "1/(t-1.0001)", "sin(1/t)", "sin(1/(t-0.3))", "atan(1/t)", "acos(t)", "|t|^t"],
    *["exp(-1/(1-t^2))", "1/(1+exp(-1000t))", "log(1e-9+|t|)", "1/log(|t|/2)", "(3t-0.9)/(t-0.3)"],
    *["xy/(x^2+y^2)", "sin(x-y)/(x-y)", "1/(1e-6+x^2+y^2)", "sqrt(2-x^2-y^2)"],
    *["sin(1/t) sin(t)/t", "|t|^0.1 log|t|", "sin(pi t)/(t-1)", "sqrt(x^2-2xy+y^2)"],
    f"1/(1+{squares(128)})",
]


@pytest.mark.parametrize("text", UNBOUNDED, ids=lambda text: text[:30])
@pytest.mark.slow(keep=12)
def test_unbounded_targets_are_refused(text):
    with pytest.raises(InputError, match=r"without bound|infinite|magnitude"):
        typed(text)


@pytest.mark.parametrize("text", UNDEFINED)
def test_undefined_targets_are_refused(text):
    with pytest.raises(InputError, match="undefined at"):
        typed(text)


def test_a_refusal_says_where():
    with pytest.raises(InputError, match=r"near t = 0\.3333;"):
        typed("1/(t-1/3)")


@pytest.mark.parametrize("text", BOUNDED, ids=lambda text: text[:30])
def test_steep_but_bounded_targets_are_finite_everywhere(text, rng):
    target = typed(text)
    assert np.isfinite(target(target.domain.extremes(100, rng))).all()


@pytest.mark.parametrize(
    ("text", "t", "limit"),
    [
        ("sin(t)/t", 0, 1),
        ("t*log|t|", 0, 0),
        ("t*sin(1/t)", 0, 0),
        ("sqrt|t| log|t|", 0, 0),
        ("(1-cos t)/t^2", 0, 0.5),
        ("(1-cos 100t)/(100t)^2", 0, 0.5),
        ("t^2/(1-cos t)", 0, 2),
        ("(e^t-1)/t", 0, 1),
        ("(t^2-1)/(t-1)", 1, 2),
        ("(1-t) log(1-t)", 1, 0),
    ],
)
def test_a_removable_point_takes_its_limit(text, t, limit):
    assert_allclose(typed(text)(np.array([[t]], dtype=float)), limit, atol=1e-5)


@pytest.mark.parametrize(
    ("text", "series"),
    [
        ("(1-cos t)/t^2", [1 / 2, 0, -1 / 24, 0, 1 / 720]),
        ("(sqrt(1+t^2)-1)/t^2", [1 / 2, 0, -1 / 8, 0, 1 / 16]),
        ("(e^t-1-t)/t^2", [1 / 2, 1 / 6, 1 / 24, 1 / 120, 1 / 720]),
        ("(t-sin t)/t^3", [1 / 6, 0, -1 / 120, 0, 1 / 5040]),
        ("1/t-1/sin(t)", [0, -1 / 6, 0, -7 / 360]),
        ("log(1+t/2)/t", [1 / 2, -1 / 8, 1 / 24, -1 / 64, 1 / 160]),
    ],
)
def test_cancellation_costs_no_digits(text, series):
    t = np.outer([1, -1], np.append(np.geomspace(1e-18, 1e-2, 60), [0, 1e-200])).ravel()
    expected = np.polynomial.Polynomial(series)(t)
    assert_allclose(typed(text)(t[:, None]), expected, rtol=0, atol=2e-11)


def test_a_target_raises_where_it_has_no_value():
    with pytest.raises(InputError, match="undefined at x1 = 2"):
        formula_target("sqrt(1-x^2)")(np.array([[0.0], [2.0]]))


def test_flat_targets_get_a_note():
    squared_norm = "+".join(f"x{i + 1}^2" for i in range(32))
    assert "flat" in formula_target(f"exp(-({squared_norm}))").notes[0]
    assert "constant" in profile_target("2pi").notes[0]
    assert formula_target(f"exp(-({squared_norm})/16)").notes == ()
    assert profile_target("step(t)").notes == ()


def test_a_profile_is_a_ridge_on_the_ball():
    target = profile_target("g(t) = t^3 + x", None, (3.0, -4.0))
    assert target.domain.ball
    assert_allclose(target(np.array([[0.5, 0.0], [0.6, -0.8]])), [0.327, 2.0])
    assert profile_target("t", None).dim == 5
    assert profile_target("2", 3)(np.zeros((4, 3))).tolist() == [2] * 4


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("y", {}, "write t"),
        ("t", {"dim": 129}, "dimension"),
        ("t", {"direction": (0.0, 0.0)}, "zero"),
        ("t", {"dim": 3, "direction": (1.0, 2.0)}, "2 numbers"),
        ("t", {"alpha": 1.0}, "together"),
        ("t", {"alpha": 1.5, "lipschitz": 1.0}, "alpha cannot"),
        ("t", {"alpha": 1.0, "lipschitz": np.nan}, "L cannot"),
        ("sin(3t)", {"alpha": 1.0, "lipschitz": 2.99}, "need L = 3,"),
        ("t", {"alpha": 0.5, "lipschitz": 1.0}, "need L = 1.415,"),
        ("t + exp(-1e12(t-0.3)^2)", {"alpha": 1.0, "lipschitz": 2.0}, "need L"),
        ("sqrt|t-0.3|", {"alpha": 1.0, "lipschitz": 1000.0}, "need L"),
        ("t + 1e-5 sign(t-0.3)", {"alpha": 1.0, "lipschitz": 2.0}, "need L"),
    ],
)
def test_bad_profile_settings(text, settings, cause):
    with pytest.raises(InputError, match=cause):
        profile_target(text, **settings)


@pytest.mark.parametrize(
    ("text", "alpha", "lipschitz"),
    [
        ("sin(3t)", 1, 3),
        ("1000 + t", 1, 1),
        ("3t - 3", 1, 3),
        ("sin(100t)", 1, 100),
        ("|t-0.3|^0.1", 0.1, 1),
        ("sqrt(1-t^2)", 0.5, 1.415),
        ("sin(t)/t", 1, 0.31),
    ],
)
def test_true_claims_are_kept(text, alpha, lipschitz):
    ridge = profile_target(text, 2, None, alpha, lipschitz).ridge
    assert (ridge.alpha, ridge.lipschitz) == (alpha, lipschitz)
