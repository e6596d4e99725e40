"""An expression's bounds, slopes and many-digit values agree with its plain values."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mdcnn.targets import many_digits
from mdcnn.targets.formula import parse
from mdcnn.targets.gallery import GALLERY, gallery_target
from mdcnn.targets.operations import FUNCTIONS

TEXTS = [f"{name}(3x{', y - z' * (op.arity - 1)})" for name, op in FUNCTIONS.items()]
TEXTS += ["sinc(9x)", "x/y - z", "x^3 y^-2", "x^-3", "|x|^0.3", "(2 + x)^y", "2^x", "-x y"]
TEXTS += [f"{name}(x[i] (x[i+1] - z))" for name in ("sum", "mean", "prod", "min", "max")]


@pytest.mark.parametrize("text", TEXTS)
def test_bounds_hold_every_value_and_close_in_on_it(text, rng):
    expression = parse(text)
    low = rng.uniform(-1, 1, (400, 4))
    high = low + 10 ** rng.uniform(-9, 0.3, (400, 1))
    bounds = expression.bounds(low, high)
    for share in (0, 1, *rng.random((30, 400, 4))):
        values = expression(np.clip(low + share * (high - low), low, high))
        assert not ((values < bounds.low) | (values > bounds.high)).any()
    small = (high - low < 1e-7).all(axis=1) & np.isfinite(values)
    assert np.median(bounds.high[small] - bounds.low[small]) < 1e-5


@pytest.mark.parametrize("text", TEXTS)
def test_slopes_and_many_digits_agree_with_the_values(text, rng):
    expression, x = parse(text), rng.uniform(-1, 1, (24, 4))
    x = x[np.isfinite(expression(x))]
    values, slopes = expression.with_slopes(x)
    differences = [(expression(x + h) - expression(x - h)) / 2e-7 for h in 1e-7 * np.eye(4)]
    assert_allclose(slopes, np.transpose(differences), rtol=1e-4, atol=1e-6)
    fine = [float(many_digits.value(expression, point, many_digits.FINE)) for point in x]
    assert_allclose(values, fine, rtol=1e-11)


@pytest.mark.parametrize("name", GALLERY)
def test_every_gallery_target_is_an_expression(name, rng):
    target = gallery_target(name)
    x = target.sample(100, rng)
    values, domain = target(x), target.domain
    assert_allclose(target.expression(x), values, rtol=1e-9, atol=1e-9)
    bounds = target.expression.bounds(domain.low[None], domain.high[None])
    assert bounds.low[0] <= values.min() and values.max() <= bounds.high[0]
