"""The ports against live R, on inputs that Hypothesis makes up."""

import numpy as np
import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from pyport import RRandom, assert_parity, ports

# Eighths are exact in binary, so a tie or a zero here is one in both languages.
VALUES = st.integers(-800, 800).map(lambda n: n / 8)
WEIGHTS = st.integers(8, 80).map(lambda n: n / 8)
SEEDS = st.integers(-(2**31) + 1, 2**31 - 1)


@given(
    st.lists(st.tuples(VALUES | st.just(np.nan), WEIGHTS), max_size=20),
    st.booleans(),
    st.sampled_from(["unbiased", "ML"]),
)
def test_weighted_moments(r, rows, normwt, method):
    x, w = np.array([(0.0, 1.0), (1.0, 2.0), *rows]).T
    assert_parity(
        [ports.wtd_var(x, weights=w, normwt=normwt, method=method), ports.wtd_mean(x, weights=w)],
        [
            r.call("Hmisc::wtd.var", x, w, normwt=normwt, method=method),
            r.call("Hmisc::wtd.mean", x, w),
        ],
    )


@given(
    SEEDS,
    st.lists(st.sampled_from([0.0, 0.5, 1.0, 7.0]), min_size=8, max_size=30),
    st.sampled_from(["y ~ x", "y ~ x * g", "y ~ 0 + g + I(x^2)", "y ~ x + I(2 * x)"]),
)
def test_lm(r, seed, weights, formula):
    w, rng = np.array([1.0] * 8 + weights), RRandom(seed)
    data = pd.DataFrame(
        {"x": rng.rnorm(len(w)), "y": rng.rnorm(len(w)), "g": np.resize(["a", "b"], len(w))}
    )
    in_r = r.eval("lm(as.formula(formula), data, weights = w)", formula=formula, data=data, w=w)
    assert_parity(ports.lm(formula, data, weights=w), in_r)


@given(SEEDS, st.floats(0.3, 20), st.floats(-2, 2))
def test_local_regression(r, seed, bandwidth, query):
    x, y = RRandom(seed).runif(60, -2, 2).reshape(2, 30)
    code = "predict(lm(y ~ x, weights = exp(-((x - q) / h)^2 / 2)), data.frame(x = q))"
    assert_parity(
        ports.lwr(x, y, query, bandwidth=bandwidth), r.eval(code, x=x, y=y, q=query, h=bandwidth)
    )


@given(SEEDS, st.lists(st.integers(1, 4), min_size=2, max_size=300), st.booleans())
def test_weighted_sampling_with_ties(r, seed, weights, replace):
    n = len(weights)
    r.set_seed(seed)
    in_r = r.call("sample", n, n, replace=replace, prob=weights)
    assert_parity(RRandom(seed).sample(n, n, replace=replace, prob=weights), in_r)
