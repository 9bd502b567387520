"""Run the bundled cases."""

import difflib
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from pyport import progress
from pyport.comparison.result import Verdict
from pyport.errors import ConfigError, PyportError, SetupError
from pyport.modes import SessionPool
from pyport.parity import compare
from pyport.recording.names import recording_path
from pyport.report.model import Report, Row
from pyport.session import R
from pyport.settings import Settings, load_settings
from pyport.suite.case import FIXTURES, R_PACKAGES, R_REFERENCE, Case
from pyport.suite.cases import CASES
from pyport.system.host import host

TITLE = "Bundled ports"
RECORDINGS = FIXTURES / "recordings"


def run_case(case: Case, r: R) -> Row:
    results = []
    try:
        for file in case.sources:
            r.source(R_REFERENCE / file)
        for check in case.run(r):
            results.append((check.against, compare(check.python, check.reference, **check.options)))
    except PyportError as error:
        return Row(case.name, Verdict.ERROR, tuple(results), str(error))
    except Exception as error:  # a port that fails is a finding, and the other cases still run
        return Row(case.name, Verdict.ERROR, tuple(results), f"{type(error).__name__}: {error}")
    if not results:
        return Row(case.name, Verdict.ERROR, note="The case compared nothing.")
    verdict = Verdict.OK if all(result.ok for _, result in results) else Verdict.DIFFER
    # Where statsmodels is not R, that leaves nothing of R's unchecked.
    if verdict is Verdict.OK and not all(r.is_complete for name, r in results if name == "R"):
        verdict = Verdict.PARTIAL
    return Row(case.name, verdict, tuple(results))


def select_cases(names: Sequence[str]) -> list[Case]:
    by_name = {case.name: case for case in CASES}
    for name in names:
        if name not in by_name:
            close = difflib.get_close_matches(name, by_name)
            hint = f"Did you mean {', '.join(close)}? " if close else ""
            raise ConfigError(
                f"There is no case {name!r}. {hint}`pyport check --list` has them all."
            )
    return [by_name[name] for name in dict.fromkeys(names)] or list(CASES)


def recording_of(case: Case, folder: Path = RECORDINGS) -> Path:
    return recording_path(folder, "check", case.name)


def suite_pool(r: str | None, mode: str) -> SessionPool:
    """A project's own mode and tolerances are for its own tests. Only its choice of R applies."""
    choice = r or load_settings(Path.cwd()).r
    return SessionPool(Settings(R_REFERENCE.parent, r=choice, packages=R_PACKAGES, mode=mode))


def run_cases(cases: Sequence[Case], pool: SessionPool, recordings: Path = RECORDINGS) -> Report:
    mode = pool.settings.mode
    if mode == "record" and recordings.is_relative_to(Path(__file__).resolve().parent.parent):
        raise ConfigError(
            "The bundled recordings are part of the installed package, which pyport never writes "
            "to. Record into a folder of your own with --recordings DIR."
        )
    pool.start()  # an install has a progress bar of its own
    rows, provenance = [], dict[str, str]()
    with progress.shown(len(cases), "cases"):
        for case in cases:
            progress.doing(f"running {case.name}")
            with _logged(case):
                row, versions = _run_in_session(case, pool, recordings)
            progress.advance()
            rows.append(row)
            provenance |= versions
    return Report(TITLE, "case", mode, tuple(rows), provenance)


@contextmanager
def _logged(case: Case) -> Iterator[None]:
    """Where there is no terminal to show progress on, a long case logs a line now and then."""
    done, started = threading.Event(), time.monotonic()

    def beat() -> None:
        while not (sys.stderr.isatty() or done.wait(5)):
            print(f"running {case.name}, {time.monotonic() - started:.0f} s", file=sys.stderr)

    threading.Thread(target=beat, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _run_in_session(case: Case, pool: SessionPool, recordings: Path) -> tuple[Row, dict[str, str]]:
    command = ["pyport", "check", case.name, "--mode", "record"]
    command += [] if recordings == RECORDINGS else ["--recordings", str(recordings)]
    path, row = recording_of(case, recordings), Row(case.name, Verdict.ERROR)
    try:
        session = pool.open(case.name, path, host.join_words(command), [pool.settings.root])
        row = run_case(case, session.r)
        session.finish(row.verdict != Verdict.ERROR)
    except SetupError:
        raise
    except PyportError as error:
        return replace(row, verdict=Verdict.ERROR, note=str(error)), {}
    return row, session.provenance
