"""Positions in 0..n-1, drawn with given probabilities."""

import numpy as np

from pyport.rng.stream import Floats, Integers, Stream, blocks, to_uniforms
from pyport.rng.uniform_sampling import each_with_a_uniform

_GUIDE_BITS = 14


def with_replacement(stream: Stream, p: Floats, size: int, rounding: bool) -> Integers:
    # The rule in ?sample: more than 200 "reasonably probable" values.
    if np.count_nonzero(len(p) * p > 0.1) > 200:
        return _by_alias(stream, p, size, rounding)
    return _by_inversion(stream, p, size)


def without_replacement(stream: Stream, p: Floats, size: int) -> Integers:
    order = _descending_order(p)
    p = p[order]
    result = np.empty(size, dtype=np.int64)
    mass = 1.0
    for draw, uniform in enumerate(stream.uniforms(size).tolist()):
        last = len(p) - draw - 1
        # Summed afresh, since subtracting from the old sums would round differently.
        pick = p[:last].cumsum().searchsorted(mass * uniform)
        result[draw] = order[pick]
        mass -= p[pick]
        p[pick:last] = p[pick + 1 : last + 1]
        order[pick:last] = order[pick + 1 : last + 1]
    return result


def _by_inversion(stream: Stream, p: Floats, size: int) -> Integers:
    order = _descending_order(p)
    bounds = p[order[:-1]].cumsum()
    if size < 1 << _GUIDE_BITS:
        return order[bounds.searchsorted(stream.uniforms(size))]
    # A word's top bits settle most draws. Only slices of (0, 1) that hold a bound need a search.
    at_edges = bounds.searchsorted(np.linspace(0, 1, (1 << _GUIDE_BITS) + 1))
    guide = np.where(at_edges[:-1] == at_edges[1:], order[at_edges[:-1]], -1)
    result = np.empty(size, dtype=np.int64)
    for block in blocks(size):
        words = stream.words(block.stop - block.start)
        picks = guide.take(words >> (32 - _GUIDE_BITS))
        unsettled = np.flatnonzero(picks < 0)
        picks[unsettled] = order[bounds.searchsorted(to_uniforms(words[unsettled]))]
        result[block] = picks
    return result


def _by_alias(stream: Stream, p: Floats, size: int, rounding: bool) -> Integers:
    cutoffs, aliases = _alias_table(p)
    result = np.empty(size, dtype=np.int64)
    if rounding:
        for block in blocks(size):
            points = stream.uniforms(block.stop - block.start) * len(p)
            cells = points.astype(np.int64)
            result[block] = np.where(points < cutoffs[cells], cells, aliases[cells])
        return result
    own = np.arange(len(p))
    # Looking the outcome up is several times faster than branching on a random test.
    shares, outcomes = cutoffs - own, np.column_stack([aliases, own]).ravel()
    filled = 0
    for cells, uniforms in each_with_a_uniform(stream, len(p), size):
        stays = uniforms < shares.take(cells)
        result[filled : filled + len(cells)] = outcomes.take(2 * cells + stays)
        filled += len(cells)
    return result


def _alias_table(p: Floats) -> tuple[Floats, Integers]:
    """Walker's method (Ripley 1987): cell i gives i up to its cutoff, and its alias beyond."""
    n = len(p)
    scaled = p * n
    short = np.flatnonzero(scaled < 1)
    queue = short.tolist() + np.flatnonzero(scaled >= 1)[::-1].tolist()
    shares = scaled.tolist()
    aliases = list(range(n))
    next_donor = len(short)
    if 0 < next_donor < n:
        # A donor left with less than a full cell is already in line to be topped up.
        for cell in queue[:-1]:
            donor = aliases[cell] = queue[next_donor]
            shares[donor] += shares[cell] - 1
            if shares[donor] < 1:
                next_donor += 1
                if next_donor == n:
                    break
    # R adds the cell's number under either sample kind, and the rounding of that decides ties.
    return np.array(shares) + np.arange(n), np.array(aliases)


def _descending_order(p: Floats) -> Integers:
    order = np.argsort(-p)
    if np.diff(p[order]).all():
        return order
    return np.array(_heap_order(p.tolist()))


def _heap_order(keys: list[float]) -> list[int]:
    """Heapsort, largest first. It is unstable, and R's draws depend on where it leaves ties."""
    heap = list(range(len(keys)))

    def sift_down(item: int, hole: int, end: int) -> None:
        key = keys[item]
        while (child := 2 * hole + 1) < end:
            if child + 1 < end and keys[heap[child]] > keys[heap[child + 1]]:
                child += 1
            if key <= keys[heap[child]]:
                break
            heap[hole] = heap[child]
            hole = child
        heap[hole] = item

    for root in reversed(range(len(heap) // 2)):
        sift_down(heap[root], root, len(heap))
    for end in reversed(range(1, len(heap))):
        item, heap[end] = heap[end], heap[0]
        sift_down(item, 0, end)
    return heap
