"""Which of R's steps each doubtful step of the port was meant to equal."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import product
from math import exp

import numpy as np

from pyport.comparison.forms import Model
from pyport.diagnosis.locating.suspects import Suspects
from pyport.diagnosis.locating.weights import COUNTERPART, weighed
from pyport.matching.columns import TracedColumn
from pyport.matching.program import Reproduced
from pyport.matching.vocabulary import bare, meaning, words
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

_Pair = tuple[TracedColumn, TracedColumn]


@dataclass(frozen=True)
class Counterpart:
    column: TracedColumn
    chance: float


def counterparts(r: Suspects, python: Suspects) -> dict[TracedColumn, Counterpart]:
    """Each of R's goes to the likeliest of Python's. The others may have it at a discount."""
    chances = signs_of_pairs(r, python)[1]
    found: dict[TracedColumn, Counterpart] = {}
    taken: dict[TracedColumn, float] = {}
    for (in_r, in_python), chance in sorted(chances.items(), key=lambda item: -item[1]):
        chance *= 1 - taken.get(in_r, 0)
        if in_python not in found or found[in_python].chance < chance:
            found[in_python] = Counterpart(in_r, chance)
            taken.setdefault(in_r, chance)
    return found


def _source(side: Suspects, column: TracedColumn) -> TracedColumn:
    """A copy of a doubtful value stands for it. A copy of a right one may be wrong by itself."""
    origin = side.graph.origin(column)
    is_right = side.program.reproduced(column) is Reproduced.YES
    return column if is_right or origin not in side.parents else origin


def signs_of_pairs(
    r: Suspects, python: Suspects
) -> tuple[dict[_Pair, dict[str, float]], dict[_Pair, float]]:
    """What speaks for each pair, and the chance of each pair of origins."""
    in_r, in_python = ([_Step(side, column) for column in side.leading] for side in (r, python))
    ends = {
        (own[-1], way[-1]): 1 / max(len(r.ways[finding]), len(ways))
        for finding, ways in python.ways.items()
        for way in ways
        for own in r.ways[finding]
    }
    rivals = [
        Counter(s.shape for s in side if s.side.is_lacking(s.column)) for side in (in_r, in_python)
    ]
    signs: dict[_Pair, dict[str, float]] = {}
    chances: dict[_Pair, float] = {}
    # From the results backwards, since what goes into counterparts is likely to be such.
    for a, b in product(in_r[::-1], in_python[::-1]):
        is_right = a.column in r.handed and r.program.reproduced(a.column)
        if a.kind != b.kind or (is_right and b.column not in python.ends):
            continue
        if a.column.equals(b.column, r.program.rtol, in_order=True):
            continue
        later = (chances.get(pair, 0) for pair in product(a.readers, b.readers))
        signs[a.column, b.column] = own = _signs(a, b) | {
            "results": ends.get((a.column, b.column), 0),
            "read by counterparts": max(later, default=0),
            "few rivals": (a.shape == b.shape) / max(rivals[0][a.shape], rivals[1][b.shape], 1),
        }
        pair = _source(r, a.column), _source(python, b.column)
        chances[pair] = max(chances.get(pair, 0), 1 / (1 + exp(-weighed(own, COUNTERPART))))
    return signs, chances


@dataclass(eq=False)
class _Step:
    side: Suspects
    column: TracedColumn

    @cached_property
    def value(self) -> TracedColumn:
        """Of a vector that is filled in a loop, the element that is new."""
        column, observation = self.column, self.column.observation
        earlier = [
            p
            for p in self.side.graph.sources(column).columns
            if p.observation.name == observation.name
        ]
        if observation.iteration and earlier and column.content.is_number and column.size > 1:
            before = [p for p in earlier if p.name == column.name and p.content.is_number]
            if before and 0 <= column.size - before[0].size <= 1 and not column.is_sample:
                old = np.resize(np.append(before[0].content.numbers, np.inf), column.size)
                changed = np.flatnonzero(
                    np.nan_to_num(old) != np.nan_to_num(column.content.numbers)
                )
                if changed.size == 1:
                    return replace(column, content=column.content.taken(changed), size=1)
        return column

    @cached_property
    def kind(self) -> tuple[bool, ...]:
        role = self.column.observation.role
        return self.column.content.is_number, self.value.size == 1, role is Role.CONDITION

    @cached_property
    def shape(self) -> tuple[object, ...]:
        return *self.kind, self.value.size

    @cached_property
    def readers(self) -> list[TracedColumn]:
        side = self.side
        return (side.children.get(_source(side, self.column)) or side.handed.get(self.column, []))[
            :8
        ]

    @cached_property
    def is_first(self) -> bool:
        """Whether it was made from right values alone."""
        parents = self.side.parents.get(_source(self.side, self.column), ())
        return not any(map(self.side.is_lacking, parents))

    @cached_property
    def names(self) -> list[str]:
        """Its own, and those under which it is handed on."""
        observation = self.column.observation
        readers = [
            self.side.program.trace[at] for at in self.side.program.readers[observation.index][:3]
        ]
        holders = [
            column
            for reader in readers
            for column in self.side.program.columns(reader)[:40]
            if self.side.graph.origin(column) is self.column
        ]
        names = (column.name or _own_name(column.observation) for column in (self.column, *holders))
        return [name for name in dict.fromkeys(names) if name and not name.isdecimal()]

    @cached_property
    def words(self) -> frozenset[str]:
        return frozenset().union(*map(words, self.names))

    @cached_property
    def tokens(self) -> frozenset[str]:
        statement = self.side.statement(self.column.observation)
        return statement.tokens if statement else frozenset()

    @cached_property
    def nearest(self) -> frozenset[object]:
        return self.side.graph.nearest(self.column)

    @cached_property
    def counts(self) -> Mapping[str, int]:
        column = self.value.content
        values = [f"{x:.9g}" for x in column.numbers] if column.is_number else column.keys
        return dict(zip(*np.unique(values, return_counts=True), strict=True))

    @cached_property
    def earlier_equals(self) -> set[object]:
        """The places in the other program that had its value in earlier turns of a loop."""
        program, observation = self.side.program, self.column.observation
        earlier = [
            other for other in program.turns(observation) if other.index < observation.index
        ][-3:]
        columns = (p for s in earlier for p in program.columns(s) if p.name == self.column.name)
        return {
            (t.observation.site, t.observation.name)
            for p in columns
            if p.digits > 1
            for t in program.equal_columns(p)
        }

    @cached_property
    def is_superseded(self) -> bool:
        """Whether a later statement goes on to change it."""
        column = self.column
        return any(
            (later.name, later.observation.name) == (column.name, column.observation.name)
            and later.observation.site != column.observation.site
            for later in self.side.children.get(column, ())
        )

    @cached_property
    def is_whole(self) -> bool:
        return self.value.content.is_number and not np.any(np.nan_to_num(self.value.ordered) % 1)

    @cached_property
    def field(self) -> str:
        return self.column.name if isinstance(self.column.observation.value, Model) else ""


def _signs(r: _Step, python: _Step) -> dict[str, float]:
    both, sizes = (r, python), sorted(step.value.size for step in (r, python))
    is_single, same_size = sizes[1] == 1, sizes[0] == sizes[1]
    shared = sum(min(count, python.counts.get(value, 0)) for value, count in r.counts.items())
    shared_share = shared / max(sum(step.counts.values()) for step in both)
    is_varied = min(len(step.counts) for step in both) > 3
    near, alike = _closeness(r.value, python.value)
    if not r.value.content.is_number:
        near = shared_share
        alike = same_size * np.mean(
            [a == b for a, b in zip(*(s.value.content.keys for s in both), strict=False)]
        )
    meanings = [{*map(meaning, step.names)} - {None} for step in both]
    return {
        "any pair": 1,
        "same name": bool({*map(bare, r.names)} & {*map(bare, python.names)}),
        "words of the name": jaccard(r.words, python.words),
        "other statistic": all(meanings) and not meanings[0] & meanings[1],
        "other field": bool(r.field and python.field and r.field != python.field),
        "one is a field": bool(r.field) != bool(python.field),
        "code": jaccard(r.tokens, python.tokens),
        "same sources": jaccard(r.nearest, python.nearest),
        "agreed before": (r.column.observation.site, r.column.observation.name)
        in python.earlier_equals,
        "other turn": abs(r.column.observation.iteration - python.column.observation.iteration) > 1,
        "single": is_single,
        "same length": same_size and not is_single,
        "near length": not same_size and sizes[0] > 0.7 * sizes[1],
        "near": near,
        "very near": near**8,
        "correlated": alike**4,
        "closely correlated": sizes[0] > 8 and alike > 0.9,
        "uncorrelated": same_size and sizes[0] > 8 and abs(alike) < 0.4,
        "one is first": r.is_first != python.is_first,
        "shared values": shared_share * is_varied,
        "one is whole": r.is_whole != python.is_whole,
        "R's is reproduced": bool(r.side.program.reproduced(r.column)),
        "Python's is reproduced": bool(python.side.program.reproduced(python.column)),
        "copy": sum(step.column in step.side.handed for step in both),
        "one is superseded": r.is_superseded != python.is_superseded,
        "one is constant": (len(r.counts) == 1) != (len(python.counts) == 1),
        "counter": any(step.column.observation.role is Role.COUNTER for step in both),
    }


def jaccard(first: frozenset[object], second: frozenset[object]) -> float:
    return len(first & second) / (len(first | second) or 1)


def _closeness(r: TracedColumn, python: TracedColumn) -> tuple[float, float]:
    """How near the numbers are, and how correlated, each from 0 to 1."""
    if not (r.content.is_number and r.ordered.size and python.ordered.size):
        return 0, 0
    with np.errstate(all="ignore"):
        spreads = [
            p.ordered[np.linspace(0, p.ordered.size - 1, 9).astype(int)] for p in (r, python)
        ]
        gap = np.abs(spreads[0] - spreads[1]).sum() / np.abs(spreads).sum()
        near = max(0.0, 1 - 2 * float(np.nan_to_num(gap, nan=1)))
        if r.size != python.size or r.size < 4:
            return near, 0
        first, second = (np.nan_to_num(column.content.numbers) for column in (r, python))
        return near, float(np.nan_to_num(np.corrcoef(first, second)[0, 1]))


def _own_name(observation: Observation) -> str:
    is_named = (
        observation.kind in (Kind.ASSIGNED, Kind.RETURNED) or observation.role is Role.ARGUMENT
    )
    return (
        observation.name.removesuffix("()").replace("$", ".").removeprefix("self.")
        if is_named
        else ""
    )
