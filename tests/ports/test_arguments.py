import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from pyport import ports

X, Y, W, CLASSES = [1.0, 2, 4, 7], [1.0, 3, 2, 6], [1.0, 2, 1, 3], list("aabb")
BOOT = {"n_boot": 5, "rng": 2}


def naive_bayes(x, y, w):
    model = ports.weighted_naive_bayes(x, CLASSES[: len(y)], w)
    return ports.predict_weighted_naive_bayes(model, x).to_numpy()


def estimator(x, y, w):
    return ports.WeightedNaiveBayes().fit(np.array(x, float)[:, None], CLASSES, w).means_


# Each port as a function of x, y and weights, with its names for the weights and for x.
WEIGHTED = {
    "lm": (lambda x, y, w: ports.lm("y ~ x", {"x": x, "y": y}, w).coefficients, "weights", "data"),
    "solve": (ports.solve_normal_equations, "weights", "X"),
    "wtd_mean": (lambda x, y, w: ports.wtd_mean(x, w), "weights", "x"),
    "wtd_var": (lambda x, y, w: ports.wtd_var(x, w), "weights", "x"),
    "bootstrap_lm": (lambda *data: ports.bootstrap_lm(*data, **BOOT).mean, "w", "x"),
    "bootstrap_svm": (lambda *data: ports.bootstrap_svm(*data, **BOOT).mean, "w", "x"),
    "bootstrap": (lambda *data: ports.weighted_bootstrap(np.dot, *data, **BOOT).mean, "w", "x"),
    "naive_bayes": (naive_bayes, "w", "x_train"),
    "estimator": (estimator, "sample_weight", None),
}
UNWEIGHTED = {
    "svm": (lambda x, y, w: ports.svm(x, y).fitted_values, None, "x"),
    "lwr": (lambda x, y, w: ports.lwr(x, y, x), None, "x"),
    "select_bandwidth": (lambda x, y, w: ports.select_bandwidth(x, y).errors, None, "x"),
}
PORTS = WEIGHTED | UNWEIGHTED


@pytest.mark.parametrize("port", WEIGHTED)
@pytest.mark.parametrize(
    ("weights", "complaint"),
    [
        ([1, -1, 1, 1], "has negative"),
        ([1, np.nan, 1, 1], "has NaN"),
        (pd.Series([1, np.nan, 1, 1]), "has NaN"),
        ([1, np.inf, 1, 1], "has infinite"),
        ([0, 0, 0, 0], "is all zero"),
        ([1, 1], "has length 2"),
        ([], "is empty"),
        (np.ones((2, 2)), "must be a vector"),
    ],
)
def test_bad_weights_are_named(port, weights, complaint):
    call, name, _ = WEIGHTED[port]
    with pytest.raises(ValueError, match=f"^{name} {complaint}"):
        call(X, Y, weights)


@pytest.mark.parametrize("port", [port for port in PORTS if port != "estimator"])
def test_empty_data_is_named(port):
    call, _, name = PORTS[port]
    with pytest.raises(ValueError, match=f"^{name} is empty"):
        call([], [], None)


@pytest.mark.parametrize("port", sorted(PORTS.keys() - {"estimator", "wtd_mean", "wtd_var"}))
def test_mismatched_lengths_are_named(port):
    with pytest.raises(
        ValueError, match=r"^y(_train)? has length 3|^data has columns of different"
    ):
        PORTS[port][0](X, Y[:3], None)


def read_only(values):
    array = np.array(values)
    array.flags.writeable = False
    return array


@pytest.mark.parametrize("port", PORTS)
@pytest.mark.parametrize(
    "container",
    [tuple, read_only, np.int32, lambda v: pd.Series(v, index=[9, 3, 5, 0], dtype="Float64")],
)
def test_any_container_will_do_and_none_is_written_to(port, container):
    call = PORTS[port][0]
    np.testing.assert_array_equal(call(*map(container, (X, Y, W))), call(X, Y, W))


@pytest.mark.parametrize("bandwidth", [0, -1.0, np.nan, np.inf, [1, 2], "wide", None])
@pytest.mark.parametrize(
    "call",
    [
        lambda h: ports.kernel_weights(1.0, X, bandwidth=h),
        lambda h: ports.lwr(X, Y, 1.0, bandwidth=h),
        lambda h: ports.LocallyWeightedRegressor(h).fit(np.c_[X], Y),
        lambda h: ports.LocallyWeightedClassifier(h).fit(np.c_[X], CLASSES),
    ],
)
def test_a_bad_bandwidth_is_named(call, bandwidth):
    with pytest.raises((ValueError, TypeError), match="bandwidth"):
        call(bandwidth)


@pytest.mark.parametrize(
    ("call", "complaint"),
    [
        (lambda: ports.lm("y ~ log(x - 1)", {"x": X, "y": Y}), r"log\(x - 1\) has infinite"),
        (lambda: ports.lm("y ~ x", {"x": [None] * 4, "y": Y}), "data has no row without"),
        (lambda: ports.lm("y ~ x", {"x": X, "y": Y}, "w"), "weights names 'w'"),
        (lambda: ports.lm("y ~ x", np.eye(2)), "data must be a DataFrame"),
        (lambda: ports.lm(X, Y), "formula must be a string"),
        (lambda: ports.lm("y ~ x", {"x": X, "y": Y}).confint(95), "level must"),
        (lambda: ports.lm("y ~ x", {"x": X, "y": Y}).predict(interval="wide"), "interval must"),
        (lambda: ports.wtd_mean(["1", "2"]), "x must hold real numbers"),
        (lambda: ports.wtd_mean(pd.Categorical([1, 2])), "x must hold numbers"),
        (lambda: ports.wtd_var(X, method="ml"), "method must be one of"),
        (lambda: ports.svm(X, Y, kernel="rbf"), "kernel must be one of"),
        (lambda: ports.svm(X, Y, cost=0), "cost must be greater"),
        (lambda: ports.svm(X, Y, scale=[True, False]), "scale must be"),
        (lambda: ports.svm(X, Y).predict([[1, 2]]), "newdata has 2 columns"),
        (lambda: ports.bootstrap_lm(X, Y, n_boot=0), "n_boot must be"),
        (lambda: ports.bootstrap_lm(X, Y, rng=np.random.default_rng()), "rng must be an RRandom"),
        (lambda: ports.bootstrap_svm(X, Y, C=2), "'C'"),
        (lambda: ports.weighted_naive_bayes(X, ["a", "a", np.nan, "b"]), "y_train has missing"),
        (
            lambda: ports.predict_weighted_naive_bayes(
                ports.weighted_naive_bayes(X, CLASSES), X, type="class"
            ),
            "type must be one of",
        ),
        (lambda: ports.lwr(X, Y, np.nan), "query has missing"),
        (lambda: ports.lwr(X, Y, 1, degree=3), "degree must be one of"),
        (lambda: ports.select_bandwidth(X, Y, [1, 0]), "candidates must be"),
        (lambda: ports.variance([1]), "x has one value"),
        (lambda: ports.binomial_mle(5, 4), "successes .* cannot exceed"),
        (lambda: ports.binomial_mle(0, 0), "trials must be"),
        (lambda: ports.bernoulli_mle([0, 2]), "x must hold only 0 and 1"),
        (lambda: ports.beta_binomial_map(1, 2, 0, 1), "alpha must be greater"),
        (lambda: ports.gaussian_posterior(X, 1, 0, -1), "prior_sd must be greater"),
    ],
)
def test_other_bad_arguments_are_named(call, complaint):
    with pytest.raises((ValueError, TypeError), match=complaint):
        call()


def test_importing_the_ports_loads_nothing_heavy_that_they_may_not_need():
    code = "import sys; from pyport import ports; print(*sys.modules)"
    loaded = subprocess.run(
        [sys.executable, "-c", code], capture_output=True, text=True, check=True
    )
    modules = set(loaded.stdout.split())
    assert "pyport.ports" in modules
    assert not modules & {"sklearn", "statsmodels", "matplotlib", "pyport.session"}
