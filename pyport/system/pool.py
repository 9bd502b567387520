"""Processes that share work, each of which starts programs of its own."""

import contextlib
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool

from pyport.errors import PyportError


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


@contextlib.contextmanager
def pool_task() -> Iterator[None]:
    """For a worker's task that runs users' programs."""
    # They must not inherit that Ctrl-C is ignored.
    signal.signal(signal.SIGINT, lambda *_: None)
    try:
        yield
    except SystemExit:
        os._exit(1)  # the pool would take it for the task's error, and hand out the next
