"""R's random numbers, without R."""

from pyport.rng.generator import RRandom

__all__ = ["RRandom"]
