"""Compare a project's pairs, several at a time, with the verdicts that one at a time would give."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor, as_completed
from concurrent.futures.process import BrokenProcessPool
from dataclasses import replace

from pyport import progress
from pyport.errors import PyportError
from pyport.report.model import Report
from pyport.settings import ScriptPair
from pyport.sources.project import looks_for_files

Compare = Callable[[ScriptPair], Report]

# Some file systems keep times only to this many seconds.
_CLOCK_SLACK = 2


def compare_pairs(compare: Compare, pairs: Sequence[ScriptPair], jobs: int) -> list[Report]:
    """`compare` goes to other processes, so it must be fit to pickle."""
    if jobs > 1:
        started = time.time() - _CLOCK_SLACK
        return _settled(compare, pairs, _at_once(compare, pairs, jobs), started)
    reports = []
    for pair in pairs:
        reports.append(compare(pair))
        progress.advance()
    return reports


def _at_once(compare: Compare, pairs: Sequence[ScriptPair], jobs: int) -> list[Report]:
    progress.doing(f"running {jobs} at a time")
    others = multiprocessing.active_children()
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), _start_worker)
    try:
        futures = [pool.submit(_work, compare, pair) for pair in pairs]
        for _ in as_completed(futures):
            progress.advance()
        return [future.result() for future in futures]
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
    """A worker ends by unwinding, which puts back the files that a rerun has changed."""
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


def _work(compare: Compare, pair: ScriptPair) -> Report:
    # The scripts must not inherit that Ctrl-C is ignored.
    signal.signal(signal.SIGINT, lambda *_: None)
    try:
        return compare(pair)
    except SystemExit:
        os._exit(1)  # the pool would take it for the pair's error, and hand out the next


def _settled(
    compare: Compare, pairs: Sequence[ScriptPair], reports: list[Report], started: float
) -> list[Report]:
    """Pairs that may have got in each other's way are run again, in their order."""
    for at, pair in enumerate(pairs):
        if why := _interference(pair, reports[at], [*reports[:at], *reports[at + 1 :]], started):
            progress.announce(f"running {reports[at].title} again on its own: {why}")
            report = compare(pair)
            note = f"It was run again, with no other pair running: {why}."
            reports[at] = replace(report, notes=(*report.notes, note))
    return reports


def _interference(
    pair: ScriptPair, report: Report, others: Sequence[Report], started: float
) -> str | None:
    """Of a pair that failed, it is not known which files it used."""
    failed = [other for other in (report, *others) if not other.rows]
    if not report.rows:
        could_interfere = len(failed) > 1 or any(other.outputs for other in others)
        return (
            "it failed, and may need a file that another pair writes" if could_interfere else None
        )
    for other in others:
        shared = report.outputs & (other.inputs | other.outputs) | report.inputs & other.outputs
        if shared:
            return f"another pair uses {os.path.relpath(min(shared))} too"
    if any(other.has_new_files or not other.rows for other in others) and looks_for_files(pair):
        return "it looks for files, and another pair may have made some"
    changed = (f for f in report.inputs if os.path.isfile(f) and os.path.getmtime(f) >= started)
    if failed and (report.outputs or any(changed)):
        return "another pair failed, and may have used its files"
    return None
