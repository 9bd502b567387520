"""Fixes for what `pyport fuzz` finds, from the comparison of two programs that make one call."""

import contextlib
import inspect
import io
import sys
import tempfile
from dataclasses import replace
from pathlib import Path

from pyport.diagnosis.fixes import Fix
from pyport.errors import ConfigError
from pyport.functions.checking import Checked
from pyport.functions.named import Named, load
from pyport.functions.outcomes import Ending, judge
from pyport.functions.python_side import PythonFunction
from pyport.functions.reporting import calls_of
from pyport.functions.search import Trial, without_pythons_noise
from pyport.functions.spelling import python_code
from pyport.functions.strategies import Input
from pyport.matching.columns import digits_of
from pyport.pipeline import compare_scripts
from pyport.report.model import Report
from pyport.settings import Pairing, Script, ScriptPair, Settings
from pyport.sources.python import read_python
from pyport.system.child import scratch_folder
from pyport.system.paths import relative
from pyport.trace.python.watching import is_users

_IMPORTS = "import datetime\n\nimport numpy as np\nimport pandas as pd\n"
_MOST_FIXES = 2


def with_fixes(
    report: Report, checked: Checked, names: tuple[Named, Named], settings: Settings
) -> Report:
    """A fix is searched for on one input, and must then cure that kind of failure on all."""
    function = checked.plan.function
    source = inspect.getsourcefile(function) if inspect.isfunction(function) else None
    if not (settings.search and source and (names[1].file or is_users(source))):
        return report
    python, fixes = replace(names[1], file=Path(source)), {}
    failures = [name for name, trial in checked.smallest.items() if _both_end(trial)]
    for failure in failures[:_MOST_FIXES]:
        failing = (trial for trial in checked.trials if trial.judged.failure == failure)
        # The smallest input has too few digits to tell a fix from luck.
        fix = _fix_on(max(failing, key=_digits).input, checked, (names[0], python), settings)
        if fix and _cures(fix, failure, checked, python):
            edit = replace(fix.edit, file=relative(source))
            fixes[failure] = replace(fix, edit=edit, is_partial=False)
    return replace(report, rows=tuple(replace(r, fix=fixes.get(r.name)) for r in report.rows))


def _both_end(trial: Trial) -> bool:
    return trial.judged.r.ending is trial.judged.python.ending is Ending.VALUE


def _digits(trial: Trial) -> int:
    return sum(map(digits_of, {*trial.judged.r.numbers.tolist()}))


def _fix_on(
    own: Input, checked: Checked, names: tuple[Named, Named], settings: Settings
) -> Fix | None:
    in_r, in_python = calls_of(own, checked.arguments, (names[0].name, names[1].name))
    assert names[1].file
    home = python_code(str(names[1].file.resolve().parent))
    files = {
        "home.py": f"import sys\nsys.path.append({home})\n",
        # As a file of the script, the port's own code is watched, and keeps its lines.
        "port.py": read_python(names[1].file)[0].code.replace("__main__", "__port__"),
        "call.py": f"{_IMPORTS}result = {in_python}\n",
        "call.R": f"result <- {in_r}\n",
    }
    print("pyport: trying edits (--search 0 turns this off)", file=sys.stderr)
    # What the comparison announces is about scripts that the user never sees.
    quiet = contextlib.redirect_stderr(io.StringIO())
    with tempfile.TemporaryDirectory(prefix="pyport-") as folder, quiet:
        *python, call = paths = [Path(folder, name) for name in files]
        for path in paths:
            path.write_text(files[path.name], "utf-8")
        sides = (*filter(None, [names[0].file]), call), tuple(python)
        pair = ScriptPair(Script(sides[0], cwd=Path.cwd()), Script(sides[1], cwd=Path.cwd()))
        settings = replace(settings, pairing=Pairing(only=("result",)))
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
    with contextlib.closing(PythonFunction(function, checked.arguments, plan.seconds)) as edited:
        pairs = zip(trials, edited(given), strict=True)
        judged = [judge(trial.judged.r, own, plan.tolerance) for trial, own in pairs]
        return not any(own.failure for own in without_pythons_noise(judged, given, edited))
