"""Draw bootstrap resamples from R's stream, and spread the fits over workers."""

import warnings
from collections.abc import Callable, Iterator, Sized
from dataclasses import dataclass
from typing import Any, TypeVar

import numpy as np
import pandas as pd
from joblib import Parallel, delayed
from tqdm import tqdm

from pyport.ports.arguments import Floats, Indices, as_count, as_weights
from pyport.ports.arithmetic import mean
from pyport.ports.intervals import bound_names, tail_probabilities
from pyport.ports.randomness import as_rng
from pyport.rng import RRandom

_Fits = TypeVar("_Fits", bound=Sized)

# Each call of `sample` sorts the weights anew, so one call draws for many blocks.
_DRAWS_PER_CALL = 2**21


@dataclass(frozen=True, eq=False)
class Bootstrap:
    """`replicates` has a row for each resample and a column for each of `names`.

    A degenerate resample leaves NaN in its row, and is left out of the summaries.
    """

    replicates: Floats
    names: pd.Index

    @property
    def n_degenerate(self) -> int:
        return int(np.isnan(self.replicates).any(axis=1).sum())

    @property
    def mean(self) -> pd.Series:
        return pd.Series(mean(self._usable(), axis=0), self.names)

    @property
    def std_errors(self) -> pd.Series:
        return pd.DataFrame(self._usable(), columns=self.names).std()

    def confint(self, level: float = 0.95) -> pd.DataFrame:
        """Percentile intervals, by R's default definition of a quantile."""
        bounds = np.quantile(self._usable(), tail_probabilities(level), axis=0)
        return pd.DataFrame(bounds.T, self.names, bound_names(level))

    def _usable(self) -> Floats:
        usable = self.replicates[~np.isnan(self.replicates).any(axis=1)]
        return usable if len(usable) else np.full((1, len(self.names)), np.nan)

    def __repr__(self) -> str:
        table = pd.DataFrame({"mean": self.mean, "std_error": self.std_errors})
        return f"{len(self.replicates)} replicates, {self.n_degenerate} degenerate\n{table}"


def collect(replicates: Floats, names: Any) -> Bootstrap:
    result = Bootstrap(replicates, names if isinstance(names, pd.Index) else pd.Index(names))
    if result.n_degenerate:
        warnings.warn(
            f"{result.n_degenerate} of {len(replicates)} resamples are degenerate; they have NaN "
            "in .replicates and are left out of .mean, .std_errors and .confint()",
            RuntimeWarning,
            stacklevel=3,
        )
    return result


def fit_resamples(
    fit_block: Callable[[Indices], _Fits],
    n_rows: int,
    w: Any,
    n_boot: int,
    rng: RRandom | int | None,
    *,
    block_size: int,
    n_jobs: int | None,
    progress: bool | None,
    threads: bool,
) -> list[_Fits]:
    """`fit_block` of each block of resamples, which are rows of positions, in stream order.

    Only this process draws, and blocks don't depend on `n_jobs`, so neither do the results.
    """
    weights = None if w is None else as_weights("w", w, "x", n_rows)
    n_boot = as_count("n_boot", n_boot)
    draws = _draw_blocks(as_rng(rng), n_rows, weights, n_boot, block_size)
    run = Parallel(n_jobs, return_as="generator", prefer="threads" if threads else None)
    results = []
    with tqdm(
        desc="bootstrap",
        total=n_boot,
        unit="fit",
        disable=None if progress is None else not progress,
        delay=0 if progress else 1,
        leave=bool(progress),
    ) as bar:
        for fits in run(delayed(fit_block)(block) for block in draws):
            results.append(fits)
            bar.update(len(fits))
    return results


def _draw_blocks(
    rng: RRandom, n: int, weights: Floats | None, n_boot: int, block_size: int
) -> Iterator[Indices]:
    per_call = max(1, _DRAWS_PER_CALL // n)
    for done in range(0, n_boot, per_call):
        count = min(per_call, n_boot - done)
        resamples = rng.sample(n, n * count, replace=True, prob=weights).reshape(count, n) - 1
        for start in range(0, count, block_size):
            yield resamples[start : start + block_size]
