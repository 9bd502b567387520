"""Run a user's script as `__main__`, then save its variables as forms. Runs in a child process.

Nothing heavy is imported before the script, which may want to configure numpy first.
"""

import os
import pickle
import sys
import traceback
import types
from typing import Any


def _run(script: str) -> dict[str, Any]:
    module = types.ModuleType("__main__")
    module.__file__ = script
    sys.modules["__main__"] = module
    sys.argv = [script]
    sys.path.insert(0, os.path.dirname(script))
    try:
        with open(script, "rb") as source:
            code = compile(source.read(), script, "exec", dont_inherit=True)
        exec(code, vars(module))
    except SystemExit as stop:
        if stop.code not in (None, 0):
            raise
    return vars(module)


def _describe(failure: BaseException, script: str) -> str:
    frames = traceback.extract_tb(failure.__traceback__)
    own = [frame for frame in frames if frame.filename == script]
    summary = "".join(traceback.format_exception_only(failure)).rstrip()
    if not own:
        return summary
    stack = "".join(traceback.format_list(frames[frames.index(own[0]) :][-8:])).rstrip()
    return (
        f"{summary}\n  at {script}:{own[-1].lineno}\nPython's call stack, innermost last:\n{stack}"
    )


def _forms(variables: dict[str, Any]) -> dict[str, Any]:
    from pyport.comparison.forms import Opaque
    from pyport.comparison.reading import form_of

    forms = {}
    for name, value in list(variables.items()):
        if not name.startswith("_") and not isinstance(value, types.ModuleType):
            # Reading a model runs its code, and a label may be of a class that the script defines.
            try:
                forms[name] = pickle.dumps(form_of(value), protocol=5)
            except Exception as failure:
                forms[name] = pickle.dumps(Opaque(f"a Python {type(value).__name__}: {failure}"))
    return forms


def _main(script: str, destination: str) -> None:
    outcome: dict[str, Any] | str
    try:
        variables = _run(script)
    except BaseException as failure:
        outcome = _describe(failure, script)
    else:
        sys.path[:] = [path for path in sys.path if path != os.path.dirname(script)]
        outcome = _forms(variables)
    with open(destination, "wb") as stream:
        pickle.dump(outcome, stream)


if __name__ == "__main__":
    _main(*sys.argv[1:])
