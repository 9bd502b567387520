"""`pyport check`."""

import argparse
from collections.abc import Mapping
from typing import Any

from pyport.cli.arguments import destinations
from pyport.cli.output import deliver
from pyport.cli.start import started
from pyport.errors import PyportError
from pyport.report.model import Report
from pyport.report.writing import check_destinations
from pyport.suite import runner


def run(options: argparse.Namespace) -> int:
    check_destinations(destinations(options))
    mode, start = options.mode or "live", started(options)
    try:
        cases = runner.select_cases(options.cases)
        if options.list:
            width = max(len(case.name) for case in cases)
            print("\n".join(f"{case.name:<{width}}  {case.title}" for case in cases))
            return 0
        recordings = options.recordings.resolve() if options.recordings else runner.RECORDINGS
        with runner.suite_pool(options.r, mode) as pool:
            report = runner.run_cases(cases, pool, recordings)
    except PyportError as error:
        return deliver([Report(runner.TITLE, "case", mode, error=str(error))], start)
    return deliver([report], start, _figures)


def _figures() -> Mapping[str, Any]:
    from pyport.suite.figures import figures

    return figures()
