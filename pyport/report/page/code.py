"""A program's files as marked and highlighted lines, and what the page says of each."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from pyport.comparison.result import printable
from pyport.report.listings import Listing
from pyport.report.marks import Mark, Statement
from pyport.report.model import Report
from pyport.report.wording import details, measure
from pyport.sources.site import Site
from pyport.sources.tokens import MASK, Style, Token, tokens_of

_LANGUAGES = ("r", "python")
# These compute nothing, and marking them would hide the lines that a reviewer should look at.
_DECLARATION = re.compile(
    r"\s*(import |from \S+ import |def .*:\s*$|class |(suppress\w+\()?library\([^;]*$|if __name__"
    r"|[\w.]+ *(<-|=) *function\(.*\{\s*$|\}? *else *[:{]\s*$)"
)
_MOST_LINES, _LONGEST_LINE, _MOST_DETAILS = 20_000, 400, 8


@dataclass(frozen=True)
class Line:
    """`statement` is the id of the line that it starts on. A comment or an import has no `mark`."""

    id: str
    number: int
    tokens: list[Token]
    mark: Mark | None
    statement: str | None


@dataclass(frozen=True)
class Unit:
    """`cut` lines are past the limit."""

    name: str
    lines: list[Line]
    cut: int


class Programs:
    """The two programs of one report, whose ids on the page start with `prefix`."""

    def __init__(self, report: Report, prefix: str) -> None:
        self._report = report
        self._ids = [
            {listing.unit: f"{prefix}-{language}{at}" for at, listing in enumerate(listings)}
            for language, listings in zip(_LANGUAGES, report.listings, strict=True)
        ]
        self.sides = [
            [self._unit(side, listing) for listing in report.listings[side]] for side in (0, 1)
        ]

    def line_id(self, side: int, site: Site | None) -> str | None:
        unit = self._ids[side].get(site.unit) if site else None
        return f"{unit}-{site.line}" if unit and site and site.line <= _MOST_LINES else None

    def statements(self) -> dict[str, Any]:
        """For the page's script, by the id of each one's first line."""
        return {
            line: {"count": statement.count, "values": [*self._values(side, statement)]}
            for side in (0, 1)
            for listing in self._report.listings[side]
            for statement in listing.statements
            if (line := self.line_id(side, statement.site))
        }

    def _values(self, side: int, statement: Statement) -> Iterator[dict[str, Any]]:
        for checked in statement.values:
            lines, mark = [checked.note], str(checked.mark)
            if checked.row is not None:
                row = self._report.rows[checked.row]
                how = f"A result, paired by {row.paired_by}" if row.paired_by else "A result"
                compared = f": {measure(row.result)}" * (checked.mark is Mark.AGREES)
                lines = [f"{how}{compared}." if row.paired_by else f"{how} with no counterpart."]
                lines += details(row)[:_MOST_DETAILS]
                mark = Mark.DIFFERS if mark == Mark.FOLLOWS else mark  # as in the table
            found = {
                "name": printable(checked.name),
                "mark": mark,
                "note": "\n".join(map(printable, lines)),
                "value": checked.value,
                "other": checked.other_value,
                "at": self.line_id(not side, checked.counterpart),
                "row": self._row_link(checked.row),
            }
            yield {key: value for key, value in found.items() if value not in (None, "")}

    def _row_link(self, at: int | None) -> int | None:
        return at if at is not None and self._report.rows[at].contrast else None

    def _unit(self, side: int, listing: Listing) -> Unit:
        every = listing.code.rstrip("\n").split("\n")
        tokens = tokens_of("\n".join(every[:_MOST_LINES]), _LANGUAGES[side], listing.file)
        if privacy := self._report.privacy:
            tokens = [*privacy.masked(tokens, _LANGUAGES[side])]
        owners: dict[int, Statement] = {}
        # A statement within another has its lines for itself.
        for statement in sorted(listing.statements, key=lambda statement: statement.site.line):
            site = statement.site
            owners |= dict.fromkeys(range(site.line, site.last_line + 1), statement)
        other = self._report.other_data
        sites = (s for s in other.unreached[side] if s.unit == listing.unit) if other else ()
        unreached = {number for site in sites for number in range(site.line, site.last_line + 1)}
        lines = []
        for number, own in enumerate(_by_line(tokens), 1):
            owner = owners.get(number)
            is_code = any(t.strip() and s not in (Style.COMMENT, Style.SIGN) for s, t in own)
            # Inline code in a document's prose is a statement too.
            if not is_code and not (owner and owner.site.line == number):
                owner = owner if any(s is Style.SIGN for s, _ in own) else None
            is_code = is_code and not _DECLARATION.match("".join(text for _, text in own))
            mark = owner.mark if owner else Mark.UNCHECKED if is_code else None
            mark = Mark.UNREACHED if is_code and number in unreached and not owner else mark
            start = self.line_id(side, owner.site) if owner else None
            lines.append(
                Line(f"{self._ids[side][listing.unit]}-{number}", number, own, mark, start)
            )
        return Unit(listing.unit, lines, max(len(every) - _MOST_LINES, 0))


def _by_line(tokens: Sequence[Token]) -> Iterator[list[Token]]:
    line, length = list[Token](), 0
    for style, text in tokens:
        for at, part in enumerate(text.split("\n")):
            if at:
                yield line
                line, length = [], 0
            if part and length <= _LONGEST_LINE:
                room, length = _LONGEST_LINE - length, length + len(part)
                line.append((style, part[:room].replace("\t", "    ") + MASK * (len(part) > room)))
    yield line
