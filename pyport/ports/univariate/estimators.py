"""Closed-form estimators: maximum likelihood, maximum a posteriori and a Gaussian posterior."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from pyport.ports.arguments import as_count, as_number, as_positive, as_vector
from pyport.ports.arithmetic import mean, squares_about_mean, total


@dataclass(frozen=True)
class Gaussian:
    mean: float
    variance: float

    @property
    def sd(self) -> float:
        return math.sqrt(self.variance)


def variance(x: Any, unbiased: bool = True) -> float:
    """The sum of squares about the mean, over n - 1 as in R's `var`, or else over n."""
    values = as_vector("x", x)
    if unbiased and len(values) < 2:
        raise ValueError("x has one value; the unbiased variance takes at least two")
    return float(squares_about_mean(values) / (len(values) - bool(unbiased)))


def gaussian_mle(x: Any) -> Gaussian:
    """The Gaussian under which `x` is most likely. Its variance is the biased one."""
    return Gaussian(float(mean(as_vector("x", x))), variance(x, unbiased=False))


def gaussian_log_likelihood(x: Any, mean: float, sd: float) -> float:
    z = (as_vector("x", x) - as_number("mean", mean)) / as_positive("sd", sd)
    return float(-total(z**2) / 2 - len(z) * (math.log(sd) + math.log(2 * math.pi) / 2))


def binomial_mle(successes: int, trials: int) -> float:
    """The success probability k / n."""
    k, n = _outcome(successes, as_count("trials", trials))
    return k / n


def bernoulli_mle(x: Any) -> float:
    """The success probability, from a sequence of zeros and ones."""
    values = as_vector("x", x)
    if not np.isin(values, (0, 1)).all():
        raise ValueError("x must hold only 0 and 1, or booleans; for counts use binomial_mle")
    return float(values.mean())


def beta_binomial_map(successes: int, trials: int, alpha: float, beta: float) -> float:
    """The mode of the success probability's posterior under a Beta(alpha, beta) prior.

    It is 0 or 1 where the posterior density is highest at that end.
    """
    k, n = _outcome(successes, trials)
    rising = k - 1 + as_positive("alpha", alpha)
    falling = n - k - 1 + as_positive("beta", beta)
    if rising > 0 and falling > 0:
        return rising / (rising + falling)
    if rising == falling == 0 or (rising < 0 and falling < 0):
        raise ValueError(
            f"with no trials, alpha={alpha} and beta={beta} give a posterior that is flat or "
            "peaks at both ends, so it has no single mode"
        )
    return 0.0 if rising < falling else 1.0


def _outcome(successes: int, trials: int) -> tuple[int, int]:
    k, n = as_count("successes", successes, minimum=0), as_count("trials", trials, minimum=0)
    if k > n:
        raise ValueError(f"successes ({k}) cannot exceed trials ({n})")
    return k, n


def gaussian_posterior(x: Any, sd: float, prior_mean: float, prior_sd: float) -> Gaussian:
    """The posterior of the mean of Gaussian data whose `sd` is known, under a Gaussian prior."""
    values = as_vector("x", x)
    error = as_positive("sd", sd) / math.sqrt(len(values))
    spread = math.hypot(error, as_positive("prior_sd", prior_sd))
    of_data, of_prior = (prior_sd / spread) ** 2, (error / spread) ** 2
    centre = of_data * float(mean(values)) + of_prior * as_number("prior_mean", prior_mean)
    return Gaussian(centre, (error * (prior_sd / spread)) ** 2)
