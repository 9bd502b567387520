"""Print reports, and write the files that the options ask for."""

import argparse
import sys
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Any

from pyport.cli.arguments import destinations
from pyport.comparison.result import printable
from pyport.report import github, terminal
from pyport.report.evidence import checkout_of, python_provenance
from pyport.report.model import Report, overall_status
from pyport.report.writing import write_report


class Run:
    """Made before any code runs, since what that writes would leave the git tree unclean.

    `folders` are where the code of each report is.
    """

    def __init__(self, options: argparse.Namespace, folders: Sequence[Path] = (Path(),)) -> None:
        self._options, self._paths = options, destinations(options)
        self._date = datetime.now().astimezone().isoformat(timespec="seconds")
        found = {f: checkout_of(f, self._paths.values()) for f in {*folders} if self._paths}
        self._checkouts = [found.get(folder) for folder in folders]

    def deliver(
        self, reports: list[Report], figures: Callable[[], Mapping[str, Any]] = dict
    ) -> int:
        """Files are written for a failed run too, so that CI never shows an earlier run's."""
        errors = [line for report in reports for line in (report.error or "").splitlines()]
        if getattr(self._options, "no_values", False):
            from pyport.report.confidential import without_values

            reports = [*map(without_values, reports)]
        as_text = github.as_text if github.is_running() else str
        if shown := [r for r in reports if r.rows or r.summary or len(reports) > 1]:
            print(as_text(terminal.render(shown)), flush=True)
        for line in errors:
            print(as_text(printable(line)), file=sys.stderr)
        if github.is_running() and self._options.command == "compare":
            print(*github.annotations(reports), sep="\n", flush=True)
        for name, path in self._paths.items():
            extras = {"figures": figures()} if name == "html" else {}
            write_report(name, path, self._stamped(reports), **extras)
        return overall_status(reports)

    def _stamped(self, reports: list[Report]) -> list[Report]:
        is_edited = any(report.diffs for report in reports)
        stamped = []
        for report, found in zip(reports, self._checkouts, strict=True):
            checkout = replace(found, is_clean=False) if found and is_edited else found
            command = self._options.command_line
            evidence = replace(report.evidence, date=self._date, command=command, checkout=checkout)
            provenance = {**report.provenance, **python_provenance()}
            stamped.append(replace(report, evidence=evidence, provenance=provenance))
        return stamped
