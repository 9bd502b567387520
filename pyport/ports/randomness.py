"""The `rng` argument of the ports that draw random numbers."""

import secrets
from numbers import Integral

from pyport.rng import RRandom


def as_rng(rng: RRandom | int | None) -> RRandom:
    """An integer is a seed. None is an unpredictable stream, like R before any `set.seed`."""
    if rng is None:
        return RRandom(secrets.randbits(31))
    if isinstance(rng, Integral):
        return RRandom(int(rng))
    if not isinstance(rng, RRandom):
        raise TypeError(f"rng must be an RRandom or an integer seed, not {type(rng).__name__}")
    return rng
