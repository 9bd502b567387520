"""Give every result of two programs its verdict."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from pyport.comparison.forms import Model, Opaque, describe
from pyport.comparison.result import COMPARED, Result, Verdict, count_of, merged
from pyport.comparison.tolerance import Tolerance
from pyport.diagnosis.locating.roots import trace_differences
from pyport.errors import ConfigError
from pyport.matching.canonical import reconciled
from pyport.matching.columns import TracedColumn
from pyport.matching.dataflow import Graph
from pyport.matching.entries import Entry
from pyport.matching.findings import Finding, PairedBy
from pyport.matching.judge import Attempt, Judge, name_of
from pyport.matching.ledger import Ledger, Link
from pyport.matching.options import Options, any_match, check_map
from pyport.matching.pairing import Pairer
from pyport.matching.program import Program, Reproduced, has_values
from pyport.settings import Pairing
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Trace

# Variables that hold these are means to a result, and none themselves.
_TOOLS = re.compile(
    r"an R (function|gg|formula|file|environment|R6Class)|a Python (function|Axes|Figure|type)"
)


@dataclass(frozen=True)
class Matching:
    findings: tuple[Finding, ...]
    graphs: tuple[Graph, Graph]
    unused_options: frozenset[str]


def match_traces(
    r: Trace,
    python: Trace,
    pairing: Pairing | None = None,
    tolerance: Tolerance | None = None,
    assume_noise: bool = False,
    required: Pairing | None = None,
) -> Matching:
    """`required` is the part of `pairing` that was given for these two programs, and must apply."""
    pairing, tolerance = pairing or Pairing(), tolerance or Tolerance()
    r, python = reconciled(r, python, tolerance)
    # Steps are told apart at least as finely as results, and never more finely than is sound.
    programs = [Program(trace, min(max(tolerance.rtol, 1e-9), 1e-3)) for trace in (r, python)]
    programs[0].other, programs[1].other = programs[::-1]
    check_map(required or Pairing(), *programs)
    graphs = Graph(programs[0]), Graph(programs[1])
    ledger = Ledger(programs[0], programs[1], Judge(*graphs, tolerance, assume_noise))
    options = Options(pairing, graphs)
    pairer = Pairer(ledger, options)
    pairer.pair_all()
    verdicts = _Verdicts(ledger, pairer, options)
    findings = list(verdicts.findings())
    for pattern in pairing.only:
        names = (
            n
            for f in findings
            if f.r and f.python
            for n in set.union(*options.names(f.r, f.python))
        )
        if not any_match(names, [pattern]):
            raise ConfigError(
                f"only: {pattern!r} is not a result that both scripts have. "
                "Check its spelling, or pair it with --map."
            )
    _settle_models(findings, programs)
    findings = trace_differences(findings, verdicts.wrong, graphs)
    return Matching(tuple(findings), graphs, frozenset(options.unused))


def _settle_models(findings: list[Finding], programs: list[Program]) -> None:
    """All that two agreeing fits hold is right, also what only one library has."""
    for finding in findings:
        sides = [s for s in (finding.r, finding.python) if s and isinstance(s.value, Model)]
        if finding.verdict is Verdict.OK and len(sides) == 2:
            for program, seen in zip(programs, sides, strict=True):
                for piece in program.columns(seen):
                    program.settle(piece, Reproduced.YES)


class _Verdicts:
    def __init__(self, ledger: Ledger, pairer: Pairer, options: Options) -> None:
        self._ledger, self._pairer, self._options = ledger, pairer, options
        self.wrong: dict[Finding, Attempt] = {}

    def findings(self) -> Iterator[Finding]:
        pairer, options = self._pairer, self._options
        sides = [
            [*pairer.variables[side], *pairer.shown[side], *pairer.files[side]] for side in (0, 1)
        ]
        mapped = [link.r for link in self._ledger.links if link.paired_by is PairedBy.MAP]
        tangled = [
            {name for names in pairer.names.ambiguous for name in names[side]} for side in (0, 1)
        ]
        accounted, listed = set[Entry](), set[str]()
        for entry in sorted({*sides[0], *mapped}, key=lambda entry: entry.observation.index):
            if entry.observation.kind is Kind.ASSIGNED and entry.observation.name in tangled[0]:
                continue
            links = [link for link in self._ledger.links_of(entry) if self._counts(link)]
            accounted.update(link.python for link in links)
            chosen = [
                link
                for link in links
                if not options.leaves_out(link.r.observation, link.python.observation)
            ]
            if chosen:
                yield (finding := self._paired(entry, chosen))
                listed.update([finding.name] * finding.is_variable)
            elif not links:
                yield from self._alone(entry)
            else:
                listed.update(link.python.observation.name for link in links)
        for in_r, in_python in pairer.names.ambiguous:
            if not options.pairing.only or any_match([*in_r, *in_python], options.pairing.only):
                note = (
                    f"ambiguous: R has {', '.join(in_r)} and Python has {', '.join(in_python)}; "
                    "choose with --map"
                )
                r, python = (
                    self._ledger.r.variables[in_r[0]],
                    self._ledger.python.variables[in_python[0]],
                )
                found = Finding(in_python[0], Verdict.UNCOMPARED, r, python, note=note)
                yield replace(found, is_variable=True, is_input=self._ledger.r.is_input(r))
        for entry in sides[1]:
            is_tangled = (
                entry.observation.kind is Kind.ASSIGNED and entry.observation.name in tangled[1]
            )
            if (
                entry in accounted
                and self._is_variable(entry)
                and entry.observation.name not in listed
            ):
                # It was paired with something other than a variable, and has that row as a result.
                yield from (replace(found, is_result=False) for found in self._alone(entry))
            elif entry not in accounted and not is_tangled:
                yield from self._alone(entry)

    def _counts(self, link: Link) -> bool:
        """A number or two that turn up in a table don't make it a result that was compared."""
        r = link.r
        if not link.agrees or r.is_whole or r.is_model or r.is_single or not r.columns:
            return True
        return link.attempt.cells is not None or len(r.partners) > 1 or r.size <= 6

    def _paired(self, entry: Entry, links: list[Link]) -> Finding:
        attempts = [self._under_rules(link) for link in links]
        worst = max(range(len(links)), key=lambda at: (bool(attempts[at].result.differences), -at))
        link, attempt = links[worst], attempts[worst]
        r, python = entry.observation, link.python.observation
        result = merged([found.result for found in attempts])
        notes = [*dict.fromkeys(note for found in attempts for note in found.notes)]
        verdict = Verdict.DIFFER if result.differences else Verdict.OK
        is_timed = r.index in entry.program.timed or python.index in link.python.program.timed
        if result.differences and is_timed and r.kind is not Kind.ASSIGNED and entry.is_single:
            verdict, result, notes = Verdict.UNCOMPARED, Result(), ["it was read from a clock"]
        elif result.known and not (result.differences or result.values_compared):
            verdict = Verdict.KNOWN
        elif not (result.differences or result.values_compared):
            opaque = [
                seen.value.description for seen in (r, python) if isinstance(seen.value, Opaque)
            ]
            verdict, notes = Verdict.UNCOMPARED, notes or opaque[:1] or ["it holds no values"]
        elif verdict is Verdict.OK and not (entry.is_whole or entry.is_model) and entry.is_open:
            notes.append(
                f"{sum(c.sum() for c in entry.covered):,} of R's {count_of(entry.size, 'value')}"
            )
        is_variable = self._is_variable(entry)
        is_named = self._is_variable(link.python) and link.python.size == entry.size
        if (
            link.paired_by in (PairedBy.MAP, PairedBy.NAME)
            and r.kind is python.kind is Kind.ASSIGNED
        ):
            name = python.name
        elif r.kind is Kind.ASSIGNED:
            name = python.name if is_named and link.python.partners[0] is entry else r.name
        else:
            name = name_of(
                r,
                python
                if python.kind is r.kind and entry.is_single == link.python.is_single
                else None,
            )
        finding = Finding(
            name,
            verdict,
            r,
            python,
            link.paired_by,
            result,
            tuple(mismatch for found in attempts for mismatch in found.mismatches),
            "; ".join(notes),
            is_variable,
            entry.is_input,
            _is_result(entry) and (_is_result(link.python) or verdict in COMPARED),
            verdict is Verdict.UNCOMPARED and _is_hidden(link),
        )
        if verdict is Verdict.DIFFER:
            self.wrong[finding] = attempt
        return finding

    def _under_rules(self, link: Link) -> Attempt:
        options, r, python = self._options, link.r.observation, link.python.observation
        own, inherited = options.names(r, python)
        are_variables = r.kind is python.kind is Kind.ASSIGNED and link.paired_by in (
            PairedBy.MAP,
            PairedBy.NAME,
        )
        name = python.name if are_variables else name_of(r, python)
        rules, keys = options.rules(name, own | inherited)
        if not keys:
            return link.attempt
        attempt = link.again(rules)
        options.unused -= {key for own_key, key in keys.items() if own_key not in rules.unused}
        if r.kind is Kind.ASSIGNED or not inherited:
            return attempt
        # What is known to differ in a variable need not show in what is printed of it.
        kept = tuple(found for found in attempt.result.differences if found.kind != "known")
        return replace(attempt, result=replace(attempt.result, differences=kept))

    def _is_variable(self, entry: Entry) -> bool:
        return entry.program.trace.variables.get(entry.observation.name) == entry.observation.index

    def _alone(self, entry: Entry) -> Iterator[Finding]:
        seen, is_variable = entry.observation, self._is_variable(entry)
        r, python = (seen, None) if entry.is_r else (None, seen)
        if seen.kind is Kind.ASSIGNED and (not is_variable or seen.role is Role.IMPORT):
            return
        if self._options.leaves_out(r, python) or (
            entry.partners and not entry.is_r and not is_variable
        ):
            return
        verdict, note = Verdict.R_ONLY if entry.is_r else Verdict.PYTHON_ONLY, ""
        if not is_variable and not has_values(seen):
            verdict, note = Verdict.UNCOMPARED, describe(seen.value)
        elif entry in self._pairer.given_up:
            note = f"{'Python' if entry.is_r else 'R'} uses this name for something else"
        pieces = entry.program.columns(seen)
        is_shown = is_variable and bool(pieces) and self._passed_on.issuperset(pieces)
        yield Finding(
            name_of(r, python),
            verdict,
            r,
            python,
            note=note,
            is_variable=is_variable,
            is_input=entry.is_input,
            is_result=_is_result(entry) and not is_shown,
        )

    @cached_property
    def _passed_on(self) -> set[TracedColumn]:
        """All that was compared where it was shown or written, and so is no further result."""
        entries = {entry for link in self._ledger.links for entry in (link.r, link.python)}
        return {
            earlier
            for entry in entries
            if entry.observation.kind in (Kind.SHOWN, Kind.WRITTEN)
            for piece in entry.program.columns(entry.observation)
            for earlier in self._ledger.judge.graphs[not entry.is_r].passage(piece)
            if earlier.size == piece.size
        }


def _is_hidden(link: Link) -> bool:
    sides = link.r.observation, link.python.observation
    hides = [isinstance(seen.value, Opaque) and seen.value.hides_values for seen in sides]
    return (
        any(hides)
        and all(hidden or has_values(seen) for hidden, seen in zip(hides, sides, strict=True))
        and not link.r.is_input
        and link.r.reproduced is not Reproduced.YES
    )


def _is_result(entry: Entry) -> bool:
    seen = entry.observation
    if seen.role in (Role.COUNTER, Role.FUNCTION) or seen.value is None:
        return False
    is_tool = isinstance(seen.value, Opaque) and _TOOLS.match(seen.value.description)
    return not (is_tool and seen.kind is Kind.ASSIGNED)
