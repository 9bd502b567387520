"""A report as plain text."""

from collections.abc import Iterator

from pyport.comparison.result import DIFFERING, Verdict, count_of, merged, printable
from pyport.report import packages
from pyport.report.model import Report, Row
from pyport.report.wording import (
    VERDICTS,
    details,
    listed,
    located,
    measure,
    pairing,
    why_unchecked,
)
from pyport.trace.kinds import Kind

_WIDTH = 78
_INDENT = " " * 10
_WIDEST_NAME = 32
# What is beyond these is counted, and listed in the other formats.
_MOST_CAUSES, _MOST_IN_CAUSE, _MOST_DETAILS, _MOST_UNCHECKED, _MOST_AGREEING = 6, 3, 4, 12, 10


def render(reports: list[Report]) -> str:
    return "\n\n".join("\n".join(printable(line.rstrip()) for line in _lines(r)) for r in reports)


def _lines(report: Report) -> Iterator[str]:
    yield f"{report.title}  {report.setting().rjust(_WIDTH - len(report.title) - 2)}"
    if isinstance(report, packages.PackageReport):
        yield from packages.terminal_lines(report)
    elif report.is_of_programs:
        yield report.conclusion()
        for section in _sections(report):
            yield from ["", *section] if section else []
    else:
        yield from ["", *_table(report), ""] if report.rows else [""]
        yield report.conclusion()


def _sections(report: Report) -> Iterator[list[str]]:
    if report.diffs:
        edits = f"After {count_of(len(report.diffs), 'edit')}:"
        yield [edits, *(line for diff in report.diffs for line in diff.split("\n"))]
    yield located(report.differences)
    yield [*_differences(report)]
    yield [*_unchecked(report)]
    yield [*_rest(report)]
    advice = report.other_data.advice if report.other_data else ""
    yield [*report.notes, *filter(None, [advice])]
    for side, output in report.output.items():
        if output.strip():
            yield [f"Output of {side}:", *(f"  | {line}" for line in output.splitlines())]


def _name_width(rows: list[Row]) -> int:
    return min(_WIDEST_NAME, max((len(row.name) for row in rows), default=0)) + 2


def _table(report: Report) -> Iterator[str]:
    width = _name_width(list(report.rows))
    cells = [[measure(row.against(name)) for name in report.references] for row in report.rows]
    heads = [f"against {name}" for name in report.references]
    widths = [max(map(len, column)) + 3 for column in zip(heads, *cells, strict=True)]
    yield _INDENT + report.noun.ljust(width) + "".join(map(str.ljust, heads, widths))
    for row, measures in zip(report.rows, cells, strict=True):
        yield _start(row, width) + "".join(map(str.ljust, measures, widths))
        yield from (f"{_INDENT}  {line}" for line in details(row))


def _start(row: Row, width: int) -> str:
    verdict = Verdict.KNOWN if row.verdict is Verdict.OK and row.result.known else row.verdict
    return f"  {VERDICTS[verdict]:<8}{_short(row) + '  ':<{width}}"


def _short(row: Row) -> str:
    """A row's name, cut short if it is the long code of a shown or drawn result."""
    is_long = row.kind in (Kind.SHOWN, Kind.DRAWN) and len(row.name) > _WIDEST_NAME
    return f"{row.name[: _WIDEST_NAME - 3]}..." if is_long else row.name


def _differences(report: Report) -> Iterator[str]:
    groups = _by_cause(report)
    width = _name_width([row for group in groups[:_MOST_CAUSES] for row in group[:_MOST_IN_CAUSE]])
    told = report.first_difference and report.first_difference.cause
    for group in groups[:_MOST_CAUSES]:
        for row in group[:_MOST_IN_CAUSE]:
            source = f"  from {listed(row.follows)}" * (row.verdict is Verdict.FOLLOWS)
            yield f"{_start(row, width)}{pairing(row)}{source}"
            if row is group[0]:
                yield from (_INDENT + line for line in details(row, False)[:_MOST_DETAILS])
                if row.origin and row.origin != row.python_place and group is not groups[0]:
                    yield f"{_INDENT}It may start at {row.origin}."
                if row.cause and row.cause != told:
                    yield f"{_INDENT}Likely cause ({row.cause.id}): {row.cause.text}"
        if rest := group[_MOST_IN_CAUSE:]:
            yield f"{_INDENT}... and {len(rest):,} more for the same reason: {_names(rest)}"
    if rest := [row for group in groups[_MOST_CAUSES:] for row in group]:
        yield f"  ... and {count_of(len(rest), 'other difference')}: {_names(rest)}"


def _by_cause(report: Report) -> list[list[Row]]:
    """Group differing rows by cause: the first difference, and then the largest groups."""
    groups: dict[object, list[Row]] = {}
    causes: dict[str, object] = {}
    for row in report.rows_with(Verdict.DIFFER):
        causes[row.name] = (row.cause and row.cause.id) or row.origin or row.name
        groups.setdefault(causes[row.name], []).append(row)
    for row in report.rows_with(Verdict.FOLLOWS):
        groups.setdefault(causes.get(row.follows[0]), []).append(row)
    first = report.first_difference and report.first_difference.python_place

    def gravity(group: list[Row]) -> tuple[bool, int, float]:
        sizes = [found.rel_diff or 1.0 for row in group for found in row.result.differences]
        return any(row.origin == first for row in group), len(group), max(sizes, default=0)

    return sorted(groups.values(), key=gravity, reverse=True)


def _unchecked(report: Report) -> Iterator[str]:
    rows = [row for row in report.rows if report.is_wanting(row) and row.verdict not in DIFFERING]
    figures = [row for row in rows if row.kind is Kind.DRAWN and row.verdict is Verdict.UNCOMPARED]
    figures = figures if len(figures) > 1 else []
    # A likely partner is the most that there is to learn here.
    others = [row for row in rows if not any(row is figure for figure in figures)]
    shown = {id(row) for row in sorted(others, key=lambda r: not r.suggestion)[:_MOST_UNCHECKED]}
    lines = [
        (str(row.r_place or row.python_place or ""), _short(row), why_unchecked(row))
        for row in others
        if id(row) in shown
    ]
    widths = [max((len(line[at]) for line in lines), default=0) + 3 for at in (0, 1)]
    yield from ["Not checked:"] * bool(rows)
    yield from (f"  {place:<{widths[0]}}{name:<{widths[1]}}{why}" for place, name, why in lines)
    if more := len(others) - len(shown):
        yield f"  ... and {more:,} more. --json and --html have them all."
    if figures:
        places = listed([str(row.r_place) for row in figures])
        yield f"  {len(figures):,} figures, which cannot be read: {places}"
    if any(row.key for row in rows):
        yield 'Port them, or record why not: --accept "REASON"'


def _rest(report: Report) -> Iterator[str]:
    rows = [row for row in report.listed_rows if not report.is_wanting(row)]
    agreeing = [row for row in rows if row.verdict is Verdict.OK and not row.result.known]
    shown = [row for row in rows if row.result.known] + agreeing * (len(agreeing) <= _MOST_AGREEING)
    width, pairings = _name_width(shown), [pairing(row) for row in shown]
    for row, how in zip(shown, pairings, strict=True):
        said = measure(row.result) if row.verdict is Verdict.OK and not row.result.known else ""
        yield f"{_start(row, width)}{how:<{max(map(len, pairings)) + 2}}{said}"
        yield from (_INDENT + line for line in details(row))
    if len(agreeing) > _MOST_AGREEING:
        total = merged([row.result for row in agreeing])
        noise = f", {total.near_zero:,} of them as noise" * bool(total.near_zero)
        yield f"{len(agreeing):,} results agree: {measure(total)}{noise}."
    reasons: dict[str, list[Row]] = {}
    for row in rows:
        if row.verdict in _HEADINGS:
            why = f" ({row.acceptance})" * bool(row.acceptance)
            reasons.setdefault(_HEADINGS[row.verdict] + why, []).append(row)
    yield from (f"{heading}: {_names(own)}" for heading, own in reasons.items())


_HEADINGS = {
    Verdict.ACCEPTED: "Accepted as not ported",
    Verdict.IGNORED: "Ignored",
    Verdict.PYTHON_ONLY: "Only in Python",
}


def _names(rows: list[Row]) -> str:
    placed = ((_short(row), row.r_place or row.python_place) for row in rows)
    return listed([*dict.fromkeys(f"{name} ({at})" if at else name for name, at in placed)], 6)
