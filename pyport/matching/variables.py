"""Compare two variables that go by the same name, or that the user has paired."""

from dataclasses import replace
from functools import partial

from pyport.comparison.forms import Form, Grid, Items, Model, Opaque, Table, describe
from pyport.comparison.labels import match_labels, texts
from pyport.comparison.models import as_model
from pyport.comparison.paths import Path
from pyport.comparison.reshaping import same_container
from pyport.comparison.result import Result
from pyport.comparison.rules import Rules
from pyport.matching.columns import TracedColumn
from pyport.matching.entries import Entry
from pyport.matching.findings import PairedBy
from pyport.matching.judge import NO_RULES, Attempt
from pyport.matching.ledger import Ledger, Link
from pyport.matching.program import Reproduced
from pyport.matching.vocabulary import key
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation
from pyport.trace.rounding import each_vector

_MOST_DESCENDANTS = 400


class Variables:
    def __init__(self, ledger: Ledger, strict: bool) -> None:
        self._ledger, self._strict = ledger, strict

    def link(self, r: Entry, python: Entry, paired_by: PairedBy) -> Link:
        again = partial(self._compare, r, python)
        return Link(r, python, paired_by, again(NO_RULES), again)

    def _compare(self, r: Entry, python: Entry, rules: Rules) -> Attempt:
        judge, name = self._ledger.judge, python.observation.name
        theirs, ours = (self._value(entry) for entry in (r, python))
        ours, theirs = as_model(ours, theirs), as_model(theirs, ours)
        if _are_other_things(ours, theirs):
            # A table of coefficients can still be held against a fit.
            if r.sheet and python.sheet and r.is_model != python.is_model:
                found = judge.wholes(r, python, rules)
                if found.result.ok or (found.result.values_compared and found.shared_labels):
                    return found
            return Attempt(
                Result(), notes=(f"R has {describe(theirs)}, Python has {describe(ours)}",)
            )
        found = judge.forms(theirs, ours, name, rules)
        if found.result.differences and not self._strict:
            ours, theirs = same_container(ours, theirs)
            if isinstance(ours, Table) and isinstance(theirs, Table):
                theirs, ours, notes = self._without_working_columns(r, theirs, ours, name, rules)
                found = judge.forms(theirs, ours, name, rules) if notes else found
                if found.result.differences and judge.is_order_free(r, python):
                    free = replace(judge.tolerance, unordered_rows=True)
                    if (again := judge.forms(theirs, ours, name, rules, free)).result.ok:
                        notes.append("the rows come in another order")
                    found = again if _wrong_values(again) <= _wrong_values(found) else found
                return replace(found, notes=tuple(notes))
        return found

    def _value(self, entry: Entry) -> Form:
        """A variable counts as rounded for display only if nothing else is computed from it."""
        program = entry.program
        readers = (program.trace[at] for at in program.readers[entry.observation.index])
        if all(seen.kind is not Kind.ASSIGNED for seen in readers):
            return entry.observation.value
        return each_vector(
            entry.observation.value, lambda vector: replace(vector, display_error=None)
        )

    def _without_working_columns(
        self, r: Entry, theirs: Table, ours: Table, name: str, rules: Rules
    ) -> tuple[Table, Table, list[str]]:
        match = match_labels(ours.names, theirs.names)
        if match is None or match.complete or not match.python.size:
            return theirs, ours, []
        assert ours.names is not None
        assert theirs.names is not None
        pieces = {piece.name: piece for piece in r.program.columns(r.observation)}
        spare = [
            [label for label in match.python_only if not rules.has(Path(name).item(label))],
            [
                label
                for label in match.r_only
                if label in pieces
                and not rules.has(Path(name).item(label))
                and (r.program.reproduced(pieces[label]) or self.is_vouched_for(r, [pieces[label]]))
            ],
        ]
        # Columns that have changed places are no working columns.
        if len(spare[1]) < len(match.r_only):
            spare[0] = []
        notes = [
            f"working columns in {side}: {', '.join(labels)}"
            for side, labels in zip(("Python", "R"), spare, strict=True)
            if labels
        ]
        return _without(theirs, spare[1]), _without(ours, spare[0]), notes

    def is_vouched_for(self, entry: Entry, pieces: list[TracedColumn]) -> bool:
        """Whether something that the other program has too was computed from these."""
        program, graph = entry.program, self._ledger.judge.graphs[not entry.is_r]
        origins = {graph.origin(piece) for piece in pieces}
        pending = sorted({origin.observation.index for origin in origins})
        met = set(pending)
        for at in pending:
            for piece in program.columns(program.trace[at]):
                if graph.origin(piece) is not piece or piece in origins:
                    continue
                if not origins.isdisjoint(map(graph.origin, graph.sources(piece).columns)):
                    if program.reproduced(piece) is Reproduced.YES:
                        return True
                    origins.add(piece)
            fresh = [reader for reader in program.readers[at] if reader not in met]
            if len(pending) < _MOST_DESCENDANTS:
                met.update(fresh)
                pending += fresh
        return False

    def means_two_things(self, link: Link, swapped: bool) -> bool:
        """Whether two variables that disagree have nothing in common but their name."""
        entries = link.r, link.python
        if _are_packed_otherwise(link):
            return all(self.is_vouched_for(e, e.program.columns(e.observation)) for e in entries)
        if swapped:
            return False
        held = [self._is_held(entry) for entry in entries]
        if not (held[0] or held[1]):
            # Inside main() a variable is a step, unless it is what the function is for.
            is_local = any(entry.observation.scope for entry in entries)
            return is_local and all(self._is_used_well(entry) for entry in entries)
        kinds = {found.kind for found in link.attempt.result.differences}
        shapes = [(e.is_single, e.is_text, e.is_model, len(e.columns) > 1) for e in entries]
        is_other_kind = shapes[0] != shapes[1] or "type" in kinds
        if all(held):
            return is_other_kind or not (_share_values(link) or self._are_picked(link))
        lone = entries[held[0]]
        is_temporary = lone.observation.iteration > 0 and (
            is_other_kind or bool(kinds - {"values"})
        )
        return (
            (held[0] and is_other_kind and not _share_values(link))
            or is_temporary
            or self._is_used_well(lone)
        )

    def _are_picked(self, link: Link) -> bool:
        """Whether the port may have taken the wrong one out of values that it has right."""
        if (
            link.r.observation.iteration and link.python.observation.iteration
        ) or link.python.is_input:
            return False
        program, seen = link.python.program, link.python.observation
        pieces = [piece for piece in program.columns(seen) if piece.content.is_number]
        twins = [twin.observation for piece in pieces for twin in program.equal_columns(piece)]
        # R has it as a value in its own right, and not only within a larger one.
        is_result = any(
            twin.kind is not Kind.STEP and _is_like(twin, link.python) for twin in twins
        )
        return not is_result or (seen.syntax.calls <= {"[", "float"} and bool(seen.reads))

    def _is_used_well(self, entry: Entry) -> bool:
        pieces = entry.program.columns(entry.observation)
        own = [piece for piece in pieces if entry.program.reproduced(piece) is not Reproduced.YES]
        readers = entry.program.readers[entry.observation.index]
        return bool(own and readers) and self.is_vouched_for(entry, own)

    def _is_held(self, entry: Entry) -> bool:
        """Whether the other program has this very value somewhere."""
        program = entry.program
        pieces = [piece for piece in program.columns(entry.observation) if piece.content.is_number]
        if entry.is_model or not pieces:
            return entry.reproduced is Reproduced.YES
        if entry.is_number:
            twins = [twin.observation for twin in program.equal_columns(pieces[0])]
            is_named = any(
                seen.role is not Role.CONDITION and seen.index not in program.other.inputs
                for seen in twins
            )
            return (
                entry.reproduced is Reproduced.YES
                or (is_named and pieces[0].digits > 0)
                or any(isinstance(seen.value, Table) for seen in twins)
            )
        found = [
            any(piece.equals(twin, program.rtol, True) for twin in program.equal_columns(piece))
            for piece in pieces
        ]
        if entry.reproduced is Reproduced.YES and all(found):
            return True
        # A frame may have working columns of its own beside the data.
        is_mostly_held = len(found) > 3 and 2 * sum(found) >= len(found)
        return is_mostly_held and not (entry.observation.iteration or entry.is_r)


def _wrong_values(attempt: Attempt) -> int:
    return sum(difference.count for difference in attempt.result.differences)


def _are_packed_otherwise(link: Link) -> bool:
    """Whether they are one labelled table turned round, or the same parts under other keys."""
    theirs, ours = link.r.observation.value, link.python.observation.value
    if isinstance(theirs, Items) and isinstance(ours, Items):
        are_keyed_alike = (theirs.names is None) == (ours.names is None)
        return not (are_keyed_alike or link.r.sheet) and _share_values(link)
    r, python = link.r.sheet, link.python.sheet
    if not (r and python and len(r.labels) == len(python.labels) == 1):
        return False
    is_turned = {*r.labels[0].keys} == {key(column.name) for column in python.values}
    return is_turned and {*r.labels[0].keys} != {*python.labels[0].keys} and _share_values(link)


def _is_like(seen: Observation, entry: Entry) -> bool:
    return isinstance(seen.value, Model) == isinstance(entry.observation.value, Model)


def _share_values(link: Link) -> bool:
    """Whether they are the same numbers, arranged or labelled otherwise."""
    program = link.r.program
    pieces = [piece for piece in program.columns(link.r.observation) if piece.content.is_number]
    shared = [
        any(twin.observation is link.python.observation for twin in program.equal_columns(piece))
        for piece in pieces
    ]
    in_matrix = any(
        twin.observation is link.python.observation
        for twin in program.equal_matrices(link.r.observation)
    )
    return in_matrix or (bool(shared) and all(shared))


def _without(table: Table, labels: list[str]) -> Table:
    assert table.names is not None
    kept = [at for at, label in enumerate(texts(table.names)) if label not in labels]
    return replace(table, columns=[table.columns[at] for at in kept], names=table.names.take(kept))


def _are_other_things(python: Form, r: Form) -> bool:
    """Whether each side kept its own library's object, which says nothing of the numbers."""
    if isinstance(python, Opaque) or isinstance(r, Opaque):
        return True
    if isinstance(python, Model) or isinstance(r, Model):
        return type(python) is not type(r)
    ours, theirs = (isinstance(form, Items) and form.library_object for form in (python, r))
    if not (ours or theirs):
        return False
    if isinstance(python, Items) and isinstance(r, Grid):
        # scipy's interval, with its two named ends, is R's plain vector of two.
        return r.shape != (len(python.children),) or r.labels[0] is not None
    if not (isinstance(python, Items) and isinstance(r, Items)):
        return True
    if python.names is None or r.names is None:
        return python.names is not r.names
    match = match_labels(python.names, r.names)
    # A user's dict that shares names with R's object is meant as its port, and must be whole.
    return match is not None and not match.complete and bool(ours or not match.python.size)
