"""Pair the results of two programs: by the user's map, by name, by value and by position."""

from dataclasses import replace

from pyport.comparison.forms import Opaque, Table
from pyport.comparison.paths import Path
from pyport.comparison.result import Difference
from pyport.comparison.rules import Rules
from pyport.matching.by_position import ByPosition
from pyport.matching.by_value import ByValue
from pyport.matching.elsewhere import pair_elsewhere
from pyport.matching.entries import Cell, Entry
from pyport.matching.findings import PairedBy
from pyport.matching.judge import NO_RULES, Attempt, name_of
from pyport.matching.ledger import Ledger, Link
from pyport.matching.lone_fits import pair_lone_fits
from pyport.matching.names import Names, pair_captions, pair_files, pair_names
from pyport.matching.options import Options, addressed
from pyport.matching.program import Program, Reproduced, has_values
from pyport.matching.rows import find_lacking_rows
from pyport.matching.unlabelled import pair_unlabelled_columns
from pyport.matching.variables import Variables
from pyport.matching.vocabulary import key, label_of, likeness
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

_Sides = tuple[list[Entry], list[Entry]]


class Pairer:
    def __init__(self, ledger: Ledger, options: Options) -> None:
        self._ledger, self._options = ledger, options
        self.variables = self._entries(Kind.ASSIGNED)
        self.shown, self.files = self._entries(Kind.SHOWN), self._entries(Kind.WRITTEN)
        self.names = Names()
        self.given_up: set[Entry] = set()

    def _entries(self, kind: Kind) -> _Sides:
        sides: list[list[Entry]] = []
        for program in (self._ledger.r, self._ledger.python):
            found = program.trace.of_kind(kind)
            if kind is Kind.ASSIGNED:
                # Imported functions are not the script's results. Imported data may be.
                found = [
                    s
                    for s in program.variables.values()
                    if s.role is not Role.IMPORT or has_values(s)
                ]
            elif kind is Kind.WRITTEN:
                found = [seen for seen in found if not _is_handed_over(seen.name, program)]
            found.sort(key=lambda seen: seen.index)
            sides.append([self._ledger.entry(seen, program is self._ledger.r) for seen in found])
        return sides[0], sides[1]

    def pair_all(self) -> None:
        ledger = self._ledger
        self._by_map()
        self._variables_by_name()
        for r, python in pair_files(*self.files):
            if not (r.partners or python.partners):
                ledger.link_wholes(r, python, PairedBy.NAME)
                r.is_whole = python.is_whole = True
        stages = [self._pair_kind(self.files), self._pair_kind(self.shown)]
        find_lacking_rows(ledger, *self.shown)
        for stage in stages:
            stage.pair_repeats()
        for entry in (*self.files[0], *self.shown[0], *self.variables[0]):
            self._look_elsewhere(entry)
        if not ledger.r.trace.only_variables:
            self._pair_loose_ends()
        for entry in (*self.files[1], *self.shown[1]):
            self._look_elsewhere(entry)
        pair_lone_fits(ledger, self.shown, self.variables[1])
        pair_unlabelled_columns(ledger, *self.shown)
        for link in [link for link in ledger.links if link.attempt.cells and link.agrees]:
            self._check_columns(link)

    def _by_map(self) -> None:
        ledger = self._ledger
        for r_name, name in self._options.pairing.map.items():
            if r_name not in ledger.r.variables or name not in ledger.python.variables:
                found = addressed(ledger.r, r_name), addressed(ledger.python, name)
                for theirs, ours in zip(*found, strict=False):
                    r, python = ledger.entry(theirs, True), ledger.entry(ours, False)
                    ledger.link_wholes(r, python, PairedBy.MAP)
                    r.is_whole = python.is_whole = True

    def _variables_by_name(self) -> None:
        ledger, pairing = self._ledger, self._options.pairing
        theirs, ours = (
            {e.observation.name: e for e in side if not e.partners} for side in self.variables
        )
        self.names = pair_names(theirs, ours, pairing)
        variables = Variables(ledger, pairing.strict)
        links = []
        for r_name, name in self.names.paired.items():
            r, python = theirs[r_name], ours[name]
            is_mapped = pairing.map.get(r_name) == name
            is_counter = Role.COUNTER in (r.observation.role, python.observation.role)
            if is_counter and not is_mapped and not {r_name, name} & {*pairing.only}:
                skipped = Attempt(notes=("the variable of a loop",))
                links.append(Link(r, python, PairedBy.NAME, skipped, lambda rules, a=skipped: a))  # type: ignore[misc]
            else:
                links.append(
                    variables.link(r, python, PairedBy.MAP if is_mapped else PairedBy.NAME)
                )
        wrong = [link for link in links if not link.agrees and link.paired_by is PairedBy.NAME]
        wrong = [link for link in wrong if not self._has_options(link)]
        swapped = _swapped(wrong)
        given_up = {link for link in wrong if variables.means_two_things(link, link in swapped)}
        self.given_up = {entry for link in given_up for entry in (link.r, link.python)}
        for link in (link for link in links if link not in given_up):
            ledger.add(link)
            link.r.is_whole = link.python.is_whole = True
            if link.attempt.result.ok and not link.attempt.notes:
                for entry in (link.r, link.python):
                    for piece in entry.program.columns(entry.observation):
                        entry.program.settle(piece, Reproduced.YES)

    def _has_options(self, link: Link) -> bool:
        """Whoever gives a name a tolerance, or calls it a known difference, means that pair."""
        names = {link.r.observation.name, link.python.observation.name}
        return bool(self._options.rules("", names)[1] or names & {*self._options.pairing.only})

    def _pair_kind(self, sides: _Sides) -> ByValue:
        ledger = self._ledger
        by_value, disagreeing = ByValue(ledger, *sides), []
        captioned = [*pair_captions(*sides)] if sides is self.shown else []
        for r, python in captioned:
            if r.is_open and python.is_open and r.is_single == python.is_single:
                attempt = ledger.judge.wholes(r, python)
                if attempt.result.ok and attempt.is_complete:
                    ledger.link_wholes(r, python, PairedBy.NAME, attempt)
                elif attempt.result.differences:
                    disagreeing.append((r, python))
        by_value.pair_telling()
        for r, python in disagreeing:
            # The same words before two numbers go before a chance match of either.
            is_free = not r.partners or _is_misstated(r, python)
            if is_free and all(e.is_number and label_of(e.observation) for e in (r, python)):
                ledger.link_cells(Cell(r, 0, 0), Cell(python, 0, 0), PairedBy.NAME)
        by_value.pair_by_place()
        by_value.undo_swaps(disagreeing)
        ByPosition(ledger, by_value.neighbours(), by_value.overlapping).pair(*sides)
        for r, python in captioned:
            is_left = not (r.partners or python.partners) and _are_one_result(r, python)
            if is_left and (attempt := ledger.judge.wholes(r, python)).result.differences:
                ledger.link_wholes(r, python, PairedBy.NAME, attempt)
        return by_value

    def _look_elsewhere(self, entry: Entry) -> None:
        is_unpaired = not entry.partners or (entry.is_open and not entry.is_model)
        if (
            is_unpaired
            and has_values(entry.observation)
            and entry.observation.role is not Role.COUNTER
        ):
            pair_elsewhere(self._ledger, entry)

    def _pair_loose_ends(self) -> None:
        """Variables that nothing reads are results as much as what is shown."""
        tangled = [
            {name for names in self.names.ambiguous for name in names[side]} for side in (0, 1)
        ]
        ends = [
            [
                entry
                for entry in (*variables, *shown, *files)
                if not entry.partners
                and has_values(entry.observation)
                and not entry.is_input
                and entry.observation.name not in names
                and entry.reproduced is not Reproduced.YES
                and (entry.observation.kind is not Kind.ASSIGNED or _is_loose_end(entry))
            ]
            for variables, shown, files, names in zip(
                self.variables, self.shown, self.files, tangled, strict=True
            )
        ]
        results = {
            entry
            for sides in (self.variables, self.shown, self.files)
            for side in sides
            for entry in side
        }
        near = self._ledger.neighbours(lambda link: link.r in results and link.python in results)
        for kind in (Kind.ASSIGNED, Kind.SHOWN, Kind.WRITTEN):
            theirs = [entry for entry in ends[0] if entry.observation.kind is kind]
            ours = [
                e
                for e in ends[1]
                if Kind.ASSIGNED in (kind, e.observation.kind) or e.observation.kind is not kind
            ]
            ByPosition(self._ledger, near, {}).pair(
                theirs, sorted(ours, key=lambda e: e.observation.index)
            )

    def _check_columns(self, link: Link) -> None:
        """A column that only one of two tables has, now that all other results have been tried."""
        r, python = link.r, link.python
        if r.is_model or python.is_model or r.observation.kind is Kind.ASSIGNED:
            return
        are_files = r.observation.kind is python.observation.kind is Kind.WRITTEN
        lacking = [_lone_columns(entry, are_files) for entry in (r, python)]
        frames = all(
            isinstance(e.observation.value, Table) and len(e.columns) > 1 for e in (r, python)
        )
        is_excerpt = r.is_input or (
            r.sheet and python.sheet and r.sheet.length != python.sheet.length
        )
        is_result = python.observation.kind in (Kind.SHOWN, Kind.WRITTEN) and link is _widest(
            r, self._ledger
        )
        wrong = [
            lacking[0]
            if is_result and (are_files or lacking[1] or (frames and not is_excerpt))
            else [],
            lacking[1] if are_files or (self._options.pairing.strict and is_result) else [],
        ]
        if not (wrong[0] or wrong[1]):
            if lacking[1] and python.observation.kind is Kind.SHOWN:
                note = f"only Python has {', '.join(lacking[1])}"
                link.attempt = replace(link.attempt, notes=(*link.attempt.notes, note))
            return
        before, name = link.again, name_of(r.observation, python.observation)

        def again(rules: Rules) -> Attempt:
            attempt = before(rules)
            found, accepted = [], [*attempt.result.known]
            for side, labels in zip(("R", "Python"), wrong, strict=True):
                for place in (Path(name).item(label) for label in labels):
                    lone = Difference(
                        place.code, "labels", f"only {side} has this column", place=place
                    )
                    if known := rules.accepted(lone, place, Path(name)):
                        accepted.append(known)
                    else:
                        found.append(lone)
            kept = [d for d in attempt.result.differences if d.kind != "known"]
            result = replace(attempt.result, differences=(*found, *kept), known=tuple(accepted))
            return replace(attempt, result=result, wrong=(tuple(lacking[0]), tuple(lacking[1])))

        link.again, link.attempt = again, again(NO_RULES)


def _is_misstated(r: Entry, python: Entry) -> bool:
    """Whether the port has R's number only under other words, and under R's a number of its own."""
    alike = likeness(r.observation, python.observation)
    is_own = not python.partners and python.reproduced is Reproduced.NO
    return is_own and all(
        likeness(r.observation, other.observation) < alike for other in r.partners
    )


def _are_one_result(r: Entry, python: Entry) -> bool:
    """Complex numbers under the same words, or lists of words of which one lacks some.

    Neither has real numbers to be paired by. Other text may be each program's own message.
    """
    if not all(label_of(e.observation) and e.sheet and not e.columns for e in (r, python)):
        return False
    sides = [e.sheet.columns for e in (r, python) if e.sheet]
    if all(any(column.vector.kind == "complex" for column in side) for side in sides):
        return True
    theirs, ours = ({k for c in side if not c.is_index for k in c.keys} for side in sides)
    if theirs and ours:
        return theirs < ours or ours < theirs
    # One program may say "none", or nothing, where the other shows an empty list.
    words = (theirs | ours) - {key("")}
    return bool(words) and words.issubset((python if theirs else r).program.vocabulary)


def _widest(r: Entry, ledger: Ledger) -> Link:
    links = (link for link in ledger.links_of(r))
    return max(links, key=lambda link: link.attempt.result.values_compared)


def _lone_columns(entry: Entry, are_files: bool) -> list[str]:
    program = entry.program
    held = {
        p.name
        for p in program.columns(entry.observation)
        if not are_files and program.reproduced(p)
    }
    # The other table may have a column as the labels of its rows, under another name.
    labels = [set(c.keys) for other in entry.partners if other.sheet for c in other.sheet.labels]
    held |= {c.name for c in entry.columns if c.name and labels and set(c.keys) in labels}
    return [
        column.name or f"column {at + 1}"
        for at, (column, covered) in enumerate(zip(entry.columns, entry.covered, strict=True))
        if covered.size and not covered.any() and column.name not in held
    ]


def _is_handed_over(name: str, program: Program) -> bool:
    """Whether R wrote a file only for the Python script to read."""
    other = program.other.trace
    written = [
        path for path in program.trace.files_written if path.endswith("/" + name.lstrip("./"))
    ]
    return any(path in other.files_read and path not in other.files_written for path in written)


def _is_loose_end(entry: Entry) -> bool:
    seen = entry.observation
    is_value = seen.role is Role.VALUE and not isinstance(seen.value, Opaque)
    return is_value and not entry.program.readers[seen.index]


def _swapped(links: list[Link]) -> set[Link]:
    """Those whose value on each side is that of another of these names on the other side."""
    theirs, ours = (
        {link.r.observation for link in links},
        {link.python.observation for link in links},
    )

    def is_under(entry: Entry, others: set[Observation]) -> bool:
        pieces = entry.program.columns(entry.observation)
        twins = (
            twin.observation for piece in pieces[:1] for twin in entry.program.equal_columns(piece)
        )
        return any(seen in others for seen in twins)

    return {link for link in links if is_under(link.r, ours) and is_under(link.python, theirs)}
