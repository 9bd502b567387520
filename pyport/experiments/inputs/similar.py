"""Data sets that the same source could send next month."""

from collections.abc import Sequence

import numpy as np

from pyport.experiments.inputs.aims import Aims
from pyport.experiments.inputs.changes import Change, Changed, Reseeded, Variant
from pyport.experiments.inputs.columns import ignoring_overflow
from pyport.experiments.inputs.data_sets import DataSet
from pyport.experiments.inputs.dropping import dropped_rows
from pyport.experiments.inputs.joins import Join
from pyport.experiments.inputs.nudging import nudged

SIMILAR = "similar data"


@ignoring_overflow
def similar(
    number: int,
    data_sets: Sequence[DataSet],
    joins: Sequence[Join],
    aims: Aims,
    *,
    keeps_rows: bool = False,
    reseeds: bool = False,
) -> Variant:
    """The similar variant of this `number`, from 1. Its most revealing changes come first."""
    # Unlike numpy's newer generators, this one's stream is promised never to change.
    random = np.random.RandomState(number)
    keys = {column for join in joins for end in join for column in end.columns}
    dropped = None if keeps_rows else dropped_rows(data_sets, joins, aims, random)
    moved: list[Changed] = [own for data in data_sets for own in nudged(data, keys, aims, random)]
    moved.sort(key=lambda own: (np.ptp(own.values) > 0, own.column.key not in aims.words))
    changes: list[Change] = [*filter(None, [dropped]), *moved, *[Reseeded(number)] * reseeds]
    return Variant(SIMILAR, changes)
