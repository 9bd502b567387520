import copy
import pickle
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from pyport import RRandom, assert_parity


@pytest.mark.parametrize("seed", [0, 1, -1, 2**31 - 1, 1 - 2**31, 7.9, -7.9, np.int8(-128)])
def test_seeding(r, seed):
    expected = r.eval("set.seed(seed); .Random.seed", seed=float(seed))
    assert_parity(RRandom(seed).random_seed, expected)


def test_reseeding_keeps_the_sample_kind(r):
    rng = RRandom(1)
    rng.sample_kind = "Rounding"
    rng.set_seed(2)
    expected = r.eval(
        "suppressWarnings(RNGkind(sample.kind = 'Rounding')); set.seed(2); .Random.seed"
    )
    assert_parity(rng.random_seed, expected)


def test_a_stream_begun_in_r_carries_on(r):
    state = r.eval("suppressWarnings(RNGversion('3.5.0')); set.seed(1); rexp(999); .Random.seed")
    rng = RRandom.from_random_seed(state)
    assert rng.sample_kind == "Rounding"
    assert_parity(rng.sample(1000), r.call("sample", 1000))


def test_a_state_word_that_r_shows_as_na_crosses_both_ways(r, same_as_r):
    state = r.eval("set.seed(1); .Random.seed[10] <- NA; .Random.seed")
    rng = RRandom.from_random_seed(state)
    assert_parity(pickle.loads(pickle.dumps(rng)).runif(700), r.call("runif", 700), exact=True)
    same_as_r(rng, "runif", 700)


@pytest.mark.parametrize(
    "kind", ["'Wichmann-Hill'", '"L\'Ecuyer-CMRG"', "normal.kind = 'Box-Muller'"]
)
def test_other_generators_are_refused(r, kind):
    state = r.eval(f"set.seed(1, {kind}); .Random.seed")
    with pytest.raises(ValueError, match="Mersenne-Twister"):
        RRandom.from_random_seed(state)


@pytest.mark.parametrize(
    "duplicate", [copy.copy, copy.deepcopy, lambda rng: pickle.loads(pickle.dumps(rng))]
)
def test_copies_carry_on_independently(duplicate):
    rng = RRandom(1, "Rounding")
    rng.rnorm(7)
    twin = duplicate(rng)
    assert np.array_equal(twin.sample(50), rng.sample(50))


def test_the_generator_loads_nothing_of_the_harness():
    script = "import sys, pyport; pyport.RRandom(1).rnorm(1); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert "pyport.rng" in loaded
    assert not {"pyport.session", "pandas", "rpy2"} & set(loaded)


def vectors(low, high, *special):
    return st.lists(st.floats(low, high) | st.sampled_from([low, *special]), min_size=1, max_size=3)


def call(name, *parameters):
    return st.tuples(st.just(name), st.integers(3, 400), *parameters)


@st.composite
def weighted_samples(draw):
    n = draw(st.integers(2, 400))
    prob = np.resize([1.0, *draw(vectors(0.0, 5.0, 1.0))], n)
    replace = draw(st.booleans())
    return "sample", n, draw(st.integers(1, 500 if replace else max(n // 4, 1))), replace, prob


positive = vectors(0.0, 50.0, 1.0)
calls = st.one_of(
    call("runif", vectors(-5.0, 1.0, 1.0), vectors(1.0, 9.0)),
    call("rnorm", positive, positive),
    call("rlnorm", positive, positive),
    call("rexp", vectors(0.01, 50.0)),
    call("rgamma", positive, vectors(0.01, 50.0)),
    call("rbeta", positive, positive),
    call("rchisq", positive, positive),
    call("rt", vectors(0.5, 50.0)),
    call("rpois", positive),
    call("rbinom", st.integers(0, 3000), vectors(0.0, 1.0, 0.5, 1.0)),
    call("sample"),
    call("sample", st.integers(1, 900), st.just(True)),
    weighted_samples(),
)


# Each example reseeds R, so sharing one session between them is safe.
@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    seed=st.integers(1 - 2**31, 2**31 - 1),
    kind=st.sampled_from(["Rejection", "Rounding"]),
    sequence=st.lists(calls, min_size=3, max_size=10),
)
def test_after_any_sequence_of_calls_the_state_is_rs(r, seed, kind, sequence):
    r.eval("suppressWarnings(set.seed(seed, sample.kind = kind))", seed=seed, kind=kind)
    rng = RRandom(seed, kind)
    for name, *args in sequence:
        assert_parity(getattr(rng, name)(*args), np.atleast_1d(r.call(name, *args)), exact=True)
    assert_parity(rng.random_seed, r.eval(".Random.seed"))
