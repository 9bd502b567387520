"""A coin may be tossed as a binomial, as a sample of two, or as a uniform against a threshold.

R's tosses in one form are given in another. They have the port's distribution, but it may read them
otherwise than R does, as with `>` for `<`.
"""

from typing import Any

import numpy as np

from pyport.trace.draws import OTHER_FORM
from pyport.trace.python.draws.offers import Fit, Offer
from pyport.trace.python.draws.piles import Ask, Pile


def in_another_form(ask: Ask, pile: Pile) -> tuple[Offer, np.ndarray] | None:
    """An offer of R's coin tosses in the port's form, with the values. None if they don't fit."""
    if pile.size != ask.count or pile.left < ask.count or ask.is_indivisible:
        return None
    positions = pile.positions(ask.count, pile.order)
    if ask.law == "uniform":
        values = _as_uniform(ask, pile, positions)
    elif (chance := _chance_asked(ask)) is not None:
        tosses = _as_tosses(pile, positions, chance)
        is_reversed = ask.law == "sample" and ask.population is not None and ask.population[0]
        values = None if tosses is None else (tosses != bool(is_reversed)).astype(np.int64)
    else:
        return None
    if values is None:
        return None
    return Offer(pile, pile.order, ask.count, Fit.WHOLE, [], OTHER_FORM), values


def _is_of_flags(population: Any) -> bool:
    return population is not None and sorted(np.ravel(population).tolist(), key=str) == [0, 1]


def _shares(weights: Any, n: int) -> np.ndarray:
    return np.full(n, 1 / n) if weights is None else np.asarray(weights, float) / np.sum(weights)


def _chance_asked(ask: Ask) -> Any:
    """The probability of a 1, if the port asks for zeros and ones. Otherwise None."""
    if ask.law == "binomial":
        return ask.parameters["prob"] if np.all(ask.parameters["trials"] == 1) else None
    if ask.law != "sample" or np.any(ask.parameters["n"] != 2):
        return None
    flags = [0, 1] if ask.population is None else ask.population
    return _shares(ask.weights, 2) @ flags if _is_of_flags(flags) else None


def _intervals(pile: Pile, positions: np.ndarray) -> tuple[Any, Any] | None:
    """Each outcome's interval within 0 to 1, as its start and width. A success comes first."""
    law, values, run = pile.source.law, pile.source.values[positions], pile.run
    if law == "binomial" and np.all(pile.parameter("trials", positions) == 1):
        chance = pile.parameter("prob", positions)
        return np.where(values, 0, chance), np.where(values, chance, 1 - chance)
    if law != "sample" or np.any(pile.parameter("n", positions) != 2):
        return None
    if not np.all(pile.parameter("replace", positions)):
        return None
    shares, population = _shares(pile.whole("weights", run), 2), pile.whole("population", run)
    first = int(population is not None and _is_of_flags(population) and population[1] == 1)
    return np.where(values - 1 == first, 0, shares[first]), shares[values - 1]


def _as_uniform(ask: Ask, pile: Pile, positions: np.ndarray) -> np.ndarray | None:
    is_standard = np.all(ask.parameters.get("location", 0) == 0) and np.all(
        ask.parameters.get("scale", 1) == 1
    )
    intervals = _intervals(pile, positions) if is_standard else None
    # Within its interval a value is to be the same in every run.
    within = np.random.Generator(np.random.PCG64(pile.dealt)).random(len(positions))
    return None if intervals is None else np.asarray(intervals[0] + within * intervals[1])


def _as_tosses(pile: Pile, positions: np.ndarray, chance: Any) -> np.ndarray | None:
    """R's draws as flags that are true with this chance. None if they can't be read so."""
    if pile.source.law == "uniform":
        is_standard = np.all(pile.parameter("location", positions) == 0) and np.all(
            pile.parameter("scale", positions) == 1
        )
        return np.asarray(pile.source.values[positions] < chance) if is_standard else None
    is_flags = pile.source.law == "binomial" or _is_of_flags(pile.whole("population", pile.run))
    if not is_flags or (intervals := _intervals(pile, positions)) is None:
        return None
    is_one = intervals[0] == 0
    return is_one if np.allclose(np.where(is_one, chance, 1 - chance), intervals[1]) else None
