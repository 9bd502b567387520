"""Pair leftover single numbers with the cells that nothing accounts for in a table or a model."""

from functools import partial

from pyport.comparison.forms import Model
from pyport.matching.entries import Cell, Entry, Neighbours, r_first
from pyport.matching.findings import PairedBy
from pyport.matching.judge import Attempt
from pyport.matching.labelled import named_cell
from pyport.matching.ledger import Ledger, Link
from pyport.matching.program import Reproduced
from pyport.matching.vocabulary import label_of, words
from pyport.trace.kinds import Kind

_T_TESTS = {"t.test", "cor.test"}
_MOST_TABLES, _MOST_NUMBERS, _MOST_CELLS = 200, 2000, 5000
_MOST_IN_TURN = 50


class InTables:
    def __init__(self, ledger: Ledger, near: Neighbours, entries: list[Entry]) -> None:
        self._ledger, self._near = ledger, near
        in_loops = (entry for entry in entries if entry.partners and entry.observation.iteration)
        self._homes = {(entry.is_r, entry.place): entry.partners[0] for entry in in_loops}

    def pair(self, numbers: list[Entry], tables: list[Entry]) -> None:
        tables = [t for t in tables if not t.is_single and t.columns and not t.is_input]
        for table in (table for table in tables[:_MOST_TABLES] if not table.is_whole):
            rest = [number for number in numbers if self._may_be_in(number, table)]
            nearby = [n for n in rest if self._nearness(n, table)][:_MOST_NUMBERS]
            related = nearby or [n for n in rest[:_MOST_IN_TURN] if self._kinship(n, table) >= 0.3]
            for number in related:
                if not self._pair_by_source(number, table):
                    self._pair_by_label(number, table)
            # A loop that shows rows of a table is meant to show those, and no others.
            is_shown = table.observation.kind is Kind.SHOWN and not table.is_model
            loops = {p.place for p in table.partners if p.observation.iteration and is_shown}
            wrong = [n for n in related if n.reproduced is not Reproduced.YES or n.place in loops]
            self._pair_in_turn([number for number in wrong if number.is_open], table)

    def _may_be_in(self, number: Entry, table: Entry) -> bool:
        """What a loop shows of one table, it shows of no other."""
        if not number.is_number or not number.is_open or number.is_input:
            return False
        home = self._homes.get((number.is_r, number.place), table)
        return home is table or home.is_single or home.is_model

    def _nearness(self, one: Entry, other: Entry) -> int:
        return self._near.nearness(*r_first(one, other))

    def _kinship(self, one: Entry, other: Entry) -> float:
        return self._ledger.shared_inputs(*r_first(one, other))

    def _pair_by_source(self, number: Entry, table: Entry) -> bool:
        """A number that was taken from a model, against a model that is shown whole."""
        ledger, model = self._ledger, table.observation.value
        pieces = number.program.columns(number.observation)
        is_settled = table.reproduced is Reproduced.YES and table.partners and number.reproduced
        if not (isinstance(model, Model) and pieces) or is_settled:
            return False
        for piece in ledger.judge.graphs[not number.is_r].passage(pieces[0]):
            own = piece.observation.value
            if isinstance(own, Model) and own.family == model.family and piece.name in own.fields:
                pair = r_first(ledger.entry(piece.observation, number.is_r), table)
                if number.reproduced is Reproduced.YES or not self._kinship(number, table):
                    return False
                if (attempt := ledger.judge.wholes(*pair)).result.differences:
                    number.is_whole = True
                    wrong = Attempt(attempt.result, attempt.mismatches, wrong=attempt.wrong)
                    again = partial(ledger.judge.wholes, *pair)
                    ledger.add(Link(*r_first(number, table), PairedBy.POSITION, wrong, again))
                    return True
        return False

    def _pair_by_label(self, number: Entry, table: Entry) -> None:
        own = Cell(number, 0, 0)
        cell = named_cell(number, table)
        if cell is None or cell.is_covered:
            return
        agrees = self._ledger.try_cells(own, cell).result.ok
        is_sure = self._nearness(number, table) == 2 or self._kinship(number, table) > 0
        is_other = number.reproduced is Reproduced.YES and not table.partners
        if agrees or (is_sure and not is_other and not _is_of_another_kind(number, table, cell)):
            self._ledger.link_cells(own, cell, PairedBy.NAME)

    def _pair_in_turn(self, numbers: list[Entry], table: Entry) -> None:
        if not numbers or table.size > _MOST_CELLS:
            return
        free = _free_cells(table)
        reproduced = table.program.cell_reproduced
        lacking = [c for c in free if reproduced(c.value, c.error) is not Reproduced.YES]
        # One statement that has given some of the table's numbers is meant to give the others.
        places = {partner.place for partner in table.partners if partner.is_number}
        same_place = [number for number in numbers if number.place in places]
        related = [
            number
            for number in numbers[: 4 * _MOST_IN_TURN]
            if self._kinship(number, table) > 0 or self._nearness(number, table) == 2
        ]
        if same_place:
            numbers, free = same_place, lacking or free
        elif len(related) == len(free) and not table.is_model:
            numbers = related
        elif table.is_model and (table.partners or table.reproduced):
            return
        else:
            near = [number for number in related if self._nearness(number, table)]
            numbers = [number for number in near if self._kinship(number, table) >= 0.3]
            enough = len(numbers) >= min(2, len(lacking)) or bool(table.partners)
            numbers, free = (numbers if enough else []), lacking
        in_turn = len(numbers) == len(free)
        for number in numbers[: min(_MOST_IN_TURN, len(free))]:
            own = Cell(number, 0, 0)
            cell = free[0] if in_turn else min(free, key=partial(_distance, own))
            free.remove(cell)
            self._ledger.link_cells(own, cell, PairedBy.POSITION)


def _free_cells(table: Entry) -> list[Cell]:
    free = [cell for cell in table.cells(10**7) if not cell.is_covered]
    if table.is_model:
        fields = (
            table.observation.value.fields if isinstance(table.observation.value, Model) else {}
        )
        free = [c for c in free if c.column_label in fields and c.column_label != "fitted_values"]
    return sorted(free, key=lambda cell: (cell.row, cell.column))


def _distance(first: Cell, second: Cell) -> float:
    return abs(first.value - second.value) / (abs(first.value) + abs(second.value) + 1e-300)


def _is_of_another_kind(number: Entry, table: Entry, cell: Cell) -> bool:
    """A test has many statistics, so one says little of a model that the port has right."""
    is_t = (
        words(label_of(number.observation)) == {"statistic"}
        and "t" in label_of(number.observation).split()
    )
    is_beside = any(other.observation.site == number.observation.site for other in table.partners)
    if is_t and is_beside and not _T_TESTS.isdisjoint(table.observation.syntax.calls):
        return False
    return (
        table.is_model and cell.column_label == "statistic" and table.reproduced is Reproduced.YES
    )
