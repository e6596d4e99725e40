"""Typed text is read as a textbook would read it, or refused in one sentence."""

import math

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from numpy import cos, e, exp, log, pi, sin, sqrt
from numpy.testing import assert_allclose

from mdcnn.errors import InputError
from mdcnn.targets import printing
from mdcnn.targets.formula import parse
from mdcnn.targets.operations import ALIASES, FUNCTIONS
from mdcnn.targets.typed import formula_target, least_dim, profile_target

pytestmark = pytest.mark.filterwarnings("error")

POINTS = np.random.default_rng(0).uniform(-1, 1, (20, 3))
x, y, z = POINTS.T

READINGS = {
    "-x^2": -(x**2),
    "2x^2+1": 2 * x**2 + 1,
    "2^-x": 2**-x,
    "2^3^x": 2 ** (3**x),
    "x**2y": x**2 * y,
    "e^-x^2": exp(-(x**2)),
    "e^x sin y": exp(x) * sin(y),
    "x - y - z": x - y - z,
    "x/2/3*y": x / 6 * y,
    "2x1 + x1x2x3": 2 * x + x * y * z,
    "xy(z+1)(z-1)": x * y * (z**2 - 1),
    "x_1 + x_{2} + x₃": x + y + z,
    "2π×x² − y·z÷4": 2 * pi * x**2 - y * z / 4,
    "x²y³ + 2⁻¹ + eˣ": x**2 * y**3 + 0.5 + exp(x),
    "½x + 1½": x / 2 + 1.5,
    "√2*x + √(1+y) + √|z|y + √3/2": sqrt(2) * x + sqrt(1 + y) + sqrt(abs(z)) * y + sqrt(3) / 2,
    "1e-3x + 2e + 2e-y + 2exp(z)": 1e-3 * x + 4 * e - y + 2 * exp(z),
    "f(x, y) = SIN(PI X) + Ln(2+Y)": sin(pi * x) + log(2 + y),
    "y = np.sin(x)": sin(x),
    "sin 2pi x": sin(2 * pi * x),
    "sinx cosy": sin(x) * cos(y),
    "sin x^2 + 1": sin(x**2) + 1,
    "sin x * cos y + sin xy": sin(x) * cos(y) + sin(x * y),
    "sin x/x + sin x/cos y": sin(x) / x + sin(x) / cos(y),
    "x^2/2 + e^2*x + 10^-3y + pi^2 z": x**2 / 2 + e**2 * x + y / 1000 + pi**2 * z,
    "np.sinc(x) + numpy.sinc(2y) + 2np.pi": np.sinc(x) + np.sinc(2 * y) + 2 * pi,
    "x[1] + x[3]": x + z,
    "sum(x[i]^2) + prod(x[i])": x**2 + y**2 + z**2 + x * y * z,
    "mean(x[i+1] x[i]) + max(|x[i]-x[i-1]|)": (x * y + y * z) / 2
    + np.maximum(abs(x - y), abs(y - z)),
    "min(x[i] - mean(x[i]) + y)": POINTS.min(axis=1) - POINTS.mean(axis=1) + y,
    "sum(max(x_i, x_{i+2}))": np.maximum(x, z),
    r"\frac{1}{1+25x^2}": 1 / (1 + 25 * x**2),
    r"$f(x)=2\cdot\frac12 x_{2}^{2} \cdot e^{-\pi z}$": y**2 * exp(-pi * z),
    r"\sin\left(\frac{\pi x}{2}\right)\sqrt{\lvert y\rvert}z": sin(pi * x / 2) * sqrt(abs(y)) * z,
    r"\sqrt[3]{x}+\sqrt[4]{2+y}+\log_2(2+z)": np.cbrt(x) + (2 + y) ** 0.25 + np.log2(2 + z),
    r"\[\operatorname{relu}(x)\,\cos^2\pi y+\sin\frac{z}{2}\]": (
        x * (x > 0) * cos(pi * y) ** 2 + sin(z / 2)
    ),
    "sin 2(x+1)": sin(2 * x + 2),
    "sin(x)^2 + sin^2(y) + cos²z": sin(x) ** 2 + sin(y) ** 2 + cos(z) ** 2,
    "sin²(x)": sin(x) ** 2,
    "log2(8) + log_10(100) + arctan(1)": 5 + pi / 4,
    "|x||y|": abs(x * y),
    "|x|y|z|": abs(x) * y * abs(z),
    "||x| - |y||": abs(abs(x) - abs(y)),
    "|2|x| - 1|": abs(2 * abs(x) - 1),
    "|x - 2|y||": abs(x - 2 * abs(y)),
    "|x-1|(y+1)|z|": abs(x - 1) * (y + 1) * abs(z),
    "|x| - |-y| + |(|z| - 1)|": abs(x) - abs(y) + 1 - abs(z),
    "x ln|x| y": x * log(abs(x)) * y,
    "[x + {y - 1}]^2": (x + y - 1) ** 2,
    "max(x, y, z) - min(x, 0)": POINTS.max(axis=1) - np.minimum(x, 0),
    "relu(x) + sign(y) + step(z)": x * (x > 0) + np.sign(y) + (z > 0),
    "sinc(x) + sigmoid(y)": sin(x) / x + 1 / (1 + exp(-y)),
    "+".join(["x"] * 1000): 1000 * x,
    "(" * 50 + "x" + ")" * 50: x,
    "7": 7,
}

REFUSALS = {
    "": "empty",
    "f(x) =": "empty",
    "x +": "stops short",
    "sin": "stops short",
    "(x": "bracket open",
    "(x]": "stray",
    "x)": "stray",
    "|x": "bars",
    "x 2": r"put \* or \^",
    "0,5x": "decimals",
    "1/2x": "two ways",
    "e^-2x": "two ways",
    "sin^-1(x)": "inverse",
    "max(x)": "two arguments",
    "sin(x, y)": "one argument",
    "foo(x)": "'foo'",
    "log3(x)": "'log3'",
    "log100": "'log100'",
    "x[i]": "needs a sum",
    "sum(x)": r"term in x\[i\]",
    "sum(x[i] x[i+200])": "nearer",
    r"\int x": r"'\\int'",
    r"\frac{x}{": "incomplete",
    r"\frac{x}": "incomplete",
    r"2\frac{1}{2}x": "two ways",
    r"\sin x % 2": "'%'",
    "x < 1": "'<'",
    "__import__('os')": "cannot contain",
    "x.real": "cannot contain",
    "t": "no input 't'",
    "x0": "no input 'x0'",
    "x999999": "x1 to x128",
    "9^9^9^9": "magnitude",
    "1e999": "magnitude",
    "exp(300x)": "magnitude",
    "1/0": "no value",
    "sqrt(-1)": "no value",
    "x/0": "infinite",
    "(" * 3000 + "x" + ")" * 3000: "characters",
    "(" * 900 + "x" + ")" * 900: "nested",
    "|" * 900 + "x" + "|" * 900: "nested",
    "-" * 1000 + "x": "nested",
    "x^" * 900 + "x": "nested",
    "sin " * 400 + "x": "nested",
    "x+" * 5000 + "x": "characters",
}


TWO_READINGS = {
    "sin 2*t": ("sin(2)*t", "sin(2*t)"),
    "sin pi*t": ("sin(pi)*t", "sin(pi*t)"),
    "cos πt/2": ("cos(pi*t)/2", "cos(pi*t/2)"),
    "cos 5t e^-t": ("cos(5*t*e^(-t))", "cos(5*t)*e^(-t)"),
    "1 + √2t": ("sqrt(2)*t", "sqrt(2*t)"),
    "sqrt 2t": ("sqrt(2*t)", "sqrt(2)*t"),
    "sin t/2": ("sin(t)/2", "sin(t/2)"),
    "sin t (1+t)": ("sin(t)*(1 + t)", "sin(t*(1 + t))"),
    "exp -t^2/2": ("exp(-t^2)/2", "exp(-t^2/2)"),
    "e^-t^2/2": ("e^(-t^2)/2", "e^(-t^2/2)"),
    "e^-2*t": ("e^(-2)*t", "e^(-2*t)"),
    "2^3t": ("2^(3)*t", "2^(3*t)"),
    "|t|^1/3": ("abs(t)^(1)/3", "abs(t)^(1/3)"),
    "1/2t": ("1/2*t", "1/(2*t)"),
    r"\sin\frac{\pi}{2}t": ("sin(pi/2)*t", "sin(pi/2*t)"),
}


def short(text):
    return ascii(text[:30])


@pytest.mark.parametrize("text", READINGS, ids=short)
def test_reads_as_in_a_textbook(text):
    values = formula_target(text, 3)(POINTS)
    assert values.shape == (len(POINTS),)
    assert_allclose(values, READINGS[text], rtol=1e-12, atol=1e-14)


@pytest.mark.parametrize("text", REFUSALS, ids=short)
def test_refuses_with_the_cause_and_a_way_out(text):
    with pytest.raises(InputError, match=REFUSALS[text]) as refusal:
        formula_target(text)
    assert "; " in str(refusal.value)
    assert len(str(refusal.value)) < 200


@pytest.mark.parametrize("text", TWO_READINGS, ids=short)
def test_an_unclear_formula_is_refused_with_both_readings_which_can_be_typed(text):
    one, other = TWO_READINGS[text]
    with pytest.raises(InputError) as refusal:
        profile_target(text)
    assert str(refusal.value).endswith(f"write {one} or {other}.")
    assert parse(one, profile=True) is not parse(other, profile=True)


@pytest.mark.parametrize("name", [n for n in [*FUNCTIONS, *ALIASES] if hasattr(math, n)])
def test_functions_agree_with_the_standard_library(name):
    arguments = [1.3 if name == "acosh" else 0.3, 0.7][: FUNCTIONS[name].arity]
    value = parse(f"{name}({', '.join(map(str, arguments))})").constant
    assert value == pytest.approx(getattr(math, name)(*arguments))


def test_dimension_is_the_highest_input_named():
    assert [least_dim(text) for text in ("3", "x", "z", "x1 + x17")] == [1, 1, 3, 17]
    assert formula_target("x1 + x17").dim == 17
    assert formula_target("y", 9).dim == 9
    with pytest.raises(InputError, match="choose 3 or more"):
        formula_target("z", 2)


# A tree is (text, binding strength, values), printed with no more brackets than it needs.
SUM, PRODUCT, SIGNED, POWER, ATOM = range(5)


def bracket(tree, strength):
    return tree[0] if tree[1] >= strength else f"({tree[0]})"


def branches(trees):
    def binary(sign, strength, operation):
        def join(a, b):
            text = bracket(a, strength) + sign + bracket(b, strength + 1)
            return text, strength, operation(a[2], b[2])

        return st.builds(join, trees, trees)

    def unary(template, inner, strength, operation):
        return trees.map(lambda a: (template.format(bracket(a, inner)), strength, operation(a[2])))

    return st.one_of(
        binary(" + ", SUM, np.add),
        binary("−", SUM, np.subtract),
        binary("*", PRODUCT, np.multiply),
        binary(" × ", PRODUCT, np.multiply),
        unary("{}/4", PRODUCT, PRODUCT, lambda v: v / 4),
        unary("3({})", SUM, PRODUCT, lambda v: 3 * v),
        unary("-{}", SIGNED, SIGNED, np.negative),
        unary("{}^2", ATOM, POWER, np.square),
        unary("{}²", ATOM, POWER, np.square),
        unary("2**-cos({})", SUM, POWER, lambda v: 2 ** -cos(v)),
        unary("|{}|", SUM, ATOM, np.abs),
        unary("tanh({})", SUM, ATOM, np.tanh),
    )


LEAVES = [("x", ATOM, x), ("x2", ATOM, y), ("Z", ATOM, z), ("π", ATOM, pi), (".5", ATOM, 0.5)]
LEAVES += [("2x1x3", PRODUCT, 2 * x * z), ("1e-1y", PRODUCT, y / 10)]


@settings(max_examples=300)
@given(st.recursive(st.sampled_from(LEAVES), branches, max_leaves=10))
def test_a_printed_tree_reads_back_as_itself(tree):
    text, _, values = tree
    assert_allclose(formula_target(text, 3)(POINTS), values, rtol=1e-9, atol=1e-9)
    for write in (printing.plain, printing.latex):
        assert_allclose(parse(write(parse(text)))(POINTS), values, rtol=1e-9, atol=1e-9)


PIECES = [*"xxxy+-*//^^()|,. 012²√e", "1e99", "x3", "pi", "(x)", "(x-.3)", *FUNCTIONS]


@settings(max_examples=400)
@given(st.text(max_size=20) | st.lists(st.sampled_from(PIECES), max_size=7).map("".join))
@example("exp(1/x)")
@example("x^x")
@example("1/exp(999x)")
def test_any_text_gives_a_finite_target_or_an_input_error(text):
    for make in (formula_target, profile_target):
        try:
            target = make(text)
        except InputError as error:
            assert str(error).isprintable()
        else:
            assert np.isfinite(target(target.sample(50, np.random.default_rng(0)))).all()
