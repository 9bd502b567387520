"""Causes that are confirmed from the inputs: missing values and the t test."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import combinations, islice

import numpy as np

from pyport.comparison.forms import Table
from pyport.comparison.labels import INTERCEPT
from pyport.diagnosis.evidence import PRECISION, Context, Evidence
from pyport.values import lazy_pandas as pd

_MOST_TRIED = 64
_MOST_GROUPS = 30
_SUMMARIES = ["mean", "std", "var", "median", "sum", "min", "max", "count"]


def na_skipped(e: Evidence) -> str | None:
    p, r = e.unequal
    if not p.size or not np.isnan(r).all() or INTERCEPT in (e.labels(1) or ()):
        return None
    if e.datasets and not e.has_gaps:
        return None
    return "R gives NA where pandas skips it. Pass skipna=False, or na.rm = TRUE in R."


def listwise(e: Evidence) -> str | None:
    p, r = e.unequal
    if _complete_rows_match(e):
        return "R dropped the incomplete rows, and Python kept them. Call dropna() first."
    for data in e.datasets if p.size and e.has_gaps else ():
        gappy = [name for name, column in data.items() if column.isna().any()]
        # What R has from all rows too, such as a minimum, is not explained by dropping some.
        if not gappy or not _among(p, whole := _summaries(data)) or _among(r, whole):
            continue
        subsets = (s for size in range(len(gappy), 0, -1) for s in combinations(gappy, size))
        for subset in islice(subsets, _MOST_TRIED):
            if _among(r, _summaries(data.dropna(subset=list(subset)))):
                return (
                    "R dropped incomplete rows, pandas only the missing cells. Call dropna() first."
                )
    return None


def _complete_rows_match(e: Evidence) -> bool:
    python, r = e.forms
    if not (isinstance(python, Table) and isinstance(r, Table)) or python.length <= r.length:
        return False
    in_python, in_r = (Evidence(t, t, Context(inputs=(t,))).datasets[0] for t in (python, r))
    return bool(in_python.dropna().reset_index(drop=True).equals(in_r))


def _summaries(data: pd.DataFrame) -> np.ndarray:
    """The usual statistics of a table, whole and by group, each skipping missing cells."""
    numbers = data.select_dtypes("number").iloc[:, :_MOST_GROUPS]
    if numbers.empty:
        return np.empty(0)
    found = [len(data), numbers.cov(), numbers.corr(), numbers.corr("spearman")]
    groups = (numbers.groupby(key.to_numpy()) for key in islice(_groupings(data, _MOST_GROUPS), 5))
    # Given a list, `agg` goes column by column, which takes ten times as long.
    found += [part.agg(summary) for part in (numbers, *groups) for summary in _SUMMARIES]
    return np.concatenate([np.ravel(np.asarray(part, dtype=float)) for part in found])


def _groupings(data: pd.DataFrame, most: int) -> Iterator[pd.Series]:
    return (key for _, key in data.items() if 1 < key.nunique() <= min(most, len(key) // 2))


def _among(values: np.ndarray, pool: np.ndarray) -> bool:
    pool = np.sort(pool[np.isfinite(pool)])
    slack = PRECISION * np.abs(values)
    first, last = (
        np.searchsorted(pool, values - slack),
        np.searchsorted(pool, values + slack, "right"),
    )
    return bool((last > first).all())


def welch(e: Evidence) -> str | None:
    p, r = map(np.abs, e.unequal)
    if not 0 < p.size <= _MOST_TRIED or not e.ever_used("t.test", "ttest_ind", "pt"):
        return None
    pairs = list(islice(_two_samples(e), 10 * _MOST_TRIED))
    pooled, unpooled = (
        np.abs(np.concatenate([np.empty(0), *(_t_test(*pair, pool) for pair in pairs)]))
        for pool in (True, False)
    )
    if _among(r, unpooled) and _among(p, pooled):
        return (
            "R's t.test is Welch's by default, and scipy pools the variances. Pass equal_var=False."
        )
    if _among(r, pooled) and _among(p, unpooled):
        return "R pooled the variances, and Python ran Welch's test. Pass equal_var=True."
    return None


def _two_samples(e: Evidence) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    for data in e.datasets:
        for key in _groupings(data, 6):
            for _, column in data.select_dtypes("number").items():
                yield from combinations([part.to_numpy() for _, part in column.groupby(key)], 2)
    yield from combinations([vector for vector in e.vectors if vector.size > 1], 2)


def _t_test(first: np.ndarray, second: np.ndarray, pooled: bool) -> np.ndarray:
    """The statistic, df, standard error, p-values and 95% interval of a two-sample t test."""
    from scipy.special import stdtr, stdtrit

    samples = [sample[~np.isnan(sample)] for sample in (first, second)]
    n = np.array([sample.size for sample in samples])
    if n.min() < 2:
        return np.empty(0)
    variances = np.array([sample.var(ddof=1) for sample in samples])
    if pooled:
        df = n.sum() - 2
        error = np.sqrt(((n - 1) * variances).sum() / df * (1 / n).sum())
    else:
        error = np.sqrt((variances / n).sum())
        df = error**4 / ((variances / n) ** 2 / (n - 1)).sum()
    gap = samples[0].mean() - samples[1].mean()
    tail, margin = stdtr(df, -abs(gap / error)), stdtrit(df, 0.975) * error
    return np.array([gap / error, df, error, tail, 2 * tail, 1 - tail, gap - margin, gap + margin])
