"""Positions in 0..n-1, all equally likely."""

import math

import numpy as np

from pyport.rng.stream import BLOCK, Integers, Stream, blocks

INT_MAX = 2**31 - 1
_HASHING_ABOVE = 10**7


def with_replacement(stream: Stream, n: int, size: int, rounding: bool) -> Integers:
    result = np.empty(size, dtype=np.int64)
    if rounding:
        for block in blocks(size):
            result[block] = _rounded(stream, n, block.stop - block.start)
        return result
    filled = 0
    while filled < size:
        candidates = _candidates(stream, _bits(n), min(size - filled, BLOCK))
        accepted = candidates.compress(candidates < n)
        result[filled : filled + len(accepted)] = accepted
        filled += len(accepted)
    return result


def without_replacement(stream: Stream, n: int, size: int, rounding: bool) -> Integers:
    if n > _HASHING_ABOVE and size <= n / 2:
        return _redrawing_repeats(stream, n, size, rounding)
    # The last member of the pool fills the gap that each pick leaves.
    pool = np.arange(n, dtype=np.int64)
    members = pool.data
    left = n
    while left > n - size:
        for pick in _shrinking_picks(stream, left, min(left - (n - size), BLOCK), rounding):
            left -= 1
            members[pick], members[left] = members[left], members[pick]
    return pool[left:][::-1].copy()


def _shrinking_picks(stream: Stream, n: int, at_most: int, rounding: bool) -> list[int]:
    """Some picks, the first from n positions, the next from n - 1, and so on."""
    if rounding:
        return (stream.uniforms(at_most) * np.arange(n, n - at_most, -1)).astype(np.int64).tolist()
    bits = _bits(n)
    sizes_with_these_bits = n - (1 << bits) // 2
    picks = []
    for candidate in _candidates(stream, bits, min(at_most, sizes_with_these_bits)).tolist():
        if candidate < n:
            picks.append(candidate)
            n -= 1
    return picks


def _redrawing_repeats(stream: Stream, n: int, size: int, rounding: bool) -> Integers:
    """What `sample.int(useHash = TRUE)` does."""
    seen: dict[int, None] = {}
    while len(seen) < size:
        picks = with_replacement(stream, n, min(size - len(seen), BLOCK), rounding)
        seen.update(dict.fromkeys(picks.tolist()))
    return np.fromiter(seen, dtype=np.int64, count=size)


def _bits(n: int) -> int:
    # Not bit_length: just above a huge power of two, the logarithm rounds down in R too.
    return math.ceil(math.log2(n))


def _candidates(stream: Stream, bits: int, count: int) -> Integers:
    """Numbers below 2^bits, put together from the top 16 bits of successive words."""
    pieces = bits // 16 + 1
    digits = stream.words(count * pieces) >> 16
    value = digits[::pieces]
    for piece in range(1, pieces):
        value = value << 16 | digits[piece::pieces]
    return value & ((1 << bits) - 1)


def _rounded(stream: Stream, n: int, count: int) -> Integers:
    if n > INT_MAX:
        pairs = stream.uniforms(2 * count)
        uniforms = (np.floor(2.0**25 * pairs[::2]) + pairs[1::2]) / 2.0**25
    else:
        uniforms = stream.uniforms(count)
    return (float(n) * uniforms).astype(np.int64)
