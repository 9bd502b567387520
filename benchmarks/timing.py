"""Timing and printing for the benchmarks."""

import os
import platform
import time
import tracemalloc
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from pyport import R


class Timed(NamedTuple):
    seconds: float
    result: Any


def best_of(repeats: int, work: Callable[[], Any]) -> Timed:
    """The shortest run, which is the one least disturbed by the rest of the machine."""
    shortest = float("inf")
    for _ in range(repeats):
        start = time.perf_counter()
        result = work()
        shortest = min(shortest, time.perf_counter() - start)
    return Timed(shortest, result)


def best_in_r(repeats: int, r: R, code: str) -> Timed:
    """Timed by R's own clock, so that moving the data is not counted against R."""
    timing = f"system.time(timed_result <- {{ {code} }})[['elapsed']]"
    return Timed(min(r.eval(timing) for _ in range(repeats)), r.eval("timed_result"))


def extra_megabytes(work: Callable[[], Any]) -> float:
    """The peak of Python's and numpy's allocations during `work`, less the result that remains."""
    tracemalloc.start()
    try:
        result = work()
        remaining, peak = tracemalloc.get_traced_memory()
        del result
    finally:
        tracemalloc.stop()
    return (peak - remaining) / 1e6


def duration(seconds: float) -> str:
    return f"{seconds:.3g} s" if seconds >= 1 else f"{seconds * 1000:.3g} ms"


def print_machine(r: R) -> None:
    print(
        f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores, "
        f"Python {platform.python_version()}, R {r.eval('format(getRversion())')}\n"
    )


def print_table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """As Markdown, ready for docs/performance.md."""
    widths = [max(map(len, column)) for column in zip(header, *rows, strict=True)]
    for cells in (header, ["-" * width for width in widths], *rows):
        print("|", " | ".join(map(str.ljust, cells, widths)), "|")
    print()
