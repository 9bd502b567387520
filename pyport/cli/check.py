"""`pyport check`."""

import argparse
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyport.cli.output import deliver
from pyport.errors import PyportError
from pyport.report.model import Report
from pyport.settings import load_settings
from pyport.suite import runner


def run(options: argparse.Namespace) -> int:
    # A project's own mode and tolerances are for its own tests. Only its choice of R applies.
    mode = options.mode or "live"
    try:
        cases = runner.select_cases(options.cases)
        if options.list:
            width = max(len(case.name) for case in cases)
            print("\n".join(f"{case.name:<{width}}  {case.title}" for case in cases))
            return 0
        recordings = options.recordings.resolve() if options.recordings else runner.RECORDINGS
        report = runner.run_cases(cases, options.r or load_settings(Path.cwd()).r, mode, recordings)
    except PyportError as error:
        return deliver([Report(runner.TITLE, "case", mode, error=str(error))], options)
    return deliver([report], options, _figures)


def _figures() -> Mapping[str, Any]:
    from pyport.suite.figures import figures

    return figures()
