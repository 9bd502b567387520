"""How finely a value was rounded for display.

That a number has few digits proves nothing: 2.5 may be exact. So the code must have rounded it,
and the numbers must bear that out.
"""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from pyport.comparison.forms import Form, each_vector
from pyport.sources.site import Syntax
from pyport.trace.model import Observation
from pyport.values.vectors import Vector

_TO_DECIMALS = frozenset({"round", "around", "rint"})
# These functions of rstatix round what they return: to 3 decimals, and p-values to 3 digits.
_ROUNDING = frozenset({"anova_test", "get_summary_stats"})
_TO_THREE = (
    Syntax(words=_TO_DECIMALS, numbers=(3,)),
    Syntax(words=frozenset({"signif"}), numbers=(3,)),
)
_MOST_DECIMALS = 12
_DEPTH = 4
_MOST_SOURCES = 60


def as_rounded(observation: Observation, observations: Sequence[Observation]) -> Form:
    """The value, marked with the errors of any rounding that was done on its way here."""
    level, rounders, met = [observation], [], {observation.index}
    for _ in range(_DEPTH):
        rounders += [step.syntax for step in level if _rounds(step.syntax)]
        rounders += _TO_THREE * any(_ROUNDING & step.syntax.calls for step in level)
        # A table that is filled row by row reads its own earlier self, however long ago.
        reads = [at for step in level for at in step.reads if at not in met][-_MOST_SOURCES:]
        met.update(reads)
        level = [observations[at] for at in reads]
    if not rounders:
        return observation.value
    return each_vector(
        observation.value, lambda vector: _marked(vector, rounders, _rounds(observation.syntax))
    )


def as_written(value: Form, writer: Syntax) -> Form:
    """A value, marked with the rounding errors of a writer that keeps only so many digits."""
    if writer.calls & {"write_json", "toJSON"}:
        numbers = writer.numbers if "digits" in writer.words else (4,)
    elif "to_json" in writer.calls:
        numbers = writer.numbers if "double_precision" in writer.words else (10,)
    else:
        numbers = ()
    if not numbers and not writer.words & {"float_format", "fmt"}:
        return value
    rounder = Syntax(words=_TO_DECIMALS, numbers=numbers)
    return each_vector(value, lambda vector: _marked(vector, [rounder], True))


def _rounds(syntax: Syntax) -> bool:
    return not {*_TO_DECIMALS, "signif"}.isdisjoint(syntax.words | syntax.names)


def _marked(vector: Vector, rounders: list[Syntax], directly: bool) -> Vector:
    if vector.kind not in ("double", "integer") or vector.display_error is not None:
        return vector
    if vector.values.ndim == 2 and 1 < vector.values.shape[1] <= 50:
        columns = [_error(column, rounders, directly) for column in vector.values.T]
        errors = np.stack(columns, axis=1)
    else:
        errors = _error(vector.values, rounders, directly)
    return replace(vector, display_error=errors) if errors.any() else vector


def _error(values: np.ndarray, rounders: list[Syntax], directly: bool) -> np.ndarray:
    values = np.asarray(values, dtype=float)
    with np.errstate(all="ignore"):
        for rounder in rounders:
            given = sorted(
                {int(n) for n in rounder.numbers if 0 < n <= _MOST_DECIMALS and n % 1 == 0}
            )
            # With no such number the digits are none, or they are in a variable.
            tried = [*given, *([0] if directly else []), *(() if given else range(1, 9))]
            if given and directly and 0 in rounder.numbers[-1:]:
                tried.insert(0, 0)
            if "signif" in rounder.words | rounder.names:
                leading = np.floor(np.log10(np.abs(np.where(values == 0, 1e-300, values))))
                units = [10.0 ** (leading + 1 - digits) for digits in given or [6]]
            else:
                units = [np.full(values.shape, 10.0**-digits) for digits in tried]
            for unit in units:
                counts = values / unit
                if not (np.abs(counts - np.round(counts)) > 1e-15 * np.abs(counts) + 1e-9).any():
                    return np.asarray(np.nan_to_num(unit / 2, posinf=0))
    return np.zeros(values.shape)
