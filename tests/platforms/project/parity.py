from pathlib import Path

import pandas as pd

from pyport import assert_parity, assert_same_function

DATA = Path(__file__).parent / "data" / "plots.csv"


def test_a_sourced_function(r):
    r.source("code/helpers.R")
    rain = pd.read_csv(DATA)["rain"].to_numpy()
    assert_parity(rain.std(ddof=1) / rain.mean(), r.call("variation", rain))


def test_a_file_given_by_its_full_path(r):
    assert_parity(pd.read_csv(DATA), r.call("read.csv", str(DATA)))


def test_a_function_on_generated_inputs(r):
    r.eval("twice <- function(x) 2 * x")
    assert_same_function(r, "twice", lambda x: 2 * x, inputs=[{"x": 1.5}], examples=5)


def test_a_temporary_file(r, tmp_path):
    (tmp_path / "numbers.txt").write_text("1.5\n2.25\n")
    assert_parity([1.5, 2.25], r.call("scan", str(tmp_path / "numbers.txt")))
