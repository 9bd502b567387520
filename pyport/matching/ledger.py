"""The pairs that have been made so far."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from pyport.comparison.rules import Rules
from pyport.matching.entries import Cell, Entry, Neighbours
from pyport.matching.findings import PairedBy
from pyport.matching.judge import Attempt, Judge
from pyport.matching.program import Program
from pyport.trace.model import Observation


@dataclass(eq=False)
class Link:
    """A pair, what came of comparing it, and the way to compare it under the user's rules."""

    r: Entry
    python: Entry
    paired_by: PairedBy
    attempt: Attempt
    again: Callable[[Rules], Attempt]

    @property
    def agrees(self) -> bool:
        return not self.attempt.result.differences


class Ledger:
    def __init__(self, r: Program, python: Program, judge: Judge) -> None:
        self.r, self.python, self.judge = r, python, judge
        self.links: list[Link] = []
        self._by_r: dict[Entry, list[Link]] = {}
        self._entries: dict[tuple[bool, int], Entry] = {}

    def entry(self, seen: Observation, is_r: bool) -> Entry:
        if (is_r, seen.index) not in self._entries:
            self._entries[is_r, seen.index] = Entry(seen, self.r if is_r else self.python, is_r)
        return self._entries[is_r, seen.index]

    def add(self, link: Link) -> Link:
        self.links.append(link)
        self._by_r.setdefault(link.r, []).append(link)
        link.r.partners.append(link.python)
        link.python.partners.append(link.r)
        return link

    def links_of(self, r: Entry) -> list[Link]:
        return self._by_r.get(r, [])

    def remove(self, links: set[Link]) -> None:
        self.links = [link for link in self.links if link not in links]
        for link in links:
            self._by_r[link.r].remove(link)

    def link_wholes(
        self, r: Entry, python: Entry, paired_by: PairedBy, attempt: Attempt | None = None
    ) -> Link:
        attempt = attempt or self.judge.wholes(r, python)
        for entry, cells in zip((r, python), attempt.cells or (None, None), strict=True):
            if cells is None or not attempt.result.ok:
                entry.is_whole = True
            elif not entry.is_model and len(cells) == len(entry.covered):
                for covered, now in zip(entry.covered, cells, strict=True):
                    covered |= now if now.shape == covered.shape else True
        return self.add(Link(r, python, paired_by, attempt, partial(self.judge.wholes, r, python)))

    def link_cells(
        self, one: Cell, other: Cell, paired_by: PairedBy, attempt: Attempt | None = None
    ) -> Link:
        r, python = (one, other) if one.entry.is_r else (other, one)
        for cell in (r, python):
            cell.cover()
        again = partial(self.judge.cells, r, python)
        return self.add(Link(r.entry, python.entry, paired_by, attempt or again(), again))

    def try_cells(self, one: Cell, other: Cell) -> Attempt:
        return self.judge.cells(one, other) if one.entry.is_r else self.judge.cells(other, one)

    def shared_inputs(self, r: Entry, python: Entry) -> float:
        theirs, ours = self.judge.graphs
        return theirs.ancestry(r.observation).shared_inputs(ours.ancestry(python.observation))

    def neighbours(self, among: Callable[[Link], bool]) -> Neighbours:
        agreeing = [link for link in self.links if link.agrees and among(link)]
        return Neighbours(
            [(link.r.observation.index, link.python.observation.index) for link in agreeing]
        )
