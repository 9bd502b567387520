"""The page's first screen: the verdict, the count of R's results in each state, and the gaps."""

from collections import Counter
from collections.abc import Sequence

from pyport.comparison.result import DIFFERING, KnownDifference, Verdict, count_of
from pyport.report.marks import MARKS, Mark
from pyport.report.model import Report, Row, Status
from pyport.report.other_data import Outcome

# A row that is in no state of its own: R has nothing for it, and it fails nothing.
ONLY_IN_PYTHON = "only in Python"


def state_of(row: Row) -> str:
    """The same word in the headline, the bar, the table and the programs."""
    if row.is_unchecked:
        return Mark.UNCHECKED
    if row.verdict in DIFFERING:
        return Mark.DIFFERS
    if row.result.known:
        return Mark.KNOWN
    if row.verdict is Verdict.PYTHON_ONLY:
        return ONLY_IN_PYTHON
    return Mark.AGREES if row.verdict is Verdict.PARTIAL else MARKS.get(row.verdict, Mark.UNCHECKED)


def shares(report: Report) -> list[tuple[str, str, int]]:
    """The parts of the bar, each with its style and its words. They add up to R's results."""
    rows = [row for row in report.rows if row.is_counted]
    counts, loose = Counter(map(state_of, rows)), sum(row.is_loose for row in rows)
    parts = [
        (Mark.AGREES, "agrees", counts.pop(Mark.AGREES, 0) - loose),
        ("loose", "agrees only at a looser tolerance", loose),
        *((mark, mark, counts[mark]) for mark in Mark),
    ]
    return [(str(style), str(words), count) for style, words, count in parts if count]


def gaps(report: Report) -> list[Row]:
    """The results of which the verdict says nothing, the unchecked first."""
    order = [Mark.UNCHECKED, Mark.ACCEPTED, Mark.IGNORED]
    rows = (row for row in report.listed_rows if row.is_counted or row.is_unchecked)
    states = [(state_of(row), row) for row in rows]
    return [row for wanted in order for state, row in states if state == wanted]


def exceeded(row: Row) -> list[KnownDifference]:
    """Its known differences that have grown beyond their bounds."""
    return [found.exceeded for found in row.result.differences if found.exceeded]


def why_only_one_data_set(report: Report) -> str:
    """Empty if the two agreed on other data too, or differ."""
    other = report.other_data
    if not other or other.change or other.count(Outcome.AGREE):
        return ""
    return other.why_none or "No other data set was compared."


def headline(reports: Sequence[Report], verdict: Status) -> str:
    if verdict is Status.NO_VERDICT and len(reports) == 1:
        return "The comparison could not be made"
    if verdict is Status.DIFFER:
        is_today = any(r.verdict is Status.DIFFER and not r.own_coverage for r in reports)
        return "Python differs from R" + " on other data" * (not is_today)
    rows = [row for report in reports for row in report.rows if row.is_counted]
    counts = Counter(map(state_of, rows))
    counts[Mark.KNOWN] = sum(len(report.total.known) for report in reports)
    said = [count_of(counts[Mark.KNOWN], "known difference")] * bool(counts[Mark.KNOWN])
    for mark in (mark for mark in (Mark.UNCHECKED, Mark.ACCEPTED, Mark.IGNORED) if counts[mark]):
        said.append(f"{counts[mark]:,} of {count_of(len(rows), 'result')} {mark}")
    is_loose = any(report.is_loose for report in reports)
    if verdict is Status.AGREE:
        looser = " at a looser tolerance" * is_loose
        return f"Python agrees with R{looser}" + f", but for {_listed(said)}" * bool(said)
    said += ["a looser tolerance"] * is_loose
    return "The comparison is incomplete" + f": {_listed(said)}" * bool(said)


def _listed(parts: Sequence[str]) -> str:
    return " and ".join(filter(None, [", ".join(parts[:-1]), *parts[-1:]]))
