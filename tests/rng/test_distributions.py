import math

import numpy as np
import pandas as pd
import pytest

from pyport import RRandom, assert_parity

INF = math.inf
TOP = 2**32 - 1

# One row for each algorithm, and for each side of the limits between them.
LARGE_SAMPLES = [
    ("runif", 200_000, -2.5, 7.1),
    ("rnorm", 1_000_000, 5, 1.5),
    ("rlnorm", 200_000, 1, 2),
    ("rexp", 100_000, 3),
    *[("rgamma", 40_000, shape, 3) for shape in (0.001, 0.6, 1, 1.7, 3.686, 3.7, 13.022, 13.1)],
    *[("rbeta", 30_000, *shapes) for shapes in [(1, 1), (0.2, 3), (3, 0.2), (2, 3), (30, 1.1)]],
    ("rbeta", 10_000, 0.001, 0.002),
    *[("rpois", 40_000, mean) for mean in (0.1, 9.99, 10, 17.3, 400, 1e12)],
    *[("rbinom", 40_000, *law) for law in [(1, 0.5), (59, 0.5), (60, 0.5), (1000, 0.9)]],
    *[("rbinom", 40_000, *law) for law in [(10_000, 0.4), (2e9, 1e-8), (2**31 - 2, 0.5)]],
    *[("rbinom", 200, *law) for law in [(2**31 - 1, 0.5), (1e10, 1e-10), (1e12, 1 - 1e-12)]],
    ("rchisq", 10_000, 2.5),
    ("rchisq", 10_000, 3, 25),
    ("rt", 10_000, 4),
    ("rt", 10_000, 0.01),
    ("rt", 10_000, 4, 0),
    ("rbeta", 10_000, 2, 3, 1.5),
]

# The lengths are coprime, so that every combination comes up.
RECYCLED_AND_DEGENERATE = [
    ("runif", [0, 1, -3], [1, 2]),
    ("rnorm", [0, INF, -INF, 4, 2], [0, 1, 2.5]),
    ("rlnorm", [0, -INF, 800], [0, 1]),
    ("rexp", [1, INF, 0.01]),
    ("rgamma", [0, 0.5, 2, INF, 1e300], [0, 1, INF]),
    ("rbeta", [0, 1e-310, 0.5, 2, INF], [0, 1, 1e150, INF]),
    ("rchisq", [0, 1, 7.5], [0, 3]),
    ("rt", [INF, 1, 1e-300]),
    ("rt", [2, 9, 30], [0, -1.5]),
    ("rpois", [0, 2, 50, 1e300, 1e-300]),
    ("rbinom", [0, 1, 500], [0, 1, 0.3, 0.8, 1e-300]),
]


@pytest.mark.parametrize("call", LARGE_SAMPLES, ids=str)
def test_large_samples_are_identical(r, same_as_r, call):
    if call == ("rbinom", 200, 1e12, 1 - 1e-12) and r.version.startswith(("4.2.", "4.3.")):
        pytest.xfail(
            "R before 4.4 now and then returns `size` itself; see docs/reference/random-numbers.md"
        )
    same_as_r(RRandom(11), *call)


@pytest.mark.parametrize("call", RECYCLED_AND_DEGENERATE, ids=str)
def test_recycled_and_degenerate_parameters(same_as_r, call):
    name, *parameters = call
    same_as_r(RRandom(12), name, 300, *(np.array(each, dtype=float) for each in parameters))


def test_recycling_carries_on_through_long_results(same_as_r):
    means = np.arange(50_000.0)
    same_as_r(RRandom(1), "rnorm", 70_000, means, [1, 0, 2])
    same_as_r(RRandom(1), "rpois", 40_000, [1, 2, 30])


def test_keywords_are_rs(same_as_r):
    rng = RRandom(3)
    same_as_r(rng, "runif", n=5, max=3, min=2)
    same_as_r(rng, "rnorm", 5, sd=pd.Series([2.0, 3.0]), mean=np.arange(6.0).reshape(2, 3))
    same_as_r(rng, "rlnorm", 5, sdlog=2, meanlog=1)
    same_as_r(rng, "rgamma", 50, shape=2, scale=0.3)
    same_as_r(rng, "rgamma", 50, shape=2, rate=0.3)
    same_as_r(rng, "rbeta", 5, shape2=2, shape1=1, ncp=0)
    same_as_r(rng, "rt", 5, df=3, ncp=1)
    same_as_r(rng, "rbinom", 5, prob=0.2, size=9)
    same_as_r(rng, "rpois", 5, **{"lambda": 4})


@pytest.mark.parametrize("spelling", ["lambda_", "lam"])
def test_other_spellings_of_lambda(r, spelling):
    r.set_seed(1)
    assert_parity(RRandom(1).rpois(9, **{spelling: 4}), r.call("rpois", 9, 4))


@pytest.mark.parametrize("n", [1, 2.9, [7, 7, 7], np.array([4])], ids=str)
def test_n_is_read_as_r_reads_it(same_as_r, n):
    same_as_r(RRandom(1), "rnorm", n)


@pytest.mark.parametrize(("name", "dtype"), [("rnorm", float), ("rt", float), ("rpois", np.int64)])
def test_no_draws(name, dtype):
    rng = RRandom(1)
    draws = getattr(rng, name)(0, 1)
    assert (draws.shape, draws.dtype) == ((0,), dtype)
    assert np.array_equal(rng.random_seed, RRandom(1).random_seed)


@pytest.mark.parametrize("n", [6, 100], ids=["one at a time", "vectorised"])
def test_the_most_extreme_uniforms(same_as_r, rigged, n):
    words = [0, 0, 0, 5000, TOP, TOP, TOP, TOP - 5000, 2**31, 0, 1, 1]
    assert same_as_r(rigged(words), "runif", n)[0] > 0
    normals = same_as_r(rigged(words), "rnorm", n)
    assert normals[0] < -8
    assert normals[2] == INF


@pytest.mark.parametrize("word", [0, 1, 2**31, TOP])
@pytest.mark.parametrize(
    "call",
    [("rexp", 1), ("rgamma", 0.5), ("rbeta", 0.01, 2), ("rpois", 9.9), ("rbinom", 2e9, 1.4e-8)],
    ids=str,
)
def test_extreme_uniforms_in_rejection_methods(same_as_r, rigged, word, call):
    same_as_r(rigged([word, word]), call[0], 3, *call[1:])


def test_binomial_mass_at_zero_is_rounded_as_in_r(same_as_r, rigged):
    size, prob = 2e9, 2e-10
    near = int((1 - prob) ** size * 2**32)
    draws = same_as_r(rigged(range(near - 300, near + 300)), "rbinom", 600, size, prob)
    assert set(draws) == {0, 1}


def test_a_huge_binomial_that_rounding_would_decide_is_refused(rigged):
    # With an odd size and prob = 1/2, the median is exactly on a boundary.
    rng = rigged([12345, 2**31])
    before = rng.random_seed
    with pytest.raises(ValueError, match="rounding decides"):
        rng.rbinom(2, 3e9 + 1, 0.5)
    assert np.array_equal(rng.random_seed, before)
