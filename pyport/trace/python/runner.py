"""Run a user's script as `__main__`, watched, and save what was seen. Runs in a child process.

Nothing heavy is imported before the script: it may want to configure numpy first.
"""

import atexit
import builtins
import gc
import importlib.util
import os
import pickle
import re
import sys
import traceback
import types
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any, BinaryIO

from pyport.files import read_text
from pyport.runtime.worker import ROUNDING_VARIABLE
from pyport.sources.edits import Edit
from pyport.sources.python import is_in_cells
from pyport.sources.site import Site
from pyport.system import seccomp
from pyport.system.host import host
from pyport.system.paths import relative
from pyport.system.rounding import round_towards
from pyport.trace.interventions import Draws, Inputs, Substitute, each
from pyport.trace.kinds import Kind
from pyport.trace.python import snapshots, watching
from pyport.trace.python.draws.installing import share_draws
from pyport.trace.python.figures import Figures
from pyport.trace.python.instrument import compile_watched
from pyport.trace.python.points import Point
from pyport.trace.python.revising import Reviser
from pyport.trace.python.tracer import Tracer

_OWN_PATH, _OWN_MODULES = [*sys.path], {*sys.modules}
_PARENT_CAN_READ = ("builtins", "numpy", "datetime", "decimal", "fractions", snapshots.__name__)


def read_job() -> dict[str, Any]:
    """Unpickle the job. That is safe: the parent wrote it in a folder private to this user."""
    job: dict[str, Any] = pickle.loads(Path(sys.argv[1]).read_bytes())
    return job


def main_module() -> types.ModuleType:
    module = sys.modules["__main__"] = types.ModuleType("__main__")
    vars(module)["__builtins__"] = builtins
    return module


def run_files(job: dict[str, Any], module: types.ModuleType, tracer: Tracer) -> None:
    home, cells = job["home"], None
    tracer.edits = each(Edit, job["interventions"])
    for draws in each(Draws, job["interventions"])[-1:]:
        tracer.draws.table = share_draws(draws.sources, tracer.own_modules)
    for inputs in each(Inputs, job["interventions"]):
        tracer.interveners += [Reviser(inputs)] if inputs.loaded or inputs.shift else []
    if (substitutes := each(Substitute, job["interventions"])) or job["paused"]:
        from pyport.trace.python.substituting import Substituter

        pause, requests = job["paused"] or (None, 0)
        tracer.interveners.append(Substituter(substitutes, pause, requests, tracer.fork))
    for script in job["files"]:
        sys.argv = [script, *job["args"]]
        if not is_in_cells(Path(script)):
            source = Path(script).read_bytes()
            code = compile_watched(source, script, relative(script, home), tracer)
            module.__file__ = script
            _find_imports(script, module)
            exec(code, vars(module))
            continue
        from pyport.trace.python.cells import Cells

        # As in a kernel, imports are looked for where it runs.
        sys.path[:0] = [os.getcwd(), os.path.dirname(script)]
        cells = cells or Cells(module, tracer, home)
        tracer.hidden = cells.hidden
        cells.run(Path(script))


def _find_imports(script: str, module: types.ModuleType) -> None:
    """Set up imports as `python script` would, and as `python -m` would from here or above."""
    folder = top = Path(script).resolve().parent
    is_relative = re.search(r"(?m)^\s*from +\.", read_text(Path(script)))
    while (top / "__init__.py").is_file() or (is_relative and top == folder):
        top = top.parent
    module.__package__ = ".".join(folder.relative_to(top).parts) if is_relative else None
    if is_relative:
        # So that a process that it spawns can import it too.
        name = f"{module.__package__}.{Path(script).stem}"
        module.__spec__ = importlib.util.spec_from_file_location(name, script)
    sys.path.insert(0, str(top if is_relative else folder))
    sys.path += [str(top), os.getcwd()]


def _describe(failure: BaseException) -> str:
    frames = traceback.extract_tb(failure.__traceback__)
    own = [f for f in frames if not f.filename.startswith("<") and watching.is_users(f.filename)]
    summary = "".join(traceback.format_exception_only(failure)).rstrip()
    if isinstance(failure, SyntaxError):
        return f"SyntaxError: {failure.msg}\n  at {failure.filename}:{failure.lineno}"
    if not own:
        return summary
    stack = "".join(traceback.format_list(frames[frames.index(own[0]) :][-8:])).rstrip()
    return (
        f"{summary}\n  at {own[-1].filename}:{own[-1].lineno}\n"
        f"Python's call stack, innermost last:\n{stack}"
    )


class _PlainPickler(pickle.Pickler):
    """Pickles only what the parent can load without any of the user's code."""

    def reducer_override(self, value: Any) -> Any:
        named = isinstance(value, type | types.FunctionType | types.BuiltinFunctionType)
        home = str((value if named else type(value)).__module__)
        if not self.takes(home):
            raise TypeError(home)
        return NotImplemented

    def takes(self, module: str) -> bool:
        return module in _PARENT_CAN_READ or module.partition(".")[0] == "numpy"


class _FormPickler(_PlainPickler):
    def takes(self, module: str) -> bool:
        file = getattr(sys.modules.get(module), "__file__", None)
        return not (file and watching.is_users(file))


def _save(value: Any, stream: BinaryIO) -> None:
    """Pickle a value as it is if possible. Converting it to a form needs pandas, a slow import."""
    start = stream.tell()
    for pickler in (_PlainPickler, _FormPickler):
        try:
            if pickler is _FormPickler:
                from pyport.trace.python.values import form_of_snapshot

                return pickler(stream, protocol=5).dump(form_of_snapshot(value))
            return pickler(stream, protocol=5).dump(value)
        except Exception:  # reading a model runs its code, and a label may be any object
            stream.seek(start)
            stream.truncate()
    description = f"a Python {type(value).__name__} that cannot be read"
    return pickle.dump(snapshots.Unreadable(description), stream)


def _main(job: dict[str, Any], destination: str) -> None:
    seccomp.hand_over()
    tracer, files = Tracer(), watching.Files()
    module = main_module()
    name = os.path.basename(job["files"][0])
    tracer.add(Point(Site(name, 0, 0), Kind.ASSIGNED))  # for what no known statement did
    watching.watch_imports(tracer, job["home"])
    watching.watch_logging(tracer)
    watching.watch_files(tracer, files)
    host.after_fork(tracer.after_fork)
    # The first to be registered is the last to run, after the script's threads and handlers.
    atexit.register(_save_trace, destination, module, tracer, files, Figures(tracer))
    if direction := os.environ.pop(ROUNDING_VARIABLE, None):
        round_towards(direction)
    try:
        run_files(job, module, tracer)
    except BaseException as failure:
        if not (isinstance(failure, SystemExit) and failure.code in (None, 0)):
            tracer.stop()
            with open(destination, "wb") as stream:
                pickle.dump(_describe(failure), stream)
            os._exit(0)
    # pandas needs these, and they cannot be imported once Python has begun to exit.
    import concurrent.futures.process
    import concurrent.futures.thread  # noqa: F401


def _save_trace(
    destination: str,
    module: types.ModuleType,
    tracer: Tracer,
    files: watching.Files,
    figures: Figures,
) -> None:
    if os.getpid() != tracer.pid:
        return
    drawings = figures.finished(vars(module))
    thinned = [n for n, is_open in enumerate(tracer.gates) if not is_open]
    unreached = tracer.unreached()
    pending = [
        loaded for own in tracer.interveners if isinstance(own, Reviser) for loaded in own.pending
    ]
    tracer.troubles += [f"{loaded.name} was not given other data" for loaded in pending]
    tracer.stop()
    modules = {name.partition(".")[0] for name in [*sys.modules]} - _OWN_MODULES
    sys.path[:] = _OWN_PATH
    warnings.simplefilter("ignore")
    variables = tracer.module_variables(module)
    for event in tracer.events:
        event.snapshot = snapshots.collected(event.snapshot)
    used = {event.point for event in tracer.events} | tracer.lost | {*thinned}
    summary = {
        "points": {n: replace(tracer.points[n], defaults={}) for n in used},
        "events": [replace(e, snapshot=replace(e.snapshot, value=None)) for e in tracer.events],
        "variables": variables,
        "main_variables": tracer.main_variables,
        "thinned": thinned,
        "unreached": unreached,
        "troubles": tracer.troubles,
        "lost": sorted(tracer.lost),
        "files_read": files.read,
        "files_made": files.made,
        "layouts": files.layouts,
        "drawings": drawings,
        "modules": modules - tracer.own_modules,
        "sharing": tracer.draws.sharing(tracer.statements, tracer.points),
    }
    with open(destination, "wb") as stream:
        pickle.dump(summary, stream)
        for event in tracer.events:
            _save(event.snapshot.value, stream)
    _skip_last_collections(module)


def _skip_last_collections(module: types.ModuleType) -> None:
    """They take half a second once statsmodels is loaded, and only finalize and close files."""
    classes = (own for own in vars(module).values() if isinstance(own, type))
    is_finalized = any("__del__" in vars(own) for own in classes)
    if not (is_finalized or host.may_have_open_file(only_written=True)):
        gc.freeze()


if __name__ == "__main__":
    _main(read_job(), sys.argv[2])
