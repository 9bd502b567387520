"""Causes that show as a ratio between Python's numbers and R's."""

import math

import numpy as np

from pyport.diagnosis.evidence import FIT_PRECISION, Evidence, close, is_whole, same

_SPREADS = ("sd", "var", "cov", "scale", "wtd.var", "cov.wt", "prcomp", "princomp", "std", "nanstd")
_RATES = ("gamma", "expon", "erlang", *(d + name for d in "qr" for name in ("gamma", "exp")))
_WEIGHING = ("weights", "aweights", "fweights", "wtd.var", "cov.wt", "weighted.mean", "sum")
_MAD = 1.4826
_SCIPY_NORMAL_MAD = 1.482602218505602  # 1 / qnorm(3/4), which R rounds to five digits
_LOGS = "the logarithms have different bases. Use the same one"
_FACTORS = {
    2.0: ("2", "one side may be one-sided where the other is two-sided. Check that"),
    10.0: ("10", "the units differ. Rescale one side"),
    100.0: ("100", "one side is a percentage and the other a proportion. Rescale one"),
    1000.0: ("1000", "the units differ. Rescale one side"),
    math.log(10): ("ln 10", _LOGS),
    math.log(2): ("ln 2", _LOGS),
    math.log2(10): ("log2 10", _LOGS),
    180 / math.pi: ("180/pi", "one side is in degrees and the other in radians. Convert one"),
}


def ddof(e: Evidence) -> str | None:
    p, r = e.unequal
    is_rounded = is_whole(p) and (is_whole(r) or (p == np.round(r)).all())
    is_rounded = is_rounded or any((p == np.round(r, digits)).all() for digits in range(1, 5))
    if not p.size or (is_rounded and not e.uses(*_SPREADS)):
        return None
    # Groups of different sizes each have a ratio of their own.
    ratios = p / r if math.isnan(e.ratio) else np.array([e.ratio])
    if not (ratios > 0).all():
        return None
    for power, spelled in ((2, "sqrt({})"), (1, "{}")):
        for turned in (False, True):
            shrink = (1 / ratios if turned else ratios) ** power
            n = np.round(1 / (1 - shrink))
            # Near 1 any ratio is close to some (n - 1) / n, so a large n must fit more tightly.
            fits = np.abs(shrink - (n - 1) / n) <= np.minimum(1e-10, 1e-5 / n**2) + 4e-16
            if (fits & (n >= 2)).all() and _plausible(e, set(n.astype(int).tolist()), power):
                size = int(n[0])
                fraction = f"{size}/{size - 1}" if turned else f"{size - 1}/{size}"
                who = "one side divides by n, the other" if turned else "Python divides by n, R"
                fix = "R's sd() and var() are ddof=1." if turned else "Pass ddof=1."
                return f"Python / R = {spelled.format(fraction)}: {who} by n - 1. {fix}"
    return None


def _plausible(e: Evidence, sizes: set[int], power: int) -> bool:
    # A ratio of 1/2, or its root, is far more often something else.
    if sizes == {2}:
        return (power == 2 or sizes <= e.counts) and (not e.between_scripts or e.uses(*_SPREADS))
    if sizes <= e.counts:
        return True
    if max(sizes) > 100_000:
        return False
    return not e.between_scripts or e.uses(*_SPREADS)


def weight_type(e: Evidence) -> str | None:
    # Small whole data can give this ratio by chance, so the code must weigh something.
    for weights in e.vectors if e.ratio > 0 and e.uses(*_WEIGHING) else ():
        weights = weights[~np.isnan(weights)]
        total = weights.sum()
        if weights.size < 2 or weights.min() < 0 or np.ptp(weights) == 0:
            continue
        expected = (total - (weights**2).sum() / total) / (total - 1)
        if close(e.ratio, expected ** np.array([1, -1, 0.5, -0.5])).any():
            return (
                "One side takes the weights as frequencies and divides by sum(w) - 1, the other as "
                "reliabilities and divides by sum(w) - sum(w^2) / sum(w). Use R's divisor."
            )
    return None


def rate_scale(e: Evidence) -> str | None:
    if not e.paired or not e.ever_used(*_RATES) or same(e.p, e.r):
        return None
    rates = [*map(np.array, e.context.rates), *(v for v in e.vectors if v.size in (1, e.r.size))]
    for rate in rates:
        # A variance is off by the square of what a quantile or a mean is off by.
        if any(same(e.p.ravel(), (e.r.ravel() * rate**power)) for power in (2, -2, 4)):
            return (
                "Python / R is the rate squared: a rate was used as a scale. Pass scale=1 / rate."
            )
    return None


def mad_constant(e: Evidence) -> str | None:
    if close(e.ratio, [_MAD, 1 / _MAD]).any():
        return "R's mad() multiplies by 1.4826 and Python's does not. Multiply by 1.4826."
    if close(e.ratio, [_SCIPY_NORMAL_MAD / _MAD, _MAD / _SCIPY_NORMAL_MAD], 1e-12).any():
        return 'R\'s mad() uses 1.4826, and scale="normal" 1.4826022. Pass scale=1 / 1.4826.'
    return None


def sign(e: Evidence) -> str | None:
    if not e.paired or not e.unequal[0].size:
        return None
    allow = e.option("up_to_sign")
    if same(-e.p, e.r, FIT_PRECISION):
        return f"Python / R = -1: the sign convention differs. Negate it, or use {allow}."
    if e.p.ndim == 2 and len(e.p) > 1:
        signs = np.where(np.nansum(e.p * e.r, axis=0) < 0, -1, 1)
        if (signs < 0).any() and same(e.p * signs, e.r, FIT_PRECISION):
            return f"Whole columns have the other sign, as components may. Use {allow}."
    return None


def float32(e: Evidence) -> str | None:
    if not (e.paired and e.grids and e.unequal[0].size):
        return None
    singles = e.p[np.isfinite(e.p)].astype(np.float32)
    # 2.5 is a float32 number too, so some value must need most of the 24 bits.
    filled = bool((singles.view(np.uint32) & 0xFF).any())
    if not (filled or e.grids[0].vector.values.dtype == np.float32):
        return None
    scale = np.abs(e.r[np.isfinite(e.r)]).max(initial=0)
    near = np.allclose(e.p, e.r, rtol=1e-5, atol=1e-6 * scale, equal_nan=True)
    if near and (singles == e.p[np.isfinite(e.p)]).all():
        return "Python's values have single precision, about 7 digits. Keep them in float64."
    return None


def constant_factor(e: Evidence) -> str | None:
    p, r = e.unequal
    # One small count can be twice another by chance, and so can a few among many.
    by_chance = is_whole(p) and is_whole(r) and (p.size < np.count_nonzero(e.r) or p.size < 2)
    if by_chance and max(e.ratio, 1 / e.ratio) < 100 and e.between_scripts:
        return None
    if p.size < np.count_nonzero(np.nan_to_num(e.r)) and e.labels(1) is None:
        return None
    for factor, (name, advice) in _FACTORS.items():
        for ratio, spelled in (
            (factor, name),
            (1 / factor, f"1 / ({name})" if " " in name or "/" in name else f"1/{name}"),
        ):
            if close(e.ratio, ratio):
                return f"Python / R = {spelled}: {advice}."
    return None
