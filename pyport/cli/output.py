"""Print reports, and write the files that the options ask for."""

import sys
from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from pyport.cli.arguments import destinations
from pyport.cli.start import Start
from pyport.comparison.result import printable
from pyport.report import github, terminal
from pyport.report.evidence import python_provenance
from pyport.report.model import Report, overall_status
from pyport.report.writing import write_report


def deliver(
    reports: list[Report], start: Start, figures: Callable[[], Mapping[str, Any]] = dict
) -> int:
    """Files are written for a failed run too, so that CI never shows an earlier run's."""
    options = start.options
    command = options.command_line
    if options.command == "compare" and options.no_values:
        from pyport.report import confidential  # it needs Pygments

        reports = [*map(confidential.without_values, reports)]
        command = confidential.command_without_values(command, [*map(str, options.files)])
    errors = [line for report in reports for line in (report.error or "").splitlines()]
    as_text = github.as_text if github.is_running() else str
    if shown := [report for report in reports if report.rows or report.summary or len(reports) > 1]:
        print(as_text(terminal.render(shown)), flush=True)
    for line in errors:
        print(as_text(printable(line)), file=sys.stderr)
    if options.command == "compare" and github.is_running():
        print(*github.annotations(reports), sep="\n", flush=True)
    for name, path in destinations(options).items():
        extras = {"figures": figures()} if name == "html" else {}
        write_report(name, path, [*_stamped(reports, start, command)], **extras)
    return overall_status(reports)


def _stamped(reports: list[Report], start: Start, command: str) -> Iterator[Report]:
    is_edited = any(report.diffs for report in reports)
    for report, found in zip(reports, start.checkouts, strict=True):
        checkout = replace(found, is_clean=False) if found and is_edited else found
        evidence = replace(report.evidence, date=start.date, command=command, checkout=checkout)
        yield replace(
            report, evidence=evidence, provenance={**report.provenance, **python_provenance()}
        )
