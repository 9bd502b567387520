"""A report as plain text."""

from collections.abc import Iterator

from pyport.comparison.result import count_of, printable
from pyport.report.model import Report, Row
from pyport.report.wording import VERDICTS, details, measure, places

_WIDTH = 78
_INDENT = " " * 10
_WIDEST_NAME = 32


def render(reports: list[Report]) -> str:
    return "\n\n".join("\n".join(printable(line.rstrip()) for line in _lines(r)) for r in reports)


def _lines(report: Report) -> Iterator[str]:
    yield f"{report.title}  {report.setting().rjust(_WIDTH - len(report.title) - 2)}"
    yield ""
    for side, output in report.output.items():
        if output.strip():
            yield from (f"Output of {side}:", *(f"  | {line}" for line in output.splitlines()), "")
    if report.rows:
        yield from _variables(report) if report.noun == "variable" else _table(report)
        yield ""
    yield report.conclusion()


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
    return f"  {VERDICTS[row.verdict]:<8}{row.name + '  ':<{width}}"


def _variables(report: Report) -> Iterator[str]:
    rows = report.rows_with("ok", "differ")
    width = _name_width(rows)
    for row in rows:
        if row.verdict == "ok":
            result = row.result
            values = count_of(result.values_compared, "value")
            yield f"{_start(row, width)}{values:<13} {result.agreement()}"
            yield from (_INDENT + line for line in details(row))
        else:
            yield from _divergence(row, width)
            # A variable that follows from several roots is listed under the first.
            names = [other.name for other in report.rows if other.follows[:1] == (row.name,)]
            if names:
                yield f"  follows {', '.join(names)}  (computed from {row.name})"
    left_out = report.rows_with("uncompared", "r-only", "python-only")
    if rows and left_out:
        yield ""
    for verdict in ("r-only", "python-only"):
        if names := [row.name for row in report.rows_with(verdict)]:
            yield f"  {VERDICTS[verdict]}: {', '.join(names)}"
    yield from (f"  uncompared: {row.name} ({row.note})" for row in report.rows_with("uncompared"))


def _divergence(row: Row, width: int) -> Iterator[str]:
    differences = row.result.differences
    worst = differences[0].worst
    if len(differences) > 1 or not worst or worst[0].path != differences[0].path:
        yield _start(row, width) + places(row)
        yield from (_INDENT + line for line in details(row))
        return
    yield f"{_start(row, width)}R {worst[0].r}   Python {worst[0].python}    {places(row)}"
    if advice := row.cause.text if row.cause else differences[0].passing():
        yield _INDENT + advice
