"""A report as Markdown, for a CI job's summary."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate

from pyport.comparison.result import count_of, printable
from pyport.report import packages
from pyport.report.evidence_tables import sections
from pyport.report.model import Report
from pyport.report.wording import VERDICTS, details, located, measure, pairing

_CUT = (
    "*This report was cut to fit GitHub's 1 MiB for a step's summary, and lacks its evidence. "
    "For all of it, write it to a file of its own.*\n"
)


def render(reports: list[Report]) -> str:
    lines = [*_index(reports)] if len(reports) > 1 else []
    for report in reports:
        lines += [*_lines(report), *_evidence(report)]
    return "\n".join(lines)


def render_within(reports: list[Report], room: int) -> str:
    """Render in at most `room` bytes of whole lines. Empty if not even a verdict fits.

    The evidence is cut first, and then the ends of the reports, starting with those that passed.
    """
    if _size(whole := render(reports)) <= room:
        return whole
    room -= _size(_CUT)
    index = _first_lines([*_index(reports)] if len(reports) > 1 else [], room)
    room -= sum(map(_size, index))
    parts = [[*_lines(report)] for report in reports]
    kept: list[list[str]] = [[] for _ in reports]
    for have_passed in (False, True):
        group = [at for at, report in enumerate(reports) if (report.status == 0) == have_passed]
        # Each has an equal share, and what a short one leaves is the longer ones'.
        group.sort(key=lambda at: sum(map(_size, parts[at])))
        for done, at in enumerate(group):
            kept[at] = _first_lines(parts[at], room // (len(group) - done))
            room -= sum(map(_size, kept[at]))
    lines = [*index, *(line for part in kept for line in part)]
    return "\n".join([*lines, _CUT]) if lines else ""


def _size(line: str) -> int:
    return len(line.encode()) + 1


def _first_lines(lines: list[str], room: int) -> list[str]:
    """The first lines that fit, and a count of the rest. Empty if the verdict doesn't fit."""
    if sum(map(_size, lines)) <= room:
        return lines
    room -= sum(map(_size, _left_out(len(lines))))
    count = bisect_right([*accumulate(map(_size, lines))], room)
    # A table's head is no table without the rule below it.
    count -= lines[count].startswith("|---")
    return [*lines[:count], *_left_out(sum(map(bool, lines[count:])))] if count >= 3 else []


def _left_out(count: int) -> list[str]:
    return ["", f"*Cut here: {count_of(count, 'more line')}.*", ""]


def _index(reports: list[Report]) -> Iterator[str]:
    yield from ("| Verdict | Pair | R's results |", "|---|---|---|")
    for report in reports:
        cells = report.verdict_name, report.title, str(report.coverage) if report.rows else ""
        yield f"| {' | '.join(map(_text, cells))} |"
    yield ""


def _evidence(report: Report) -> Iterator[str]:
    """Render the evidence as lists, so that the report's only table is that of its rows."""
    # That of a package goes into a README, and has what it needs of the evidence.
    is_wanted = report.evidence.date and not isinstance(report, packages.PackageReport)
    for section in sections(report) if is_wanted else ():
        yield from (f"### {section.title}", "")
        for first, *rest in section.shown:
            if len(rest) > 2:  # too many to tell apart without their heads
                named = zip(section.heads[1:], rest, strict=True)
                rest = [f"{head}: {cell}" for head, cell in named if cell]
            yield f"- **{_text(first.strip())}**: {'; '.join(map(_text, filter(None, rest)))}"
        if section.more:
            yield f"- {section.more}"
        if not section.rows:
            yield section.empty
        yield ""


def _text(words: str) -> str:
    """Escape Markdown with entities. Unlike backslashes, they work in every table and dialect."""
    markup = r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)"
    return re.sub(markup, lambda found: f"&#{ord(found[0])};", printable(words))


def _lines(report: Report) -> Iterator[str]:
    yield from (f"## {_text(report.title)}", "")
    yield from (f"**{_text(report.conclusion())}** {_text(report.setting())}", "")
    yield from (f"{_text(line)}  " for line in (report.error or "").splitlines())
    if report.first_difference:
        yield from (f"{_text(line.strip())}  " for line in located(report.differences))
    yield from (f"{_text(note)}  " for note in report.notes)
    yield from [""] * bool(report.first_difference or report.notes)
    if isinstance(report, packages.PackageReport):
        yield from packages.markdown_lines(report, _text)
        return
    if not report.rows:
        yield ""
        return
    heads = [
        "Verdict",
        "Result" if report.is_of_programs else report.noun.capitalize(),
        *(f"Against {name}" for name in report.references),
    ]
    yield f"| {' | '.join(heads)} | Notes |"
    yield "|---" * (len(heads) + 1) + "|"
    for row in report.listed_rows:
        cells = [VERDICTS[row.verdict], row.name]
        cells += [measure(row.against(name)) for name in report.references]
        notes = [pairing(row), *details(row)]
        shown = "<br>".join(_text(line.strip()) for line in notes if line)
        yield f"| {' | '.join(map(_text, cells))} | {shown} |"
    yield ""
