"""Call scikit-learn's build of libsvm: directly if that works, or else through SVC and SVR.

The estimators spend longer on checking a hundred rows than libsvm does on fitting them, which
matters in a bootstrap. But the direct binding is private, so any release may change or drop it.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pyport.ports.arguments import Floats

_C_SVC, _EPSILON_SVR = 0, 3


class Solution(NamedTuple):
    """In libsvm's layout and with its signs."""

    support: NDArray[np.int32]
    support_per_class: NDArray[np.int32] | None  # None for a regression
    dual_coefs: Floats
    intercepts: Floats
    converged: bool


def solve(x: Floats, y: Floats, classifying: bool, **options: Any) -> Solution:
    """`options` have the names of SVR's parameters. Classes are numbered from 0."""
    return _solver()(np.ascontiguousarray(x), np.ascontiguousarray(y), classifying, **options)


@cache
def _solver() -> Callable[..., Solution]:
    return _with_binding if _binding_works() else _with_estimator


def _binding_works() -> bool:
    """Compare answers, because a binding that reorders its results raises no error."""
    x = np.sin(np.arange(24.0)).reshape(12, 2)
    y = np.arange(12.0) % 3
    kernel: dict[str, Any] = {"kernel": "poly", "degree": 2, "gamma": 0.7, "coef0": 0.5}
    options = {"C": 2.0, "epsilon": 0.2, "tol": 0.01, "cache_size": 1.0, "max_iter": 1000}
    for classifying in (True, False):
        expected: tuple[Any, ...] = _with_estimator(x, y, classifying, **kernel, **options)
        try:
            found: tuple[Any, ...] = _with_binding(x, y, classifying, **kernel, **options)
            if not all(map(np.array_equal, found, expected)):
                return False
        except Exception:  # a private function promises no particular error
            return False
    return True


def _with_binding(x: Floats, y: Floats, classifying: bool, **options: Any) -> Solution:
    from sklearn.svm import _libsvm

    _libsvm.set_verbosity_wrap(0)
    support, _, per_class, dual_coefs, intercepts, _, _, status, *_ = _libsvm.fit(
        x, y, svm_type=_C_SVC if classifying else _EPSILON_SVR, **options
    )
    per_class = per_class if classifying else None
    return Solution(support, per_class, dual_coefs, intercepts, status == 0)


def _with_estimator(
    x: Floats, y: Floats, classifying: bool, *, epsilon: float, **options: Any
) -> Solution:
    from sklearn.svm import SVC, SVR

    estimator = SVC(**options) if classifying else SVR(epsilon=epsilon, **options)
    # The seed is unused, but without one `fit` would move the user's global numpy stream.
    estimator.random_state = 0
    estimator.fit(x, y)
    # With two classes, SVC turns libsvm's signs round.
    sign = -1 if classifying and len(estimator.classes_) == 2 else 1
    return Solution(
        estimator.support_,
        estimator.n_support_ if classifying else None,
        sign * estimator.dual_coef_,
        sign * estimator.intercept_,
        estimator.fit_status_ == 0,
    )
