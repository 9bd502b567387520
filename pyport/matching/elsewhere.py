"""Find a result among all that the other program computed, when none of its results has it."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pyport.comparison.forms import Grid, Model
from pyport.comparison.result import merged
from pyport.comparison.rules import Rules
from pyport.matching.columns import DISTINCTIVE_DIGITS, TracedColumn
from pyport.matching.entries import Cell, Entry, r_first
from pyport.matching.findings import PairedBy
from pyport.matching.judge import NO_RULES, Attempt, name_of
from pyport.matching.ledger import Ledger, Link
from pyport.matching.program import Reproduced
from pyport.matching.vocabulary import likeness
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

_MOST_CANDIDATES = 4


def pair_elsewhere(ledger: Ledger, entry: Entry) -> None:
    if entry.is_number:
        _pair_number(ledger, entry)
    elif not _pair_whole(ledger, entry):
        _pair_columns(ledger, entry)


def _preference(entry: Entry, seen: Observation) -> tuple[bool, ...]:
    """Variables go before other assignments, and those before the steps of an expression."""
    is_variable = entry.program.other.variables.get(seen.name) is seen
    return seen.name == entry.observation.name, is_variable, seen.kind is Kind.ASSIGNED


def _pair_number(ledger: Ledger, entry: Entry) -> None:
    program, cell = entry.program, Cell(entry, 0, 0)
    pieces = program.columns(entry.observation)
    twins = (
        [
            twin
            for twin in program.equal_columns(pieces[0])
            if twin.observation.role is not Role.CONDITION
        ]
        if pieces
        else []
    )
    holders = [twin.observation for twin in twins]
    if not cell.is_telling:
        graphs = ledger.judge.graphs
        own = graphs[not entry.is_r].ancestry(entry.observation)
        holders = [
            seen
            for seen in holders[:10]
            if seen.kind is Kind.ASSIGNED
            and seen.role is Role.VALUE
            and (
                likeness(entry.observation, seen) >= 0.5
                or own.shared_inputs(graphs[entry.is_r].ancestry(seen)) >= 0.5
            )
        ]
    holders.sort(key=lambda seen: _preference(entry, seen), reverse=True)
    if program.cell_reproduced(cell.value, cell.error) is Reproduced.YES:
        holders += [
            piece.observation
            for piece, _ in program.other.cell_index.holding(cell.value, cell.error)
        ]
    for seen in holders[:_MOST_CANDIDATES]:
        other = ledger.entry(seen, not entry.is_r)
        for found in _cells_like(cell, other):
            if (attempt := ledger.try_cells(cell, found)).result.ok:
                how = PairedBy.VALUE if cell.is_telling else PairedBy.POSITION
                ledger.link_cells(cell, found, how, attempt)
                return


def _cells_like(cell: Cell, entry: Entry) -> Iterator[Cell]:
    for at, column in enumerate(entry.columns):
        gaps = abs(column.numbers - cell.value) - column.errors
        rows = (gaps <= cell.error + entry.program.rtol * abs(cell.value)).nonzero()[0]
        yield from (Cell(entry, at, row) for row in rows[:1].tolist())


def _pair_whole(ledger: Ledger, entry: Entry) -> bool:
    program = entry.program
    if entry.reproduced is not Reproduced.YES:
        return False
    pieces = program.columns(entry.observation)
    counts = Counter(
        seen
        for piece in pieces
        for seen in {twin.observation for twin in program.equal_columns(piece)}
    )
    counts.update({twin.observation for twin in program.equal_matrices(entry.observation)})
    is_model = isinstance(entry.observation.value, Model)
    ranked = sorted(
        counts, key=lambda seen: (counts[seen], *_preference(entry, seen), seen.index), reverse=True
    )
    for seen in ranked[:_MOST_CANDIDATES]:
        r, python = r_first(entry, ledger.entry(seen, not entry.is_r))
        attempt = ledger.judge.wholes(r, python)
        if attempt.result.ok and (
            is_model or not attempt.cells or attempt.cells[not entry.is_r].all()
        ):
            ledger.link_wholes(r, python, PairedBy.VALUE, attempt)
            return True
    return False


def _pair_columns(ledger: Ledger, entry: Entry) -> None:
    """The other program may hold each column in a value of its own."""
    program = entry.program
    pieces = [piece for piece in program.columns(entry.observation) if piece.content.is_number]
    if entry.is_model or not pieces or max(piece.digits for piece in pieces) < DISTINCTIVE_DIGITS:
        return
    pairs: list[tuple[TracedColumn, TracedColumn]] = []
    for piece in pieces:
        twins = [
            twin for twin in program.equal_columns(piece) if piece.equals(twin, program.rtol, True)
        ]
        if not twins:
            return
        pairs.append((piece, max(twins, key=lambda twin: _preference(entry, twin.observation))))
    r, python = r_first(entry, ledger.entry(pairs[-1][1].observation, not entry.is_r))

    def attempt(rules: Rules) -> Attempt:
        grids = (
            [Grid(p.content.as_numbers(), (None,)) for p in pair[:: 1 if entry.is_r else -1]]
            for pair in pairs
        )
        name = name_of(r.observation, python.observation)
        found = [ledger.judge.forms(theirs, ours, name, rules) for theirs, ours in grids]
        notes = ("compared by a sample of its rows, and by totals",) * pieces[0].is_sample
        return replace(found[0], result=merged([part.result for part in found]), notes=notes)

    if (found := attempt(NO_RULES)).result.ok:
        entry.is_whole = True
        ledger.add(Link(r, python, PairedBy.VALUE, found, attempt))
