"""Rows that one program shows and the other lacks, where either shows them one by one in a loop."""

from functools import partial

import numpy as np

from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, Result, count_of
from pyport.comparison.rules import Rules
from pyport.matching.entries import Cell, Entry, r_first
from pyport.matching.findings import PairedBy
from pyport.matching.judge import NO_RULES, Attempt, name_of
from pyport.matching.ledger import Ledger, Link
from pyport.matching.program import Reproduced
from pyport.matching.vocabulary import key_text, statistics_among
from pyport.sources.site import Site

_MOST_ROWS = 500


def find_lacking_rows(ledger: Ledger, r: list[Entry], python: list[Entry]) -> None:
    """Among what the two programs show."""
    for side in (r, python):
        loops: dict[tuple[Site, str], list[Entry]] = {}
        for entry in side:
            if entry.is_number and entry.observation.iteration:
                loops.setdefault(entry.place, []).append(entry)
            elif entry.partners and entry.is_open and not entry.is_model and not entry.is_input:
                _check_table(ledger, entry)
        for turns in loops.values():
            _check_loop(ledger, turns)


def _check_table(ledger: Ledger, table: Entry) -> None:
    partners = table.partners
    if not 0 < table.size <= _MOST_ROWS or not all(
        p.is_number and p.observation.iteration for p in partners
    ):
        return
    labels = [Cell(table, 0, row).row_label for row in range(table.covered[0].size)]
    rows, optional = {*map(key_text, labels)}, statistics_among(labels)
    is_named = all(
        key_text(partner.observation.caption.line) in rows - {""} for partner in partners
    )
    lacking = [
        cell
        for at, covered in enumerate(table.covered)
        if 2 * covered.sum() >= covered.size
        for cell in (Cell(table, at, row) for row in np.flatnonzero(~covered).tolist())
        if _is_lacking(cell, is_named) and cell.row_label not in optional
    ]
    if lacking:
        names = ", ".join(dict.fromkeys(c.row_label or f"row {c.row + 1}" for c in lacking))
        _add(ledger, table, partners[-1], f"only {_language(table)} shows {names}")


def _check_loop(ledger: Ledger, turns: list[Entry]) -> None:
    partners = [partner for entry in turns for partner in entry.partners]
    lone = [entry for entry in turns if not entry.partners and _is_lacking(Cell(entry, 0, 0))]
    is_one_source = len({partner.place for partner in partners}) == 1
    if not (lone and is_one_source and len(partners) >= max(2, len(lone))):
        return
    if partners[0].observation.iteration or not (partners[0].is_open or partners[0].is_model):
        own = f"{_language(lone[0])} shows {count_of(len(turns), 'value')} here"
        _add(ledger, lone[0], partners[-1], f"{own}, and {_language(partners[0])} {len(partners)}")


def _is_lacking(cell: Cell, is_named: bool = False) -> bool:
    """A level that never occurs is no row to speak of. Rows with names pair beyond doubt."""
    found = cell.entry.program.cell_reproduced(cell.value, cell.error)
    return bool(np.nan_to_num(cell.value)) and found <= (
        Reproduced.PERHAPS if is_named else Reproduced.NO
    )


def _language(entry: Entry) -> str:
    return "R" if entry.is_r else "Python"


def _add(ledger: Ledger, one: Entry, other: Entry, message: str) -> None:
    r, python = r_first(one, other)
    again = partial(_attempt, name_of(r.observation, python.observation), message)
    ledger.add(Link(r, python, PairedBy.POSITION, again(NO_RULES), again))


def _attempt(name: str, message: str, rules: Rules) -> Attempt:
    difference = Difference(name, "shape", message)
    if known := rules.accepted(difference, Path(name)):
        return Attempt(Result(known=(known,)))
    return Attempt(Result((difference,), digits=0))
