"""Whether two numbers, or two columns, are close."""

import numpy as np
import pytest
from numpy import inf, nan

from pyport.comparison.closeness import close, near


@pytest.mark.parametrize(
    ("first", "second", "rtol", "error", "expected"),
    [
        ([101], [100], 0.01, 0, True),
        ([101.5], [100], 0.01, 0, False),
        ([1, 100], [1.5, 100], 0.01, 0, False),
        ([101.5], [100], 0.01, 0.5, True),
        ([101.75], [100], 0.01, 0.5, False),
        ([0.9e-10, 1000], [0, 1000], 0, 0, True),
        ([1.1e-10, 1000], [0, 1000], 0, 0, False),
        ([1e-20], [2e-20], 0.01, 0, False),
        ([1e-20, inf], [2e-20, inf], 0.01, 0, False),
        ([1.001, inf, nan], [1, inf, nan], 0.01, 0, True),
        ([1e300], [inf], 0.01, 0, False),
        ([-inf], [inf], 0.01, 0, False),
        ([nan], [1], 0.01, 0, False),
        ([1], [nan], 0.01, 0, False),
        ([0.5], [0], 0, 0.5, True),
        ([1, 1], [1], 0.01, 0, False),
        ([], [], 0.01, 0, True),
    ],
)
def test_numbers_are_close_one_by_one(first, second, rtol, error, expected):
    assert close(np.array(first, float), np.array(second, float), rtol, error) is expected


def test_closeness_allows_no_error_unless_given_one():
    assert not close(np.array([1.0]), np.array([1.1]), 0.01)


def test_only_infinity_is_near_infinity_and_nothing_is_near_nan():
    found = near([inf, 1e300, -inf, nan, 1.5], [inf, inf, inf, nan, 1.0], 0.1)
    assert found.tolist() == [True, False, False, False, False]
