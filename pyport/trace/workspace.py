"""The files of one comparison, as each of its runs sees them.

Both programs start from the same files, and so does every experiment. Only the first run of each
has any effect, and nothing real is ever undone: what a run must not see is hidden from it.
"""

import contextlib
import os
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from pyport import progress
from pyport.errors import PyportError
from pyport.settings import ScriptPair
from pyport.sources.project import handles_errors, project_of
from pyport.system.layers import DISK, Changes, Layer, View, remove, with_logs
from pyport.system.paths import relative
from pyport.system.supervisor import Supervisor
from pyport.system.usage import Usage
from pyport.trace.model import Trace

_ALLOWED = "--rerun allows that"


@dataclass
class Effects:
    """What the first runs of a pair needed and did. A draft leaves its changes `pending`."""

    sought: set[str] = field(default_factory=set)
    missed: set[str] = field(default_factory=set)
    listed: set[str] = field(default_factory=set)
    changed: set[str] = field(default_factory=set)
    pending: list[Changes] = field(default_factory=list)
    obstacle: str | None = None  # what a draft could not do as a real run would


class Workspace:
    """Decides which files each run sees. `scratch` is a folder for copies.

    In a draft, even the first runs change only copies. `rerun` is the user's setting for running a
    program again, if any.
    """

    def __init__(self, pair: ScriptPair, scratch: str, rerun: bool | None, is_draft: bool) -> None:
        self._pair, self.scratch, self._rerun, self._is_draft = pair, scratch, rerun, is_draft
        self._project = project_of(pair.r)
        self.effects, self.notes = Effects(), list[str]()
        self._lent, self._hidden = Layer(scratch), Layer(scratch)
        self.r = self._supervisor([], is_contained=is_draft)
        self._python: Supervisor | None = None
        self._changed_by_r: set[str] = set()

    def _supervisor(self, below: list[Layer], is_contained: bool) -> Supervisor:
        return Supervisor(
            self.scratch,
            below,
            is_contained=is_contained,
            may_reach_out=not is_contained or (bool(self._rerun) and not self._is_draft),
            project=self._project,
        )

    @contextlib.contextmanager
    def first_run_of_r(self) -> Iterator[None]:
        try:
            yield
        except PyportError:
            self._end(self.r, self._pair.r.files[-1].name)
            raise
        self._changed_by_r = self._end(self.r, self._pair.r.files[-1].name)

    def first_run_of_port(
        self, run: Callable[[Supervisor | None], Trace], recorded_outputs: Collection[str]
    ) -> Trace:
        """Run the port without R's outputs. In a replay, those are the `recorded_outputs`."""
        outputs = self._hide_outputs(recorded_outputs)
        python = self._python = self._supervisor(self._layers_of_port(), self._is_draft)
        changed, usage = self._changed_by_r, self.r.usage
        databases = {path for path in usage.updated if changed & {*with_logs(path)}}
        python.earlier = Usage(rewritten=changed & usage.rewritten, updated=databases)
        if self._rerun is False:
            self._lend(outputs)
        elif not handles_errors(self._pair):
            # It would stop there, so there is no need to find that out by running it.
            python.on_reading = lambda path: self._lend(outputs & {path})
        try:
            trace = self._attempts(run, python, outputs)
        except PyportError:
            self._end(python, self._pair.python.files[-1].name, has_failed=True)
            raise
        self._end(python, self._pair.python.files[-1].name)
        borrowed = {path for path in python.usage.read if self._lent.has(path)}
        return replace(trace, borrowed=frozenset(borrowed | (self.r.unkept & python.usage.read)))

    def _hide_outputs(self, recorded: Collection[str]) -> set[str]:
        """Hide R's outputs from the port, and return their paths.

        Earlier copies are hidden too, since they would do the port's work as well as today's.
        """
        usage = self.r.usage
        outputs = (self._changed_by_r & usage.rewritten) - usage.read | {
            *map(DISK.resolve, recorded)
        }
        for path in filter(lambda path: os.path.isfile(self.r.view.locate(path)), outputs):
            self._hidden.hide(path)
        seen = View((*self._layers_of_port(),))
        return {
            path
            for path in self._changed_by_r | outputs
            if os.path.lexists(self.r.view.locate(path)) and not os.path.lexists(seen.locate(path))
        }

    def _layers_of_port(self) -> list[Layer]:
        return [self._lent, self._hidden, *self.r.journals]

    def _lend(self, paths: Collection[str]) -> None:
        for path in sorted(paths):
            self._lent.take(path, self.r.view)

    def _attempts(
        self, run: Callable[[Supervisor | None], Trace], python: Supervisor, outputs: set[str]
    ) -> Trace:
        """Run the port, and if it fails for lack of R's files, run it again with them."""
        try:
            return run(python)
        except PyportError as failure:
            usage, lacked = python.usage, {path for path in outputs if not self._lent.has(path)}
            asked = lacked & (usage.missed | {*map(os.path.dirname, usage.sought)})
            if not (asked or usage.listed & {*map(os.path.dirname, lacked)}):
                raise
            name = relative(min(asked or lacked))
            if usage.reached and not self._rerun:
                raise PyportError(
                    f"{failure}\nIt may need {name}, which R wrote. It was not run again with "
                    f"that, since it used {usage.reached}. --no-rerun gives it R's files at once."
                ) from None
        progress.announce(f"running {self._pair.python} again, with the files that R wrote")
        python.start_over()
        self._lend(outputs)
        return run(python)

    def _end(self, supervisor: Supervisor, name: str, has_failed: bool = False) -> set[str]:
        """Finish a first run, apply or hold its changes, and return the paths that it changed."""
        supervisor.finish()
        usage, effects = supervisor.usage, self.effects
        # What a port left half written must not take the place of what R finished.
        changes = Changes() if has_failed else supervisor.changes()
        # A database cannot be replaced under those who have it open, nor two versions merged.
        if clashes := changes.copies.keys() & supervisor.earlier.updated:
            changes = changes.only(changes.copies.keys() - clashes)
            database = relative(with_logs(min(clashes))[0])
            self.notes.append(
                f"{name} changed a copy of {database}, which had been changed before."
            )
        if self._is_draft:
            effects.pending.append(changes)
            in_place = "a database" if clashes or changes.copies.keys() & usage.updated else None
            effects.obstacle = effects.obstacle or usage.reached or in_place
        else:
            apply(changes)
        changed = supervisor.really_changed() | changes.copies.keys()
        effects.sought |= usage.sought
        effects.missed |= usage.missed
        effects.listed |= usage.listed
        effects.changed |= changed
        return changed

    def obstacle(self, is_python: bool) -> str | None:
        """Why a program may not be run again, or None if it may."""
        assert self._python
        first = self._python if is_python else self.r
        if self._rerun is not None:
            return None if self._rerun else "--no-rerun forbids it"
        if unkept := self.r.unkept | self._python.unkept:
            return f"no copy could be kept of {relative(min(unkept))}. {_ALLOWED}"
        reached = first.usage.reached or first.earlier.reached
        return reached and f"it used {reached}, and would again. {_ALLOWED}"

    @contextlib.contextmanager
    def copy(self, is_python: bool, stand_ins: Mapping[str, str]) -> Iterator[Supervisor | None]:
        other = Layer(self.scratch)
        for path, stand_in in stand_ins.items():
            other.put(path, stand_in)
        supervisor = self._supervisor([other, *self._before(is_python)], is_contained=True)
        try:
            yield supervisor
        finally:
            supervisor.discard()
            remove(other.folder)

    def _before(self, is_python: bool) -> list[Layer]:
        assert self._python
        return [*(self._layers_of_port() if is_python else self.r.journals), *self._python.journals]

    def inputs(self, is_python: bool, known: Collection[str]) -> dict[str, str]:
        """Map each file that a first run read, or that is `known`, to its original copy."""
        assert self._python
        view, usage = (
            View((*self._before(is_python),)),
            (self._python if is_python else self.r).usage,
        )
        paths = {*usage.read, *map(DISK.resolve, known)} - usage.rewritten | usage.read
        own = (
            path
            for path in paths
            if not self._lent.has(path) and "/." not in path.removeprefix(f"{self._project}")
        )
        return {path: view.locate(path) for path in own if os.path.isfile(view.locate(path))}

    def keep_outputs(self, experiment: Supervisor | None) -> None:
        """Replace the port's first outputs with the files that an experiment wrote whole."""
        assert experiment
        assert self._python
        experiment.finish()
        changes, first = experiment.changes(), self._python.usage
        whole = experiment.usage.rewritten & first.rewritten - experiment.usage.updated
        apply(changes.only({p for p in whole if Path(experiment.view.locate(p)).is_file()}))


def apply(changes: Changes) -> None:
    try:
        changes.apply()
    except OSError as error:
        raise PyportError(
            f"Cannot write {error.filename2 or error.filename}: {error.strerror}. "
            "Free some space, or check its permissions."
        ) from None
