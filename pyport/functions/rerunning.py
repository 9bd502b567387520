"""Make the calls that differ again under another rounding, as is done with programs."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np
import pandas as pd

from pyport.comparison.forms import Form
from pyport.comparison.result import Verdict
from pyport.experiments.rounding import with_noise
from pyport.functions.outcomes import Ending, Judged, Outcome, Standard
from pyport.matching.findings import Finding
from pyport.runtime.worker import DIRECTIONS

# With this as its rounding, the port is given numbers that add up exactly.
SUMMABLE = "summable"
_KEPT_BITS = 44


class Side(Protocol):
    def __call__(self, inputs: Sequence[Any], rounding: str = "") -> list[Outcome]: ...


def rounded(side: Side, inputs: Sequence[Any], *more: str) -> list[list[Outcome]]:
    """For each input, the outcomes with the processor rounding up and down."""
    ways = (side(inputs, way) for way in (*DIRECTIONS, *more))
    return [[*own] for own in zip(*ways, strict=True)] if inputs else []


def without_noise(
    judged: Sequence[Judged],
    inputs: Sequence[Any],
    r: Side | None,
    python: Side,
    standard: Standard,
    forms_of: Callable[[Any], Sequence[Form]],
) -> list[Judged]:
    """Judge the calls that differ again, with measured noise. `r` is None in a replay.

    An input on which the answer moves by more than noise, as where a floor() tips over, is
    ill-conditioned, and shows nothing.
    """
    judged = [*judged]
    doubtful = [at for at, own in enumerate(judged) if _may_be_noise(own)]
    if r:
        for at, others in zip(doubtful, rounded(r, [inputs[at] for at in doubtful]), strict=True):
            own = judged[at]
            noisy = _measured(own.r, others, forms_of(inputs[at]))
            judged[at] = _settled(standard.judge(noisy, own.python), noisy, others, standard)
    doubtful = [at for at in doubtful if judged[at].failure and _is_about_nothing(judged[at].r)]
    chosen = [inputs[at] for at in doubtful]
    for at, others in zip(doubtful, rounded(python, chosen, SUMMABLE), strict=True):
        own = judged[at]
        noisy = _measured(own.python, others, forms_of(inputs[at]))
        judged[at] = _settled(standard.judge(own.r, noisy), noisy, others, standard)
    return judged


def is_unsteady(plain: Outcome, others: Sequence[Outcome], standard: Standard) -> bool:
    return bool(_moved(plain, others, standard))


def summable(value: Any) -> Any:
    """Drop the last bits of numbers, so that the mean of equal values is exactly that value."""
    if isinstance(value, pd.DataFrame):
        return value.apply(summable) if len(value) else value
    if not isinstance(value, np.ndarray | pd.Series) or value.dtype != float:
        return value
    fraction, exponent = np.frexp(value)
    return np.ldexp(np.round(fraction * 2**_KEPT_BITS) / 2**_KEPT_BITS, exponent)


def _may_be_noise(judged: Judged) -> bool:
    is_numeric = judged.failure and not (judged.is_loss or judged.python.changed)
    return bool(is_numeric)


def _is_about_nothing(r: Outcome) -> bool:
    """Whether R gave 0, a missing value or an error, so that only Python can show noise."""
    return r.ending is Ending.ERROR or bool((~np.isfinite(r.numbers) | (r.numbers == 0)).any())


def _measured(plain: Outcome, others: Sequence[Outcome], inputs: Sequence[Form]) -> Outcome:
    return replace(plain, value=with_noise(plain.value, [o.value for o in others], inputs))


def _settled(judged: Judged, plain: Outcome, others: list[Outcome], standard: Standard) -> Judged:
    if not judged.failure:
        return replace(judged, is_noise=True)
    moved = _moved(plain, others, standard)
    if any(_wrong_cells(own) >= _wrong_cells(judged) for own in moved):
        return replace(judged, finding=Finding(standard.root, Verdict.UNCOMPARED), is_noise=True)
    return judged


def _moved(plain: Outcome, others: Sequence[Outcome], standard: Standard) -> list[Judged]:
    strict = replace(standard, known={})
    judged = (strict.judge(plain, other) for other in others if not other.is_loss)
    return [own for own in judged if own.failure]


def _wrong_cells(judged: Judged) -> float:
    """How many cells differ. A different ending, type or size counts as infinitely many."""
    return sum(difference.count or np.inf for difference in judged.result.differences)
