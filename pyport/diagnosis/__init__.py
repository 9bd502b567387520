"""Why two values differ. Each cause is a function that returns its sentence, or None."""

from collections.abc import Callable, Sequence
from dataclasses import replace

import numpy as np

from pyport.comparison.forms import Grid, Table
from pyport.comparison.mismatch import Mismatch
from pyport.comparison.result import Cause, Result
from pyport.diagnosis import fits, layout, ratios, recomputed
from pyport.diagnosis.evidence import Context, Evidence

__all__ = ["CAUSES", "Context", "explain"]

_MOST_DIAGNOSED = 50

# The most specific come first, and the first whose signature holds is named.
CAUSES: dict[str, Callable[[Evidence], str | None]] = {
    "reference-level": fits.reference_level,
    "no-intercept": fits.no_intercept,
    "aliased": fits.aliased,
    "na-skipped": recomputed.na_skipped,
    "listwise": recomputed.listwise,
    "welch": recomputed.welch,
    "aic-parameters": fits.aic_parameters,
    "zero-weights": fits.zero_weights,
    "weight-type": ratios.weight_type,
    "rate-scale": ratios.rate_scale,
    "zero-based": layout.zero_based,
    "mad-constant": ratios.mad_constant,
    "ddof": ratios.ddof,
    "fill-order": layout.fill_order,
    "transposed": layout.transposed,
    "sign": ratios.sign,
    "order": layout.order,
    "float32": ratios.float32,
    "penalty": fits.penalty,
    "constant-factor": ratios.constant_factor,
    "convergence": fits.convergence,
}


def explain(
    result: Result, mismatches: Sequence[Mismatch], context: Context | None = None
) -> Result:
    """The result with its causes. One that fits a whole table replaces those of its columns."""
    early = {id(difference) for difference in result.differences[: _MOST_DIAGNOSED + 1]}
    causes: dict[int, Cause | None] = {}
    for mismatch in mismatches:
        found = mismatch.differences
        if id(found[0]) not in early or any(difference.kind == "known" for difference in found):
            continue
        if cause := _diagnose(mismatch.python, mismatch.r, context):
            causes |= {**dict.fromkeys(map(id, found)), id(found[0]): cause}
    # One column in another order, beside one that has other values, was just sorted by those.
    columns = (own.differences[0] for own in mismatches if isinstance(own.r, Grid))
    if any(id(found) in early and id(found) not in causes for found in columns):
        causes = {at: cause for at, cause in causes.items() if not cause or cause.id != "order"}
    explained = (replace(found, cause=causes.get(id(found))) for found in result.differences)
    return replace(result, differences=tuple(explained))


def _diagnose(python: Grid | Table, r: Grid | Table, context: Context | None) -> Cause | None:
    with np.errstate(all="ignore"):
        evidence = Evidence(python, r, context)
        for name, signature in CAUSES.items():
            if text := signature(evidence):
                return Cause(name, text)
    return None
