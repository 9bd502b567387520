import numpy as np
import pandas as pd
import pytest

from pyport import RRandom, assert_parity

both_kinds = pytest.mark.parametrize("kind", ["Rejection", "Rounding"])


def tied(n):
    return np.arange(n) % 7 / 10


@both_kinds
@pytest.mark.parametrize("n", [1, 2, 10, 2**15, 2**15 + 1, 70_000])
def test_permutations(same_as_r, kind, n):
    same_as_r(RRandom(1, kind), "sample", n)


@both_kinds
@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize(
    "n", [2**16, 1e7, 1e7 + 1, 2**31 - 1, 2.0**31, 2.0**31 + 1, 2.0**50 + 1, 4.5e15]
)
def test_large_populations(same_as_r, kind, n, replace):
    same_as_r(RRandom(2, kind), "sample", n, 20_000, replace)


@both_kinds
@pytest.mark.parametrize("n", [2, 100, 234, 235, 1024, 2**15, 2**15 + 1])
@pytest.mark.parametrize("size", [1, 40_000])
def test_tied_weights_with_replacement(same_as_r, kind, n, size):
    # 234 and 235 have 200 and 201 positive weights: either side of the switch to aliases.
    same_as_r(RRandom(3, kind), "sample", n, size, True, tied(n))


@pytest.mark.parametrize("replace", [False, True])
@pytest.mark.parametrize(
    "prob",
    [tied(700), np.ones(600), np.sqrt(np.arange(1.0, 601)), 0.5 ** np.arange(600.0)],
    ids=["tied", "equal", "distinct", "vanishing"],
)
def test_kinds_of_weights(same_as_r, prob, replace):
    rng = RRandom(4)
    same_as_r(rng, "sample", len(prob), 600, replace, prob)
    same_as_r(rng, "sample", len(prob), 1, replace, prob)


@pytest.mark.parametrize(("size", "replace"), [(4, False), (4, True), (20_000, True)])
def test_a_uniform_exactly_on_a_boundary(same_as_r, rigged, size, replace):
    same_as_r(rigged([2**31, 2**31 + 1, 3 * 2**30, 0]), "sample", 4, size, replace, [4, 2, 1, 1])


def test_a_uniform_within_rounding_of_an_alias_cutoff(same_as_r, rigged):
    words = [word for cell in range(300) for word in (cell << 16, 2**31)]
    for unit in (0.1, 0.3, 0.7, 1.1):
        same_as_r(rigged(words), "sample", 300, 300, True, np.tile([unit, 3 * unit], 150))


@both_kinds
@pytest.mark.parametrize("n", [100, 300])
def test_one_long_draw_equals_many_short_ones_in_r(r, kind, n):
    expected = r.eval(
        "suppressWarnings(set.seed(5, sample.kind = kind));"
        "c(replicate(200, sample(n, n, TRUE, w)))",
        kind=kind,
        n=n,
        w=tied(n),
    )
    assert_parity(RRandom(5, kind).sample(n, 200 * n, True, tied(n)), expected)


@pytest.mark.parametrize(
    "x",
    [
        [10, 20, 30],
        [0.5],
        -3,
        "word",
        ["ğ", "b", "c"],
        [True, False],
        np.arange(6.0).reshape(2, 3),
        pd.Series([4.5, 5.5, 6.5]),
    ],
    ids=repr,
)
def test_populations(same_as_r, x):
    same_as_r(RRandom(6), "sample", x, 12, replace=True)


@pytest.mark.parametrize(
    "x",
    [range(9, 0, -3), (1, "a", None), [[1, 2], [3, 4], [5, 6]], pd.Series(list("abc"), [2, 0, 1])],
    ids=["range", "mixed", "nested", "labelled"],
)
def test_python_sequences_are_sampled_by_position(r, x):
    r.set_seed(7)
    assert RRandom(7).sample(x).tolist() == [list(x)[i - 1] for i in r.call("sample", 3)]


def test_a_lone_number_in_a_list_follows_r_with_a_warning(same_as_r):
    with pytest.warns(UserWarning, match=r"from 1\.\.5"):
        same_as_r(RRandom(1), "sample", [5])


def test_a_fractional_size_is_truncated(same_as_r):
    same_as_r(RRandom(1), "sample", 11, 0.7 * 11)


def test_empty_samples_draw_nothing():
    rng = RRandom(1)
    for draws in (rng.sample([]), rng.sample(5, 0), rng.sample(2, 0, True, [1, 1])):
        assert draws.shape == (0,)
    assert np.array_equal(rng.random_seed, RRandom(1).random_seed)


def test_the_callers_arrays_are_left_alone():
    x, prob = np.arange(4), np.array([0.1, 0.4, 0.2, 0.3])
    RRandom(1).sample(x, prob=prob)
    assert (x.tolist(), prob.tolist()) == ([0, 1, 2, 3], [0.1, 0.4, 0.2, 0.3])
