"""Fixes for what `fuzz` and `package` find, from comparing two programs that make one call."""

import contextlib
import inspect
import io
import os
import sys
import sysconfig
import tempfile
from dataclasses import replace
from pathlib import Path

from pyport import progress
from pyport.diagnosis.fixes import Fix
from pyport.errors import ConfigError
from pyport.functions.checking import Checked
from pyport.functions.named import Named, load
from pyport.functions.outcomes import Ending, Judged
from pyport.functions.package import checking as package
from pyport.functions.package.ports import Port, Way
from pyport.functions.package.reporting import r_call
from pyport.functions.package.worker import Worker
from pyport.functions.python_side import guarded_port
from pyport.functions.reporting import calls_of
from pyport.functions.rerunning import without_noise
from pyport.functions.search import forms_of
from pyport.functions.spelling import node_code, python_code, r_name
from pyport.functions.strategies import Input
from pyport.matching.columns import digits_of
from pyport.pipeline import compare_scripts
from pyport.report.model import Report
from pyport.settings import Pairing, Script, ScriptPair, Settings
from pyport.sources.python import read_python
from pyport.system.child import scratch_folder
from pyport.system.paths import relative
from pyport.trace.python.watching import is_users
from pyport.values.tree import text

_IMPORTS = "import datetime\n\nimport numpy as np\nimport pandas as pd\n"
_MOST_FIXES = 2
# A search on a long input is slow, and no surer.
_SHORT_CODE, _MOST_CONSIDERED, _ENOUGH_DIGITS = 1000, 100, 12


def with_fixes(
    report: Report, checked: Checked, names: tuple[Named, Named], settings: Settings
) -> Report:
    """A fix is searched for on one input, and must then cure that kind of failure on all."""
    function = checked.plan.function
    source = inspect.getsourcefile(function) if inspect.isfunction(function) else None
    if not (settings.search and source and (names[1].file or is_users(source))):
        return report
    python, fixes = replace(names[1], file=Path(source)), {}
    failures = [name for name, trial in checked.smallest.items() if _both_end(trial.judged)]
    for failure in failures[:_MOST_FIXES]:
        failing = (trial for trial in checked.trials if trial.judged.failure == failure)
        # The smallest input has too few digits to tell a fix from luck.
        fix = _fix_on(
            max(failing, key=lambda t: _digits(t.judged) * (len(t.code) < _SHORT_CODE)).input,
            checked,
            (names[0], python),
            settings,
        )
        if fix and _cures(fix, failure, checked, python):
            edit = replace(fix.edit, file=relative(source))
            fixes[failure] = replace(fix, edit=edit, is_partial=False)
    return replace(report, rows=tuple(replace(r, fix=fixes.get(r.name)) for r in report.rows))


def _both_end(judged: Judged) -> bool:
    return judged.r.ending is judged.python.ending is Ending.VALUE


def _digits(judged: Judged) -> int:
    return sum(map(digits_of, {*judged.r.numbers.tolist()}))


def _fix_on(
    own: Input, checked: Checked, names: tuple[Named, Named], settings: Settings
) -> Fix | None:
    in_r, in_python = calls_of(own, checked.arguments, (names[0].name, names[1].name))
    assert names[1].file
    home = f"sys.path.append({python_code(str(names[1].file.resolve().parent))})"
    return _searched((f"result <- {in_r}", in_python), names[0].file, names[1].file, home, settings)


def package_fix(checked: package.Checked, worker: Worker) -> Fix | None:
    """For a function's first kind of failure, in a port that is the user's to edit."""
    settings, failure = worker.plan.settings, next(iter(checked.smallest))
    failing = [t for t in checked.trials if t.judged.failure == failure and _both_end(t.judged)]
    plain = [t for t in failing if t.invocation.port.way is Way.FUNCTION and not t.call.makers]
    if not (settings.search and plain):
        return None
    # The smallest call has too few digits to tell a fix from luck.
    plain.sort(key=lambda trial: trial.call.size)
    trial = max(plain[:_MOST_CONSIDERED], key=lambda own: min(_digits(own.judged), _ENOUGH_DIGITS))
    function = worker.binder.ports.found(trial.invocation.port.name)
    source = inspect.getsourcefile(function) if inspect.isfunction(function) else None
    if not source or "-packages" in source or source.startswith(sysconfig.get_path("stdlib")):
        return None
    name, library = worker.plan.source.name, node_code(text([worker.plan.library]))
    own = r_name(checked.name)
    # As a function of the script, R's is watched too.
    in_r = f".libPaths(c({library}, .libPaths()))\nlibrary({name})\n"
    in_r += f"{own} <- {worker.r.definition(checked.name)}\n"
    in_r += f'environment({own}) <- asNamespace("{name}")\nresult <- {r_call(trial.call)}'
    in_python = replace(trial.invocation, port=Port(function.__name__)).code()
    home = f"sys.path += {python_code([*map(os.path.abspath, sys.path)])}\n"
    home += f"__package__ = {python_code(sys.modules[function.__module__].__package__)}"
    settings = replace(settings, packages=tuple(worker.plan.source.needs.packages))
    if not (fix := _searched((in_r, in_python), None, Path(source), home, settings)):
        return None
    edit = function.__module__, fix.edit.applied(read_python(Path(source))[0].code)
    if not worker.is_cured(checked, failure, edit):
        return None
    return replace(fix, edit=replace(fix.edit, file=relative(source)), is_partial=False)


def _searched(
    calls: tuple[str, str], r_file: Path | None, source: Path, home: str, settings: Settings
) -> Fix | None:
    """R's code assigns `result`, and Python's is an expression. `home` runs before the port."""
    imports = _IMPORTS + "import polars as pl\n" * ("pl." in calls[1])
    files = {
        "home.py": f"import sys\n{home}\n",
        # As a file of the script, the port's own code is watched, and keeps its lines.
        "port.py": read_python(source)[0].code.replace("__main__", "__port__"),
        "call.py": f"{imports}result = {calls[1]}\n",
        "call.R": f"{calls[0]}\n",
    }
    progress.announce(f"trying edits of {calls[1].partition('(')[0]} (--search 0 turns this off)")
    # What the comparison announces is about scripts that the user never sees.
    quiet = contextlib.redirect_stderr(io.StringIO())
    with tempfile.TemporaryDirectory(prefix="pyport-") as folder, quiet:
        *python, call = paths = [Path(folder, name) for name in files]
        for path in paths:
            path.write_text(files[path.name], "utf-8")
        sides = (*filter(None, [r_file]), call), tuple(python)
        pair = ScriptPair(Script(sides[0], cwd=Path.cwd()), Script(sides[1], cwd=Path.cwd()))
        settings = replace(settings, pairing=Pairing(only=("result",)), other_data="none")
        with scratch_folder() as draft:
            first = compare_scripts(pair, settings, draft=draft).first_difference
    fix = first.outcome if first else None
    return fix if isinstance(fix, Fix) and fix.edit.file == "port.py" else None


def _cures(fix: Fix, failure: str, checked: Checked, python: Named) -> bool:
    trials = [t for t in checked.trials if t.judged.failure in ("", failure)]
    trials = [trial for trial in trials if not trial.judged.is_noise]
    given, plan = [trial.input for trial in trials], checked.plan
    try:
        function = load(python, fix.edit.applied)
    except ConfigError:
        return False
    with contextlib.closing(guarded_port(function, checked.arguments, plan.seconds)) as edited:
        judged = [*map(plan.standard.judge, (trial.judged.r for trial in trials), edited(given))]
        judged = without_noise(judged, given, None, edited, plan.standard, forms_of)
        return not any(own.failure for own in judged)
