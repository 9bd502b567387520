"""Why two values differ. Each cause is a function that returns its sentence, or None."""

from collections.abc import Callable

import numpy as np

from pyport.comparison.causes import fits, layout, ratios, recomputed
from pyport.comparison.causes.evidence import Context, Evidence
from pyport.comparison.forms import Grid, Table
from pyport.comparison.result import Cause

__all__ = ["CAUSES", "Context", "diagnose"]

# The most specific come first, and the first whose signature holds is named.
CAUSES: dict[str, Callable[[Evidence], str | None]] = {
    "rng-stream": recomputed.rng_stream,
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


def diagnose(python: Grid | Table, r: Grid | Table, context: Context | None) -> Cause | None:
    with np.errstate(all="ignore"):
        evidence = Evidence(python, r, context)
        for name, signature in CAUSES.items():
            if text := signature(evidence):
                return Cause(name, text)
    return None
