"""Pair what is left over, which is how a wrong number under another name is caught.

Two leftovers pair if they are the same kind of thing, and stand between the same agreeing
neighbours, or were computed from the same values, or are called alike.
"""

from collections.abc import Iterator, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from pyport.comparison.forms import Model
from pyport.matching.entries import Cell, Entry, Neighbours
from pyport.matching.findings import PairedBy
from pyport.matching.in_tables import InTables
from pyport.matching.judge import Attempt
from pyport.matching.ledger import Ledger
from pyport.matching.program import Reproduced
from pyport.matching.tables import FlatTable
from pyport.matching.vocabulary import key, label_of, likeness, meaning, overlap

_ALL_PAIRS = 2500
_MOST_CELLS = 200


class _Signs(NamedTuple):
    near: int  # on how many sides they have the same neighbour
    alike: float  # in name
    kin: float  # in what they were computed from
    shared: float  # of their numbers
    labels: float  # the share that both have


class ByPosition:
    def __init__(
        self, ledger: Ledger, near: Neighbours, overlapping: Mapping[tuple[Entry, Entry], float]
    ) -> None:
        self._ledger, self._near, self._overlapping = ledger, near, overlapping

    def pair(self, r: list[Entry], python: list[Entry]) -> None:
        in_tables = InTables(self._ledger, self._near, [*r, *python])
        r, python = (
            [e for e in side if e.is_open and (e.columns or e.is_text)] for side in (r, python)
        )
        ranks = {entry: at / len(side) for side in (r, python) for at, entry in enumerate(side)}
        scored = [
            (score - 0.1 * abs(ranks[ours] - ranks[theirs]), theirs, ours)
            for theirs, ours in self._candidates(r, python)
            if (score := self._score(theirs, ours))
        ]
        for _, theirs, ours in sorted(scored, key=lambda found: -found[0]):
            if theirs.is_open and ours.is_open:
                self._link(theirs, ours)
        for numbers, tables in ((python, r), (r, python)):
            in_tables.pair(numbers, tables)

    def _candidates(self, r: list[Entry], python: list[Entry]) -> Iterator[tuple[Entry, Entry]]:
        if len(r) * len(python) <= _ALL_PAIRS:
            yield from ((theirs, ours) for theirs in r for ours in python)
            return
        # With many leftovers, only those at about the same place in the same gap.
        gaps: dict[tuple[int, int], tuple[list[Entry], list[Entry]]] = {}
        for entry in (*r, *python):
            for side, anchor in enumerate(self._near.around_in_r(entry)):
                gaps.setdefault((side, anchor), ([], []))[not entry.is_r].append(entry)
        found = dict.fromkeys(pair for pair in self._overlapping if all(e.is_open for e in pair))
        for theirs, ours in gaps.values():
            for at, entry in enumerate(theirs):
                middle = at * len(ours) // len(theirs)
                found |= {(entry, p): None for p in ours[max(middle - 1, 0) : middle + 2]}
        yield from found

    def _score(self, r: Entry, python: Entry) -> float:
        """0 if they are no pair, and the higher the likelier they are one."""
        if r.is_single != python.is_single or r.is_text != python.is_text or python in r.partners:
            return 0
        near, alike = self._near.nearness(r, python), likeness(r.observation, python.observation)
        if (r.is_input or python.is_input) and r.is_single and alike < 0.8:
            return 0
        kin = self._ledger.shared_inputs(r, python)
        if r.is_text:
            fit = self._text_fit(r, python, near, alike)
        elif r.is_single:
            fit = self._number_fit(r, python, near, alike, kin)
        else:
            fit = self._table_fit(r, python, near, alike, kin)
        # What R has elsewhere is the less likely to be a wrong port of this.
        is_held = not r.is_single and python.reproduced is Reproduced.YES
        return fit and fit + near / 2 + 2 * alike + kin - 0.9 * is_held

    def _number_fit(self, r: Entry, python: Entry, near: int, alike: float, kin: float) -> float:
        values = [Cell(entry, 0, 0).value for entry in (r, python)]
        kinds = [entry.columns[0].vector.kind for entry in (r, python)]
        if self._ledger.try_cells(Cell(r, 0, 0), Cell(python, 0, 0)).result.ok:
            return 3.0 if near or alike or kin else 0
        whole = [value % 1 == 0 for value in values]
        same_kind = whole[0] == whole[1] or "integer" not in kinds or bool(np.isnan(values).any())
        same_kind = same_kind and (kinds[0] == "logical") == (kinds[1] == "logical")
        both_shown = r.observation.kind is python.observation.kind
        if alike < 0.5 and not (
            same_kind and (near == 2 or kin >= (0.05 if near and both_shown else 0.99))
        ):
            return 0
        if alike >= 0.5 and not (near or kin or alike >= 0.9):
            return 0
        meanings = [_statistic(entry) for entry in (r, python)]
        if all(meanings) and meanings[0] != meanings[1] and not alike:
            return 0
        if python.reproduced is Reproduced.YES and alike < 0.3:
            # It is one of R's numbers. That counts against it only if R's is there to be shown.
            are_labelled = all(label_of(entry.observation) for entry in (r, python))
            if are_labelled or r.reproduced is not Reproduced.YES or near < 2:
                return 0
        with np.errstate(all="ignore"):
            ratio = np.abs(np.float64(values[0]) / values[1])
        return 1 + float(np.nan_to_num(min(ratio, 1 / ratio) if ratio else 0))

    def _text_fit(self, r: Entry, python: Entry, near: int, alike: float) -> float:
        """Text differs only where both programs choose from the same words."""
        if not (alike >= 0.6 or near == 2) or not (r.sheet and python.sheet):
            return 0
        own = [
            {k for column in e.sheet.columns for k in column.keys} for e in (r, python) if e.sheet
        ]
        knows = own[0] <= python.program.vocabulary and own[1] <= r.program.vocabulary
        return float(knows and (r.is_single or bool(own[0] & own[1])))

    def _table_fit(self, r: Entry, python: Entry, near: int, alike: float, kin: float) -> float:
        shared = self._overlapping.get((r, python), 0.0)
        if not (near or kin or shared or alike >= 0.5):
            return 0
        if r.is_model and python.is_model:
            return _models_fit(r, python, near, kin, shared)
        if not (r.sheet and python.sheet):
            return 0
        attempt = self._ledger.judge.wholes(r, python)
        if attempt.result.ok:
            return 3.0 * attempt.is_complete
        labels = max(attempt.shared_labels, _shared_labels(r.sheet, python.sheet))
        signs = _Signs(near, alike, kin, shared, labels)
        if r.is_model or python.is_model:
            model, table = (r, python) if r.is_model else (python, r)
            return _model_fit(model, table, signs, attempt)
        return _tables_fit(r, python, signs)

    def _link(self, r: Entry, python: Entry) -> None:
        ledger = self._ledger
        if r.is_number and python.is_number:
            ledger.link_cells(Cell(r, 0, 0), Cell(python, 0, 0), PairedBy.POSITION)
            return
        attempt = ledger.judge.wholes(r, python)
        if attempt.result.differences or attempt.result.ok:
            ledger.link_wholes(r, python, PairedBy.POSITION, attempt)
            return
        # No column has an evident partner, so take the first of each.
        firsts = [[cell for cell in e.cells(_MOST_CELLS) if not cell.column] for e in (r, python)]
        is_as_long = len({e.columns[0].vector.values.size for e in (r, python) if e.columns}) == 1
        for theirs, ours in islice(zip(*firsts, strict=False), None if is_as_long else 1):
            if not ledger.try_cells(theirs, ours).result.ok:
                ledger.link_cells(theirs, ours, PairedBy.POSITION)
                r.is_whole = python.is_whole = True
                return


def _statistic(entry: Entry) -> str | None:
    """As a label F means one, and as the name of a function or a variable anything."""
    name = entry.observation.name.partition("(")[0]
    return meaning(label_of(entry.observation).strip(" :=,") or name * (len(name) > 1))


def _models_fit(r: Entry, python: Entry, near: int, kin: float, shared: float) -> float:
    families = [
        e.observation.value.family for e in (r, python) if isinstance(e.observation.value, Model)
    ]
    if len(families) < 2 or families[0] != families[1]:
        return 0
    if all(entry.reproduced is Reproduced.YES for entry in (r, python)) and not shared:
        return float(near == 2)
    return 2 + shared + _shared_labels(r.sheet, python.sheet) if near == 2 or kin or shared else 0


def _model_fit(model: Entry, table: Entry, signs: _Signs, attempt: Attempt) -> float:
    assert model.sheet
    assert table.sheet
    shown = [_names(p.sheet) for p in model.partners if p.sheet and not p.is_single]
    if shown and (table.reproduced is Reproduced.YES or _names(table.sheet) in shown):
        return 0  # it is the table of another model
    if attempt.result.differences and attempt.result.values_compared:
        fits = signs.labels or signs.near == 2 or signs.shared
        return 1 + signs.labels + signs.shared if fits else 0
    has_terms = signs.labels >= 0.5 or table.sheet.length == model.sheet.length
    return float(has_terms and signs.kin > 0 and not (model.reproduced or table.reproduced))


def _tables_fit(r: Entry, python: Entry, signs: _Signs) -> float:
    assert r.sheet
    assert python.sheet
    near, alike, kin, shared, labels = signs
    shapes = [sorted((e.sheet.length, len(e.columns))) for e in (r, python) if e.sheet]
    same_shape, both_shown = shapes[0] == shapes[1], r.observation.kind is python.observation.kind
    right = [entry.reproduced is Reproduced.YES for entry in (r, python)]
    # R has Python's values elsewhere, so only strong signs say that they were meant for here.
    is_in_place = same_shape and (labels >= 0.5 or right[0]) and near == 2
    has_other_rows = labels >= 0.5 and shared and (near or alike) and not python.is_input
    if right[1] and not (is_in_place or has_other_rows or alike >= 0.8):
        return 0
    if r.partners and python.partners:
        return 0
    is_alike = labels >= 0.5 or shared >= 0.3 or alike >= 0.8
    if is_alike and (same_shape or _same_columns(r.sheet, python.sheet) or shared):
        fits = near > 0 or kin >= (0.05 if both_shown else 0.5) or shared > 0
    elif is_alike:
        fits = near == 2 and kin > 0 and not right[0]
    elif same_shape:
        are_labelled = all(_has_names(e.sheet) for e in (r, python))
        # So many numbers are hardly in the same shape by chance.
        is_large = r.size > 3 and both_shown and not any(right)
        fits = (
            (near == 2 and (kin > 0 or not are_labelled))
            or kin >= (0.3 if near and both_shown else 0.99)
            or (is_large and kin > 0 and (near > 0 or shared > 0))
        )
    else:
        is_as_wide = len(r.columns) == len(python.columns)
        fits = near == 2 and kin >= 0.5 and both_shown and is_as_wide and not right[0]
    return (1 + labels + shared + same_shape) if fits else 0


def _has_names(sheet: FlatTable | None) -> bool:
    return bool(
        sheet
        and sheet.length <= 1000
        and any(not k.isdecimal() for c in sheet.labels for k in c.keys)
    )


def _names(sheet: FlatTable) -> frozenset[str]:
    return frozenset(
        meaning(c.name) or key(c.name) for c in sheet.columns if c.name and not c.name.isdecimal()
    )


def _same_columns(r: FlatTable, python: FlatTable) -> bool:
    return len(r.values) == len(python.values) or overlap(_names(r), _names(python)) > 0.7


def _shared_labels(r: FlatTable | None, python: FlatTable | None) -> float:
    if not (r and python):
        return 0.0
    rows = [
        frozenset(k for c in s.labels for k in c.taken(slice(200)).keys if not k.isdecimal())
        for s in (r, python)
    ]
    return max(overlap(*rows), overlap(_names(r), _names(python)))
