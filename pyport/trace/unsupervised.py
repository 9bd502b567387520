"""The files of one comparison, on a system that can neither show a program copies nor stop it.

Only the files that the code names and that the tracers see are known here.
"""

import contextlib
import filecmp
import os
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import replace

from pyport.settings import ScriptPair
from pyport.sources.project import files_named
from pyport.system.changing import LARGEST_IN_PLACE
from pyport.system.layers import DISK, Changes, Layer, View, differences
from pyport.system.supervisor import Supervisor
from pyport.trace.model import Trace
from pyport.trace.workspace import Effects, apply


class Unsupervised:
    """A stand-in for `Workspace` that does what it can by moving real files."""

    r = None

    def __init__(self, pair: ScriptPair, scratch: str, rerun: bool | None) -> None:
        self._scratch, self._rerun = scratch, rerun
        self.effects, self.notes = Effects(), list[str]()
        named = (str(path) for path in files_named(pair) if path.stat().st_size <= LARGEST_IN_PLACE)
        self._before = self._kept(named)
        self._written: set[str] = set()

    def _kept(self, paths: Iterable[str]) -> Layer:
        layer = Layer(self._scratch)
        for path in paths:
            layer.take(DISK.resolve(os.path.abspath(path)), DISK)
        return layer

    def first_run_of_r(self) -> contextlib.AbstractContextManager[None]:
        return contextlib.nullcontext()

    def first_run_of_port(
        self, run: Callable[[Supervisor | None], Trace], outputs: Collection[str]
    ) -> Trace:
        """Run the port with the inputs that R changed restored. R's `outputs` stay visible."""
        changed = {*differences(View((self._before,)), DISK, self._before.paths)}
        of_r = self._kept(changed)
        _put_back(self._before)
        try:
            trace = run(None)
        finally:
            left = changed - {*differences(View((self._before,)), DISK, changed)}
            apply(Changes({path: of_r.place(path) for path in left}))
        self._written = {*outputs, *trace.files_written}
        # A file that was put back is no input if R wrote just that, as it did the last time.
        inputs = {path for path in changed if not _is_same(self._before, of_r, path)}
        return replace(trace, borrowed=trace.files_read & {*outputs} - inputs)

    def obstacle(self, is_python: bool) -> str | None:
        if self._rerun is not None:
            return None if self._rerun else "--no-rerun forbids it"
        return (
            "this system cannot keep it to a copy of your files. --rerun runs it on the real ones"
        )

    @contextlib.contextmanager
    def copy(self, is_python: bool, stand_ins: Mapping[str, str]) -> Iterator[Supervisor | None]:
        assert not stand_ins  # real files are never given other data
        after = self._kept([*self._written, *self._before.paths])
        try:
            _put_back(self._before)
            yield None
        finally:
            _put_back(after)


def _is_same(one: Layer, other: Layer, path: str) -> bool:
    copies = one.place(path), other.place(path)
    return all(map(os.path.isfile, copies)) and filecmp.cmp(*copies, shallow=False)


def _put_back(kept: Layer) -> None:
    changed = differences(View((kept,)), DISK, kept.paths)
    apply(Changes({path: kept.place(path) for path in changed}))
