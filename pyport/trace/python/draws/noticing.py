"""Tell when a Python program has drawn random numbers from any generator other than RRandom.

A first run leaves the generators as they are, so there it goes by their states and by the code.
"""

import sys
from collections.abc import Mapping, Sequence
from typing import Any

from pyport.sources.site import Site
from pyport.trace.draws import Sharing
from pyport.trace.kinds import Role
from pyport.trace.python.draws.table import Table
from pyport.trace.python.points import Point

_GENERATORS = {"Generator", "RandomState", "Random"}
# A call with one of these makes a generator of its own, and drops it at once.
_SEEDED_CALLS = frozenset({"random_state", "default_rng", "RandomState", "rvs"})
# What these run may draw unseen: in another process, or in torch's or numba's code.
_ELSEWHERE = frozenset({"Parallel", "rand", "randn", "randperm", "multinomial"})
_RUNNERS = {"Pool", "ProcessPoolExecutor", "Parallel", "CPUDispatcher"}
# polars has a generator of its own, whose state cannot be seen.
_SAMPLING = frozenset({"sample", "shuffle"})


class DrawWatch:
    """Tells which statements draw random numbers. `table` is set in a run with R's draws."""

    def __init__(self) -> None:
        self.table: Table | None = None
        self._state = _shared_state()
        self._generator_used = False

    def notice(self, value: Any, point: Point) -> None:
        """Note whether a value that the running statement reads is a generator or runs workers."""
        kind = type(value)
        if kind.__name__ in _GENERATORS and kind.__module__.split(".")[0] in ("numpy", "random"):
            self._generator_used = True
        self._generator_used |= kind.__name__ in _RUNNERS

    def sharing(
        self, statements: Mapping[tuple[str, int], int], points: Sequence[Point]
    ) -> Sharing:
        def site_at(file: str, line: int) -> Site | None:
            return points[statements[file, line]].site if (file, line) in statements else None

        return self.table.sharing(site_at) if self.table else Sharing()

    def requests(self) -> tuple[int, ...]:
        """The numbers of the requests that have been made and not yet settled."""
        return (*self.table.pending,) if self.table else ()

    def happened(self, point: Point) -> bool:
        if self.requests():
            return True
        if not _makes_calls(point) or "seed" in point.syntax.calls:
            return False
        if (
            self._generator_used
            or point.syntax.words & _SEEDED_CALLS
            or point.syntax.calls & _ELSEWHERE
        ):
            return True
        if "polars" in sys.modules and point.syntax.calls & _SAMPLING:
            return True
        # A generator that was not there before has only been imported, unless the code names it:
        # numpy imports its own when it is first used.
        now = _shared_state()
        if "numpy" in now.keys() - self._state.keys() and "random" in point.syntax.words:
            return True
        return any(self._state.get(name, state) != state for name, state in now.items())

    def settle(self, point: Point, observed: tuple[int, ...] = ()) -> None:
        """Reset after a statement. `observed` are the requests that an event has recorded."""
        for number in observed:
            assert self.table
            self.table.pending.pop(number, None)
        if _makes_calls(point) or point.role is Role.IMPORT:
            self._state = _shared_state()
        self._generator_used = False


def _makes_calls(point: Point) -> bool:
    return any(map(str.isidentifier, point.syntax.calls))


def _shared_state() -> dict[str, Any]:
    states = {}
    if get_state := getattr(sys.modules.get("numpy.random"), "get_state", None):
        state = get_state(legacy=False)["state"]
        states["numpy"] = (state["pos"], int(state["key"][0])) if "key" in state else str(state)
    if getstate := getattr(sys.modules.get("random"), "getstate", None):
        words = getstate()[1]
        states["random"] = (words[0], words[-1])
    return states
