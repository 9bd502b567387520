"""The four kernels of a support vector machine."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.spatial.distance import cdist

from pyport.ports.arguments import Floats
from pyport.ports.arithmetic import blocks


@dataclass(frozen=True)
class Kernel:
    name: str
    degree: int
    gamma: float
    coef0: float

    def matrix(self, rows: Floats, others: Floats) -> Floats:
        if self.name == "radial":
            return np.exp(-self.gamma * cdist(rows, others, "sqeuclidean"))
        return self._of_products(rows @ others.T)

    def gram_matrix(self, x: Floats) -> Floats:
        """The matrix to train on, rounded as in e1071.

        e1071 adds a dot product's terms from left to right, and scikit-learn leaves them to the
        BLAS. On data with ties the last bit decides the solver's next step, and since it stops at
        a tolerance, the two can end up 0.01 apart.
        """
        features = np.ascontiguousarray(x.T)
        squares = np.cumsum(x * x, axis=1)[:, -1]
        matrix = np.empty((len(x), len(x)))
        for block in blocks(len(x), len(x)):
            products = np.zeros_like(matrix[block])
            for values in features:
                products += values[block, None] * values
            if self.name == "radial":
                distances = squares[block, None] + squares - 2 * products
                matrix[block] = np.exp(-self.gamma * distances)
            else:
                matrix[block] = self._of_products(products)
        if self.name == "sigmoid":
            # The solver keeps only the diagonal in double precision, where numpy's tanh is not C's.
            np.fill_diagonal(matrix, [math.tanh(self.gamma * s + self.coef0) for s in squares])
        return matrix

    def _of_products(self, products: Floats) -> Floats:
        if self.name == "linear":
            return products
        shifted = self.gamma * products + self.coef0
        return np.tanh(shifted) if self.name == "sigmoid" else _power(shifted, self.degree)


def _power(base: Floats, exponent: int) -> Floats:
    """By repeated squaring, as libsvm takes it."""
    result = np.ones_like(base)
    while exponent:
        exponent, odd = divmod(exponent, 2)
        if odd:
            result *= base
        if exponent:
            base = base * base
    return result
