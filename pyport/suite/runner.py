"""Run the bundled cases."""

import difflib
import sys
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tqdm import tqdm

from pyport.comparison.api import compare
from pyport.errors import ConfigError, PyportError, SetupError
from pyport.modes import Lender
from pyport.recording.names import recording_path
from pyport.report.model import Report, Row
from pyport.session import R
from pyport.settings import Settings
from pyport.suite.case import FIXTURES, R_PACKAGES, R_REFERENCE, Case
from pyport.suite.cases import CASES

TITLE = "Bundled ports"
RECORDINGS = FIXTURES / "recordings" / "check"


def run_case(case: Case, r: R) -> Row:
    results = []
    try:
        for file in case.sources:
            r.source(R_REFERENCE / file)
        for check in case.run(r):
            results.append((check.against, compare(check.python, check.reference, **check.options)))
    except PyportError as error:
        return Row(case.name, "error", tuple(results), str(error))
    except Exception as error:  # a port that fails is a finding, and the other cases still run
        return Row(case.name, "error", tuple(results), f"{type(error).__name__}: {error}")
    if not results:
        return Row(case.name, "error", note="The case compared nothing.")
    return Row(
        case.name, "ok" if all(result.ok for _, result in results) else "differ", tuple(results)
    )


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
    return recording_path(folder.parent, folder.name, case.name)


def run_cases(cases: Sequence[Case], r: str, mode: str, recordings: Path = RECORDINGS) -> Report:
    root = R_REFERENCE.parent
    if mode == "record" and recordings.is_relative_to(Path(__file__).resolve().parent.parent):
        raise ConfigError(
            "The bundled recordings are part of the installed package, which pyport never writes "
            "to. Record into a folder of your own with --recordings DIR."
        )
    lender = Lender(Settings(root, r=r, packages=R_PACKAGES, mode=mode))
    rows, provenance = [], dict[str, str]()
    try:
        with tqdm(total=len(cases), unit="case", leave=False, delay=1, file=sys.stderr,
                  mininterval=0.1 if sys.stderr.isatty() else 5) as progress:  # fmt: skip
            for case in cases:
                progress.set_description(case.name, refresh=False)
                row, provenance = _run_lent(case, lender, recordings, provenance)
                rows.append(row)
                progress.update()
    finally:
        lender.close()
    return Report(TITLE, "case", mode, tuple(rows), provenance)


def _run_lent(
    case: Case, lender: Lender, recordings: Path, provenance: dict[str, str]
) -> tuple[Row, dict[str, str]]:
    mend = f"pyport check --mode record {case.name}"
    row = Row(case.name, "error")
    try:
        loan = lender.lend(case.name, recording_of(case, recordings), mend, [lender.settings.root])
        row = run_case(case, loan.r)
        loan.finish(row.verdict != "error")
    except SetupError:
        raise
    except PyportError as error:
        return replace(row, verdict="error", note=str(error)), provenance
    return row, loan.provenance or provenance
