import math

import numpy as np
import pandas as pd
import pytest

from pyport import RRandom

NAN, INF = math.nan, math.inf
STATE = RRandom(9).random_seed.tolist()

BAD_VALUES = [
    ("runif", (-1,), "n must be"),
    ("runif", (INF,), "n must be"),
    ("runif", (20_000, 0, [1] * 19_999 + [-1]), "max must be at least min"),
    ("runif", (1, -INF), "min must be finite"),
    ("rnorm", (2, 0, [1, -1]), "sd must be 0 or more; got -1"),
    ("rnorm", (1, NAN), "mean has missing"),
    ("rnorm", (2, np.ma.masked_equal([1, 2], 2)), "mean has missing"),
    ("rnorm", (1, []), "mean is empty"),
    ("rlnorm", (1, 0, INF), "sdlog must be finite"),
    ("rexp", (1, 0), "rate must be above 0"),
    ("rgamma", (1, -1), "shape must be"),
    ("rgamma", (1, 1, -1), "rate must be"),
    ("rgamma", (1, 1, -0.0), "rate must be"),
    ("rbeta", (1, 1, 1e200), "shape2 must be at most"),
    ("rbeta", (1, 1, 1, -1), "ncp must be"),
    ("rchisq", (1, INF), "df must be finite"),
    ("rt", (1, 0), "df must be above 0"),
    ("rt", (1, INF, 1), "df must be finite when ncp"),
    ("rt", (1, [1, 2], 1), "df has more than n"),
    ("rbinom", (1, 2.5, 0.5), "size must be a whole"),
    ("rbinom", (1, 1e13, 0.5), "size must be at most"),
    ("rbinom", (1, 2, 1.5), "prob must be at most 1"),
    ("rpois", (1, -1), "lambda_ must be"),
    ("sample", (3, 4), "replace=True"),
    ("sample", ([], 1, True), "x is empty"),
    ("sample", (2.5,), "whole number"),
    ("sample", (10**30, 1), "up to 4.5e15"),
    ("sample", (3, [1, 2]), "size must be one"),
    ("sample", (3, 1, True, [1, 1]), "prob has 2 values but x has 3"),
    ("sample", (2, 1, True, [1, -1]), "prob must be 0 or more"),
    ("sample", (2, 1, True, [1, NAN]), "prob has missing"),
    ("sample", (2, 1, True, [0, 0]), "prob has no positive"),
    ("sample", (2, 1, True, [1e308, 1e308]), "prob is too large"),
    ("sample", (3, 2, False, [1, 0, 0]), "1 of prob are positive"),
    ("set_seed", (2**31,), "seed must be within"),
    ("set_seed", (-(2**31),), "seed must be within"),
    ("set_seed", (NAN,), "seed must be within"),
    ("set_seed", (5, "rounding"), "sample_kind must be"),
    ("__setattr__", ("random_seed", STATE[:-1]), "626 values"),
    ("__setattr__", ("random_seed", [403, 625, *STATE[2:]]), "not a state"),
    ("__setattr__", ("random_seed", [403, 624] + [0] * 624), "not a state"),
    ("__setattr__", ("random_seed", [*STATE[:-1], 2**31]), "32-bit"),
    ("__setattr__", ("random_seed", [*STATE[:-1], 0.5]), "32-bit"),
]
BAD_TYPES = [
    ("rnorm", ((2, 3),), "not a shape"),
    ("rnorm", ("3",), "n must hold"),
    ("rnorm", (1, None), "mean must hold"),
    ("rgamma", (1, 1, 2, 3), "rate and scale"),
    ("rpois", (1,), "mean exactly once"),
    ("sample", ({1, 2},), "pass a list"),
    ("sample", (pd.DataFrame({"a": [1, 2]}),), "data frame"),
    ("sample", (2, 1, np.array([0.5, 0.5])), "replace must be"),
    ("set_seed", (None,), "seed must be an integer"),
    ("__setattr__", ("random_seed", 1), ".Random.seed vector"),
]


@pytest.mark.parametrize(
    ("error", "method", "args", "message"),
    [(ValueError, *row) for row in BAD_VALUES] + [(TypeError, *row) for row in BAD_TYPES],
)
def test_a_refusal_says_why_and_leaves_the_stream_alone(error, method, args, message):
    rng = RRandom(1)
    with pytest.raises(error, match=message):
        getattr(rng, method)(*args)
    assert np.array_equal(rng.random_seed, RRandom(1).random_seed)


def test_rpois_names_an_unknown_keyword():
    with pytest.raises(TypeError, match="no argument 'mu'"):
        RRandom(1).rpois(1, mu=2)
