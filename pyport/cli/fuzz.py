"""`pyport fuzz`."""

import argparse
import contextlib
import tempfile
from dataclasses import replace
from pathlib import Path

from hypothesis.configuration import set_hypothesis_home_dir

from pyport import progress
from pyport.cli.arguments import destinations
from pyport.cli.output import deliver
from pyport.cli.start import started
from pyport.comparison.tolerance import Tolerance
from pyport.errors import PyportError
from pyport.files import write_whole
from pyport.functions import saving
from pyport.functions.checking import Plan, check_functions
from pyport.functions.named import calls_in, load, python_named, r_named, start_r
from pyport.functions.outcomes import Standard
from pyport.functions.reporting import report_of
from pyport.fuzzing import with_fixes
from pyport.report.model import Report
from pyport.report.writing import check_destinations
from pyport.settings import load_settings


def run(options: argparse.Namespace) -> int:
    files = [Path(name.rpartition(":")[0]) for name in (options.r_function, options.function)]
    check_destinations(destinations(options), [*files, *filter(None, [options.analysis])])
    title = f"{options.r_function} vs {options.function}"
    start = started(options)
    try:
        # Hypothesis would leave a folder of its own in the user's.
        with tempfile.TemporaryDirectory(prefix="pyport-") as folder, progress.shown():
            progress.doing(f"comparing {title}")
            set_hypothesis_home_dir(folder)
            report = replace(_report(options), title=title)
    except PyportError as error:
        report = Report(title, "finding", "live", error=str(error))
    finally:
        set_hypothesis_home_dir(None)
    return deliver([report], start)


def _report(options: argparse.Namespace) -> Report:
    in_r, python = r_named(options.r_function), python_named(options.function)
    if options.save:
        saving.check_destination(options.save)
    homes = [named.file.parent for named in (python, in_r) if named.file]
    given = {name: getattr(options, name) for name in ("r", "rtol", "atol", "search")}
    settings = load_settings(*homes, Path.cwd()).overridden(mode="live", **given)
    tolerance = Tolerance().overridden({"rtol": settings.rtol, "atol": settings.atol})
    function = load(python)
    r, interpreter = start_r(in_r, options.analysis, settings)
    with contextlib.closing(interpreter):
        calls = []
        if options.analysis:
            if in_r.file and in_r.file.resolve() != options.analysis.resolve():
                r.source(in_r.file)
            calls = calls_in(options.analysis, in_r, r)
            interpreter.reset(Path.cwd(), fresh=True)
        if in_r.file:
            r.source(in_r.file)
        counts = options.examples, options.seed, options.extreme, options.timeout
        checked = check_functions(
            r, Plan(in_r.name, function, dict(options.arg), (), calls, *counts, Standard(tolerance))
        )
    report = replace(report_of(checked, python.name, "live"), provenance=interpreter.provenance)
    if options.save and not report.error:
        port = python.file or python.module, python.name
        write_whole(options.save, saving.pytest_file(checked, options.save, in_r.file, port))
    return with_fixes(report, checked, (in_r, python), settings)
