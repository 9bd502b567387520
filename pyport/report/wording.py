"""The phrases that every view of a report shares."""

from pyport.comparison.result import Result, count_of
from pyport.report.model import Row

VERDICTS = {
    "ok": "ok",
    "differ": "DIFFER",
    "follows": "follows",
    "uncompared": "uncompared",
    "r-only": "only in R",
    "python-only": "only in Python",
    "error": "ERROR",
}
_SHOWN_DIFFERENCES = 4


def measure(result: Result | None) -> str:
    if result is None:
        return "-"
    return f"{count_of(result.values_compared, 'value')}, {result.agreement()}"


def places(row: Row) -> str:
    return "  ".join(str(place) for place in (row.r_place, row.python_place) if place)


def details(row: Row) -> list[str]:
    """All that there is to say about a row beyond its verdict and its measures."""
    if row.verdict == "follows":
        return [f"computed from {', '.join(row.follows)}"]
    lines = row.note.splitlines()
    for reference, result in row.results:
        if result.differences and reference != "R":
            lines.append(f"Against {reference}, shown here as R:")
        for difference in result.differences[:_SHOWN_DIFFERENCES]:
            lines += difference.lines()
        if (more := len(result.differences) - _SHOWN_DIFFERENCES) > 0:
            lines.append(f"... and {count_of(more, 'more difference')}.")
    return lines + row.result.remarks()
