"""How a pile of R's could answer a request, which may be made in other pieces than R's."""

from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from pyport.trace.draws import SIZE, Disparity
from pyport.trace.python.draws.callers import Caller
from pyport.trace.python.draws.comparing import disparities, values_for
from pyport.trace.python.draws.piles import Ask, Pile

OTHER_LAYOUT = "the two programs may lay their draws out differently"
OTHER_PART = "the two programs may take different parts of a shuffle"
# A pile is searched for a request that R made at another time if it has no more runs than this.
_MOST_RUNS_SEARCHED = 100


class Fit(IntEnum):
    WHOLE = 0  # it is R's request, or all that R drew there, or a row or a column of that
    PIECE = 1
    NONE = 2


@dataclass(frozen=True)
class Offer:
    """How a pile could answer a request. `taken` is how many of its values that uses up."""

    pile: Pile
    order: np.ndarray | None
    taken: int
    fit: Fit
    disparities: list[Disparity]
    doubt: str = ""

    @property
    def positions(self) -> np.ndarray:
        return self.pile.positions(self.taken, self.order)

    @property
    def can_be_given(self) -> bool:
        return all(own.is_rescaled for own in self.disparities)


def offer(ask: Ask, pile: Pile, caller: Caller) -> Offer:
    """A pile's offer for a request. Later runs are tried too, as groups may be in another order."""
    first = _next_in(ask, pile, caller)
    runs = len(pile.source.sizes)
    if (
        first.disparities
        and not first.disparities[0].is_standard
        and 1 < runs <= _MOST_RUNS_SEARCHED
    ):
        for run in np.flatnonzero(pile.source.sizes == ask.count).tolist():
            positions = np.arange(ask.count) + pile.starts[run]
            if (
                not disparities(ask, pile, positions)
                and (order := pile.with_run_first(run)) is not None
            ):
                return Offer(pile, order, ask.count, Fit.WHOLE, [])
    return first


def _next_in(ask: Ask, pile: Pile, caller: Caller) -> Offer:
    if ask.is_indivisible:
        return _of_one_request(ask, pile)
    order, fit, doubt = _arrangement(ask, pile, caller)
    found = disparities(ask, pile, pile.positions(ask.count, order))
    return Offer(pile, order, ask.count, fit if ask.count <= pile.left else Fit.NONE, found, doubt)


def _arrangement(ask: Ask, pile: Pile, caller: Caller) -> tuple[np.ndarray | None, Fit, str]:
    """The order in which to deal a pile, how well it fits, and any doubt about the layout.

    R fills a matrix column by column and numpy row by row, and either may be a loop instead.
    """
    sides, count, size = [side for side in ask.shape if side > 1], ask.count, pile.size
    fit = Fit.WHOLE if count in (size, pile.left, *(pile.grid or ())) else Fit.PIECE
    if pile.dealt:
        return pile.order, fit, ""
    if pile.grid is None:
        if len(sides) == 2 and count == size:
            return pile.transposed((sides[1], sides[0])), fit, OTHER_LAYOUT
        is_plain = len(sides) < 2 and (count in (1, size) or (size == 1 and count == pile.total))
        return None, fit, "" if is_plain else OTHER_LAYOUT
    stretches, length = pile.grid
    if len(sides) > 2:
        return None, fit, OTHER_LAYOUT
    if len(sides) < 2 and count == stretches * length:
        is_reshaped = "reshape" in caller.words and "F" not in caller.words
        order = pile.transposed(pile.grid) if is_reshaped and pile.is_by_column else None
        return order, fit, "" if count == size and not is_reshaped else OTHER_LAYOUT
    last = sides[-1] if sides else 1
    if last == stretches and (last != length or pile.is_by_column):
        is_open = last == length and len(sides) < 2
        return pile.transposed(pile.grid), fit, OTHER_LAYOUT * is_open
    is_open = last != length or (last == stretches and len(sides) == 2 and not pile.source.rows)
    return None, fit, OTHER_LAYOUT * is_open


def _of_one_request(ask: Ask, pile: Pile) -> Offer:
    """The offer for a sample without replacement. One side may shuffle all, and take a part."""
    size, count = pile.size, ask.count
    found = disparities(ask, pile, pile.positions(min(size, count), pile.order))
    own = Offer(pile, pile.order, size, Fit.WHOLE, found)
    n = ask.parameters["n"]
    if count == size:
        return own
    if count == n or size == n or count + size == n:
        return replace(own, fit=Fit.PIECE, doubt=OTHER_PART)
    is_bootstrap = any(d.aspect == "replace" for d in found) and not pile.left % count
    if is_bootstrap:
        return replace(own, taken=count, fit=Fit.PIECE)
    return replace(own, fit=Fit.NONE, disparities=[*found, Disparity(SIZE, size, count)])


def values_of(offer: Offer, ask: Ask, caller: Caller) -> np.ndarray:
    values = values_for(ask, offer.pile, offer.positions, bool(offer.disparities))
    if not ask.is_indivisible or ask.law != "sample":
        return values
    n = int(ask.parameters["n"])
    labels = fold_labels(offer.pile, values) if "array_split" in caller.words else None
    is_whole = labels is not None and len(labels) == n
    if is_whole and is_range(ask.population):
        return np.argsort(np.asarray(labels), kind="stable")
    if len(values) >= ask.count and (len(values) in (n, ask.count)):
        return values[: ask.count]
    rest = np.setdiff1d(np.arange(n), values)
    return np.concatenate([values, rest]) if ask.count == n else rest


def fold_labels(pile: Pile, rows: np.ndarray) -> np.ndarray | None:
    """Each row's fold, if R drew from the labels 1 to k, each there about equally often."""
    population = pile.whole("population", pile.run)
    if population is None or population.dtype.kind != "f":
        return None
    labels, counts = np.unique(population, return_counts=True)
    is_folds = (
        counts.min() > 1 and np.ptp(counts) <= 1 and (labels == np.arange(len(labels)) + 1).all()
    )
    return population[rows].astype(np.int64) if is_folds else None


def is_range(population: object) -> bool:
    own = np.asarray(population)
    return population is None or (
        own.dtype.kind in "iu" and np.array_equal(own, np.arange(len(own)))
    )
