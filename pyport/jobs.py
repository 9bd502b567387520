"""Compare a project's pairs, several at a time, with the verdicts and effects of one at a time.

Every pair but the first runs as a draft, on copies. In their order, each draft's changes are then
made, unless an earlier pair has changed what it looked at. Then it is run again, for real.
"""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace

from pyport import progress
from pyport.errors import PyportError
from pyport.report.model import Report
from pyport.settings import ScriptPair
from pyport.sources.project import lists_folders
from pyport.system.child import scratch_folder
from pyport.system.host import host
from pyport.system.paths import relative
from pyport.trace.workspace import apply

# It takes a pair, and as `draft` a folder for its copies.
Compare = Callable[..., Report]


def compare_pairs(compare: Compare, pairs: Sequence[ScriptPair], jobs: int) -> list[Report]:
    """`compare` goes to other processes, so it must be fit to pickle."""
    if jobs > 1 and host.can_supervise():
        with scratch_folder() as scratch:
            return _settled(compare, pairs, _at_once(compare, pairs, jobs, scratch))
    if jobs > 1:
        progress.announce("running one pair at a time: this system cannot keep their files apart")
    reports = []
    for pair in pairs:
        reports.append(compare(pair))
        progress.advance()
    return reports


def _at_once(
    compare: Compare, pairs: Sequence[ScriptPair], jobs: int, scratch: str
) -> list[Report]:
    progress.doing(f"running {jobs} at a time")
    with worker_pool(jobs) as pool:
        drafts = [None, *[scratch] * (len(pairs) - 1)]
        futures = [pool.submit(_work, compare, *own) for own in zip(pairs, drafts, strict=True)]
        for _ in as_completed(futures):
            progress.advance()
        return [future.result() for future in futures]


@contextlib.contextmanager
def worker_pool(jobs: int) -> Iterator[ProcessPoolExecutor]:
    """Its processes end with this one, and at Ctrl-C."""
    others = multiprocessing.active_children()
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        yield pool
    except BrokenProcessPool:
        raise PyportError(
            "A process that compared a pair was killed, perhaps for want of memory. Lower --jobs."
        ) from None
    except KeyboardInterrupt:
        for worker in {*multiprocessing.active_children()} - {*others}:
            worker.terminate()
        raise
    finally:
        pool.shutdown(cancel_futures=True)


def _start_worker() -> None:
    """A worker ends by unwinding, which stops its programs."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, _unwind)
    threading.Thread(target=_end_with_parent, daemon=True).start()


def _unwind(*_: object) -> None:
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    sys.exit(1)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def _work(compare: Compare, pair: ScriptPair, draft: str | None) -> Report:
    # The scripts must not inherit that Ctrl-C is ignored.
    signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return compare(pair, draft=draft)
    except SystemExit:
        os._exit(1)  # the pool would take it for the pair's error, and hand out the next


def _settled(compare: Compare, pairs: Sequence[ScriptPair], reports: list[Report]) -> list[Report]:
    changed = {*reports[0].effects.changed}
    for at, pair in enumerate(pairs[1:], 1):
        if why := _why_not_kept(pair, reports[at], changed):
            progress.announce(f"running {reports[at].title} again on its own")
            report = compare(pair)
            note = f"It was run again, with no other pair running: {why}."
            reports[at] = replace(report, notes=(*report.notes, note))
        for changes in reports[at].effects.pending:
            apply(changes)
        changed |= reports[at].effects.changed
    return reports


def _why_not_kept(pair: ScriptPair, draft: Report, changed: set[str]) -> str | None:
    """`changed` are the paths that the pairs before it have changed."""
    effects = draft.effects
    if effects.obstacle:
        return f"it uses {effects.obstacle}"
    if not draft.rows:
        return "it failed beside the others"
    # Two pairs may both make the folder for their outputs.
    folders = {*filter(os.path.isdir, changed)} - (effects.missed - effects.changed)
    if shared := changed & (effects.sought | draft.inputs) - folders:
        return f"another pair changes {relative(min(shared))}"
    # Python lists these for its imports.
    usual = () if lists_folders(pair) else (str(pair.python.home), str(pair.python.folder))
    if listed := {*map(os.path.dirname, changed)} & effects.listed - {*usual}:
        return f"it lists {relative(min(listed))}/, which another pair changes"
    return None
