"""The Mersenne Twister, seeded and scaled as R does it.

Whatever reads ahead puts the twister back, so between calls its state is always R's.
"""

from collections.abc import Callable, Iterator
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
# For a formula that serves both one draw and an array of them.
Value = TypeVar("Value", float, Floats)
# Draws the next variate of a distribution whose set-up has been done.
Sampler = Callable[[], float]

STATE_WORDS = 624
_WORD_SCALE = 2.0**-32
# R keeps its uniforms inside (0, 1): a zero word becomes half of 1 / (2^32 - 1).
_INSTEAD_OF_ZERO = 0.5 * 2.328306437080797e-10
# Small enough for a block's temporaries to stay in the processor's cache.
BLOCK = 1 << 13


def blocks(length: int) -> Iterator[slice]:
    for start in range(0, length, BLOCK):
        yield slice(start, min(start + BLOCK, length))


def to_uniforms(words: Integers) -> Floats:
    uniforms = words * _WORD_SCALE
    return np.maximum(uniforms, _INSTEAD_OF_ZERO, out=uniforms)


class Stream:
    def __init__(self) -> None:
        self._twister = np.random.MT19937(0)

    def seed(self, seed: int) -> None:
        """Fill the state from a congruential generator, whose first 51 values R passes over."""
        values = []
        for _ in range(51 + STATE_WORDS):
            seed = (69069 * seed + 1) % 2**32
            values.append(seed)
        self.restore(STATE_WORDS, np.array(values[-STATE_WORDS:], dtype=np.uint32))

    def save(self) -> tuple[int, NDArray[np.uint32]]:
        state = self._twister.state["state"]
        return state["pos"], state["key"]

    def restore(self, position: int, words: NDArray[np.uint32]) -> None:
        self._twister.state = {"bit_generator": "MT19937", "state": {"key": words, "pos": position}}

    def words(self, count: int) -> Integers:
        """The 32-bit outputs behind the next `count` uniforms."""
        return self._twister.random_raw(count).view(np.int64)

    def skip(self, count: int) -> None:
        self._twister.random_raw(count, output=False)

    def uniforms(self, count: int) -> Floats:
        return to_uniforms(self.words(count))

    def uniform(self) -> float:
        return self._twister.random_raw() * _WORD_SCALE or _INSTEAD_OF_ZERO
