"""`pyport compare`."""

import argparse
import contextlib
import os
from functools import partial
from pathlib import Path
from typing import Any

from pyport import progress
from pyport.cli.arguments import destinations
from pyport.cli.output import deliver
from pyport.cli.start import started
from pyport.errors import ConfigError, PyportError
from pyport.fixing import fix
from pyport.jobs import compare_pairs
from pyport.pipeline import Extra, compare_scripts
from pyport.report.model import Report
from pyport.report.writing import check_destinations
from pyport.settings import Pairing, Script, ScriptPair, Settings, load_settings, split_arguments
from pyport.sources.project import files_named, split_sides
from pyport.system.paths import relative


def run(options: argparse.Namespace) -> int:
    # Idle BLAS threads would spin for 2**26 cycles in each program.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    try:
        settings, pairs = _plan(options)
    except ConfigError as error:
        check_destinations(destinations(options), options.files)
        report = Report("pyport compare", "result", "live", error=str(error))
        return deliver([report], started(options))
    # Two pairs may share the module that a fix is made in.
    jobs = 1 if options.fix else min(options.jobs, len(pairs))
    inputs = [*options.files]
    for pair in pairs if destinations(options) else ():
        with contextlib.suppress(PyportError):
            inputs += files_named(pair)
    check_destinations(destinations(options), inputs)
    start = started(options, [pair.python.home for pair in pairs])
    with progress.shown(len(pairs), "pairs"):
        reports = _compared(pairs, settings, options, jobs)
    return deliver(reports, start)


def _compared(
    pairs: list[ScriptPair], settings: Settings, options: argparse.Namespace, jobs: int
) -> list[Report]:
    wanted = {
        Extra.OUTPUT: options.show_output,
        Extra.EVIDENCE: destinations(options),
        Extra.LISTINGS: options.html,
        Extra.PRIVACY: options.no_values,
    }
    extras = Extra(sum(extra.value for extra, is_wanted in wanted.items() if is_wanted))
    settings = settings.overridden(pictures=bool(options.html and not options.no_values))
    then = fix if options.fix else None
    compare = partial(compare_scripts, settings=settings, extras=extras, then=then)
    reports = compare_pairs(compare, pairs, jobs)
    if not options.accept:
        return reports
    from pyport.accepting import accept  # it needs tomlkit

    return [accept(*own, settings, options.accept) for own in zip(reports, pairs, strict=True)]


def _plan(options: argparse.Namespace) -> tuple[Settings, list[ScriptPair]]:
    sides = split_sides(options.files) if options.files else ()
    settings = load_settings(*(files[-1].parent for files in reversed(sides)), Path.cwd())
    bounds = {name: dict(getattr(options, name)).get("") for name in ("rtol", "atol")}
    settings = settings.overridden(
        r=options.r,
        mode=options.mode,
        timeout=options.timeout,
        recordings=options.recordings and str(options.recordings.absolute()),
        rerun=options.rerun,
        own_draws=options.own_draws,
        search=options.search,
        other_data=options.other_data,
        budget=options.budget,
        save_data=options.save_data,
        pairing=settings.pairing.bounded(bounds),
        **bounds,
    )
    if options.fix and (settings.rerun is False or not settings.search):
        raise ConfigError(
            "--fix must run the port again to find a fix. Take away --no-rerun or --search 0, "
            "or the same in [tool.pyport]."
        )
    if options.save_data and options.no_values:
        raise ConfigError("--save-data writes your data, which --no-values forbids. Take one away.")
    if (
        (folder := options.save_data)
        and folder.exists()
        and (folder.is_file() or any(folder.iterdir()))
    ):
        raise ConfigError(f"--save-data needs a new or empty folder, and {folder} is not one.")
    pairs = [*settings.pairs]
    if sides:
        given = [_resolved(files) for files in sides]
        pairs = [p for p in pairs if [_resolved(p.r.files), _resolved(p.python.files)] == given]
        pairs = pairs or [ScriptPair(Script(sides[0]), Script(sides[1]))]
    elif not pairs:
        raise ConfigError(
            "Give two scripts, as in `pyport compare analysis.R analysis.py`, or list pairs "
            "under [[tool.pyport.pairs]] in pyproject.toml."
        )
    if options.save_data and len(pairs) > 1:
        raise ConfigError("--save-data is for one pair. Give the two programs that differ.")
    return settings, [
        ScriptPair(
            _script(pair.r, sides[0] if sides else (), options.r_args, options.cwd),
            _script(pair.python, sides[1] if sides else (), options.python_args, options.cwd),
            pair.pairing.bounded(bounds).extended(_pairing(options)),
        )
        for pair in pairs
    ]


def _resolved(files: tuple[Path, ...]) -> list[Path]:
    return [file.resolve() for file in files]


def _script(listed: Script, files: tuple[Path, ...], args: str | None, cwd: Path | None) -> Script:
    return Script(
        files or tuple(Path(relative(file)) for file in listed.files),
        listed.args if args is None else split_arguments(args),
        cwd or listed.cwd,
    )


def _pairing(options: argparse.Namespace) -> Pairing:
    tolerances: dict[str, dict[str, Any]] = {}
    for option in ("rtol", "atol"):
        for name, bound in getattr(options, option):
            if name:
                tolerances.setdefault(name, {})[option] = bound
    for option in ("up_to_sign", "unordered_rows"):
        for name in getattr(options, option):
            tolerances.setdefault(name, {})[option] = True
    only, ignore = tuple(options.only), tuple(options.ignore)
    return Pairing(
        map=dict(options.map),
        only=only,
        ignore=ignore,
        strict=options.strict,
        tolerances=tolerances,
        complete=options.complete,
    )
