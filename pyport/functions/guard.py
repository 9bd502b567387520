"""Call the port in another process, so that a crash or a hang is a finding like any other."""

import copy
import inspect
import os
import pickle
import sys
import tempfile
import traceback
import warnings
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np
import pandas as pd

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form
from pyport.functions.outcomes import Ending, Outcome
from pyport.runtime.worker import DIRECTIONS
from pyport.system import seccomp
from pyport.system.helper import Helper
from pyport.system.host import host
from pyport.system.rounding import round_towards
from pyport.system.supervisor import Supervisor

# It takes one input and a rounding.
Work = Callable[[Any, str], Outcome]
# It gives the socket and the variables that put a new process under a supervisor.
Contain = Callable[[], tuple[int, dict[str, str]]]

_START_SECONDS = 120


class Guarded:
    """Calls the port in a child process. `home` is its function or module, and `folder` its cwd."""

    def __init__(
        self,
        work: Work,
        home: Any,
        seconds: float,
        contain: Contain | None = None,
        folder: str | None = None,
    ) -> None:
        self._work, self._home, self._seconds = work, home, seconds
        self._contain, self._folder = contain, folder
        self._helper: Helper | None = None

    def __call__(self, inputs: Sequence[Any], rounding: str = "") -> list[Outcome]:
        outcomes: list[Outcome] = []
        while len(outcomes) < len(inputs):
            pipe = (self._helper or self._start()).pipe
            try:
                pipe.send((inputs[len(outcomes) :], rounding))
                while len(outcomes) < len(inputs) and pipe.poll(self._seconds):
                    outcomes.append(pipe.recv())
                if len(outcomes) < len(inputs):
                    overdue = f"it did not end within {self._seconds:g} s"
                    outcomes.append(Outcome(Ending.HANG, message=overdue))
                    self.close()
            except (EOFError, ConnectionError):
                how = self._end(self._seconds)
                outcomes.append(Outcome(Ending.CRASH, message=f"its process {how}"))
        return outcomes

    def close(self) -> None:
        self._end(0)

    def _end(self, patience: float) -> str:
        helper, self._helper = self._helper, None
        return helper.end(patience) if helper else ""

    def _start(self) -> Helper:
        socket, variables = self._contain() if self._contain else (None, {})
        serve = partial(_serve, self._work, self._seconds, variables, self._folder)
        # polars's threads don't outlive a fork, which would then hang.
        needs_fresh = not host.is_fork_safe or _reaches_polars(self._home)
        pickled = _pickled(serve, self._home) if needs_fresh else None
        helper = self._helper = Helper(pickled or serve, [socket] if socket else [])
        if socket:
            os.close(socket)
        # Starting is no part of the first call's time.
        if helper.pipe.poll(_START_SECONDS):
            helper.pipe.recv()
        return helper


def on_copies(folder: str, may_reach_out: bool) -> Contain | None:
    """A way to confine a process to copies of the files outside `folder`. None if unsupported."""

    def contain() -> tuple[int, dict[str, str]]:
        copies = tempfile.mkdtemp(dir=folder)
        supervisor = Supervisor(copies, is_contained=True, may_reach_out=may_reach_out)
        return supervisor.attach(Path(folder))

    return contain if host.can_supervise() else None


def _serve(
    work: Work, seconds: float, variables: dict[str, str], folder: str | None, pipe: Connection
) -> None:
    warnings.simplefilter("ignore")
    try:
        os.environ.update(variables)
        seccomp.hand_over()
        sys.stdout = sys.stderr = open(os.devnull, "w")  # noqa: SIM115
        if folder:
            sys.path[:] = map(os.path.abspath, sys.path)
            os.chdir(folder)
        pipe.send("ready")
        while True:
            inputs, rounding = pipe.recv()
            for own in inputs:
                # Should the parent be killed, a call that hangs still ends.
                host.end_after(int(2 * seconds) + 2)
                pipe.send(work(own, rounding))
            host.end_after(0)
    finally:
        os._exit(0)


def outcome_of(
    call: Callable[[], Any],
    given: Mapping[str, Any],
    rounding: str,
    read: Callable[[Any], Form] = observed_form,
) -> Outcome:
    """Make a call and return its outcome, noting which of the arguments `given` it changed."""
    before = {n: copy.deepcopy(v) for n, v in given.items() if not np.isscalar(v)}
    try:
        if rounding in DIRECTIONS:
            round_towards(rounding)
        value = call()
    except KeyboardInterrupt:
        raise
    except BaseException as error:  # a panic in Rust is no Exception
        return failure_of(error)
    finally:
        if rounding in DIRECTIONS:
            round_towards("nearest")
    changed = tuple(name for name, old in before.items() if not _is_same(old, given[name]))
    return Outcome(Ending.VALUE, read(value), changed=changed)


def failure_of(error: BaseException) -> Outcome:
    name, here = type(error).__name__, os.path.dirname(__file__)
    frames = traceback.walk_tb(error.__traceback__)
    places = [(frame.f_code.co_filename, line) for frame, line in frames]
    places = [place for place in places if not place[0].startswith((here, "<string>"))]
    lines = [line for file, line in places if file == places[0][0]]
    kind = f"{name} at line {lines[-1]}" if lines else name
    return Outcome(Ending.ERROR, None, f"{name}: {error}"[:300], kind)


def _is_same(old: Any, new: Any) -> bool:
    match old:
        case np.ndarray() if old.dtype != object:
            return old.shape == new.shape and old.tobytes() == new.tobytes()
        case np.ndarray() | list() | tuple():
            return len(old) == len(new) and all(map(_is_same, old, new))
        case dict():
            return [*old] == [*new] and all(_is_same(old[key], new[key]) for key in old)
        case float() | str() | int():
            return bool(old == new or (old != old and new != new))
    # Any other object may have no notion of equality.
    return bool(old.equals(new)) if hasattr(old, "equals") else old is not pd.NA or new is pd.NA


def _module_of(value: Any) -> ModuleType | None:
    return value if inspect.ismodule(value) else sys.modules.get(getattr(value, "__module__", ""))


def _reaches_polars(home: Any) -> bool:
    """Whether the port, or a module of the user's or of its package that it names, uses polars."""
    if "polars" not in sys.modules:
        return False
    own = getattr(_module_of(home), "__name__", "").partition(".")[0]
    spaces = [getattr(home, "__globals__", None) or getattr(_module_of(home), "__dict__", {})]
    closure = inspect.getclosurevars(home).nonlocals if inspect.isfunction(home) else {}
    spaces, met = [*spaces, closure], set[str]()
    while spaces:
        for value in [*spaces.pop().values()]:
            if inspect.isfunction(value) and "polars" in value.__code__.co_names:
                return True
            module = _module_of(value) if callable(value) or inspect.ismodule(value) else None
            if not module or module.__name__ in met:
                continue
            met.add(module.__name__)
            package, file = module.__name__.partition(".")[0], getattr(module, "__file__", "")
            if package == "polars":
                return True
            is_library = package in (*sys.stdlib_module_names, "pyport") or "-packages" in f"{file}"
            spaces += [vars(module)] * (package == own or not is_library)
    return False


def _pickled(serve: Callable[..., None], home: Any) -> bytes | None:
    """Pickle `serve`, with the code of a module that can't be imported, such as a test's."""
    from importlib.machinery import PathFinder

    import cloudpickle

    module = _module_of(home)
    is_lost = module and not PathFinder.find_spec(module.__name__.partition(".")[0])
    is_lost = is_lost or (inspect.isfunction(home) and "test" in home.__module__)
    try:
        if module and is_lost:
            cloudpickle.register_pickle_by_value(module)
        return bytes(cloudpickle.dumps(serve))
    except (pickle.PicklingError, TypeError):  # it holds a lock or the like, so a fork must do
        return None
    finally:
        if module and is_lost:
            cloudpickle.unregister_pickle_by_value(module)
