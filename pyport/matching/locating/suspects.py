"""The values behind one program's differing results that the other program lacks.

Some are wrong, and some are only another road to the same place. Those that lead on to a value
which the other program has are vouched for.
"""

from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import islice

import numpy as np

from pyport.comparison.forms import Table
from pyport.matching.findings import Finding
from pyport.matching.lineage import Lineage, mentions
from pyport.matching.locating.statements import Statement, statements_of
from pyport.matching.pieces import Piece
from pyport.matching.program import Reproduced
from pyport.matching.vocabulary import key
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

_MOST_PIECES = 3000
_MOST_DESCENDANTS = 4000
_MOST_LEADING = 150
_MOST_HANDED = 400
_MOST_SOURCES = 30
_FEWEST_FLAGS = 10


class Suspects:
    def __init__(
        self, lineage: Lineage, ways: Mapping[Finding, list[list[Piece]]], is_r: bool
    ) -> None:
        """`ways` lead back from each wrong column of a result to the step that made it."""
        self.lineage, self.program, self.ways = lineage, lineage.program, ways
        self.statements = statements_of(self.program, is_r)
        self.regions: dict[Finding, list[Piece]] = {}
        self.borders: dict[Finding, list[Piece]] = {}
        for finding, own in ways.items():
            starts = in_order({way[-1] for way in own})
            self.regions[finding], self.borders[finding] = lineage.doubtful(starts, _MOST_PIECES)
        self.ends = {way[-1] for own in ways.values() for way in own}
        self.pieces = in_order({piece for region in self.regions.values() for piece in region})
        self._members = set(self.pieces)

    def statement(self, seen: Observation) -> Statement | None:
        return self.statements.get(seen.index)

    def statements_at(self, steps: Iterable[Observation]) -> set[Statement]:
        return {self.statements[s.index] for s in steps if s.index in self.statements}

    def steps_of(self, pieces: Iterable[Piece]) -> tuple[Observation, ...]:
        """Their observations and the opaque ones on the way, in order."""
        steps = set[Observation]()
        for piece in pieces:
            steps.update([piece.seen, *self.lineage.sources(piece).opaque])
        return tuple(sorted(steps, key=lambda step: step.index))

    @cached_property
    def parents(self) -> dict[Piece, list[Piece]]:
        return {piece: self._doubtful_sources(piece) for piece in self.pieces}

    @cached_property
    def children(self) -> dict[Piece, list[Piece]]:
        children: dict[Piece, list[Piece]] = {piece: [] for piece in self.pieces}
        for piece, parents in self.parents.items():
            for parent in parents:
                children[parent].append(piece)
        return children

    def _doubtful_sources(self, piece: Piece) -> list[Piece]:
        origins = (
            self.lineage.origin(source)
            for source in self.lineage.sources(piece).pieces
            if self.program.reproduced(source) is not Reproduced.YES
        )
        return [origin for origin in dict.fromkeys(origins) if origin in self._members]

    def ancestors(self, piece: Piece) -> set[Piece]:
        return _closure([piece], self.parents) - {piece}

    def descendants(self, pieces: Iterable[Piece]) -> set[Piece]:
        return _closure(pieces, self.children)

    def is_lacking(self, piece: Piece) -> bool:
        """Whether nothing speaks for it."""
        if piece in self.ends or piece not in self._members:
            is_copy = self.lineage.origin(piece) is not piece
            return piece in self.ends and not (is_copy and piece.seen.kind is Kind.SHOWN)
        is_given = piece.seen.index in self.program.inputs and (
            piece.size > 12 or {*piece.seen.syntax.numbers} <= self.program.other.constants
        )
        # A short list of labels in the code may be mistyped. A file's name is no such list.
        syntax = piece.seen.syntax
        is_read = any(call.startswith("read") for call in syntax.calls)
        is_given = is_given and not (piece.size <= 12 and syntax.strings and not is_read)
        return not (is_given or piece in self.vouched or self.program.reproduced(piece))

    @cached_property
    def handed(self) -> dict[Piece, list[Piece]]:
        """Values that are copies or that seem right, each with the doubtful ones that read it."""
        readers: dict[Piece, list[Piece]] = {}
        for piece in self.pieces[:_MOST_HANDED]:
            for source in self.lineage.sources(piece).pieces[:_MOST_SOURCES]:
                for copy in islice(self.lineage.passage(source), _MOST_SOURCES):
                    if copy not in self._members and self._is_new(copy):
                        readers.setdefault(copy, []).append(piece)
        for way in (way for ways in self.ways.values() for way in ways):
            for copy in filter(self._is_new, way[:-1]):
                readers.setdefault(copy, []).append(way[-1])
        return readers

    def _is_new(self, piece: Piece) -> bool:
        """Not a column that stayed as it was while its table changed."""
        earlier = next(islice(self.lineage.passage(piece), 1, None), None)
        if earlier is None or earlier.name != piece.name or earlier.seen.name != piece.seen.name:
            return True
        return key(piece.name) in mentions(piece.seen.syntax)

    @cached_property
    def leading(self) -> list[Piece]:
        """Of all that one place gave under one name, the first that is lacking, or the first."""
        first: dict[object, Piece] = {}
        pieces = sorted(self.pieces, key=lambda piece: not self.is_lacking(piece))
        for piece in (*pieces, *self.handed):
            seen = piece.seen
            first.setdefault((seen.site, seen.name, seen.syntax.text, piece.name), piece)
        return in_order({*[*first.values()][:_MOST_LEADING], *in_order(self.ends)[:_MOST_LEADING]})

    @cached_property
    def vouched(self) -> set[Piece]:
        program, lineage = self.program, self.lineage
        pending = sorted({piece.seen.index for piece in self.pieces})
        met = set(pending)
        for at in pending:
            fresh = [reader for reader in program.readers[at] if reader not in met]
            if len(pending) < _MOST_DESCENDANTS:
                met.update(fresh)
                pending += fresh
        right: list[Piece] = []
        for at in pending:
            made = [p for p in program.pieces(program.trace[at]) if lineage.origin(p) is p]
            if all(program.reproduced(p) and p not in self.ends for p in made):
                right += [
                    p for p in made if _is_proof(p) and program.reproduced(p) is Reproduced.YES
                ]
        vouched = set[Piece]()
        for piece in right:
            for source in self._sure_sources(piece):
                origin = lineage.origin(source)
                if program.reproduced(source) is not Reproduced.YES and origin not in vouched:
                    vouched.add(origin)
                    right.append(origin)
        return vouched

    def _sure_sources(self, piece: Piece) -> list[Piece]:
        """Code that names no column of a table may have used any."""
        sources = self.lineage.sources(piece).pieces
        if piece.seen.role in (Role.ARGUMENT, Role.COUNTER) and len(sources) > 1:
            return []
        # What is only packed or unpacked says nothing of the values beside it.
        if piece.column.is_number:
            own = piece.ordered[piece.ordered % 1 != 0]
            sources = [
                s
                for s in sources
                if s.size == 1 or not s.column.is_number or not np.isin(own, s.ordered).any()
            ]
        return [
            source
            for source in sources
            if not isinstance(source.seen.value, Table)
            or sum(other.seen is source.seen for other in sources)
            < max(len(self.program.pieces(source.seen)), 2)
        ]


def in_order(pieces: Iterable[Piece]) -> list[Piece]:
    """Unnamed columns go by their values, or the blamed line could change from run to run."""

    def place(piece: Piece) -> tuple[int, str, float]:
        return piece.seen.index, piece.name, piece.weight if piece.column.is_number else 0

    return sorted(pieces, key=place)


def _is_proof(piece: Piece) -> bool:
    """A count or a label is the same for many wrong values, but a long run of flags is not."""
    if piece.column.vector.kind == "logical":
        flags = piece.column.vector.values
        return bool(min(flags.sum(), flags.size - flags.sum()) >= _FEWEST_FLAGS)
    return piece.column.is_number and piece.digits > 5


def _closure(start: Iterable[Piece], edges: Mapping[Piece, list[Piece]]) -> set[Piece]:
    pending = list(start)
    met = set(pending)
    for piece in pending:
        fresh = [other for other in edges.get(piece, ()) if other not in met]
        met.update(fresh)
        pending += fresh
    return met
