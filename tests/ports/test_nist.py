"""Correct digits against the certified values of NIST's Statistical Reference Datasets."""

import re

import numpy as np
import pandas as pd
import pytest

from pyport import assert_parity, ports

pytestmark = [pytest.mark.shared, pytest.mark.filterwarnings("ignore::pyport.RWarning")]


def polynomial(degree):
    return " + ".join(["y ~ x", *(f"I(x^{k})" for k in range(2, degree + 1))])


FORMULAS = {
    "Norris": "y ~ x",
    "Pontius": polynomial(2),
    "NoInt1": "y ~ x - 1",
    "NoInt2": "y ~ x - 1",
    "Longley": "y ~ .",
    **{f"Wampler{k}": polynomial(5) for k in range(1, 6)},
}


def read(shared, name):
    header, _, table = (shared / "nist" / f"{name}.dat").read_text().rpartition("\nData:")
    values = np.loadtxt(table.splitlines()[1:], comments="---", ndmin=2)
    columns = ["y", "x", *(f"x{j}" for j in range(2, 7))][: values.shape[1]]
    return header, pd.DataFrame(values, columns=columns)


def digits(values, certified):
    """NIST's log relative error of the worst value, or the log absolute error of a certified 0."""
    errors = np.abs(np.asarray(values) - certified) / np.where(certified, np.abs(certified), 1)
    return -np.log10(max(errors.max(), 1e-15))


@pytest.mark.parametrize("name", FORMULAS)
def test_lm_is_never_more_than_a_digit_behind_r(r, shared, name):
    header, frame = read(shared, name)
    certified = np.array(re.findall(r"^\s+B\d+\s+(\S+)\s+(\S+)\s*$", header, re.M), dtype=float)
    fit = ports.lm(FORMULAS[name], frame)
    in_r = r.eval("coef(summary(lm(as.formula(f), d)))", f=FORMULAS[name], d=frame)
    for column, truth in zip(["Estimate", "Std. Error"], certified.T, strict=True):
        assert digits(fit.coefficient_table[column], truth) >= digits(in_r[column], truth) - 1


@pytest.mark.parametrize("formula", [polynomial(10), "y ~ poly(x, 10, raw = TRUE)"])
def test_filip_has_na_where_r_has(r, shared, formula):
    _, frame = read(shared, "Filip")
    coefficients = ports.lm(formula, frame).coefficients
    assert list(coefficients.isna()) == [False] * 10 + [True]
    # The columns that remain have a condition number near 1e9, which costs R that many digits.
    assert_parity(coefficients, r.eval("coef(lm(as.formula(f), d))", f=formula, d=frame), rtol=1e-6)


@pytest.mark.parametrize("name", [f"NumAcc{k}" for k in range(1, 5)])
@pytest.mark.parametrize("normwt", [False, True])
def test_wtd_var_holds_up_as_hmisc_does(r, shared, name, normwt):
    header, frame = read(shared, name)
    variance = np.array(float(re.search(r"n-1\)[ s]*:\s+(\S+)", header)[1]) ** 2)
    x = frame["y"].to_numpy()
    distinct, counts = np.unique(x, return_counts=True)
    samples = [(x, None), (x, np.ones(len(x)))] + ([] if normwt else [(distinct, counts)])
    for values, weights in samples:
        ours = ports.wtd_var(values, weights, normwt=normwt)
        hmisc = r.call("Hmisc::wtd.var", values, weights, normwt=normwt)
        assert_parity(ours, hmisc, rtol=1e-12)
        assert digits(ours, variance) > 7.5  # NumAcc4's decimals are only that close to doubles
