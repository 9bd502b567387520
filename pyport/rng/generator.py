"""The public generator: R's signatures and argument rules, in front of the algorithms."""

import numbers
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from pyport.rng import beta, binomial, chi_squared, exponential, gamma, poisson, sampling
from pyport.rng import random_seed as r_state
from pyport.rng.arguments import as_floats, finite, how_many, non_negative, require, scale_from_rate
from pyport.rng.libm import exp_each
from pyport.rng.normal import normals
from pyport.rng.random_seed import SampleKind
from pyport.rng.recycling import one_by_one, recycled, shifted_and_scaled
from pyport.rng.stream import Floats, Stream, blocks
from pyport.rng.uniform_sampling import INT_MAX


class RRandom:
    """The random numbers that R gives after `set.seed(seed)`, with R's names and defaults.

    Vector parameters are recycled. Where R would give NA with a warning, the call raises and
    leaves the stream where it was. `sample_kind="Rounding"` is the `sample` of R before 3.6.
    """

    def __init__(self, seed: int, sample_kind: SampleKind = "Rejection") -> None:
        self._stream = Stream()
        self._sample_kind: SampleKind = "Rejection"
        self.set_seed(seed, sample_kind)

    @classmethod
    def from_random_seed(cls, random_seed: ArrayLike) -> Self:
        """A generator that carries on from R's `.Random.seed`."""
        generator = cls(0)
        generator.random_seed = random_seed
        return generator

    def __reduce__(self) -> tuple[Any, ...]:
        # Also serves copy.copy, which would otherwise share the stream with the original.
        return self.from_random_seed, (self.random_seed.tolist(),)

    def set_seed(self, seed: int, sample_kind: SampleKind | None = None) -> None:
        """Start again. As in R, the sample kind stays as it is unless one is given."""
        if not isinstance(seed, numbers.Real):
            raise TypeError(f"seed must be an integer; got {seed!r:.60}")
        if not abs(int(seed) if isinstance(seed, np.integer) else seed) < INT_MAX + 1:
            raise ValueError(f"seed must be within R's integers, +-{INT_MAX}; got {seed}")
        if sample_kind is not None:
            self.sample_kind = sample_kind
        self._stream.seed(int(seed))

    @property
    def sample_kind(self) -> SampleKind:
        """Setting it is R's `RNGkind(sample.kind =)`: the stream carries on."""
        return self._sample_kind

    @sample_kind.setter
    def sample_kind(self, kind: SampleKind) -> None:
        if kind not in r_state.CODES:
            raise ValueError(f"sample_kind must be 'Rejection' or 'Rounding'; got {kind!r:.60}")
        self._sample_kind = kind

    @property
    def random_seed(self) -> NDArray[np.int32]:
        """A copy of the state as R's `.Random.seed`. Assign one to carry on from it."""
        return r_state.export(self._stream, self._sample_kind)

    @random_seed.setter
    def random_seed(self, random_seed: ArrayLike) -> None:
        self._sample_kind = r_state.restore(self._stream, random_seed)

    def sample(
        self,
        x: Any,
        size: float | None = None,
        replace: bool = False,
        prob: ArrayLike | None = None,
    ) -> NDArray[Any]:
        """Elements of `x`, all of them by default. A lone number n stands for 1..n."""
        rounding = self._sample_kind == "Rounding"
        return sampling.sample(self._stream, x, size, replace, prob, rounding)

    def runif(self, n: ArrayLike, min: ArrayLike = 0.0, max: ArrayLike = 1.0) -> Floats:
        """Uniform between `min` and `max`."""
        lows, highs = finite("min", min), finite("max", max)
        result = np.empty(how_many(n, min=lows, max=highs))
        for block in blocks(len(result)):
            high = recycled(highs, block)
            require("max", high, high >= recycled(lows, block), "at least min")
        for block in blocks(len(result)):
            low = recycled(lows, block)
            width = recycled(highs, block) - low
            result[block] = shifted_and_scaled(self._stream.uniforms, low, width, width > 0)
        return result

    def rnorm(self, n: ArrayLike, mean: ArrayLike = 0.0, sd: ArrayLike = 1.0) -> Floats:
        """Normal."""
        means, sds = as_floats("mean", mean), non_negative("sd", sd)
        return self._normal(how_many(n, mean=means, sd=sds), means, sds)

    def rlnorm(self, n: ArrayLike, meanlog: ArrayLike = 0.0, sdlog: ArrayLike = 1.0) -> Floats:
        """Log-normal, given the mean and standard deviation of the logarithm."""
        means, sds = as_floats("meanlog", meanlog), non_negative("sdlog", sdlog)
        return exp_each(self._normal(how_many(n, meanlog=means, sdlog=sds), means, sds))

    def rexp(self, n: ArrayLike, rate: ArrayLike = 1.0) -> Floats:
        """Exponential, with mean 1 / `rate`."""
        scales = scale_from_rate(rate)
        require(
            "rate", as_floats("rate", rate), np.isfinite(scales), "above 0, with 1 / rate finite"
        )
        return exponential.draws(self._stream, how_many(n, rate=scales), scales)

    def rgamma(
        self,
        n: ArrayLike,
        shape: ArrayLike,
        rate: ArrayLike | None = None,
        scale: ArrayLike | None = None,
    ) -> Floats:
        """Gamma, given a `rate` (1 by default) or a `scale`. The third argument is the rate."""
        shapes = non_negative("shape", shape, allow_infinite=True)
        if scale is None:
            scales = scale_from_rate(1.0 if rate is None else rate)
            count = how_many(n, shape=shapes, rate=scales)
        elif rate is None:
            scales = non_negative("scale", scale, allow_infinite=True)
            count = how_many(n, shape=shapes, scale=scales)
        else:
            raise TypeError("rate and scale were both given; pass only one")
        return gamma.draws(self._stream, count, shapes, scales)

    def rchisq(self, n: ArrayLike, df: ArrayLike, ncp: ArrayLike = 0.0) -> Floats:
        """Chi-squared, with non-centrality `ncp`."""
        dfs, ncps = non_negative("df", df), non_negative("ncp", ncp)
        count = how_many(n, df=dfs, ncp=ncps)
        return chi_squared.draws(self._stream, count, dfs, ncps)

    def rt(self, n: ArrayLike, df: ArrayLike, ncp: ArrayLike | None = None) -> Floats:
        """Student's t. As in R, giving `ncp`, even as 0, selects another method."""
        dfs = as_floats("df", df)
        require("df", dfs, dfs > 0, "above 0")
        count = how_many(n, df=dfs)
        if ncp is None:
            return one_by_one(self._stream, count, chi_squared.t_sampler, dfs)
        ncps = as_floats("ncp", ncp)
        require("df", dfs, np.isfinite(dfs), "finite when ncp is given")
        if 0 < count < len(dfs):
            raise ValueError(f"df has more than n = {count} values; with ncp, give at most n")
        numerators = self.rnorm(how_many(count, ncp=ncps), ncps)
        with np.errstate(all="ignore"):
            return numerators / np.sqrt(self.rchisq(count, dfs) / np.resize(dfs, count))

    def rbeta(
        self, n: ArrayLike, shape1: ArrayLike, shape2: ArrayLike, ncp: ArrayLike | None = None
    ) -> Floats:
        """Beta. As in R, giving `ncp`, even as 0, selects another method."""
        first = non_negative("shape1", shape1, allow_infinite=ncp is None)
        second = non_negative("shape2", shape2, allow_infinite=ncp is None)
        count = how_many(n, shape1=first, shape2=second)
        for name, shapes in (("shape1", first), ("shape2", second)):
            matched = (shapes <= beta.LARGEST_SHAPE) | np.isinf(shapes)
            require(name, shapes, matched, "at most 1e150 to match R")
        if ncp is None:
            return one_by_one(self._stream, count, beta.sampler, first, second)
        share = self.rchisq(count, 2 * first, ncp)
        with np.errstate(invalid="ignore"):
            return share / (share + self.rchisq(count, 2 * second))

    def rbinom(self, n: ArrayLike, size: ArrayLike, prob: ArrayLike) -> NDArray[np.int64]:
        """Successes in `size` trials."""
        sizes, probs = non_negative("size", size), non_negative("prob", prob)
        require("size", sizes, sizes == np.floor(sizes), "a whole number")
        require("size", sizes, sizes <= binomial.LARGEST_SIZE, "at most 1e12 to match R")
        require("prob", probs, probs <= 1, "at most 1")
        count = how_many(n, size=sizes, prob=probs)
        start = self._stream.save()
        try:
            return binomial.draws(self._stream, count, sizes, probs).astype(np.int64)
        except ValueError:  # with a huge size, a draw can be too close to call
            self._stream.restore(*start)
            raise

    def rpois(
        self, n: ArrayLike, lambda_: ArrayLike | None = None, **alias: ArrayLike
    ) -> NDArray[Any]:
        """Poisson. Python reserves `lambda`: write `lambda_=`, `lam=` or `**{"lambda": x}`."""
        if unknown := alias.keys() - {"lam", "lambda"}:
            raise TypeError(f"rpois has no argument {min(unknown)!r}; the mean is lambda_")
        given = [value for value in (lambda_, *alias.values()) if value is not None]
        if len(given) != 1:
            raise TypeError("rpois needs its mean exactly once: rpois(n, lambda_)")
        means = non_negative("lambda_", given[0])
        counts = poisson.draws(self._stream, how_many(n, lambda_=means), means)
        return counts.astype(np.int64) if counts.max(initial=0) < 2.0**63 else counts

    def _normal(self, count: int, means: Floats, sds: Floats) -> Floats:
        result = np.empty(count)
        standard = partial(normals, self._stream)
        for block in blocks(count):
            mean, sd = recycled(means, block), recycled(sds, block)
            result[block] = shifted_and_scaled(standard, mean, sd, (sd > 0) & np.isfinite(mean))
        return result
