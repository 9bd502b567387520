"""Hold one recipe to R on the generated inputs that it admits."""

import warnings
import zlib
from functools import cache
from itertools import islice

import numpy as np
import pandas as pd
from drawing import Drawing

from pyport import RError, compare
from pyport.diagnosis.recipes import LIBRARIES, import_of
from pyport.errors import NothingCompared

PACKAGES = "c('MASS', 'e1071', 'lubridate', 'dplyr')"
ATTACH = f"for (name in {PACKAGES}) suppressMessages(library(name, character.only = TRUE))"
MOST_DRAWS = 150  # for each comparison that is wanted
# What is 0 in exact arithmetic comes out as rounding error, another in each language, and no
# relative tolerance covers that. This is its size, as a share of the largest input.
ROUNDING = 1e-13
SUBNORMAL = 1e-290  # near the least double there are no eight digits left


@cache
def libraries():
    names = {}
    exec("\n".join(import_of(name, name) for name in LIBRARIES), names)
    return names


def cases(recipe, wanted, seed):
    random = np.random.default_rng([seed, zlib.crc32(recipe.r.encode())])
    drawn = (Drawing(recipe, random).drawn() for _ in range(wanted * MOST_DRAWS))
    return (case for case in drawn if recipe.admits(case.values))


def outcome(r, recipe, case):
    """What differs, or "" if nothing does. None if there was no value to compare."""
    try:
        in_r = r.eval(case.setup + recipe.r, **case.in_r)
    except RError:
        return None
    try:
        ours = eval(recipe.python, libraries() | case.values)
    except Exception as error:
        return None if case.may_raise else repr(error)
    if "d" in case.values or "fit" in case.values:
        ours, in_r = _by_position(ours, in_r)
    try:
        result = compare(
            ours,
            in_r,
            rtol=recipe.rtol,
            atol=_taken_for_zero(recipe, case),
            to_convergence=recipe.iterative or case.is_iterative,
            unordered_rows=recipe.unordered,
        )
    except NothingCompared:
        return None
    if not result.ok:
        return str(result)
    return None if np.all(pd.isna(in_r)) else ""


def _taken_for_zero(recipe, case):
    if recipe.topic == "Distributions":  # tails are small by right
        return SUBNORMAL
    parts = (v.select_dtypes("number") if hasattr(v, "columns") else v for v in case.in_r.values())
    sizes = [np.abs(own) for own in map(np.ravel, parts) if own.dtype.kind in "if"]
    return ROUNDING * max([1, *(own[np.isfinite(own)].max(initial=1) for own in sizes)])


def _by_position(ours, in_r):
    """R was not given the index, so its row numbers are not Python's."""
    are_labelled = all(isinstance(own, pd.Series | pd.DataFrame) for own in (ours, in_r))
    if are_labelled and ours.index.dtype.kind == "i":
        return ours.reset_index(drop=True), in_r.reset_index(drop=True)
    return ours, in_r


def outcomes(r, recipe, wanted, seed):
    """`wanted` pairs of a case and what differs in it, or fewer if no more could be compared."""
    with warnings.catch_warnings(action="ignore"):
        found = ((case, outcome(r, recipe, case)) for case in cases(recipe, wanted, seed))
        return [*islice((pair for pair in found if pair[1] is not None), wanted)]
