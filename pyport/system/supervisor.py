"""Decide, call by call, which files a program sees and where its changes go."""

import contextlib
import copy
import errno
import os
import shutil
import sys
import tempfile
import threading
from collections.abc import Callable, Iterable, Sequence
from itertools import filterfalse
from pathlib import Path

from pyport.system import outward, seccomp
from pyport.system.changing import Change
from pyport.system.layers import (
    DISK,
    Changes,
    Layer,
    View,
    differences,
    is_folder,
    stamp_of,
    starts_with,
    with_logs,
)
from pyport.system.listener import Answer, Request, Target, listen
from pyport.system.seccomp import Action
from pyport.system.usage import Usage

_LIBRARIES = ["/usr/lib", "/usr/lib64", "/usr/share", "/lib", "/lib64", "/etc", "/sys"]
_LIBRARIES += [f"{sys.prefix}/lib", f"{sys.base_prefix}/lib", str(Path(__file__).parents[1])]

# What is done ("open", "probe" or "make"), the folder that the path starts from, the path, and
# the flags of an open.
Hear = Callable[[str, str, str, int], None]


class Supervisor:
    """Of one run, which sees the files through the layers `below`.

    A run that `is_contained` changes only copies. Any other changes the real files, and its
    `journal` has them as they were, except that what it sees in a layer is changed in a copy too.
    With no `scratch` folder for copies, it is only listened to.
    """

    def __init__(
        self,
        scratch: str | None = None,
        below: Sequence[Layer] = (),
        *,
        is_contained: bool = False,
        may_reach_out: bool = True,
        project: Path | None = None,
    ) -> None:
        self._scratch, self.project = scratch, f"{project}/"
        self.is_contained, self._may_reach_out = is_contained, may_reach_out
        self.below, self.journals = View((*below,)), list[Layer]()
        self.unkept: set[str] = set()  # changed, with no copy in the journal
        self.on_reading: Callable[[str], None] | None = None
        self._lock = threading.Lock()
        self.earlier = Usage()  # of the runs whose real changes lie under the layers
        self._start()

    def start_over(self) -> None:
        """For another attempt, which sees the files as they were before the last."""
        self.finish()
        changed = self.really_changed()
        self.earlier.rewritten |= changed
        self.earlier.updated |= {
            path for path in self.usage.updated if changed & {*with_logs(path)}
        }
        self.earlier.reached = self.earlier.reached or self.usage.reached
        self.below = View((*self.below.layers, *self.journals[-1:]))
        self._start()

    def _start(self) -> None:
        self._upper = Layer(self._scratch) if self._scratch else None
        self.view = View((*filter(None, [self._upper]), *self.below.layers))
        self.journals += [Layer(self._scratch)] if self._scratch and not self.is_contained else []
        self.usage, self._contacts, self._is_over = Usage(), outward.Contacts(), False
        self._listings = tempfile.mkdtemp(dir=self._scratch) if self._scratch else ""
        self._stamps: dict[str, object] = {}  # of the files that could not be kept

    def attach(
        self, temp: Path, libraries: Iterable[Path] = (), hear: Hear | None = None
    ) -> tuple[int, dict[str, str]]:
        """For a process with its own `temp` folder: a socket to pass on, and its variables."""
        self._own, self._hear = (f"{os.path.realpath(temp)}/",), hear
        folders = {f"{path}/" for path in (*_LIBRARIES, *libraries)}
        folders |= {f"{os.path.realpath(path)}/" for path in folders}
        self._libraries = (*(f for f in folders if not self.project.startswith(f)),)
        self._quiet = (*map(os.fsencode, (*self._libraries, *self._own)),)
        with_looks = bool(hear or self.is_contained or any(a.paths for a in self.below.layers))
        fd = listen(self._answer, lambda: self._quiet)
        return fd, {seccomp.VARIABLE: f"{fd} {with_looks:d}"}

    def finish(self) -> None:
        """The journal is left with only what has changed."""
        with self._lock:
            self._is_over = True
        for journal in self.journals[-1:]:
            _forget_unchanged(journal)
        changed = (path for path, then in self._stamps.items() if stamp_of(path) != then)
        self.unkept.update(filterfalse(_is_left_by_reader, changed))

    def discard(self) -> None:
        self.finish()
        for folder in (self._upper.folder, self._listings) if self._upper else ():
            shutil.rmtree(folder, ignore_errors=True)

    def checkpoint(self) -> Callable[[], bool]:
        """Gives a function that undoes what a contained run does from now on, if it can."""
        upper, usage = self._upper, copy.deepcopy(self.usage)
        assert upper
        stamps = {path: stamp_of(upper.place(path)) for path in upper.paths}

        def rewind() -> bool:
            for path in upper.paths - stamps.keys():
                upper.drop(path)
            self.usage = copy.deepcopy(usage)
            # A folder that the run had made may have gained files.
            return all(
                then and stamp_of(upper.place(path)) == then for path, then in stamps.items()
            )

        return rewind

    @property
    def was_refused(self) -> bool:
        return bool(self.usage.reached) and not self._may_reach_out

    def changes(self) -> Changes:
        """Those that went to copies."""
        changed = differences(self.below, self.view, self._upper.paths if self._upper else ())
        appended = self.usage.appended.keys() - self.earlier.rewritten
        starts = {path: at for path in appended if (at := self._own_start(path)) is not None}
        return Changes({path: self.view.locate(path) for path in changed}, starts)

    def really_changed(self) -> set[str]:
        journals = self.journals
        paths = {path for journal in journals for path in journal.paths}
        return {*differences(View((*journals,)), DISK, paths), *self.unkept}

    def written(self, path: str) -> tuple[str, int]:
        """Where the content of a file is now, and where in it this run's own part starts."""
        path = self.view.resolve(path)
        return self.view.locate(path), self._own_start(path) or 0

    def _own_start(self, path: str) -> int | None:
        """None unless the run has only added to its end."""
        now, then = self.view.locate(path), View((*self.below.layers, *self.journals)).locate(path)
        if path not in self.usage.appended or not os.path.isfile(now):
            return None
        is_intact = not os.path.isfile(then) or starts_with(now, then)
        return self.usage.appended[path] if is_intact else None

    def _answer(self, request: Request) -> Answer:
        try:
            if request.call.action >= Action.BIND:
                return self._outward(self._contacts.outside(request, self._own))
            if not (targets := request.targets()):
                return None
            with self._lock:
                if not self._is_over:
                    return self._on_files(request, targets)
                failure = errno.EIO
        except RecursionError:
            failure = errno.ELOOP
        except Exception as error:  # the caller would wait for ever
            failure = getattr(error, "errno", None) or errno.EIO
        return -failure if self.is_contained or any(a.paths for a in self.view.layers) else None

    def _outward(self, reached: str | None) -> Answer:
        if reached and reached is not outward.OPTIONAL:
            self.usage.reached = self.usage.reached or reached
        return -errno.EACCES if reached and not self._may_reach_out else None

    def _on_files(self, request: Request, targets: list[Target]) -> Answer:
        action = request.call.action
        if not targets[0].path:
            return self._on_open_file(request, targets[0].folder)
        named = [os.path.join(self._as_seen(target.folder), target.path) for target in targets]
        paths = [
            self.view.resolve(name, target.follows, request.pid)
            for name, target in zip(named, targets, strict=True)
        ]
        if paths[0].startswith(f"/proc/{request.pid}/"):
            return None
        if action is Action.OPEN and outward.is_special(self.view.locate(paths[0])):
            is_own = request.flags & os.O_PATH or paths[0].startswith(self._own)
            return None if is_own else self._outward(outward.device_at(paths[0]))
        users = [path for path in paths if not f"{path}/".startswith(self._own)]
        if users and self._hear and action not in (Action.CHANGE, Action.MARK, Action.REMOVE):
            heard = {Action.OPEN: "open", Action.LOOK: "probe"}.get(action, "make")
            self._hear(heard, self._as_seen(targets[-1].folder), targets[-1].path, request.flags)
        if not self._scratch:
            return None
        self.usage.sought.update(users)
        located, change = paths, Change(request, paths, users, self.view)
        if request.only_reads:
            located = [self._to_read(request, paths[0])]
        elif users and (self.is_contained or any(map(self._is_layered, users))):
            return self._in_copies(change)
        elif users and not change.refusal():
            self._before_change(change)
        # Linux would come to the same place by itself.
        is_plain = located == [os.path.normpath(os.path.join(*t[:2])) for t in targets]
        is_plain &= not any(".." in target.path.split("/") for target in targets)
        is_real = not any(layer.paths for layer in self.view.layers)
        is_ours = paths[0].startswith("/proc/")  # what it shows depends on who asks
        return None if is_plain or is_real or is_ours else request.carry_out(located)

    def _on_open_file(self, request: Request, located: str) -> Answer:
        """A real file that was opened to be read must not get another mode or time."""
        is_copy = located.startswith((*self._own, f"{self._scratch}/"))
        is_harmless = request.only_reads or is_copy or not self.is_contained
        return None if is_harmless else 0 if request.call.action < Action.REMOVE else -errno.EPERM

    def _as_seen(self, located: str) -> str:
        """The path of which it is the copy."""
        if not located.startswith(f"{self._scratch}/"):
            return located
        return "/" + located.removeprefix(f"{self._scratch}/").partition("/")[2]

    def _is_layered(self, path: str) -> bool:
        return self.view.locate(path) != path or self.view.holds_any_in(path)

    def _to_read(self, request: Request, path: str) -> str:
        is_open = request.call.action is Action.OPEN
        if is_open and self.on_reading:
            self.on_reading(path)
        located = self.view.locate(path)
        if not os.path.lexists(located):
            self.usage.missed.add(path)
        if is_open and not path.startswith((*self._libraries, *self._own)):
            self.usage.opened(path, located, request.flags)
        if not (self.view.is_merged(path) and is_folder(located)):
            return located
        # The same stand-in for `stat` as for `open`: shutil.rmtree checks that they agree.
        return self.view.stand_in(path, self._listings, with_names=is_open)

    def _before_change(self, change: Change) -> None:
        if self._is_cache(change.users[-1]):
            return
        change.note(self.usage)
        real = [p for p in change.affected() if self.journals and self.view.locate(p) == p]
        taken: list[str] = []
        try:
            if any(map(change.is_too_large, real)):
                raise OSError
            for path in (path for path in real if not self.journals[-1].has(path)):
                taken.append(path)
                self.journals[-1].take(path, DISK)
        except OSError:  # also if the disk is full
            # All or none: a copy of its log would ruin the real database.
            for path in taken:
                self.journals[-1].drop(path)
            self._stamps = {path: stamp_of(path) for path in real} | self._stamps

    def _is_cache(self, path: str) -> bool:
        """Libraries keep such files for themselves, and would be slow to make them for each run."""
        caches = (*self._libraries, f"{Path.home()}/.cache/")
        is_users = path.startswith(self.project) or self.is_contained
        return "/__pycache__" in path or (path.startswith(caches) and not is_users)

    def _in_copies(self, change: Change) -> Answer:
        assert self._upper
        request, paths = change.request, change.paths
        if refusal := change.refusal():
            return -refusal
        if request.call.name.startswith("mknod") or change.is_too_large(change.users[0]):
            return -errno.EACCES
        if change.action is Action.MARK or not (affected := change.affected()):
            return 0
        self._before_change(change)
        for path in affected:
            self._quiet = (*(q for q in self._quiet if not os.fsencode(path).startswith(q)),)
        emptied = []
        for path in (path for path in affected if not change.is_too_large(path)):
            is_new = self._upper.take(path, self.view, with_content=not change.clears(path))
            emptied += [path] * (is_new and change.clears(path))
        located = [*map(self.view.locate, paths)]
        answer = request.carry_out(located)
        for path in emptied if isinstance(answer, int) and answer < 0 else ():
            self._upper.drop(path)
        if answer == 0 and request.call.name.startswith("mkdir") and not self.is_contained:
            # Only a real folder can be made the current one.
            with contextlib.suppress(OSError):
                os.makedirs(paths[0])
        return answer


def _is_left_by_reader(path: str) -> bool:
    """Reading a SQLite database writes to its shared memory, and makes an empty log."""
    is_empty_log = path.endswith("-wal") and not (os.path.isfile(path) and os.path.getsize(path))
    return is_empty_log or path.endswith("-shm")


def _forget_unchanged(journal: Layer) -> None:
    changed = differences(View((journal,)), DISK, journal.paths)
    kept = {own for path in changed if not _is_left_by_reader(path) for own in with_logs(path)}
    folders = {str(folder) for path in kept for folder in Path(path).parents}
    for path in sorted(journal.paths - kept - folders):
        if not journal.has(os.path.dirname(path)):
            journal.drop(path)
