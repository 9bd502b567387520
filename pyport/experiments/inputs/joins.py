"""The keys that two data sets have in common."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from pyport.experiments.inputs.columns import DataColumn, combined, ignoring_overflow
from pyport.experiments.inputs.data_sets import DataSet

_LEAST_SHARED = 0.5  # of the values of the column that has fewer


@dataclass(frozen=True, eq=False)
class JoinEnd:
    """One table of a join. `codes` number its rows' keys, in the same way as the other's."""

    data: DataSet
    columns: list[DataColumn]
    codes: np.ndarray

    @property
    def is_unique(self) -> bool:
        return bool(np.bincount(self.codes).max() == 1)


Join = tuple[JoinEnd, JoinEnd]


@ignoring_overflow
def joins_among(data_sets: Sequence[DataSet]) -> list[Join]:
    joins = []
    for first, other in combinations(data_sets, 2):
        if pairs := [(a, b) for a in first.columns for b in other.columns if _share_keys(a, b)]:
            stacked = [DataColumn("", np.append(a.values, b.values)) for a, b in pairs]
            codes = np.split(combined(stacked, len(first) + len(other)), [len(first)])
            columns = [[*side] for side in zip(*pairs, strict=True)]
            joins.append(
                (JoinEnd(first, columns[0], codes[0]), JoinEnd(other, columns[1], codes[1]))
            )
    return joins


def _share_keys(first: DataColumn, other: DataColumn) -> bool:
    """Whether two columns are a join key. Numbers overlap by chance, so their names must say so."""
    if first.values.dtype != other.values.dtype or min(len(first.levels), len(other.levels)) < 2:
        return False
    has_key = first.is_unique or other.is_unique
    if first.is_number:
        are_named = (
            first.is_named_as_key and other.is_named_as_key and all(c.words for c in (first, other))
        )
        is_meant = (first.key == other.key and first.words) or (
            are_named and has_key and first.words[-1] == other.words[-1]
        )
        if (
            not is_meant
            or first.decimals != 0
            or (first.is_measurement and other.is_measurement and not has_key)
        ):
            return False
    elif not (has_key or first.key == other.key):
        return False
    fewer, more = sorted((first.levels, other.levels), key=len)
    return bool(pd.Index(fewer).isin(more).mean() >= _LEAST_SHARED)
