"""`pyport compare`."""

import argparse
import contextlib
import gc
import os
import sys
import threading
from collections.abc import Iterator
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyport import progress
from pyport.adapters.users import r_adapters
from pyport.cli.arguments import destinations
from pyport.cli.start import started
from pyport.errors import ConfigError, PyportError
from pyport.report.writing import check_destinations
from pyport.runtime.ahead import start_ahead
from pyport.settings import Pairing, Script, ScriptPair, Settings, load_settings, split_arguments
from pyport.sources.project import files_named, split_sides, with_folders
from pyport.sources.python import imports_only_numpy
from pyport.trace.r.setup import setup_of

if TYPE_CHECKING:
    from pyport.report.model import Report

_SWITCH_SECONDS = 0.0002
_COMPARING = ("pyport.cli.output", "pyport.fixing", "pyport.jobs")


def run(options: argparse.Namespace) -> int:
    # Three processes start at once, and idle BLAS threads would spin for 2**26 cycles in each.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")
    try:
        settings, pairs = _plan(options)
    except ConfigError as error:
        check_destinations(destinations(options), options.files)
        from pyport.cli.output import deliver
        from pyport.report.model import Report

        report = Report("pyport compare", "result", "live", error=str(error))
        return deliver([report], started(options))
    # Two pairs may share the module that a fix is made in.
    jobs = 1 if options.fix else min(options.jobs, len(pairs))
    inputs, first = [*options.files], None
    # Any error comes again in the comparison, where it can be reported.
    with contextlib.suppress(PyportError):
        if jobs == 1 and settings.mode != "replay":
            setup = setup_of((first := with_folders(pairs[0])).r, settings)
            start_ahead(settings.r, setup.needs, setup.launch)
    for pair in pairs if destinations(options) else ():
        with contextlib.suppress(PyportError):
            inputs += files_named(pair)
    check_destinations(destinations(options), inputs)
    start = started(options, [pair.python.home for pair in pairs])
    with progress.shown(len(pairs), "pairs"):
        is_plain = len(pairs) == 1 and imports_only_numpy(pairs[0].python.paths)
        with _importing(*_COMPARING, *["pandas"] * (not is_plain)):
            # A mistake in these should not wait for the scripts, and its check is still loading.
            pairing = settings.pairing.extended(pairs[0].pairing)
            if first and settings.mode == "live" and not (pairing.known or pairing.tolerances):
                from pyport.trace.ahead import run_ahead

                run_ahead(first, settings)
        reports = _compared(pairs, settings, options, jobs)
    from pyport.cli.output import deliver

    return deliver(reports, start)


@contextlib.contextmanager
def _importing(*modules: str) -> Iterator[None]:
    """In another thread. They take as long as a short pair of scripts does."""
    interval = sys.getswitchinterval()
    # Each of our system calls would otherwise wait 5 ms for that thread.
    sys.setswitchinterval(_SWITCH_SECONDS)
    # Imports leave no garbage, and looking for it takes a fifth of a short run.
    gc.disable()
    # Two threads must not be inside one library's imports, and users' adapters may import any.
    import_module("numpy")
    with contextlib.suppress(PyportError):
        r_adapters()
    thread = threading.Thread(target=lambda: [*map(import_module, modules)])
    thread.start()
    try:
        yield
    finally:
        thread.join()
        sys.setswitchinterval(interval)
        gc.freeze()
        gc.enable()


def _compared(
    pairs: list[ScriptPair], settings: Settings, options: argparse.Namespace, jobs: int
) -> "list[Report]":
    from pyport.fixing import fix_scripts
    from pyport.jobs import compare_pairs
    from pyport.pipeline import Extra, compare_scripts

    wanted = {
        Extra.OUTPUT: options.show_output,
        Extra.EVIDENCE: destinations(options),
        Extra.LISTINGS: options.html,
    }
    extras = Extra(sum(extra.value for extra, is_wanted in wanted.items() if is_wanted))
    compare = fix_scripts if options.fix else compare_scripts
    reports = compare_pairs(partial(compare, settings=settings, extras=extras), pairs, jobs)
    if not options.accept:
        return reports
    from pyport.accepting import accept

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
        rerun=False if options.no_rerun else None,
        search=options.search,
        pairing=settings.pairing.bounded(bounds),
        **bounds,
    )
    if options.fix and not (settings.rerun and settings.search):
        raise ConfigError(
            "--fix must run the port again to find a fix. Take away --no-rerun or --search 0, "
            "or the same in [tool.pyport]."
        )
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
        files or tuple(Path(os.path.relpath(file)) for file in listed.files),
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
