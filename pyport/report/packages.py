"""The report on a package: a row for each exported function, and what each view shows of it."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any

from pyport.comparison.result import Verdict, count_of, printable
from pyport.report.model import Report, Row
from pyport.report.wording import VERDICTS, details, listed, why_unchecked

HEADS = ("Verdict", "R", "Python", "Calls", "Agree", "Differ", "R code reached")
_WORDS = VERDICTS | {Verdict.R_ONLY: "not ported", Verdict.UNCOMPARED: "unchecked"}
_INDENT = " " * 4
# The other formats have the whole of a call, and every name.
_WIDEST_LINE, _WIDEST_PORT, _MOST_UNPORTED = 400, 36, 40


@dataclass(frozen=True)
class Counts:
    """Counts of a function's calls. `tried` covers R's own calls and the `varied` ones."""

    harvested: int = 0
    tried: int = 0
    varied: int = 0
    agreeing: int = 0
    differing: int = 0


@dataclass(frozen=True)
class FunctionRow(Row):
    """The row of one function. It shows the first kind of failure, and `others` are the rest.

    `reached` is how many of the statements of R's function ran, and how many it has. `left_out`
    counts R's own calls that were not compared, by the reason. `perhaps` is a likely port.
    """

    python: str = ""
    counts: Counts = field(default_factory=Counts)
    reached: tuple[int, int] | None = None
    unreached: tuple[str, ...] = ()
    left_out: Mapping[str, int] = field(default_factory=dict)
    others: tuple[Row, ...] = ()
    perhaps: str = ""
    is_cut_short: bool = False

    @property
    def share_reached(self) -> float | None:
        return self.reached[0] / self.reached[1] if self.reached and self.reached[1] else None

    @property
    def cells(self) -> tuple[str, ...]:
        counts, share = self.counts, self.share_reached
        numbers = [
            f"{n:,}" * bool(counts.tried) for n in (counts.tried, counts.agreeing, counts.differing)
        ]
        # Rounded down, so that 100% is all.
        reached = "" if share is None else f"{int(100 * share)}%"
        return _WORDS[self.verdict], self.name, self.python, *numbers, reached

    @property
    def remark(self) -> str:
        """A one-line note on a function that doesn't differ."""
        if self.acceptance:
            return self.acceptance
        if self.verdict is Verdict.R_ONLY:
            return self.note.removeprefix("not ported").lstrip(";: ")
        if self.is_unchecked:
            return why_unchecked(self)
        known = (f"{known.reason} ({known.terms()})" for known in self.result.known)
        return "; ".join([*known, *["its variations were cut short"] * self.is_cut_short])

    @property
    def differences(self) -> list[str]:
        return [line for own in (self, *self.others) for line in details(own)]


@dataclass(frozen=True)
class PackageReport(Report):
    """`troubles` says what first went wrong in an example, a file of tests or a vignette."""

    troubles: Mapping[str, str] = field(default_factory=dict)
    heads = HEADS

    @property
    def functions(self) -> list[FunctionRow]:
        return [row for row in self.rows if isinstance(row, FunctionRow)]

    def conclusion(self) -> str:
        if not self.rows:
            return super().conclusion()
        counts, total = self.coverage, count_of(len(self.rows), "function")
        parts = [f"{counts.agree:,} of R's {total} agree{'s' * (counts.agree == 1)}"]
        for count, one, many in (
            (counts.differ, "differs", "differ"),
            (counts.known, "has a known difference", "have known differences"),
            (counts.unmatched, "is not ported", "are not ported"),
            (counts.accepted, "is accepted as not ported", "are accepted as not ported"),
            (counts.ignored, "is ignored", "are ignored"),
            (
                counts.unchecked - counts.unmatched,
                "is not wholly checked",
                "are not wholly checked",
            ),
        ):
            parts += [f"{count:,} {one if count == 1 else many}"] * bool(count)
        said = " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))
        return f"{self.verdict_name}: {said}."


def terminal_lines(report: PackageReport) -> Iterator[str]:
    yield from (report.conclusion(), "")
    rows = report.functions
    lone = [r for r in rows if r.verdict is not Verdict.IGNORED and not (r.python or r.perhaps)]
    hidden = {row.name for row in lone} if len(lone) > _MOST_UNPORTED else set()
    shown = [row for row in rows if row.name not in hidden and row.verdict is not Verdict.IGNORED]
    table = [HEADS, *((*c[:2], _cut(c[2], _WIDEST_PORT), *c[3:]) for c in (r.cells for r in shown))]
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table if shown else ():
        texts = map(str.ljust, cells[:3], widths)
        yield "  " + "  ".join([*texts, *map(str.rjust, cells[3:], widths[3:])])
    for row in (row for row in rows if row.verdict is Verdict.DIFFER):
        yield from ("", f"{row.name} differs from {row.python}:")
        yield from (_INDENT + _cut(line, _WIDEST_LINE) for line in row.differences)
    remarks = [row for row in shown if row.verdict is not Verdict.DIFFER and row.remark]
    yield from [""] * bool(remarks or hidden)
    yield from (f"{row.name}: {_cut(row.remark, _WIDEST_LINE)}" for row in remarks)
    for verdict, heading in (
        (Verdict.R_ONLY, "Not ported"),
        (Verdict.ACCEPTED, "Accepted as not ported"),
        (Verdict.IGNORED, "Ignored"),
    ):
        names = [r.name for r in rows if r.verdict is verdict and r not in shown]
        yield from [f"{heading}: {listed(names)}"] * bool(names)
    yield from ("", *report.notes)
    if any(row.key and row.is_unchecked for row in rows):
        yield 'Port what is unchecked, or record why not: --accept "REASON"'


def markdown_lines(report: PackageReport, text: Callable[[str], str]) -> Iterator[str]:
    """Yield the table in Markdown, ported functions first. `text` escapes a string."""
    rows = report.functions
    if not rows:
        return
    yield f"| {' | '.join(HEADS)} | Notes |"
    yield "|---|---|---|--:|--:|--:|--:|---|"
    for row in sorted(rows, key=lambda own: not own.python):
        note = "see below" if row.verdict is Verdict.DIFFER else row.remark
        yield f"| {' | '.join(map(text, (*row.cells, note)))} |"
    for row in (row for row in rows if row.verdict is Verdict.DIFFER):
        lines = [printable(_cut(line, _WIDEST_LINE)) for line in row.differences]
        # Indented, since no text can end such a block, as it could a fence.
        yield from ("", f"### {text(row.name)} differs", "", *(_INDENT + line for line in lines))
    evidence, criteria = report.evidence, report.evidence.criteria
    packages = {**evidence.r_packages, **evidence.python_packages}
    versions = " against ".join(f"{name} {version}" for name, version in packages.items())
    bound = f", to a relative tolerance of {criteria.tolerance.rtol:g}" if criteria else ""
    yield from ("", text(f"Checked by pyport on {evidence.date[:10]}: {versions}{bound}."), "")


def json_fields(report: PackageReport, of_row: Callable[[Row], dict[str, Any]]) -> dict[str, Any]:
    def function(row: FunctionRow) -> dict[str, Any]:
        counts = asdict(row.counts)
        return {
            "example": None,
            "fix": None,
            **of_row(row),
            "python": row.python or None,
            "verdict": Verdict.UNCOMPARED if row.verdict is Verdict.PARTIAL else row.verdict,
            "note": (row.note if row.verdict is Verdict.DIFFER else row.remark) or None,
            "calls": counts.pop("tried")
            if row.python
            else counts.pop("tried") + counts["harvested"],
            **counts,
            "left_out": dict(row.left_out),
            "coverage": row.share_reached,
            "not_reached": list(row.unreached),
            "suggestion": {"python": row.perhaps, "map": f"{row.name}={row.perhaps}"}
            if row.perhaps
            else None,
            "accepted": row.acceptance or None,
            "other_differences": [*map(of_row, row.others)],
        }

    return {
        "summary": report.conclusion(),
        "functions": [*map(function, report.functions)],
        "coverage": asdict(report.coverage),
        "notes": list(report.notes),
        "troubles": dict(report.troubles),
    }


def _cut(line: str, width: int) -> str:
    return line if len(line) <= width else f"{line[: width - 4]} ..."
