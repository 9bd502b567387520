"""The ports beside R and Python peers on the same work, and at ten times the size.

python benchmarks/ports.py [svm]
"""

import sys
import time
import warnings
from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from sklearn.naive_bayes import GaussianNB
from statsmodels.nonparametric.kernel_regression import KernelReg
from timing import Timed, best_in_r, best_of, duration, extra_megabytes, print_machine, print_table
from tqdm import tqdm

from pyport import R, RRandom, assert_parity, ports
from pyport.ports.support_vectors.solver import solve
from pyport.suite import data
from pyport.suite.case import R_PACKAGES, R_REFERENCE
from pyport.suite.cases.references import EACH_REPLICATE

Work = Callable[[], Any]
Row = list[str]

BANDWIDTH = 0.5
# One call for each algorithm, and the last two for parameters that differ between draws.
GENERATORS: list[tuple[str, dict[str, Any]]] = [
    ("rexp", {"rate": 1}),
    *[("rgamma", {"shape": shape}) for shape in (0.5, 1, 3, 50)],
    ("rbinom", {"size": 20, "prob": 0.3}),
    ("rbinom", {"size": 1000, "prob": 0.4}),
    ("rpois", {"lambda": 4}),
    ("rpois", {"lambda": 10}),
    ("rbinom", {"size": 1, "prob": np.linspace(0, 1, 1000)}),
    ("rpois", {"lambda": np.linspace(1, 30, 1000)}),
]

# Plain R loops with nothing to spare: one formula fit for each query, or one bare solver call.
LOCAL_LM = """vapply(queries, function(q) {
    d <- x - q
    coef(lm(y ~ d, weights = exp(-0.5 * (d / h)^2)))[[1]]
}, 0)"""
LOCAL_LM_WFIT = """vapply(queries, function(q) {
    d <- x - q
    lm.wfit(cbind(1, d), y, exp(-0.5 * (d / h)^2))$coefficients[[1]]
}, 0)"""
BOOTSTRAP_LM_FIT = """set.seed(1)
weighted_bootstrap(function(x, y) .lm.fit(cbind(1, x), y)$coefficients, x, y, w, 10000)"""


def line(copies: int = 1) -> dict[str, Any]:
    return {name: np.tile(data.line()[name], copies) for name in "xyw"}


def curve(n: int) -> dict[str, Any]:
    rng = RRandom(1)
    x = rng.runif(n, -6, 6)
    return {"x": x, "y": 2 * np.cos(x) + rng.rnorm(n, sd=0.5), "queries": np.linspace(-6, 6, n)}


def rings(n: int) -> dict[str, Any]:
    x, queries = RRandom(1).runif(4 * n, -2, 2).reshape(2, n, 2)
    outer = np.hypot(*x.T) > 1.5
    return {"x": x, "y": (outer != outer[0]).astype(int), "queries": queries}


def clouds(n: int) -> dict[str, Any]:
    rng, y = RRandom(1), np.arange(n) % 3
    return {"x": rng.rnorm(10 * n).reshape(n, 10) + y[:, None] / 2, "y": y, "w": rng.runif(n)}


def bootstrap_lm(x: Any, y: Any, w: Any, n_boot: int = 10_000) -> Work:
    return lambda: ports.bootstrap_lm(x, y, w, n_boot, 1, progress=False).replicates


def bootstrap_svm(x: Any, y: Any, w: Any, n_boot: int = 10_000) -> Work:
    return lambda: ports.bootstrap_svm(x, y, w, n_boot, 1, n_jobs=2, progress=False).replicates


def local_regression(x: Any, y: Any, queries: Any) -> Work:
    return lambda: ports.lwr(x, y, queries, BANDWIDTH)


def local_classification(x: Any, y: Any, queries: Any) -> Work:
    return lambda: ports.LocallyWeightedClassifier(BANDWIDTH).fit(x, y).predict_proba(queries)


def naive_bayes(x: Any, y: Any, w: Any) -> Work:
    return lambda: ports.predict_weighted_naive_bayes(ports.weighted_naive_bayes(x, y, w), x).values


def estimator(x: Any, y: Any, w: Any, kind: Any = ports.WeightedNaiveBayes) -> Work:
    return lambda: kind().fit(x, y, sample_weight=w).predict_proba(x)


def rnorm(n: int) -> Work:
    return lambda: RRandom(1).rnorm(n)


def race(work: str, ours: Timed, peer: str, theirs: Timed, **close: Any) -> Row:
    assert_parity(ours.result, theirs.result, **(close or {"rtol": 1e-9}))
    ratio = theirs.seconds / ours.seconds
    return [work, duration(ours.seconds), peer, duration(theirs.seconds), f"{ratio:.1f}x"]


def svm_race(r: R) -> Row:
    r.eval("NULL", **line())
    ours = best_of(2, bootstrap_svm(**line()))
    in_r = best_in_r(2, r, "set.seed(1); bootstrap_svm(x, y, w, 10000)")
    return race("10,000 bootstrap svm, 2 threads", ours, "R, svm loop", in_r, **EACH_REPLICATE)


def svm_profile(r: R, count: int = 1000) -> list[Row]:
    """The processor time of one replicate, and the speed-up if two cores did nothing else.

    libsvm stops at a tolerance, so only the same iterations give e1071's replicates.
    """
    r.eval("NULL", **(given := line()))
    x, y, w = given.values()
    drawn = RRandom(1).sample(len(y), len(y) * count, replace=True, prob=w).reshape(count, -1) - 1
    resamples = [(x[rows, None], y[rows]) for rows in drawn]
    options = {"kernel": "linear", "C": 1.0, "epsilon": 0.1, "tol": 0.001, "cache_size": 40.0}

    def seconds(work: Work) -> float:
        start = time.process_time()
        work()
        return time.process_time() - start

    def solving(most: int) -> Work:
        return lambda: [solve(*resample, False, max_iter=most, **options) for resample in resamples]

    works = [lambda: ports.bootstrap_svm(x, y, w, count, 1, progress=False), *map(solving, (-1, 1))]
    timing = f"set.seed(1); sum(system.time(bootstrap_svm(x, y, w, {count}))[1:2])"
    rounds = [[r.eval(timing), *map(seconds, works)] for _ in range(3)]
    in_r, whole, solver, set_up = np.min(rounds, axis=0)
    parts = {
        "R's svm loop": in_r,
        "bootstrap_svm": whole,
        "of which libsvm": solver,
        "of which its iterations after the first": solver - set_up,
    }
    return [
        [name, duration(own / count), f"{2 * in_r / own:.1f}x" if own != in_r else ""]
        for name, own in parts.items()
    ]


def races(r: R) -> Iterator[Row]:
    r.eval("NULL", **line(), h=BANDWIDTH)
    work, ours = "10,000 bootstrap lm, n = 100", best_of(5, bootstrap_lm(**line()))
    in_r = best_in_r(2, r, "set.seed(1); bootstrap_lm(x, y, w, 10000)")
    yield race(work, ours, "R, lm loop", in_r, **EACH_REPLICATE)
    in_r = best_in_r(3, r, BOOTSTRAP_LM_FIT)
    yield race(work, ours, "R, .lm.fit loop", in_r, **EACH_REPLICATE)

    yield svm_race(r)

    given = curve(1000)
    r.eval("NULL", **given)
    work, ours = "local regression, 1,000 x 1,000", best_of(10, local_regression(**given))
    yield race(work, ours, "R, lm loop", best_in_r(3, r, LOCAL_LM))
    yield race(work, ours, "R, lm.wfit loop", best_in_r(3, r, LOCAL_LM_WFIT))
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # about an unused seed
        smoother = KernelReg(given["y"], given["x"], "c", "ll", bw=[BANDWIDTH])
    yield race(work, ours, "KernelReg", best_of(5, lambda: smoother.fit(given["queries"])[0]))

    r.eval("NULL", **rings(1000))
    ours = best_of(10, local_classification(**rings(1000)))
    in_r = best_in_r(3, r, "local_classification(x, y, queries, h)")
    yield race("local classification, 1,000 x 1,000", ours, "R loop", in_r)

    given = clouds(100_000)
    r.eval("NULL", **given)
    in_r = best_in_r(3, r, "predict_naive_bayes(fit_naive_bayes(x, y, w), x)")
    in_sklearn = best_of(5, estimator(**given, kind=GaussianNB))
    for name, port in [("functions", naive_bayes), ("estimator", estimator)]:
        work, ours = f"naive Bayes {name}, 100,000 x 10", best_of(5, port(**given))
        yield race(work, ours, "R", in_r)
        # GaussianNB divides by n, not n - 1, which moves a posterior by about 1e-5 at this size.
        yield race(work, ours, "GaussianNB", in_sklearn, rtol=0, atol=1e-4)

    in_r = best_in_r(3, r, "set.seed(1); rnorm(1e7)")
    yield race("rnorm, 10 million", best_of(3, rnorm(10**7)), "R", in_r, exact=True)


def generator(r: R, name: str, parameters: dict[str, Any]) -> Row:
    r.eval("NULL", **parameters)
    in_r = best_in_r(5, r, f"set.seed(1); {name}(1e6, {', '.join(parameters)})")
    ours = best_of(5, lambda: getattr(RRandom(1), name)(10**6, **parameters))
    assert_parity(ours.result, in_r.result, exact=True)
    shown = (f"{key} {'varying' if np.ndim(value) else value}" for key, value in parameters.items())
    times = [duration(ours.seconds), duration(in_r.seconds), f"{ours.seconds / in_r.seconds:.1f}x"]
    return [", ".join([name, *shown]), *times]


def growth(name: str, small: Work, large: Work, job: int) -> Row:
    """The large job between two halves of as much work in small jobs.

    Both sides then last about as long, so changes in the machine's speed weigh on them alike.
    """

    def half() -> float:
        return sum(best_of(1, small).seconds for _ in range(job // 2))

    rounds: list[tuple[float, float]] = []
    while len(rounds) < 5 and sum(seconds for _, seconds in rounds) < 8:
        before, seconds, after = half(), best_of(1, large).seconds, half()
        rounds.append((seconds / (before + after) * job, seconds))
    grew, seconds = np.median(rounds, axis=0)
    megabytes = extra_megabytes(large)
    return [name, duration(seconds), f"{job}x", f"{grew:.1f}x", f"{megabytes:.0f} MB"]


def growths() -> Iterator[Row]:
    for name, port in [("lm", bootstrap_lm), ("svm", bootstrap_svm)]:
        large = port(**line(), n_boot=100_000)
        yield growth(f"100,000 bootstrap {name}, n = 100", port(**line()), large, 10)
    # From 100 rows to 1,000, R's sample changes to Walker's method, which is slower for each draw.
    for copies, n_boot in [(10, 10_000), (100, 1000)]:
        small, large = (bootstrap_lm(**line(k), n_boot=n_boot) for k in (copies // 10, copies))
        yield growth(f"{n_boot:,} bootstrap lm, n = {100 * copies:,}", small, large, 10)
    for name, local, make, size, job in [
        ("local regression, 10,000 x 10,000", local_regression, curve, 1000, 100),
        ("local classification, 10,000 x 10,000", local_classification, rings, 1000, 100),
        ("naive Bayes functions, 1,000,000 x 10", naive_bayes, clouds, 100_000, 10),
        ("naive Bayes estimator, 1,000,000 x 10", estimator, clouds, 100_000, 10),
    ]:
        yield growth(name, local(**make(size)), local(**make(10 * size)), job)
    yield growth("rnorm, 100 million", rnorm(10**7), rnorm(10**8), 10)


def main() -> None:
    with R(packages=R_PACKAGES, timeout=600) as r:
        for name in ("bootstrap.R", "naive_bayes.R", "local_learning.R"):
            r.source(R_REFERENCE / name)
        print_machine(r)
        print_table(["One svm replicate", "Processor time", "Most on two cores"], svm_profile(r))
        is_svm_only = sys.argv[1:] == ["svm"]
        rows = [svm_race(r)] if is_svm_only else [*tqdm(races(r), leave=False, disable=None)]
        print_table(["Work", "pyport", "Peer", "Peer's time", "Speed-up"], rows)
        if is_svm_only:
            return
        rows = [generator(r, *call) for call in tqdm(GENERATORS, leave=False, disable=None)]
        print_table(["A million draws", "pyport", "R", "pyport / R"], rows)
    rows = list(tqdm(growths(), "at ten times the size", leave=False, disable=None))
    print_table(["Work", "Time", "Job grew", "Time grew", "Extra memory"], rows)


if __name__ == "__main__":
    main()
