import subprocess
import sys

import numpy as np
import pytest

from pyport import PyportError, assert_parity


def nested(depth):
    value = 1.0
    for _ in range(depth):
        value = {"a": value}
    return value


def test_value_at_the_depth_limit_crosses_and_compares(r):
    assert assert_parity(nested(100), r.call("identity", nested(100))).values_compared == 1
    with pytest.raises(PyportError, match="100 levels"):
        r.call("identity", nested(101))


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("x <- 1; for (i in 1:5000) x <- list(x); x", "100 levels"),
        ("x <- 1; for (i in 1:60) x <- list(x, x); x", "nested parts"),
        ("1:3e9", "bytes"),
        ("rep(list(numeric(1e6)), 1000)", "bytes"),
        ("rep(strrep('x', 1e6), 1e4)", "bytes"),
    ],
)
def test_r_refuses_answers_past_the_limits(r, code, words):
    r.timeout = 30
    with pytest.raises(PyportError, match=words):
        r.eval(code)
    assert r.eval("1") == 1


def test_python_values_past_the_limits_are_refused_under_caps_on_memory_and_time():
    program = """
import resource
import numpy as np, pandas as pd
from pyport import R, PyportError, compare
r = R()
resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000, 1_500_000_000))
resource.setrlimit(resource.RLIMIT_CPU, (20, 20))
loop = []; loop.append(loop)
cell = np.empty(1, object); cell[0] = {"again": cell}
deep = doubling = [1.0]
for _ in range(100_000): deep = [deep]
for _ in range(60): doubling = [doubling, doubling]
huge = np.broadcast_to(1.0, 10**10)
too_large = [huge, pd.Series(huge, copy=False), range(10**12), [np.zeros(10**6)] * 1000]
for value in (loop, cell, deep, doubling, *too_large):
    try: r.call("length", value)
    except PyportError as error: print(error)
for value in (loop, deep, doubling):
    try: compare(value, value)
    except PyportError as error: print(error)
assert r.eval("1") == 1
"""
    run = subprocess.run(
        [sys.executable, "-c", program], capture_output=True, text=True, timeout=90
    )
    assert run.returncode == 0, run.stderr
    expected = ["itself", "itself", "levels", "parts", *["bytes"] * 4, "itself", "levels", "parts"]
    for words, line in zip(expected, run.stdout.splitlines(), strict=True):
        assert words in line


def test_large_value_crosses_whole(r):
    values = np.random.default_rng(1).normal(size=3_000_000)
    assert np.array_equal(r.call("rev", values), values[::-1])
