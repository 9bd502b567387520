"""The closed-form estimators, beside R's searches and integrals."""

from collections.abc import Iterator

from pyport import R, ports
from pyport.suite.case import Case, Check
from pyport.suite.cases.references import CLOSED_FORM, dataset

_SOURCES = ("estimators.R",)
_SEARCHED = {"rtol": 1e-9}  # R's side is numerical, and good to about 11 digits


def gaussian(r: R) -> Iterator[Check]:
    x = dataset(r, "mtcars")["mpg"].to_numpy()
    fit = ports.gaussian_mle(x)
    python = {
        "mean": fit.mean,
        "sd": fit.sd,
        "log_likelihood": ports.gaussian_log_likelihood(x, fit.mean, fit.sd),
        "biased_variance": ports.variance(x, unbiased=False),
        "unbiased_variance": ports.variance(x),
    }
    yield Check("R", python, r.call("gaussian_fit", x), _SEARCHED)


def binomial(r: R) -> Iterator[Check]:
    for outcome in [(7, 20), (0, 5), (5, 5), (1, 1000)]:
        yield Check("R", ports.binomial_mle(*outcome), r.call("binomial_fit", *outcome), _SEARCHED)
    manual = dataset(r, "mtcars")["am"].to_numpy()
    yield Check("R", ports.bernoulli_mle(manual), r.call("bernoulli_fit", manual), _SEARCHED)


def beta_binomial(r: R) -> Iterator[Check]:
    interior = [(7, 20, 6, 6), (0, 10, 6, 6), (3, 4, 0.5, 0.5), (0, 0, 2, 5)]
    at_an_end = [(0, 10, 1, 1), (0, 10, 0.5, 0.5), (10, 10, 3, 1), (10, 10, 2, 0.3)]
    for problem in [*interior, *at_an_end]:
        in_r = r.call("beta_binomial_mode", *problem)
        yield Check("R", ports.beta_binomial_map(*problem), in_r, _SEARCHED)
    modes = [ports.beta_binomial_map(k, 20, alpha=6, beta=6) for k in range(21)]
    yield Check("published", modes, [(k + 5) / (20 + 10) for k in range(21)], CLOSED_FORM)


def posterior(r: R) -> Iterator[Check]:
    x = dataset(r, "mtcars")["mpg"].to_numpy()
    for sample, prior_sd in [(x, 5.0), (x[:2], 5.0), (x, 0.1)]:
        result = ports.gaussian_posterior(sample, sd=6.0, prior_mean=10.0, prior_sd=prior_sd)
        in_r = r.call("posterior_of_mean", sample, 6.0, 10.0, prior_sd)
        yield Check("R", {"mean": result.mean, "variance": result.variance}, in_r, _SEARCHED)


CASES = (
    Case("gaussian-mle", "Gaussian maximum likelihood and both variances", gaussian, _SOURCES),
    Case("binomial-mle", "Binomial and Bernoulli maximum likelihood", binomial, _SOURCES),
    Case("beta-binomial-map", "The Beta-binomial mode, at the ends too", beta_binomial, _SOURCES),
    Case("gaussian-posterior", "The posterior of a Gaussian mean", posterior, _SOURCES),
)
