"""A report as Markdown, for a CI job's summary."""

import re
from collections.abc import Iterator

from pyport.comparison.result import printable
from pyport.report.evidence_tables import sections
from pyport.report.model import Report
from pyport.report.wording import VERDICTS, details, first_difference, measure, pairing


def render(reports: list[Report]) -> str:
    lines = [*_index(reports)] if len(reports) > 1 else []
    for report in reports:
        lines += [*_lines(report), *_evidence(report)]
    return "\n".join(lines)


def _index(reports: list[Report]) -> Iterator[str]:
    yield from ("| Verdict | Pair | R's results |", "|---|---|---|")
    for report in reports:
        cells = report.verdict_name, report.title, str(report.coverage) if report.rows else ""
        yield f"| {' | '.join(map(_text, cells))} |"
    yield ""


def _evidence(report: Report) -> Iterator[str]:
    """As lists, so that the report's one table stays that of its rows."""
    for section in sections(report) if report.evidence.date else ():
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
    """Entities, because they hold in table cells and in every dialect, where backslashes don't."""
    markup = r"[\\`*\[\]<>|&~$@#]|(?<![^\W_])_|_(?![^\W_])|:(?=//)"
    return re.sub(markup, lambda found: f"&#{ord(found[0])};", printable(words))


def _lines(report: Report) -> Iterator[str]:
    yield from (f"## {_text(report.title)}", "")
    yield from (f"**{_text(report.conclusion())}** {_text(report.setting())}", "")
    yield from (f"{_text(line)}  " for line in (report.error or "").splitlines())
    if report.first_difference:
        yield from (
            f"{_text(line.strip())}  " for line in first_difference(report.first_difference)
        )
    yield from (f"{_text(note)}  " for note in report.notes)
    yield from [""] * bool(report.first_difference or report.notes)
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
