"""Pair results that hold the same values, as wholes or as a part of the other."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from pyport.matching.columns import DISTINCTIVE_DIGITS
from pyport.matching.entries import Cell, Cells, Entry, Neighbours, r_first
from pyport.matching.findings import PairedBy
from pyport.matching.judge import Attempt
from pyport.matching.labelled import named_cell
from pyport.matching.ledger import Ledger, Link
from pyport.matching.vocabulary import key_text, likeness, meaning, words

_PROBES = 24
_MOST_CANDIDATES = 5
_MOST_SCATTERED = 40
_NEARBY = 4


class ByValue:
    """For the results of one kind: all that is shown, or all files."""

    def __init__(self, ledger: Ledger, r: list[Entry], python: list[Entry]) -> None:
        self._ledger, self._sides = ledger, (r, python)
        self._own = {*r, *python}
        self._attempts: dict[tuple[Entry, Entry], Attempt] = {}
        # Tables that have telling numbers in common and yet disagree, with the share of those.
        self.overlapping: dict[tuple[Entry, Entry], float] = {}

    @cached_property
    def _cells(self) -> list[Cells]:
        return [Cells(side, self._ledger.r.rtol) for side in self._sides]

    def _equal_to(self, cell: Cell) -> list[Cell]:
        return self._cells[cell.entry.is_r].equal_to(cell)

    def neighbours(self) -> Neighbours:
        return self._ledger.neighbours(
            lambda link: link.r in self._own and link.python in self._own
        )

    def pair_telling(self) -> None:
        for complete in (True, False):
            for r in self._sides[0]:
                self._pair_table(r, complete)
        for entry in self._sides[0]:
            self._pair_number(entry, single=True)
        for entry in (*self._sides[1], *self._sides[0]):
            self._pair_number(entry, single=False)
        for entry in (*self._sides[1], *self._sides[0]):
            self._scatter(entry, again=False)

    def pair_by_place(self) -> None:
        """Equal values that could be so by chance, where their place or label speaks for them."""
        self._pair_texts()
        near = self.neighbours()
        for r in self._sides[0]:
            self._pair_table(r, False, near)
        waiting: dict[float | None, list[Entry]] = {}
        for python in self._sides[1][::-1]:
            if python.is_number and python.is_open:
                waiting.setdefault(_plain(python), []).append(python)
        for r in (entry for entry in self._sides[0] if entry.is_number and entry.is_open):
            equal = waiting.get(_plain(r), [])
            scores = {
                p: near.nearness(r, p) + 2 * likeness(r.observation, p.observation)
                for p in equal[:-9:-1]
            }
            best = max(scores, key=scores.__getitem__, default=None)
            if best is None or scores[best] < 1:
                continue
            cells = Cell(r, 0, 0), Cell(best, 0, 0)
            if (attempt := self._ledger.try_cells(*cells)).result.ok:
                equal.remove(best)
                self._ledger.link_cells(*cells, PairedBy.POSITION, attempt)
        for single in (True, False):
            near = self.neighbours()
            for entry in (*self._sides[1], *self._sides[0]):
                self._pair_number(entry, single, near)

    def pair_repeats(self) -> None:
        """What one program shows more often than the other."""
        for entry in (*self._sides[0], *self._sides[1]):
            if entry.partners:
                continue
            if entry.is_number:
                cell = Cell(entry, 0, 0)
                for other in self._equal_to(cell)[:_MOST_CANDIDATES] if cell.is_telling else ():
                    if (attempt := self._ledger.try_cells(cell, other)).result.ok:
                        self._ledger.link_cells(cell, other, PairedBy.VALUE, attempt)
                        break
            elif not self._pair_table(entry, False, again=True):
                self._scatter(entry, again=True)

    def _pair_texts(self) -> None:
        waiting: dict[tuple[str, ...], list[Entry]] = {}
        for entry in (*self._sides[1][::-1], *self._sides[0]):
            if entry.is_text and entry.is_open and entry.sheet:
                content = tuple(
                    sorted(k for c in entry.sheet.columns if not c.is_index for k in c.keys)
                )
                if not entry.is_r:
                    waiting.setdefault(content, []).append(entry)
                elif waiting.get(content):
                    python = waiting[content].pop()
                    link = self._ledger.link_wholes(entry, python, PairedBy.VALUE)
                    link.r.is_whole = link.python.is_whole = True

    def _candidates(self, entry: Entry) -> Iterator[tuple[Entry, float, int]]:
        """Results that hold some of its numbers: how many of those, and with how many digits."""
        probes = list(entry.cells(_PROBES))
        hits, digits = Counter[Entry](), dict[Entry, dict[float, int]]()
        for probe in probes:
            for other in dict.fromkeys(cell.entry for cell in self._equal_to(probe)):
                hits[other] += 1
                digits.setdefault(other, {})[probe.value] = probe.digits
        ranked = sorted(
            hits, key=lambda other: (not other.is_open, -hits[other], other.observation.index)
        )
        for other in [other for other in ranked if not other.is_number][:_MOST_CANDIDATES]:
            yield other, hits[other] / min(len(probes), other.size), sum(digits[other].values())

    def _pair_table(
        self, entry: Entry, complete: bool, near: Neighbours | None = None, again: bool = False
    ) -> bool:
        if entry.is_number or not entry.is_open:
            return False
        for other, share, digits in self._candidates(entry):
            r, python = r_first(entry, other)
            if not entry.is_open or not (other.is_open or again) or other in entry.partners:
                continue
            if digits < DISTINCTIVE_DIGITS and not (near and near.nearness(r, python)):
                continue
            if (r, python) not in self._attempts:
                self._attempts[r, python] = self._ledger.judge.wholes(r, python)
            attempt = self._attempts[r, python]
            if not attempt.result.ok:
                if digits > 2 * DISTINCTIVE_DIGITS:
                    self.overlapping[r, python] = share
            elif attempt.is_complete or (not complete and _is_telling(attempt, r, python)):
                how = PairedBy.VALUE if digits >= DISTINCTIVE_DIGITS else PairedBy.POSITION
                self._ledger.link_wholes(r, python, how, attempt)
        return bool(entry.partners)

    def _pair_number(self, entry: Entry, single: bool, near: Neighbours | None = None) -> None:
        """With another single number, or with one in a table."""
        if not (entry.is_number and entry.is_open):
            return
        cell = Cell(entry, 0, 0)
        if not (cell.is_telling or near):
            return
        found = [
            c for c in self._equal_to(cell) if c.entry.is_number == single and not c.is_covered
        ]
        if near:
            found = [c for c in found if _is_near(cell, c, near)]
        else:
            found = [c for c in found if c.is_telling or c.value == cell.value]
        found = sorted(found, key=lambda other: other.entry.observation.index)[:20]
        if len(found) > 1:
            found.sort(key=lambda other: -_affinity(cell, other))
        for other in found[:_MOST_CANDIDATES]:
            if (attempt := self._ledger.try_cells(cell, other)).result.ok:
                named = None if single else named_cell(entry, other.entry, other)
                is_free = named and not named.is_covered
                if named and is_free and not self._ledger.try_cells(cell, named).result.ok:
                    self._ledger.link_cells(cell, named, PairedBy.NAME)
                else:
                    how = PairedBy.VALUE if cell.is_telling else PairedBy.POSITION
                    self._ledger.link_cells(cell, other, how, attempt)
                return

    def _scatter(self, entry: Entry, again: bool) -> None:
        """A few numbers that the other program has in one result, in no layout that is known."""
        if entry.is_number or entry.is_model or not entry.is_open or entry.size > _MOST_SCATTERED:
            return
        cells = [cell for cell in entry.cells(100 * _MOST_SCATTERED) if not cell.is_covered]
        homes: dict[Entry, dict[Cell, Cell]] = {}
        for cell in cells:
            for other in self._equal_to(cell):
                if not other.entry.is_number and (again or not other.is_covered):
                    homes.setdefault(other.entry, {}).setdefault(cell, other)
        for home, found in homes.items():
            if self._is_at_odds(entry, home):
                continue
            is_row = len({other.row for other in found.values()}) == 1 and len(found) == len(cells)
            if sum(cell.digits for cell in found) > DISTINCTIVE_DIGITS and (
                home.is_model or is_row
            ):
                for cell, other in found.items():
                    if not cell.is_covered and (cell.is_telling or len(found) == len(cells)):
                        self._ledger.link_cells(cell, other, PairedBy.VALUE)

    def _is_at_odds(self, table: Entry, fit: Entry) -> bool:
        """A table with only some of a fit's estimates, or with other errors, is no part of it."""
        attempt = self._attempts.get(r_first(table, fit))
        if not (attempt and fit.is_model) or table.reproduced:
            return False
        is_by_term = table.sheet and fit.sheet and table.sheet.length == fit.sheet.length > 1
        if is_by_term and not fit.reproduced:
            return True
        return any(meaning(name) in ("std_errors", "p_value") for name in attempt.wrong[0])

    def undo_swaps(self, named: list[tuple[Entry, Entry]]) -> None:
        """Two values that are each shown under the other's label are a difference."""
        ledger = self._ledger
        links = [
            link
            for link in ledger.links
            if link.r in self._own
            and link.agrees
            and link.paired_by is not PairedBy.NAME
            and len(link.r.partners) == len(link.python.partners) == 1
        ]
        links.sort(key=lambda link: link.r.observation.index)
        of_entry = {entry: link for link in links for entry in (link.r, link.python)}
        suspects = [(of_entry[r], of_entry[p]) for r, p in named if r in of_entry and p in of_entry]
        suspects += [(a, b) for at, a in enumerate(links) for b in links[at + 1 : at + 1 + _NEARBY]]
        undone: set[Link] = set()
        for first, second in suspects:
            if first is second or undone & {first, second} or not _are_swapped(first, second):
                continue
            if not ledger.judge.wholes(first.r, second.python).result.ok:
                undone |= {first, second}
                ledger.link_wholes(first.r, second.python, PairedBy.NAME)
                ledger.link_wholes(second.r, first.python, PairedBy.NAME)
        ledger.remove(undone)


def _plain(entry: Entry) -> float | None:
    value = Cell(entry, 0, 0).value
    return None if value != value else float(f"{value:.9g}")


def _is_telling(attempt: Attempt, r: Entry, python: Entry) -> bool:
    """Whether the part that agrees is enough to say that two tables are about the same."""
    assert attempt.cells
    if any(cells.all() for cells in attempt.cells) or attempt.shared_labels >= 0.5:
        return True
    columns = r.sheet.values if r.sheet else []
    return any(
        (c.numbers[rows] % 1 > 0).any() for c, rows in zip(columns, attempt.cells[0], strict=False)
    )


def _is_near(cell: Cell, other: Cell, near: Neighbours) -> bool:
    r, python = r_first(cell.entry, other.entry)
    if other.entry.is_model and cell.entry.is_input:
        return False
    return near.nearness(r, python) > 0 or _affinity(cell, other) >= 0.5


def _affinity(cell: Cell, other: Cell) -> float:
    if other.entry.is_number:
        return likeness(cell.entry.observation, other.entry.observation)
    own = _words_of(cell.entry)
    return sum(
        0.5 for label in (other.row_label, other.column_label) if label and words(label) & own
    )


def _words_of(entry: Entry) -> frozenset[str]:
    caption = entry.observation.caption
    return words(f"{caption.line} | {caption.words} | {entry.observation.name}")


def _are_swapped(first: Link, second: Link) -> bool:
    if first.r.size != second.r.size or first.r.size != first.python.size:
        return False
    straight = [likeness(link.r.observation, link.python.observation) for link in (first, second)]
    crossed = [
        likeness(first.r.observation, second.python.observation),
        likeness(second.r.observation, first.python.observation),
    ]
    if min(crossed) >= 0.6 and all(c > s + 0.2 for c, s in zip(crossed, straight, strict=True)):
        return True
    # The same statistic of two groups, each of which starts a line.
    starts = [
        key_text(e.observation.caption.line)
        for link in (first, second)
        for e in (link.r, link.python)
    ]
    is_crossed = starts[0] == starts[3] != starts[1] == starts[2]
    return all(starts) and is_crossed and min(crossed) >= 0.6
