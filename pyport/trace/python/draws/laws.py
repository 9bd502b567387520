"""What each of Python's functions asks for, in the terms of runtime/r/draws.R.

An entry takes the function's own arguments, and gives the law and its parameters.
"""

from collections.abc import Callable
from typing import Any

Law = tuple[str, dict[str, Any]]
Table = dict[str, Callable[..., Law]]


def _law(name: str, **parameters: Any) -> Law:
    return name, parameters


def _span(low: Any, high: Any) -> Law:
    import numpy as np

    return _law("uniform", location=low, scale=np.subtract(high, low))


def _unit(*_: Any, **__: Any) -> Law:
    return _law("uniform")


def _standard(*_: Any, **__: Any) -> Law:
    return _law("normal")


def _lognormal(s: Any, loc: Any = 0, scale: Any = 1) -> Law:
    import numpy as np

    return _law("" if np.any(loc) else "lognormal", meanlog=np.log(scale), sdlog=s)


def _hypergeometric(M: Any, n: Any, N: Any) -> Law:
    import numpy as np

    return _law("hypergeometric", good=n, bad=np.subtract(M, n), taken=N)


# Of `Generator` and `RandomState`.
NUMPY: Table = {
    **dict.fromkeys(("random", "random_sample", "rand"), _unit),
    **dict.fromkeys(("standard_normal", "randn"), _standard),
    "normal": lambda loc=0, scale=1, size=None: _law("normal", location=loc, scale=scale),
    "uniform": lambda low=0, high=1, size=None: _span(low, high),
    "exponential": lambda scale=1, size=None: _law("exponential", scale=scale),
    "standard_exponential": lambda *_, **__: _law("exponential"),
    "gamma": lambda shape, scale=1, size=None: _law("gamma", shape=shape, scale=scale),
    "standard_gamma": lambda shape, *_, **__: _law("gamma", shape=shape),
    "lognormal": lambda mean=0, sigma=1, size=None: _law("lognormal", meanlog=mean, sdlog=sigma),
    "weibull": lambda a, size=None: _law("weibull", shape=a),
    "logistic": lambda loc=0, scale=1, size=None: _law("logistic", location=loc, scale=scale),
    "standard_cauchy": lambda size=None: _law("cauchy"),
    "beta": lambda a, b, size=None: _law("beta", shape1=a, shape2=b),
    "chisquare": lambda df, size=None: _law("chi-squared", df=df),
    "noncentral_chisquare": lambda df, nonc, size=None: _law("chi-squared", df=df, ncp=nonc),
    "standard_t": lambda df, size=None: _law("t", df=df),
    "f": lambda dfnum, dfden, size=None: _law("F", df1=dfnum, df2=dfden),
    "binomial": lambda n, p, size=None: _law("binomial", trials=n, prob=p),
    "poisson": lambda lam=1, size=None: _law("poisson", **{"lambda": lam}),
    "geometric": lambda p, size=None: _law("geometric", prob=p),
    "negative_binomial": lambda n, p, size=None: _law("negative binomial", successes=n, prob=p),
    "hypergeometric": lambda ngood, nbad, nsample, size=None: _law(
        "hypergeometric", good=ngood, bad=nbad, taken=nsample
    ),
    "multinomial": lambda n, pvals, size=None: _law("multinomial", trials=n, weights=pvals),
    "multivariate_normal": lambda mean, cov, *_, **__: _law(
        "multivariate normal", means=mean, covariance=cov
    ),
}

# Of `random.Random`.
STANDARD_LIBRARY: Table = {
    "random": _unit,
    "uniform": lambda a, b: _span(a, b),
    **dict.fromkeys(
        ("gauss", "normalvariate"), lambda mu=0, sigma=1: _law("normal", location=mu, scale=sigma)
    ),
    "expovariate": lambda lambd=1: _law("exponential", scale=1 / lambd),
    "gammavariate": lambda alpha, beta: _law("gamma", shape=alpha, scale=beta),
    "lognormvariate": lambda mu, sigma: _law("lognormal", meanlog=mu, sdlog=sigma),
    "weibullvariate": lambda alpha, beta: _law("weibull", shape=beta, scale=alpha),
    "betavariate": lambda alpha, beta: _law("beta", shape1=alpha, shape2=beta),
    "binomialvariate": lambda n=1, p=0.5: _law("binomial", trials=n, prob=p),
}


def _placed(law: str, **names: str) -> Callable[..., Law]:
    """The entry for a scipy law with a location and scale. `names` maps its shapes to R's."""
    return lambda loc=0, scale=1, **shapes: _law(
        law, location=loc, scale=scale, **{names[name]: own for name, own in shapes.items()}
    )


# Of `scipy.stats`, with all arguments by name. The `loc` of a count is added afterwards.
SCIPY: Table = {
    "norm": _placed("normal"),
    "uniform": _placed("uniform"),
    "expon": _placed("exponential"),
    "gamma": _placed("gamma", a="shape"),
    "weibull_min": _placed("weibull", c="shape"),
    "logistic": _placed("logistic"),
    "cauchy": _placed("cauchy"),
    "beta": _placed("beta", a="shape1", b="shape2"),
    "chi2": _placed("chi-squared", df="df"),
    "ncx2": _placed("chi-squared", df="df", nc="ncp"),
    "t": _placed("t", df="df"),
    "nct": _placed("t", df="df", nc="ncp"),
    "f": _placed("F", dfn="df1", dfd="df2"),
    "lognorm": _lognormal,
    "binom": NUMPY["binomial"],
    "bernoulli": lambda p: _law("binomial", trials=1, prob=p),
    "poisson": lambda mu: NUMPY["poisson"](mu),
    "geom": NUMPY["geometric"],
    "nbinom": NUMPY["negative_binomial"],
    "hypergeom": _hypergeometric,
}
