"""Start R while the caller is still importing numpy and the rest of pyport."""

from concurrent.futures import Future, ThreadPoolExecutor

from pyport.runtime import choose
from pyport.runtime.installation import Installation
from pyport.runtime.needs import Needs
from pyport.runtime.process import Launch, WorkerProcess

Started = tuple[choose.Plan, Installation | None, WorkerProcess | None]

_started: dict[tuple[choose.Choice, Needs, Launch], Future[Started]] = {}


def start_ahead(choice: choose.Choice, needs: Needs, launch: Launch) -> None:
    """An R that is not installed yet is left for whoever needs it."""

    def start() -> Started:
        plan = choose.plan(choice, needs)
        installation = plan.ready()
        return plan, installation, WorkerProcess(installation, launch) if installation else None

    pool = ThreadPoolExecutor(1)
    _started[choice, needs, launch] = pool.submit(start)
    pool.shutdown(wait=False)


def take_started(choice: choose.Choice, needs: Needs, launch: Launch) -> Started:
    """The plan for such an R, and its worker if one was started ahead."""
    future = _started.pop((choice, needs, launch), None)
    return future.result() if future else (choose.plan(choice, needs), None, None)
