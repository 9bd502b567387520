"""Shrink a long input to a few rows on which it still fails."""

import time
from collections.abc import Callable, Sequence

import numpy as np

# Of the ways to drop a run of rows, so many are tried in one round.
_MOST_AT_ONCE = 16


def fewest_rows(
    count: int, first_failing: Callable[[Sequence[np.ndarray]], int | None], deadline: float
) -> np.ndarray:
    """The fewest rows found to fail. `first_failing` gives the first failing selection's index."""
    rows, run = np.arange(count), max(1, count // 2)
    starts = [np.arange(size) for size in (1, 2, 3) if size < count]
    if starts and (at := first_failing(starts)) is not None:
        rows, run = starts[at], 1
    while len(rows) > 1 and time.monotonic() < deadline:
        places = range(0, len(rows), run)[::-1][:_MOST_AT_ONCE]
        fewer = [np.delete(rows, slice(start, start + run)) for start in places]
        if (at := first_failing(fewer)) is not None:
            rows = fewer[at]
            run = min(run, max(1, len(rows) // 2))
        elif run == 1:
            break
        else:
            run //= 2
    return rows
