"""Every bundled case, in the order in which `pyport check` shows them."""

from pyport.suite.case import Case
from pyport.suite.cases import (
    estimators,
    linear_models,
    local_learning,
    naive_bayes,
    random_numbers,
    support_vectors,
    tutorial,
)

__all__ = ["CASES"]

CASES: tuple[Case, ...] = (
    *tutorial.CASES,
    *linear_models.CASES,
    *support_vectors.CASES,
    *naive_bayes.CASES,
    *local_learning.CASES,
    *estimators.CASES,
    *random_numbers.CASES,
)
