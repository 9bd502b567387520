"""What labels mean, and when two of them say the same."""

import pytest

from pyport.comparison.vocabulary import (
    bare,
    jaccard,
    key,
    key_text,
    meaning,
    overlap,
    says_percent,
    statistics_among,
    words,
)

WRITTEN_AS = {
    "coefficients": "b, Beta, est., Estimate, coefficients",
    "std_errors": "SEM, Std. Error, std_errors",
    "statistic": "X-squared, chi2, chi², Chisq, chi-square, Chi-squared, W, U, t value",
    "df": "parameter, d.f.",
    "conf_low": "low, lo, mean_ci_lower, 2.5 %, [0.025",
    "conf_high": "high, hi, mean_ci_upper, 97.5 %, 0.975]",
    "r_squared": "R², rsq, Multiple R-squared, r.squared",
    "adj_r_squared": "adj. R2, r2_adj, Adjusted R2, Adjusted R-squared, rsquared_adj",
    "sigma": "RSE, residual SE, Residual standard error, sigma",
    "log_lik": "llf, Log-Likelihood, logLik",
    "aic": "AIC",
    "bic": "BIC",
    "count": "N, nobs, size, Freq, frequency, count",
    "mean": "avg, Average, Mean",
    "sd": "std, stdev, Std.Dev., standard deviation, SD",
    "var": "Variance, var",
    "min": "Minimum, Min., 0%",
    "q1": "1st Qu., Q1, 25%,  25% ",
    "median": "med, Median, 50%",
    "q3": "3rd Qu., Q3, 75%",
    "max": "Maximum, Max., 100%",
    "total": "Sum, All, Total",
    "missing": "NA's, missing",
    "hazard_ratio": "HR, exp(coef), hazard ratio",
    None: "dose, 0.25, 1, 0.025, 30%, ",
}


@pytest.mark.parametrize("statistic", WRITTEN_AS)
def test_a_statistic_is_known_however_it_is_written(statistic):
    assert {meaning(label) for label in WRITTEN_AS[statistic].split(", ")} == {statistic}


@pytest.mark.parametrize(
    ("labels", "statistics"),
    [
        ("F M", ""),
        ("low lo lower med High hi upper SE MS", ""),
        ("north Total", "Total"),
        ("low high Total missing", "Total missing"),
        ("sd low high north", "sd low high"),
        ("mean n", "mean n"),
    ],
)
def test_a_row_that_may_be_a_group_is_a_statistic_only_beside_a_sure_one(labels, statistics):
    assert statistics_among(labels.split()) == {*statistics.split()}


SAME_LABELS = [
    ["", " ", "NA", "nan", "NaN", "<NA>", "None"],
    ["na"],
    ["(Intercept)", "Intercept", "intercept", "const"],
    ["(intercept)"],
    ["Body Mass", "body.mass", "body_mass", " BodyMass "],
    ["15", "15.0"],
    ["1.5"],
    ["0.5", "50%"],
    ["a:b", "b:a"],
    ["."],
    ["_"],
]


def test_labels_have_one_key_only_if_they_are_spellings_of_one():
    keys = [{*map(key, labels)} for labels in SAME_LABELS]
    assert [len(own) for own in keys] == [1] * len(keys)
    assert len(set.union(*keys)) == len(keys)


def test_names_and_captions_lose_their_case_and_punctuation():
    assert bare("Mean.Dose_²") == "meandose2"
    assert key_text("  Mean dose (mg/kg):") == "mean dose mg kg"


@pytest.mark.parametrize(
    ("text", "stems"),
    [
        ("Treated patients, 2020", "trea pati 2020"),
        ("meanDose", "mean dose"),
        ("avg_dose", "mean dose"),
        ("pH", "ph"),
        ("R²", "r_squared"),
        ("standard deviation", "stan devi sd"),
        ("the of in a an and for to is at on by with", ""),
        ("np pd df d x round print c as self res value", ""),
    ],
)
def test_words_are_the_stems_that_say_something(text, stems):
    assert words(text) == {*stems.split()}


@pytest.mark.parametrize(
    ("first", "second", "share"), [("a", "abc", 1), ("ab", "bcd", 1 / 2), ("", "a", 0)]
)
def test_overlap_is_a_share_of_the_smaller_set(first, second, share):
    assert overlap(frozenset(first), frozenset(second)) == share


def test_only_a_label_that_says_so_is_in_percent():
    assert all(map(says_percent, ["Share (%)", "PCT", "percentage"]))
    assert not any(map(says_percent, ["share", "25%", "97.5 %"]))


def test_a_letter_that_is_given_a_value_names_no_statistic():
    assert "statistic" not in words("Pr[A=1|Z=1]")
    assert "statistic" in words("Welch's t(18)")


@pytest.mark.parametrize(
    ("first", "second", "share"), [("ab", "bcd", 1 / 4), ("a", "a", 1), ("", "", 0)]
)
def test_jaccard_is_a_share_of_both_sets(first, second, share):
    assert jaccard({*first}, {*second}) == share
