"""The suite must go red for the mistakes that ports are known for."""

import numpy as np
import pytest

from pyport import ports
from pyport.suite.cases import CASES
from pyport.suite.runner import run_case


def ignoring_weights(position):
    def breakage(port):
        def broken(*args, **kwargs):
            kwargs.pop("weights", None)
            return port(*args[:position], **kwargs)

        return broken

    return breakage


def dividing_by_n(port):
    return lambda x, *args, **kwargs: port(x, *args, **kwargs) * (len(x) - 1) / len(x)


def squaring_the_bandwidth(port):
    return lambda *args, bandwidth, **kwargs: port(*args, bandwidth=np.square(bandwidth), **kwargs)


def one_draw_late(position):
    def breakage(port):
        def broken(*args, **kwargs):
            (kwargs.get("rng") or args[position]).runif(1)
            return port(*args, **kwargs)

        return broken

    return breakage


@pytest.mark.parametrize(
    ("case_name", "port", "breakage"),
    [
        ("lm-weighted", "lm", ignoring_weights(2)),
        ("solve", "solve_normal_equations", ignoring_weights(2)),
        ("weighted-moments", "wtd_mean", ignoring_weights(1)),
        ("naive-bayes", "weighted_naive_bayes", ignoring_weights(2)),
        ("weighted-moments", "wtd_var", dividing_by_n),
        ("gaussian-mle", "variance", dividing_by_n),
        ("kernel-weights", "kernel_weights", squaring_the_bandwidth),
        ("lwr-mtcars", "lwr", squaring_the_bandwidth),
        ("simulated-data", "simulate_cosine", one_draw_late(0)),
        ("bootstrap-rows", "weighted_bootstrap", one_draw_late(5)),
        ("bootstrap-classifier", "bootstrap_svm", one_draw_late(4)),
    ],
    ids=lambda value: value if isinstance(value, str) else value.__qualname__.partition(".")[0],
)
def test_a_broken_port_differs(r, monkeypatch, case_name, port, breakage):
    (case,) = (case for case in CASES if case.name == case_name)
    assert run_case(case, r).verdict == "ok"
    monkeypatch.setattr(ports, port, breakage(getattr(ports, port)))
    assert run_case(case, r).verdict == "differ"
