"""Algorithm BTPE of Kachitvichyanukul and Schmeiser (1988), for binomials with a large mean."""

import math
from collections.abc import Callable
from functools import cache, partial
from typing import Any

import numpy as np

from pyport.rng.libm import log_each
from pyport.rng.rejection import Method, tabulated
from pyport.rng.stream import Floats, Integers, Stream, Value


class Btpe:
    """The hat is a triangle, two parallelograms and two tails; p1 to p4 add up their areas.

    An attempt takes two uniforms. Outside the triangle, they become a point (x, v) under the hat,
    which is accepted if v is at most P(X = x) / P(X = mode).
    """

    def __init__(self, n: int, p: float) -> None:
        q = 1 - p
        peak = n * p + p
        self.n, self.p, self.mode, self.variance = n, p, int(peak), n * p * q
        self.p1 = p1 = int(2.195 * math.sqrt(self.variance) - 4.6 * q) + 0.5
        self.middle = middle = self.mode + 0.5
        self.left, self.right = left, right = middle - p1, middle + p1
        self.c = c = 0.134 + 20.5 / (15.3 + self.mode)
        a = (peak - left) / (peak - left * p)
        self.left_rate = a * (1 + 0.5 * a)
        a = (right - peak) / (right * q)
        self.right_rate = a * (1 + 0.5 * a)
        self.p2 = p1 * (1 + c + c)
        self.p3 = self.p2 + c / self.left_rate
        self.p4 = self.p3 + c / self.right_rate

    def draw(self, stream: Stream) -> float:
        while True:
            u, v = stream.uniform() * self.p4, stream.uniform()
            if u <= self.p1:
                return int(self._triangle(u, v))
            if u <= self.p2:
                x, v = self._parallelograms(u, v)
                if not 0 < v <= 1:
                    continue
            else:
                x, v = (self._left_tail if u <= self.p3 else self._right_tail)(u, v, math.log(v))
            k = int(x)
            if 0 <= k <= self.n and self._accepts(k, v):
                return k

    def window_method(self) -> Method:
        return partial(self._in_window, cache(self._ratio), cache(self._log_ratio))

    def _in_window(
        self, ratio: Callable[[float], float], log_ratio: Callable[[float], float], uniforms: Floats
    ) -> tuple[Floats, Integers]:
        u, v = uniforms[:-1:2] * self.p4, uniforms[1::2].copy()
        x, accepted = self._triangle(u, v), u <= self.p1
        sides = np.flatnonzero(~accepted & (u <= self.p2))
        x[sides], v[sides] = self._parallelograms(u[sides], v[sides])
        left, right = np.flatnonzero((u > self.p2) & (u <= self.p3)), np.flatnonzero(u > self.p3)
        for tail, point in (left, self._left_tail), (right, self._right_tail):
            x[tail], v[tail] = point(u[tail], v[tail], log_each(v[tail]))
        k = np.trunc(x)
        possible = (u > self.p2) | ((v > 0) & (v <= 1))
        unsure = np.flatnonzero(~accepted & possible & (k >= 0) & (k <= self.n))
        gaps = np.abs(k[unsure] - self.mode).astype(np.int64)
        direct = self._is_direct(gaps)
        near, far = unsure[direct], unsure[~direct]
        accepted[near] = v[near] <= tabulated(ratio, k[near])
        log_v = log_each(v[far])
        low, high = self._squeezes(gaps[~direct])
        accepted[far] = log_v < low
        between = np.flatnonzero((log_v >= low) & (log_v <= high))
        accepted[far[between]] = log_v[between] <= tabulated(log_ratio, k[far[between]])
        attempts = np.flatnonzero(accepted)
        return k[attempts], 2 * attempts + 2

    def _triangle(self, u: Value, v: Value) -> Value:
        return self.middle - self.p1 * v + u

    def _parallelograms(self, u: Value, v: Value) -> tuple[Value, Value]:
        x = self.left + (u - self.p1) / self.c
        return x, v * self.c + 1 - abs(self.middle - x) / self.p1

    def _left_tail(self, u: Value, v: Value, log_v: Value) -> tuple[Value, Value]:
        return self.left + log_v / self.left_rate, v * (u - self.p2) * self.left_rate

    def _right_tail(self, u: Value, v: Value, log_v: Value) -> tuple[Value, Value]:
        return self.right - log_v / self.right_rate, v * (u - self.p3) * self.right_rate

    def _accepts(self, k: int, v: float) -> bool:
        gap = abs(k - self.mode)
        if self._is_direct(gap):
            return v <= self._ratio(k)
        log_v = math.log(v)
        low, high = self._squeezes(gap)
        return log_v < low or (log_v <= high and log_v <= self._log_ratio(k))

    def _is_direct(self, gap: int | Integers) -> Any:
        """Whether the ratio is multiplied out, at this distance from the mode."""
        return (gap <= 20) | (gap >= self.variance / 2 - 1)

    def _ratio(self, k: float) -> float:
        odds = self.p / (1 - self.p)
        growth = odds * (self.n + 1)
        ratio = 1.0
        for i in range(self.mode + 1, int(k) + 1):
            ratio *= growth / i - odds
        for i in range(int(k) + 1, self.mode + 1):
            ratio /= growth / i - odds
        return ratio

    def _squeezes(self, gap: int | Integers) -> tuple[Any, Any]:
        """A bound on either side of the log of the ratio."""
        variance = self.variance
        # R squares the gap in a 32-bit integer, which wraps round once the gap passes 46340.
        estimate = (((2**31 - gap * gap) & (2**32 - 1)) - 2**31) / (2 * variance)
        margin = (gap / variance) * ((gap * (gap / 3 + 0.625) + 1 / 6) / variance + 0.5)
        return estimate - margin, estimate + margin

    def _log_ratio(self, k: float) -> float:
        n, p, mode = self.n, self.p, self.mode
        x1, f1, z, w = int(k) + 1, mode + 1, n + 1 - mode, n + 1 - int(k)
        bound = (
            (mode + 0.5) * math.log(f1 / x1)
            + (n - mode + 0.5) * math.log(z / w)
            + (k - mode) * math.log(w * p / (x1 * (1 - p)))
        )
        # Stirling's formula would subtract the last two terms. The paper adds all four, as does R.
        for argument in (f1, z, x1, w):
            bound += _stirling_remainder(argument)
        return bound


def _stirling_remainder(x: float) -> float:
    square = x * x
    return (13860 - (462 - (132 - (99 - 140 / square) / square) / square) / square) / x / 166320
