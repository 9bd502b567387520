"""Vary R's own calls, one thing at a time, so that they stay calls that the package could get."""

import random
import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, cycle, islice, zip_longest

import numpy as np

from pyport.functions.constants import Constants
from pyport.functions.inference import choices_of
from pyport.functions.package.calls import (
    MOST_CALL_BYTES,
    Call,
    Export,
    constant_in,
    node_of,
    scalar_node,
)
from pyport.functions.package.rows import longest, row_count, taken, with_rows
from pyport.functions.strategies import NUMBERS, TEXTS
from pyport.sources.r_syntax import COMPARISONS, Constant, Symbol, parse_r, parts_of
from pyport.sources.r_syntax import Call as Code
from pyport.values.tree import NA_DOUBLE, NA_INTEGER, Node

_SHORT_LENGTHS = (1, 2, 3, 0, 4, 5)
_MOST_SEEDS, _MOST_COLUMNS = 8, 8
# A larger whole number is likely a size, and the call would take too long.
_LARGEST_COUNT = 20_000


class Variations:
    """Makes variations of a function's calls. The arguments in `held` are never changed."""

    def __init__(
        self,
        export: Export,
        calls: Sequence[Call],
        r_code: str,
        constants: Constants,
        held: set[str],
        seed: int,
    ) -> None:
        self._export, self._constants, self._held = export, constants, held
        self._code, self._chance = parse_r(r_code), random.Random(f"{seed} {export.name}")
        # One of each set of arguments goes first, and the small before the large.
        ordered = sorted(
            calls, key=lambda call: (not call.is_direct, longest(call)[1] < 4, call.size)
        )
        kinds = {(call.method, *call.arguments): call for call in reversed(ordered)}
        self._seeds = [*dict.fromkeys([*filter(ordered.__contains__, kinds.values()), *ordered])]
        self._seeds = sorted(self._seeds[:_MOST_SEEDS], key=ordered.index)
        self._seen: dict[str, list[Node]] = {}
        for name, value in dict.fromkeys(p for c in calls for p in c.arguments.items()):
            self._seen.setdefault(name, []).append(node_of(value))

    def __call__(self, count: int) -> list[Call]:
        """Every variation that is aimed at a constant, and up to `count` others."""
        if not (self._seeds and count):
            return []
        aimed = [*self._aimed_lengths(), *self._aimed_values()]
        others = chain.from_iterable(zip_longest(*map(self._edges, self._seeds)))
        mixed = (self._mixed(seed) for seed in islice(cycle(self._seeds), count))
        found = [*islice(filter(None, chain(others, mixed)), count)]
        ordered = chain.from_iterable(zip_longest(found, aimed))
        return [
            *{call.key: call for call in ordered if call and call.size < MOST_CALL_BYTES}.values()
        ]

    def _aimed_lengths(self) -> Iterator[Call]:
        seeds = [seed for seed in self._seeds if longest(seed)[0]]
        for seed, length in ((s, n) for s in seeds[:3] for n in self._constants.lengths):
            nodes, rows = longest(seed)
            is_square = any(node.attribute("dim") == [rows, rows] for node in nodes.values())
            if seed.size * length / rows < MOST_CALL_BYTES and not (is_square and length > rows):
                yield (resized := self._resized(seed, length))
                if seed is seeds[0]:
                    yield from islice(self._in_cells(resized, self._with_gap), 1)

    def _aimed_values(self) -> Iterator[Call]:
        for seed in self._seeds[:2]:
            for value in self._constants.values()[:: 1 if seed is self._seeds[0] else 3]:
                yield from self._in_cells(seed, lambda node, v=value: self._with_number(node, v))  # type: ignore[misc]
            for name in self._scalars(seed):
                yield from (seed.varied({name: own}) for own in self._options(seed, name, True))

    def _edges(self, seed: Call) -> Iterator[Call]:
        rows = longest(seed)[1]
        yield from self._in_cells(seed, self._with_gap)
        for name in self._scalars(seed):
            yield from (seed.varied({name: own}) for own in self._options(seed, name, False))
        formals = self._export.formals[seed.method]
        yield from (
            seed.varied({n: None}) for n in seed.arguments if formals.get(n) and n not in self._held
        )
        if rows > 1:
            yield from (self._resized(seed, n) for n in (*_SHORT_LENGTHS, rows - 1, rows + 1))
            yield with_rows(seed, np.arange(rows)[::-1])
        for change in self._changes():
            yield from self._in_cells(seed, change)

    def _mixed(self, seed: Call) -> Call:
        """A random variation: other rows, perhaps a change to the data, and another option."""
        call, chance = seed, self._chance
        if (rows := longest(seed)[1]) > 1:
            call = self._resized(seed, chance.randint(2, min(2 * rows, 40)))
        change = chance.choice([self._with_gap, *self._changes()])
        call = chance.choice([call, *self._in_cells(call, change)])
        names = [*self._scalars(seed)]
        if names and (options := self._options(seed, name := chance.choice(names), False)):
            call = call.varied({name: chance.choice(options)})
        return call

    def _resized(self, seed: Call, length: int) -> Call:
        """Resample a call's rows to `length`, nudging the measurements if rows must repeat."""
        nodes, count = longest(seed)
        draw = self._chance.sample if length <= count else self._chance.choices
        rows = np.array(sorted(draw(range(count), k=length)), int)
        if length > count and not any(map(_is_sorted, nodes.values())):
            self._chance.shuffle(rows)  # type: ignore[arg-type]
        changed = {name: taken(node, rows) for name, node in nodes.items()}
        return seed.varied(
            {n: self._nudged(v) if length > count else v for n, v in changed.items()}
        )

    def _nudged(self, node: Node) -> Node:
        if node.kind == "list":
            return replace(node, data=[*map(self._nudged, node.data)])
        if not _is_measured(node) or _is_whole(node) or not np.isfinite(node.data).any():
            return node
        held = node.data[np.isfinite(node.data)]
        factors = np.array([self._chance.uniform(0.9, 1.1) for _ in node.data])
        with np.errstate(invalid="ignore"):
            moved = np.clip(node.data * factors, held.min(), held.max())
        moved = np.array([float(f"{value:.4g}") for value in moved])
        moved = np.where(np.isnan(node.data), node.data, moved)
        return replace(node, data=np.sort(moved) if _is_sorted(node) else moved)

    def _in_cells(self, seed: Call, change: Callable[[Node], Node | None]) -> Iterator[Call]:
        """Yield the call with `change` made to each vector, matrix or frame column in turn."""
        for name, node in seed.nodes():
            if name in self._held or name in seed.makers or (row_count(node) or 0) < 2:
                continue
            if node.kind != "list":
                yield from [seed.varied({name: new})] if (new := change(node)) else []
                continue
            for at, column in enumerate(node.data[:_MOST_COLUMNS]):
                if new := change(column):
                    columns = [*node.data[:at], new, *node.data[at + 1 :]]
                    yield seed.varied({name: replace(node, data=columns)})

    def _changes(self) -> list[Callable[[Node], Node | None]]:
        pick = self._chance.choice
        return [
            lambda node: self._with_cell(node, pick(node.data)),  # a tie
            lambda node: replace(node, data=_repeated(node)),
            lambda node: self._with_number(node, 0),
            lambda node: self._with_number(node, pick(NUMBERS)),
            lambda node: (
                self._with_number(node, -float(pick(node.data))) if _is_measured(node) else None
            ),
            lambda node: self._with_cell(node, pick(TEXTS)) if node.kind == "character" else None,
            lambda node: (
                replace(node, data=np.round(node.data * 2) / 2) if _is_wide(node) else None
            ),
        ]

    def _with_cell(self, node: Node, value: object) -> Node:
        data = node.data.copy()
        data[self._chance.randrange(len(data))] = value
        return replace(node, data=data)

    def _with_gap(self, node: Node) -> Node | None:
        gaps = {"double": NA_DOUBLE, "integer": NA_INTEGER, "character": None}
        return self._with_cell(node, gaps[node.kind]) if node.kind in gaps else None

    def _with_number(self, node: Node, value: float) -> Node | None:
        """Put `value` in a random cell. None if it doesn't suit the codes or shares there."""
        is_code = node.kind == "integer" and (value % 1 or not abs(value) < 2**31)
        if not _is_number(node) or is_code or not np.isfinite(value):
            return None
        held = node.data[np.isfinite(node.data) & (node.data != NA_INTEGER)]
        if ((held >= 0) & (held <= 1)).all() and not (
            value in (0, 1) if _is_whole(node) else 0 <= value <= 1
        ):
            return None
        changed = self._with_cell(node, value)
        return replace(changed, data=np.sort(changed.data)) if _is_sorted(node) else changed

    def _scalars(self, seed: Call) -> Iterator[str]:
        for name in dict.fromkeys([*seed.arguments, *self._export.formals[seed.method]]):
            node = self._value(seed, name)
            if node and name not in self._held and row_count(node) == 1 and not node.attributes:
                yield name

    def _value(self, seed: Call, name: str) -> Node | None:
        if name in seed.arguments:
            return node_of(seed.arguments[name])
        return constant_in(self._export.formals[seed.method][name])

    def _options(self, seed: Call, name: str, are_aimed: bool) -> list[Node]:
        """Other values to try for a scalar argument."""
        node, formals = self._value(seed, name), self._export.formals[seed.method]
        assert node
        seen = [n for n in self._seen.get(name, []) if row_count(n) == 1 and not n.attributes]
        tested = self._compared_with(name)
        if node.kind == "logical":
            return (
                [] if are_aimed or node.data[0] == NA_INTEGER else [scalar_node(not node.data[0])]
            )
        if node.kind == "character":
            listed = choices_of(name, next(iter(parse_r(formals.get(name, ""))), None), self._code)
            texts = [*(listed.parts if listed else ()), *(t for t in tested if isinstance(t, str))]
            is_free = not texts and name == next(iter(formals), None)
            return (
                [*map(scalar_node, texts)]
                if are_aimed
                else [*seen[:4], *map(scalar_node, TEXTS * is_free)]
            )
        if not _is_number(node) or not np.isfinite(value := float(node.data[0])):
            return []
        real = [float(own.data[0]) for own in (node, *seen) if _is_number(own)]
        is_whole, is_data = all(v % 1 == 0 for v in real), not formals.get(name)
        if are_aimed:
            own = Constants(tuple(t for t in tested if isinstance(t, float)))
            numbers = [*own.values(is_whole)[: 3 * len(own.numbers)], *own.numbers]
            numbers += [v for v in self._constants.values(is_whole) if _is_like(v, real, is_data)]
        else:
            near = [value + 1, value - 1, value * 2, value // 2 if is_whole else value / 2]
            near += [*real[:4], *[0, -value, value // 1 + 0.5] * (is_data and not is_whole)]
            numbers = [v for v in near if _is_like(v, real, is_data)]
        numbers = [v for v in numbers if not (is_whole and abs(v) > max(_LARGEST_COUNT, *real))]
        return [scalar_node(float(number)) for number in dict.fromkeys(numbers)]

    def _compared_with(self, name: str) -> list[object]:
        """The constants that R's code tests this argument for."""
        found: list[object] = []
        for code in (p for own in self._code for p in parts_of(own) if isinstance(p, Code)):
            if code.function in COMPARISONS and Symbol(name) in code.values:
                found += [part.value for part in code.values if isinstance(part, Constant)]
            elif code.function == "switch" and code.values[:1] == [Symbol(name)]:
                found += [re.sub("[`\"']", "", label) for label, _ in code.arguments if label]
        return found


def _is_like(value: float, real: Sequence[float], is_data: bool) -> bool:
    """Whether a value is of the same kind as the real ones: a share, or positive."""
    is_whole = all(v % 1 == 0 for v in real)
    if is_data and not is_whole:
        return True
    if all(0 < v < 1 for v in real):
        return 0 < value < 1
    return value > 0 or value >= min(real)


def _is_number(node: Node) -> bool:
    return node.kind in ("double", "integer") and not _CODED & {*node.attribute("class")}


_CODED = {"factor", "Date", "POSIXct", "difftime", "integer64"}


def _is_measured(node: Node) -> bool:
    return node.kind == "double" and _is_number(node)


def _is_whole(node: Node) -> bool:
    return bool((node.data[np.isfinite(node.data)] % 1 == 0).all())


def _is_wide(node: Node) -> bool:
    """Whether the values are spread widely enough to round them to halves."""
    return _is_measured(node) and np.isfinite(node.data).all() and np.ptp(node.data) > 2


def _is_sorted(node: Node) -> bool:
    if not _is_number(node) or "dim" in node.attributes or len(node.data) < 3:
        return False
    with np.errstate(invalid="ignore"):
        return bool((np.diff(node.data) >= 0).all())


def _repeated(node: Node) -> list[str] | np.ndarray:
    first = node.data[:1]
    return first * len(node.data) if isinstance(first, list) else first.repeat(len(node.data))
