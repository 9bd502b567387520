"""The closed forms, derived with sympy from the likelihoods."""

import numpy as np
import pytest
import sympy as sp
from sympy import stats

from pyport import RRandom, ports

SAMPLE = [sp.Rational(3, 2), 4, -2, 7]
FLOATS = [float(value) for value in SAMPLE]
mu = sp.Symbol("mu", real=True)
sigma, p, k, n, alpha, beta = sp.symbols("sigma p k n alpha beta", positive=True)


def log_gaussian(x, mean, sd):
    return sp.expand_log(sp.log(stats.density(stats.Normal("N", mean, sd))(x)), force=True)


def stationary_point(density, variable):
    (point,) = sp.solve(sp.simplify(sp.diff(sp.log(density), variable)), variable)
    return point


def close_to(expression):
    return pytest.approx(float(expression), rel=1e-14)


def test_gaussian_mle():
    log_likelihood = sum(log_gaussian(x, mu, sigma) for x in SAMPLE)
    (best,) = sp.solve(
        [log_likelihood.diff(mu), log_likelihood.diff(sigma)], [mu, sigma], dict=True
    )
    fit = ports.gaussian_mle(FLOATS)
    assert (fit.mean, fit.sd) == (close_to(best[mu]), close_to(best[sigma]))
    at_a_point = log_likelihood.subs({mu: 1, sigma: 3})
    assert ports.gaussian_log_likelihood(FLOATS, 1, 3) == close_to(at_a_point)


def test_binomial_and_bernoulli_mle():
    best = stationary_point(p**k * (1 - p) ** (n - k), p)
    assert best == k / n
    assert ports.binomial_mle(3, 8) == close_to(best.subs({k: 3, n: 8}))
    assert ports.bernoulli_mle([True] * 3 + [False] * 5) == close_to(best.subs({k: 3, n: 8}))


def test_beta_binomial_map():
    prior = stats.density(stats.Beta("B", alpha, beta))(p)
    mode = stationary_point(p**k * (1 - p) ** (n - k) * prior, p)
    assert sp.simplify(mode.subs({alpha: 6, beta: 6}) - (k + 5) / (n + 10)) == 0
    assert sp.simplify(mode.subs({alpha: 1, beta: 1}) - k / n) == 0
    for problem in [(7, 20, 6, 6), (1, 2, 0.25, 3)]:
        expected = mode.subs(dict(zip((k, n, alpha, beta), problem, strict=True)))
        assert ports.beta_binomial_map(*problem) == close_to(expected)


@pytest.mark.parametrize(
    ("problem", "mode"),
    [((0, 5, 0.5, 2), 0), ((5, 5, 2, 0.5), 1), ((0, 0, 0.5, 1), 0), ((0, 0, 1, 0.5), 1)],
)
def test_modes_at_an_end(problem, mode):
    assert ports.beta_binomial_map(*problem) == mode


@pytest.mark.parametrize("shape", [1, 0.5])
def test_a_posterior_without_a_single_mode_is_an_error(shape):
    with pytest.raises(ValueError, match="no single mode"):
        ports.beta_binomial_map(0, 0, shape, shape)


def test_gaussian_posterior():
    log_posterior = log_gaussian(mu, 10, 5) + sum(log_gaussian(x, mu, 2) for x in SAMPLE)
    (centre,) = sp.solve(log_posterior.diff(mu), mu)
    posterior = ports.gaussian_posterior(FLOATS, sd=2, prior_mean=10, prior_sd=5)
    assert posterior.mean == close_to(centre)
    assert posterior.variance == close_to(-1 / log_posterior.diff(mu, 2))


def test_the_mle_of_the_variance_is_low_by_a_factor_of_n_minus_1_over_n():
    size, repeats = 5, 10_000
    samples = RRandom(1).rnorm(size * repeats, sd=2).reshape(repeats, size)
    biased = np.mean([ports.gaussian_mle(sample).variance for sample in samples])
    unbiased = np.mean([ports.variance(sample) for sample in samples])
    four_standard_errors = 4 * np.sqrt(2 / (size - 1) / repeats)  # 0.03, against a bias of 0.2
    assert biased == pytest.approx(4 * (size - 1) / size, rel=four_standard_errors)
    assert unbiased == pytest.approx(4, rel=four_standard_errors)
