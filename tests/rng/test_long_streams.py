"""The methods on arrays, across the edges of their windows and blocks."""

import math

import numpy as np
import pytest

from pyport import RRandom
from pyport.rng import rejection
from pyport.rng.recycling import FEW

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

TOP = 2**32 - 1
REJECTION = [
    ("rexp", 3),
    *[("rgamma", shape, 3) for shape in (0.6, 1, 3.6, 9, 40)],
    *[("rpois", mean) for mean in (10, 300)],
    *[("rbinom", *law) for law in [(60, 0.5), (1000, 0.7), (2e9, 0.4)]],
]
INVERSION = [("rpois", 9.9), ("rbinom", 50, 0.6), ("rbinom", 2e9, 1.4e-8)]
SHARES = np.random.default_rng(0).random(20_011)


@pytest.mark.parametrize("call", REJECTION + INVERSION, ids=str)
def test_several_windows(same_as_r, call):
    same_as_r(RRandom(21), call[0], 2 * rejection.WINDOW + 1, *call[1:])


@pytest.mark.parametrize("call", REJECTION, ids=str)
def test_windows_so_short_that_some_hold_no_whole_draw(same_as_r, monkeypatch, call):
    monkeypatch.setattr(rejection, "WINDOW", 1)
    same_as_r(RRandom(22), call[0], 2000, *call[1:])


@pytest.mark.parametrize("call", REJECTION + INVERSION, ids=str)
def test_either_side_of_the_change_from_loop_to_arrays(same_as_r, call):
    rng = RRandom(23)
    for count in (FEW - 1, FEW, FEW - 1):
        same_as_r(rng, call[0], count, *call[1:])


@pytest.mark.parametrize("call", REJECTION + INVERSION, ids=str)
def test_extreme_uniforms(same_as_r, rigged, call):
    """Powers of two are the exponential's edge case, and the largest make inversion try again."""
    words = np.random.default_rng(1).choice([0, 1, 2**30, 2**31, TOP - 1, TOP], 600)
    words[::2] = np.random.default_rng(2).integers(0, TOP, 300)
    same_as_r(rigged(words), call[0], 700, *call[1:])


def runs(*values):
    return np.repeat(np.array(values, float), np.resize([FEW + 50, 3, FEW, 1, FEW], len(values)))


VECTORS = {
    "rates": ("rexp", np.where(SHARES < 0.1, math.inf, SHARES)),
    "rates of a small shape": ("rgamma", 0.4, SHARES),
    "rates of a large shape": ("rgamma", 1.5, SHARES),
    "degenerate rates": ("rgamma", 1.5, runs(0, 1, math.inf, 2, 1e-308)),
    "runs of shapes": ("rgamma", runs(0.5, 2, 0, 7, math.inf, 3, 1, 1e300, 2, 1e-310)),
    "runs of df": ("rchisq", runs(1, 2, 0, 7, 30)),
    "probs": ("rbinom", 1, SHARES.round(2)),
    "sizes and probs": ("rbinom", np.arange(59.0), SHARES.round(1)),
    "sizes": ("rbinom", np.arange(59.0), 0.7),
    "no chance": ("rbinom", np.arange(59.0), 1),
    "runs of sizes": ("rbinom", runs(500, 9, 0, 70, 20), 0.8),
    "small means": ("rpois", 10 * SHARES),
    "runs of means": ("rpois", runs(50, 2, 0, 11, 3, 1e300, 1, 1e-300)),
}


@pytest.mark.parametrize("call", VECTORS.values(), ids=VECTORS)
def test_vector_parameters(same_as_r, call):
    longest = max(np.size(each) for each in call[1:])
    rng = RRandom(24)
    for count in (FEW, longest + 2000):
        same_as_r(rng, call[0], count, *call[1:])
