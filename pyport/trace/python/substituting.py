"""Give a running port R's value at a step, and try one after another from a fork."""

import os
import pickle
import sys
import threading
from collections import Counter
from collections.abc import Callable, Sequence
from multiprocessing.connection import Connection
from typing import Any

from pyport.sources.site import Site
from pyport.system.host import host
from pyport.trace.interventions import Substitute

# These keep threads of their own, which a fork would wait for in vain.
_THREADED = {"polars", "duckdb", "torch", "jax", "numba", "tensorflow", "xgboost", "lightgbm"}


class Substituter:
    """Replaces watched values with R's, and passes the others through.

    At the step of `pause`, it takes further substitutes from `requests`. Where that is safe, it
    forks for each, and waits there for the next.
    """

    def __init__(
        self,
        substitutes: Sequence[Substitute],
        pause: Substitute | None,
        requests: int,
        fork: Callable[[], int],
    ) -> None:
        self._substitutes, self._pause = [*substitutes], pause
        self._requests, self._fork = requests, fork
        self._turns = Counter[tuple[Site, str]]()

    def __call__(self, site: Site, name: str, value: Any) -> Any:
        turn = self._turns[site, name]
        self._turns[site, name] += 1
        if self._pause and (self._pause.site, self._pause.name) == (site, name):
            self._pause = None
            self._wait(Connection(self._requests))
        for substitute in self._substitutes:
            if (substitute.site, substitute.name) == (site, name) and turn in substitute.turns:
                value = _substituted(value, *pickle.loads(substitute.turns[turn]))
        return value

    def _wait(self, parent: Connection) -> None:
        parent.send(is_safe := _may_fork())
        while True:
            more = parent.recv()
            if not is_safe or not (pid := self._fork()):
                self._substitutes += more
                return
            parent.send(os.waitpid(pid, 0)[1])


def _may_fork() -> bool:
    """Whether it is safe to fork: no threads, and no open file whose position would be shared."""
    if threading.active_count() > 1 or not _THREADED.isdisjoint(sys.modules):
        return False
    return not host.may_have_open_file(lowest=3)


def _substituted(value: Any, rows: Any, columns: dict[tuple[int, str], Any]) -> Any:
    """A value with R's rows and columns put in. `columns` are keyed by position and name."""
    import numpy as np

    first = next(iter(columns.values()))
    if hasattr(value, "iloc"):
        value = value.take(rows).copy()
        if value.ndim == 1:
            return type(value)(_like(value, first), value.index, name=value.name)
        for (at, _), content in columns.items():
            value.isetitem(at, _like(value.iloc[:, at], content))
        return value
    if type(value).__module__.startswith("polars"):
        series = sys.modules["polars"].Series
        if not hasattr(value, "columns"):
            return series(value.name, first.tolist(), strict=False)
        new = (
            series(name, own.tolist(), strict=False).cast(value[name].dtype, strict=False)
            if own.dtype == object
            else series(name, _like(value[name].to_numpy(), own))
            for (_, name), own in columns.items()
        )
        return value[rows].with_columns(new)
    if isinstance(value, dict):
        if len(rows) == 1 and all(name in value for _, name in columns):
            return value | {name: own.item() for (_, name), own in columns.items()}
        keys = [*value]
        return type(value)(value) | dict(
            zip((keys[row] for row in rows), first.tolist(), strict=True)
        )
    array = np.asarray(value)
    if array.ndim == 2:
        array = array[rows].astype(float)
        for (at, _), content in columns.items():
            array[:, at] = content
    else:
        array = _like(array, first).reshape(-1 if array.ndim else ())
    if isinstance(value, np.ndarray | np.generic):
        return array[()]
    return tuple(array.tolist()) if isinstance(value, tuple) else array.tolist()


def _like(old: Any, new: Any) -> Any:
    """Cast new values to the old integer, boolean, date or categorical type, where they fit it."""
    if new.dtype.kind == old.dtype.kind == "M" and not getattr(old.dtype, "tz", None):
        return new.astype(old.dtype)
    if new.dtype.kind == "f" and old.dtype.kind in "iub" and (new % 1 == 0).all():
        return new.astype(bool if old.dtype.kind == "b" else int)
    if str(old.dtype) == "category" and {*new} <= {*old.cat.categories}:
        return sys.modules["pandas"].Categorical(new, dtype=old.dtype)
    return new
