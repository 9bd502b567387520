"""Workflow commands, by which GitHub Actions puts a message on a line of the code."""

import os
import re
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from pyport.comparison.result import Verdict, printable
from pyport.report.model import Report
from pyport.report.wording import details, first_difference, why_unchecked
from pyport.sources.site import Site
from pyport.system.paths import relative

# GitHub shows no more for one step.
_MOST_ANNOTATIONS = 10

# The file, the place in it, a title, and the lines of the message.
Annotation = tuple[Path | None, Site | None, str, list[str]]


def is_running() -> bool:
    return os.environ.get("GITHUB_ACTIONS") == "true"


def as_text(log: str) -> str:
    """Escape a log, so that what a program printed can't be read as a workflow command."""
    return re.sub(r"(?m)^([^\S\n]*)::", r"\1| ::", log).replace("##[", "## [")


def annotations(reports: list[Report]) -> list[str]:
    """The workflow commands for the reports, with every pair's first before any pair's second."""
    ranked = [
        (rank, annotation)
        for report in reports
        for rank, annotation in enumerate(islice(_of(report), _MOST_ANNOTATIONS))
    ]
    ranked.sort(key=lambda item: item[0])
    return [_command(*annotation) for _, annotation in ranked[:_MOST_ANNOTATIONS]]


def _of(report: Report) -> Iterator[Annotation]:
    r_home, python_home = report.homes
    told: set[Site | None] = set()
    if report.error:
        yield None, None, report.title, report.error.splitlines()
    if (first := report.first_difference) and first.python_place:
        told.add(first.python_place)
        lines = [line.strip() for line in first_difference(first)]
        yield python_home, first.python_place, f"{first.name} differs from R", lines
    for row in report.rows:
        place = row.origin or row.python_place
        if row.verdict is Verdict.DIFFER and place not in told:
            told.add(place)
            yield python_home, place, f"{row.name} differs from R", details(row)
        elif report.fails(row) and row.verdict not in (Verdict.DIFFER, Verdict.FOLLOWS):
            home, place = (r_home, row.r_place) if row.r_place else (python_home, row.python_place)
            lines = [f"{row.name}: {why_unchecked(row)}"]
            yield home, place, f"{row.name} was not wholly compared", lines


def _command(home: Path | None, site: Site | None, title: str, lines: list[str]) -> str:
    properties = {}
    if home and site:
        workspace = Path(os.environ.get("GITHUB_WORKSPACE") or ".").resolve()
        properties["file"] = relative(home / site.file, workspace)
        # A notebook's file has other lines than its cells.
        if site.cell:
            lines = [f"In cell {site.cell}, line {site.line}.", *lines]
        else:
            properties |= {"line": str(site.line), "endLine": str(site.last_line)}
    properties["title"] = printable(title)
    escaped = (
        f"{name}={_escaped(value).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    return f"::error {','.join(escaped)}::{_escaped(chr(10).join(map(printable, lines)))}"


def _escaped(text: str) -> str:
    return text.replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
