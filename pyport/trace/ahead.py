"""Run a pair's scripts while pyport imports the rest of itself, which is as slow as short ones.

What came of it is kept for the comparison, which then does not run them.
"""

import time
from contextlib import closing
from dataclasses import dataclass, field

from pyport import progress
from pyport.errors import PyportError
from pyport.runtime.script_interpreter import ScriptInterpreter
from pyport.settings import ScriptPair, Settings
from pyport.trace.python.process import Finished, PythonRun
from pyport.trace.r.request import interpreter_for, script_request
from pyport.trace.r.setup import likely_zone, setup_of


@dataclass
class Ahead:
    """What is None has yet to be run. `failure` is what stopped a script."""

    started: float = field(default_factory=time.monotonic)
    r: ScriptInterpreter | None = None
    python: Finished | None = None
    failure: PyportError | None = None


_ahead: dict[tuple[object, ...], Ahead] = {}


def run_ahead(pair: ScriptPair, settings: Settings) -> None:
    """`pair` has its folders. It is for live mode, where no recording stands before R."""
    ahead = _ahead[pair.r, pair.python] = Ahead()
    try:
        progress.doing(f"running {pair.r}")
        setup = setup_of(pair.r, settings)
        request = script_request(pair.r, setup)
        with closing(PythonRun(pair.python, likely_zone())) as python:
            interpreter = interpreter_for(pair.r, setup, settings)
            has_ended_well = interpreter.ask_ahead(request, settings.timeout)
            ahead.r = interpreter
            if has_ended_well:
                progress.doing(f"running {pair.python}")
                zone = {"TZ": interpreter.provenance["time zone"]}
                ahead.python = python.finish_with(zone, settings.timeout)
    except PyportError as failure:
        ahead.failure = failure


def take_ahead(pair: ScriptPair) -> Ahead:
    return _ahead.pop((pair.r, pair.python), None) or Ahead()
