"""Which of an R script's assignments each one was computed from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache

# An assignment, by its position in the script, and the one column of it that is meant, if any.
Source = tuple[int, str | None]


@dataclass(frozen=True)
class Assignment:
    """`role` is value, function, or counter for the variable of a `for` loop."""

    target: str
    columns: frozenset[str]  # none if it assigns the whole variable
    reads: tuple[tuple[str, str | None], ...]
    words: frozenset[str]
    rates: tuple[float, ...]
    line: int
    statement: int
    role: str
    in_loop: bool
    random: bool


class RFlow:
    def __init__(self, assignments: list[Assignment]) -> None:
        self.assignments = assignments
        self._positions: dict[str, list[int]] = {}
        for position, assignment in enumerate(assignments):
            self._positions.setdefault(assignment.target, []).append(position)
        self.sources = cache(self._sources)

    def final(self, name: str, column: str | None = None) -> list[int]:
        """The assignments that a variable, or one column of it, ends up holding. Latest first."""
        return self._reaching(name, column, len(self.assignments))

    def upstream(self, start: Iterable[int], stop: Callable[[Source], bool]) -> list[Source]:
        """All that feeds `start`, nearest first, going no further back where `stop` says so."""
        found: dict[Source, None] = {}
        queue = list(start)
        opened = set(queue)
        for position in queue:
            for source in self.sources(position):
                found[source] = None
                if source[0] not in opened and not stop(source):
                    opened.add(source[0])
                    queue.append(source[0])
        return list(found)

    def words(self, positions: Iterable[int]) -> frozenset[str]:
        """With functions that are handed over and not called, as in `sapply(d, sd)`."""
        steps = [self.assignments[position] for position in positions]
        handed = {name for step in steps for name, _ in step.reads if name not in self._positions}
        return frozenset(handed).union(*(step.words for step in steps))

    def _sources(self, position: int) -> list[Source]:
        step = self.assignments[position]
        # A function reads its variables when it is called, and not where it is defined.
        reads = [] if step.role == "function" else list(step.reads)
        sources: list[Source] = []
        for name, column in reads:
            found = self._reaching(name, column, position)
            if step.in_loop:
                later = [at for at in self._positions.get(name, ()) if at > position]
                found += [at for at in later if self.assignments[at].statement == step.statement]
            sources += [(at, column) for at in found]
            for definition in (self.assignments[at] for at in found):
                if definition.role == "function":
                    reads += [read for read in definition.reads if read not in reads]
        return sources

    def _reaching(self, name: str, column: str | None, before: int) -> list[int]:
        found: list[int] = []
        replaced: set[str] = set()
        settled_in = None
        for position in reversed([at for at in self._positions.get(name, ()) if at < before]):
            step = self.assignments[position]
            # Of the branches of one statement, any may be the one that ran.
            if settled_in not in (None, step.statement):
                break
            if not step.columns or column in step.columns:
                found.append(position)
                settled_in = step.statement
            elif column is None and not step.columns <= replaced:
                found.append(position)
                replaced |= step.columns
        return found
