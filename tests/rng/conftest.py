import numpy as np
import pytest

from pyport import RRandom, assert_parity


@pytest.fixture
def same_as_r(r):
    """Make one call on both sides from the same state: draws and final states must be identical."""

    def check(rng, name, *args, **kwargs):
        r.eval("NULL", **{".Random.seed": rng.random_seed})
        expected = np.atleast_1d(r.call(name, *args, **kwargs))
        draws = getattr(rng, name)(*args, **kwargs)
        assert_parity(
            {"draws": draws, "state": rng.random_seed},
            {"draws": expected, "state": r.eval(".Random.seed")},
            exact=True,
        )
        return draws

    return check


def _untemper(word):
    """The state word from which the Mersenne Twister outputs `word`."""
    for shift, mask in [(-18, 0xFFFFFFFF), (15, 0xEFC60000), (7, 0x9D2C5680), (-11, 0xFFFFFFFF)]:
        before = word
        for _ in range(5):
            before = word ^ ((before << shift if shift > 0 else before >> -shift) & mask)
        word = before
    return word


@pytest.fixture
def rigged():
    """A generator whose next uniforms are `words / 2**32`, to reach one-in-a-billion branches."""

    def make(words, sample_kind="Rejection"):
        state = RRandom(1, sample_kind).random_seed
        state[1] = 1
        untempered = np.array([_untemper(int(word)) for word in words], dtype=np.uint32)
        state[3 : 3 + len(words)] = untempered.view(np.int32)
        return RRandom.from_random_seed(state)

    return make
