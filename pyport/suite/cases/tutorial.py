"""The tutorial from `set.seed(1)` on: its data, its lines and its two bootstraps."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from pyport import R, RRandom, ports
from pyport.suite import data
from pyport.suite.case import Case, Check
from pyport.suite.cases.references import CLOSED_FORM, EACH_REPLICATE, EXACT, published_line

N_BOOT = 10_000
_SOURCES = ("tutorial_data.R", "bootstrap.R")


def _line(rng: RRandom) -> pd.DataFrame:
    line = ports.simulate_line(rng)
    return line.assign(w=ports.simulate_weights(rng, line["x"], line["y"]))


def _start(r: R) -> tuple[RRandom, pd.DataFrame]:
    """Both streams as they stand before the first bootstrap. R keeps its own x, y and w."""
    r.set_seed(1)
    r.eval("line <- simulate_line(); x <- line$x; y <- line$y; w <- simulate_weights(x, y); NULL")
    rng = RRandom(1)
    return rng, _line(rng)


def _skip_bootstrap(rng: RRandom, line: pd.DataFrame) -> None:
    rng.sample(len(line), len(line) * N_BOOT, replace=True, prob=line["w"])


def simulated_data(r: R) -> Iterator[Check]:
    rng = RRandom(1)
    line = _line(rng)
    _skip_bootstrap(rng, line)
    _skip_bootstrap(rng, line)
    simulated = {"line": line, "cosine": ports.simulate_cosine(rng)}
    in_r = r.call("tutorial_data")
    yield Check("R", simulated, in_r, EXACT)
    yield Check("R", {"line": data.line(), "cosine": data.cosine()}, in_r, EXACT)


def _statsmodels_line(line: pd.DataFrame, weighted: bool) -> pd.Series:
    from statsmodels.regression.linear_model import WLS

    design = pd.DataFrame({"(Intercept)": 1.0, "x": line["x"]})
    return WLS(line["y"], design, weights=line["w"] if weighted else 1.0).fit().params


_PUBLISHED = {False: ("2.931684", "1.998586"), True: ("0.5811147", "2.2348140")}


def _lm(r: R, weighted: bool) -> Iterator[Check]:
    line = data.line()
    w = line["w"].to_numpy() if weighted else None
    fit = ports.lm("y ~ x", line, weights=w).coefficients
    in_r = r.call("fit_line", line["x"].to_numpy(), line["y"].to_numpy(), w)
    yield Check("R", fit, in_r, CLOSED_FORM)
    yield Check("statsmodels", fit, _statsmodels_line(line, weighted), CLOSED_FORM)
    yield published_line(fit, *_PUBLISHED[weighted])


def solve(r: R) -> Iterator[Check]:
    line = data.line()
    design, y = np.column_stack([np.ones(len(line)), line["x"]]), line["y"].to_numpy()
    for weighted in (False, True):
        weights = [line["w"].to_numpy()] if weighted else []
        fit = ports.solve_normal_equations(design, y, *weights)
        yield Check("R", fit, r.call("solve_by_hand", design, y, *weights), CLOSED_FORM)
        yield Check("statsmodels", fit, _statsmodels_line(line, weighted).to_numpy(), CLOSED_FORM)
        yield published_line(fit, *_PUBLISHED[weighted])


def bootstrap_rows(r: R) -> Iterator[Check]:
    rng, line = _start(r)
    numbers = np.arange(1, len(line) + 1)
    drawn = ports.weighted_bootstrap(lambda x, y: x, numbers, numbers, line["w"], N_BOOT, rng)
    rows = drawn.replicates
    # A million rows would swell the recordings. A change in any one changes its resample's sum.
    in_r = r.eval(
        """rows <- bootstrap_rows(w, n_boot)
        list(first = rows[1:20, ], sums = as.integer(rows %*% seq_along(w)))""",
        n_boot=N_BOOT,
    )
    python = {"first": rows[:20].astype(int), "sums": (rows @ numbers).astype(int)}
    yield Check("R", python, in_r, EXACT)


def bootstrap_lm(r: R) -> Iterator[Check]:
    rng, line = _start(r)
    result = ports.bootstrap_lm(line["x"], line["y"], line["w"], n_boot=N_BOOT, rng=rng)
    in_r = r.eval("replicates <- bootstrap_lm(x, y, w, n_boot); replicates", n_boot=N_BOOT)
    yield Check("R", result.replicates, in_r, EACH_REPLICATE)
    bounds = r.eval("t(apply(replicates, 2, quantile, c(0.025, 0.975), names = FALSE))")
    yield Check("R", result.confint().to_numpy(), bounds, EACH_REPLICATE)
    yield published_line(result.mean, "0.5911279", "2.2329383")


def svm(r: R) -> Iterator[Check]:
    x, y = data.line()[["x", "y"]].to_numpy().T
    fit = ports.svm(x, y, kernel="linear", scale=False).coefficients
    yield Check("R", fit, r.call("fit_svm_line", x, y), CLOSED_FORM)
    yield published_line(fit, "2.161523", "2.099636")


def bootstrap_svm(r: R) -> Iterator[Check]:
    rng, line = _start(r)
    _skip_bootstrap(rng, line)
    result = ports.bootstrap_svm(line["x"], line["y"], line["w"], N_BOOT, rng, n_jobs=2)
    in_r = r.eval("bootstrap_rows(w, n_boot); bootstrap_svm(x, y, w, n_boot)", n_boot=N_BOOT)
    yield Check("R", result.replicates, in_r, EACH_REPLICATE)
    yield published_line(result.mean, "-0.07622334", "2.38518737")


CASES = (
    Case("simulated-data", "The tutorial's data and weights", simulated_data, _SOURCES),
    Case("lm", "The tutorial's line", lambda r: _lm(r, False), ("least_squares.R",)),
    Case("lm-weighted", "Its weighted line", lambda r: _lm(r, True), ("least_squares.R",)),
    Case("solve", "Both lines from the normal equations", solve, ("least_squares.R",)),
    Case("bootstrap-rows", "The rows of 10,000 weighted resamples", bootstrap_rows, _SOURCES),
    Case("bootstrap-lm", "10,000 bootstrap lm fits", bootstrap_lm, _SOURCES),
    Case("svm", "The tutorial's linear svm", svm, ("support_vectors.R",)),
    Case("bootstrap-svm", "10,000 bootstrap svm fits", bootstrap_svm, _SOURCES),
)
