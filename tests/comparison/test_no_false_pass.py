"""Any single change to a nested value is caught, and an equal value never is."""

import copy

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st

from pyport import compare

# Within twelve orders of magnitude, so that no element is noise beside another.
NUMBERS = st.floats(1e-4, 1e6) | st.floats(-1e6, -1e-4)
LABELS = st.text("abcç", min_size=1, max_size=3)


@st.composite
def leaves(draw):
    labels = draw(st.lists(LABELS, min_size=2, max_size=5, unique=True))
    numbers = np.array(draw(st.lists(NUMBERS, min_size=len(labels), max_size=len(labels))))
    factor = pd.Categorical(labels)
    frame = pd.DataFrame({"x": numbers, "n": range(len(labels)), "f": factor, "s": labels})
    matrix = np.column_stack([numbers, -numbers])
    choices = [numbers, matrix, pd.Series(numbers, labels), factor, frame, float(numbers[0])]
    return draw(st.sampled_from(choices))


VALUES = st.recursive(
    leaves(),
    lambda inner: (
        st.lists(inner, min_size=1, max_size=3)
        | st.dictionaries(LABELS, inner, min_size=1, max_size=3)
    ),
    max_leaves=6,
)


def changes(value):
    """Every value that is one change away from this one."""
    if isinstance(value, dict):
        for key, child in value.items():
            rest = {other: value[other] for other in value if other != key}
            yield from (rest, {**rest, "renamed": child})
            yield from ({**value, key: changed} for changed in changes(child))
    elif isinstance(value, list):
        yield value[:-1]
        for at, child in enumerate(value):
            yield from ([*value[:at], changed, *value[at + 1 :]] for changed in changes(child))
    elif isinstance(value, float):
        yield from (value * (1 + 3e-8), np.nan, None, np.empty(0))
    elif isinstance(value, pd.Categorical):
        yield from (value[:0], value.reorder_categories(value.categories[::-1]))
        yield from (value.shift(1), value.rename_categories({value[0]: "renamed"}))
    elif isinstance(value, pd.DataFrame):
        yield from (value[:0], value[:-1], value.rename(columns={"n": "renamed"}))
        yield from (value.drop(columns=name) for name in value)
        yield from (value.assign(n=value.n.replace(0, 7)), value.assign(s=value.s.shift(1)))
        for name, column in (("x", value.x.to_numpy()), ("f", value.f.array)):
            yield from (value.assign(**{name: c}) for c in changes(column) if len(c) == len(value))
    elif isinstance(value, pd.Series):
        yield from (value[:0], value[1:], value.rename({value.index[0]: "renamed"}))
        yield from (
            pd.Series(c, value.index) for c in changes(value.to_numpy()) if len(c) == len(value)
        )
    else:
        yield from (value[:0], value[:-1])
        for factor in (1 + 3e-8, -1, np.nan, np.inf):
            changed = value.copy()
            changed.flat[-1] *= factor
            yield changed


@settings(max_examples=40)
@given(VALUES)
def test_any_single_change_is_caught(r, value):
    in_r = r.call("identity", value)
    assert compare(copy.deepcopy(value), in_r, exact=True).ok
    for changed in changes(value):
        assert not compare(changed, in_r).ok
        assert not compare(in_r, changed).ok
