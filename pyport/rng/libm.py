"""The C library's elementary functions, which are the ones R calls.

numpy's own `log` and `exp` use SIMD kernels on some processors, and those differ from the C
library in the last bit. scipy's Box-Cox functions with a power of zero call the C library.
"""

from scipy import special

from pyport.rng.stream import Floats


def log_each(values: Floats) -> Floats:
    return special.boxcox(values, 0.0)


def exp_each(values: Floats) -> Floats:
    return special.inv_boxcox(values, 0.0)


def expm1_each(values: Floats) -> Floats:
    return special.inv_boxcox1p(values, 0.0)
