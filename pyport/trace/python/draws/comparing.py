"""Compare a request of the port's with R's, and convert R's values to the port's terms."""

import math
from typing import Any

import numpy as np

from pyport.trace.draws import BY_CLASS, NO_STRATA, Disparity
from pyport.trace.python.draws.piles import DEFAULTS, Ask, Pile

# Parameters that were computed, perhaps by an iterative fit, are the same if they are this near.
_SAME = 1e-6
# A value drawn with one pair of these can be moved to any other.
_MOVABLE = {"location": "scale", "meanlog": "sdlog"}
_MOVED = {*_MOVABLE, *_MOVABLE.values()}


def disparities(ask: Ask, pile: Pile, positions: np.ndarray) -> list[Disparity]:
    """How a request differs from R's, apart from size. What rescaling can't mend comes first."""
    found, standard = [], [True, True]
    for name in dict.fromkeys([*pile.names, *ask.parameters]):
        r, python = pile.parameter(name, positions), _own(ask, name, len(positions))
        if name in DEFAULTS and name in _MOVED:
            standard = [
                was and _same(own, DEFAULTS[name])
                for was, own in zip(standard, (r, python), strict=True)
            ]
        if not (_same(r, python) or _is_immaterial(name, r, python, ask, pile)):
            is_movable = name in _MOVED and bool(np.all(pile.parameter(_scale(ask), positions) > 0))
            found.append(Disparity(name, *_first_unlike(r, python), is_movable))
    if found and all(own.is_rescaled for own in found):
        is_shift = [own.aspect for own in found] == ["location"] and 0 in (
            found[0].r,
            found[0].python,
        )
        if is_shift or (any(standard) and ask.law != "lognormal"):
            found = [Disparity(own.aspect, own.r, own.python, True, True) for own in found]
    run = pile.run_of(positions[0])
    for name, own in ask.wholes.items():
        r = pile.whole(name, run)
        if r is None or np.shape(r) != np.shape(own) or not _same(r, own):
            is_alike = r is not None and np.shape(r) == np.shape(own)
            found.append(
                Disparity(name, *(_first_unlike(r, own) if is_alike else ("one length", "another")))
            )
    if not any(own.aspect == "n" for own in found):
        found += _of_weights(ask, pile, run)
    return sorted(found, key=lambda own: own.is_rescaled)


def values_for(ask: Ask, pile: Pile, positions: np.ndarray, is_moved: bool) -> np.ndarray:
    """R's values for a request. Sampled positions count from 0, in the port's population."""
    values = pile.source.values[positions]
    if ask.law == "sample":
        places = _places(ask, pile, pile.run_of(positions[0]))
        values = values.astype(np.int64) - 1
        return values if places is None else places[values]
    if not is_moved:
        return values
    names = ("meanlog", "sdlog") if ask.law == "lognormal" else ("location", "scale")
    location, scale = (pile.parameter(name, positions) for name in names)
    own_location, own_scale = (_own(ask, name, len(positions)) for name in names)
    if ask.law == "lognormal":
        return np.asarray(np.exp(own_location + own_scale * (np.log(values) - location) / scale))
    return np.asarray(own_location + own_scale * ((values - location) / scale))


def _scale(ask: Ask) -> str:
    return "sdlog" if ask.law == "lognormal" else "scale"


def _own(ask: Ask, name: str, count: int) -> Any:
    value = ask.parameters[name] if name in ask.parameters else DEFAULTS[name]
    return value[:count] if isinstance(value, np.ndarray) else value


def _is_immaterial(name: str, r: Any, python: Any, ask: Ask, pile: Pile) -> bool:
    if name == "replace":
        return ask.count == pile.size == 1
    # Python's splitters have no strata for a number, so that a port has none or makes classes.
    return name == "strata" and {_first(r), _first(python)} != {NO_STRATA, BY_CLASS}


def _first(value: Any) -> float:
    return float(np.ravel(value)[0])


def _same(r: Any, python: Any) -> bool:
    if isinstance(r, float) and isinstance(python, float):
        return math.isclose(r, python, rel_tol=_SAME)
    return bool(_near(r, python).all())


def _near(r: Any, python: Any) -> np.ndarray:
    # What cancels to nothing among larger values keeps their noise.
    floor = 1e-12 * np.nanmax(np.abs(r), initial=0)
    return np.asarray(np.isclose(python, r, rtol=_SAME, atol=floor, equal_nan=True))


def _first_unlike(r: Any, python: Any) -> tuple[float, float]:
    r, python = np.broadcast_arrays(np.ravel(r), np.ravel(python))
    at = int(np.argmin(_near(r, python)))
    return float(r[at]), float(python[at])


def _of_weights(ask: Ask, pile: Pile, run: int) -> list[Disparity]:
    r, python = _shares(pile.whole("weights", run)), _shares(ask.weights)
    if r is None or python is None:
        in_r, in_python = ("none" if own is None else "some" for own in (r, python))
        return [] if r is python else [Disparity("weights", in_r, in_python)]
    if len(r) != len(python):
        return [Disparity("n", len(r), len(python))]
    if (places := _places(ask, pile, run)) is not None:
        python = python[places]
    return [] if _same(r, python) else [Disparity("weights", *_first_unlike(r, python))]


def _shares(weights: Any) -> np.ndarray | None:
    """Weights scaled to add up to 1, or None if they are all equal."""
    if weights is None:
        return None
    weights = np.asarray(weights, float)
    return None if (weights == weights[0]).all() else weights / weights.sum()


def _places(ask: Ask, pile: Pile, run: int) -> np.ndarray | None:
    """Where the port has each of R's elements, if it has the same ones in another order."""
    r = None if ask.population is None else pile.whole("population", run)
    if r is None or np.shape(ask.population) != r.shape:
        return None
    try:
        python = np.asarray(ask.population, dtype=float if r.dtype.kind == "f" else str)
        if r.dtype.kind == "O" or (r == python).all():
            return None
    except (TypeError, ValueError):
        return None
    orders = r.argsort(kind="stable"), python.argsort(kind="stable")
    first, second = r[orders[0]], python[orders[1]]
    # Labels may count from 1 and from 0.
    if r.dtype.kind == "f":
        is_same = _same(first, second) or (first[0] == 1 and _same(first, second + 1))
    else:
        is_same = bool((first == second).all())
    if not is_same:
        return None
    places = np.empty(len(r), np.int64)
    places[orders[0]] = orders[1]
    return places
