"""How alike the code behind two results is. A port keeps names, strings and numbers.

Words are weighed as a search engine weighs them: one that stands behind every result says nothing.
"""

import math
from collections.abc import Callable
from functools import cache, cached_property

from pyport.comparison.sides import Sides
from pyport.comparison.vocabulary import words
from pyport.matching.cells import Cells
from pyport.sources.site import Site
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

Weights = dict[str, float]

_MOST_STEPS, _MOST_LITERALS, _LONGEST_STRING = 14, 12, 80
_FADING = 0.6  # what is left of a word's weight for each statement further back
_FAINTEST = 0.1
_INDEXES = (0, 1)  # the two languages count from these
# A word that only one program has is mostly its language's, and then is no sign of other work.
_ONE_SIDED = 0.4


class CodeWords:
    """The likeness of any two values, by the cosine of their weighed words."""

    def __init__(self, results: Sides[list[Cells]]) -> None:
        # The turns of a loop have the same code, and count once.
        self._results = results.map(lambda side: [*{c.place: c for c in side[::-1]}.values()])
        self._words, self._vectors = dict[object, Weights](), dict[object, Weights]()
        self._scores: dict[object, dict[Site, float]] = {}

    def likeness(self, sides: Sides[Cells]) -> float:
        r, python = sides.map(self._vector)
        return sum(weight * python.get(word, 0) for word, weight in r.items())

    def choices(self, sides: Sides[Cells]) -> int:
        """For how many of the two no other statement's result is more alike than its partner."""
        likeness, count = self.likeness(sides), 0
        for side, (own, other) in enumerate((sides, sides[::-1])):
            scores = self._scores_of(side, own)
            best = max(likeness, scores.get(other.observation.site, 0))
            count += best > 0 and best * (1 + 1e-9) >= max(scores.values(), default=0)
        return count

    def _scores_of(self, side: int, cells: Cells) -> dict[Site, float]:
        """For each of the other program's statements, the likeness of its likest result."""
        if cells.place not in self._scores:
            sums: dict[Cells, float] = {}
            for word, weight in self._vector(cells).items():
                for other in self._holders[not side].get(word, ()):
                    sums[other] = sums.get(other, 0) + weight * self._vector(other)[word]
            rising = sorted(sums, key=sums.__getitem__)
            self._scores[cells.place] = {own.observation.site: sums[own] for own in rising}
        return self._scores[cells.place]

    @cached_property
    def _holders(self) -> Sides[dict[str, list[Cells]]]:
        holders: Sides[dict[str, list[Cells]]] = Sides({}, {})
        for own, side in zip(holders, self._results, strict=True):
            for cells in side:
                for word in self._behind(cells):
                    own.setdefault(word, []).append(cells)
        return holders

    @cached_property
    def _rarity(self) -> Callable[[str], float]:
        firsts = (cells for side in self._results for cells in side[:1])
        columns = {w for c in firsts for name in c.graph.program.data_columns for w in words(name)}
        total = sum(len({cells.observation.site for cells in side}) for side in self._results)

        @cache
        def rarity(word: str) -> float:
            r, python = (len({c.observation.site for c in h.get(word, ())}) for h in self._holders)
            is_common_ground = (r and python) or word in columns or not word.isalnum()
            return math.log(1 + total / (r + python or 1)) * (1 if is_common_ground else _ONE_SIDED)

        return rarity

    def _behind(self, cells: Cells) -> Weights:
        if cells.place not in self._words:
            self._words[cells.place] = _words_behind(cells)
        return self._words[cells.place]

    def _vector(self, cells: Cells) -> Weights:
        if cells.place not in self._vectors:
            weighed = {word: own * self._rarity(word) for word, own in self._behind(cells).items()}
            length = math.hypot(*weighed.values()) or 1
            self._vectors[cells.place] = {word: own / length for word, own in weighed.items()}
        return self._vectors[cells.place]


def _words_behind(cells: Cells) -> Weights:
    observation, caption = cells.observation, cells.observation.caption
    weights, sites = dict.fromkeys(words(caption.heading), _FADING), dict[Site, int]()
    for step in cells.graph.steps_behind(observation, _MOST_STEPS):
        if step.role not in (Role.IMPORT, Role.FUNCTION):
            weight = _FADING ** sites.setdefault(step.site, len(sites))
            for word in _words_in(step) if weight >= _FAINTEST else ():
                weights[word] = max(weight, weights.get(word, 0))
    operations = {f"{kind}()" for kind in cells.operations}
    return weights | dict.fromkeys(words(caption.words) | words(caption.line) | operations, 1.0)


def _words_in(step: Observation) -> set[str]:
    syntax = step.syntax
    strings = (text[:_LONGEST_STRING] for text in syntax.strings[:_MOST_LITERALS])
    texts = [*syntax.names, *syntax.words, *strings, *[step.name] * (step.kind is Kind.ASSIGNED)]
    numbers = {abs(n) for n in syntax.numbers[:_MOST_LITERALS] if n not in _INDEXES}
    if syntax.is_python and syntax.calls == {"["}:  # R's name for each position is one more
        numbers |= {n + 1 for n in numbers}
    return {f"={n:g}" for n in numbers}.union(*map(words, texts))
