"""`pyport package`."""

import argparse
import contextlib
from dataclasses import replace
from pathlib import Path
from typing import Any

from pyport import progress
from pyport.accepting import accept
from pyport.cli.arguments import destinations
from pyport.cli.output import deliver
from pyport.cli.start import started
from pyport.errors import PyportError
from pyport.functions.named import module_named
from pyport.functions.package import saving
from pyport.functions.package.flow import check_package
from pyport.functions.package.source import source_of
from pyport.functions.package.worker import Plan
from pyport.fuzzing import package_fix
from pyport.report.model import Report
from pyport.report.packages import PackageReport
from pyport.report.writing import check_destinations
from pyport.settings import Pairing, load_settings
from pyport.system.child import scratch_folder
from pyport.system.pool import worker_pool


def run(options: argparse.Namespace) -> int:
    check_destinations(destinations(options))
    title, start = f"{options.r_package} vs {options.module}", started(options)
    try:
        with scratch_folder() as scratch, progress.shown():
            report = _report(options, title, Path(scratch))
    except PyportError as error:
        report = PackageReport(title, "function", "live", error=str(error))
    return deliver([report], start)


def _report(options: argparse.Namespace, title: str, scratch: Path) -> Report:
    bounds = {name: dict(getattr(options, name)).get("") for name in ("rtol", "atol")}
    settings, given = load_settings(Path.cwd()), _pairing(options)
    asked = settings.package_pairing.bounded(bounds).extended(given)
    settings = settings.overridden(
        r=options.r,
        mode="live",
        search=options.search,
        rerun=options.rerun,
        pairing=settings.pairing.bounded(bounds).extended(asked),
        **bounds,
    )
    source = source_of(options.r_package, settings)
    if options.save:
        saving.check_destination(options.save, source.name)
    module_named(options.module)
    plan = Plan(
        source=source,
        module=options.module,
        settings=settings,
        scratch=scratch,
        examples=options.examples,
        seed=options.seed,
        seconds=options.timeout,
        is_saving=bool(options.save),
        fixer=package_fix,
    )
    with worker_pool(options.jobs) if options.jobs > 1 else contextlib.nullcontext() as pool:
        found = check_package(plan, title, asked, pool)
    report: Report = found.report
    if options.save:
        about: dict[str, Any] = {"package": source.name, "version": found.description.version}
        about |= {"module": options.module, "map": given.map, "tolerances": given.tolerances}
        about |= {**bounds, "seconds": plan.call_seconds}
        exports = found.description.exports
        tests = saving.save(options.save, about, exports, found.habits, found.saved)
        report = replace(report, notes=(*report.notes, f"Saved as tests that need no R: {tests}"))
    return accept(report, None, settings, options.accept) if options.accept else report


def _pairing(options: argparse.Namespace) -> Pairing:
    tolerances: dict[str, dict[str, Any]] = {}
    for option in ("rtol", "atol"):
        for name, bound in (own for own in getattr(options, option) if own[0]):
            tolerances.setdefault(name, {})[option] = bound
    return Pairing(
        map=dict(options.map),
        only=tuple(options.only),
        ignore=tuple(options.ignore),
        tolerances=tolerances,
        complete=options.complete,
    )
