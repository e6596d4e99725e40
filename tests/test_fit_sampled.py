"""The sum sampled from a spectrum."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from mdcnn.domain import Domain
from mdcnn.errors import InputError
from mdcnn.fitting.sampled import sample_spectrum
from mdcnn.targets.gallery import gallery_target
from mdcnn.targets.target import Spectrum, Target


def waves(amplitudes, frequencies, phases, low=-1.0, high=1.0):
    spectrum = Spectrum(*(np.array(part, float) for part in (amplitudes, frequencies, phases)))
    domain = Domain.cube(len(frequencies[0]), low, high)
    return Target("", "", domain, lambda x: spectrum(domain.to_unit(x)), spectrum=spectrum)


def test_one_cosine_gives_the_reference_terms():
    fit = sample_spectrum(waves([1], [[1.5, 1.5]], [0]), 4)
    assert_allclose(fit.weights, np.array([-1, 1, -1, 1]) * 11.15328 / 4, rtol=1e-6)
    assert_allclose(fit.thresholds, [0.161011, 0.830200] * 2, atol=1e-6)
    assert_allclose(fit.directions, [[0.5, 0.5]] * 2 + [[-0.5, -0.5]] * 2)
    assert fit.constant == 1
    assert_allclose(fit.linear, 0)


@pytest.mark.parametrize(
    "target",
    [gallery_target("cosines", 3), waves([2, -1, 3], [[1, -2], [0.5, 3], [0, 0]], [1, 2, 3], 2, 7)],
    ids=["gallery", "phases, a constant wave and another box"],
)
def test_the_sum_converges_to_the_target(target, rng):
    x = np.vstack([target.domain.uniform(1000, rng), target.domain.extremes(200, rng)])
    coarse, fine = (np.abs(sample_spectrum(target, m)(x) - target(x)).max() for m in (30, 1000))
    assert fine < coarse / 10
    assert fine < 0.1 * target(x).std()


def test_terms_have_the_form_that_the_proof_gives():
    fit = sample_spectrum(gallery_target("cosines", 6), 37)
    assert fit.terms == 37
    assert_allclose(np.abs(fit.directions).sum(axis=1), 1)
    assert_allclose(np.abs(fit.weights), abs(fit.weights[0]))
    assert np.all((fit.thresholds > 0) & (fit.thresholds < 1))


def test_a_constant_spectrum_is_exact(rng):
    target = waves([2], [[0, 0]], [0.5])
    assert_allclose(sample_spectrum(target, 3)(target.domain.uniform(9, rng)), 2 * np.cos(0.5))


def test_a_target_without_a_spectrum_is_refused_with_the_way_out():
    with pytest.raises(InputError, match=r"spectrum.*choose the fit 'best'"):
        sample_spectrum(gallery_target("franke"), 8)


@pytest.mark.parametrize("terms", [0, 1001])
def test_a_count_outside_the_limits_is_refused(terms):
    with pytest.raises(InputError, match="1 to 1,000"):
        sample_spectrum(gallery_target("cosines"), terms)
