import copy
import datetime
import decimal
import math

import numpy as np
import pandas as pd
import pytest

from pyport import PyportError

R_VALUES = """
NULL
NA
NA_integer_
NA_real_
NA_character_
NA_complex_
NaN
c(1.5, NA, NaN, Inf, -Inf, -0, 5e-324)
c(a = NA, b = NaN, c = -0)
c(1L, NA, .Machine$integer.max, -.Machine$integer.max)
c(TRUE, NA, FALSE)
c("a", NA, "", "NA", "Ağırlık", "😀", "a\\nb")
c(NA_character_, NA)
strrep("x", 50000)
c(1+2i, NA)
as.raw(0:255)
logical()
integer()
numeric()
character()
list()
setNames(list(), character())
c(a = 1, a = 2, 3)
setNames(1:2, c("a", NA))
c(x = "a")
c(x = NA_character_)
matrix(1:6, 2)
matrix(c(1L, NA, 3L, 4L), 2)
matrix(c("a", NA, "c", "d"), 2)
matrix(NA_character_, 2, 2)
matrix(c(1, NA, NaN, 4), 2, dimnames = list(c("a", "b"), NULL))
matrix(1:4, 2, dimnames = list(rows = c("a", "a"), columns = c("x", "y")))
matrix(numeric(), 0, 3, dimnames = list(NULL, c("a", "b", "c")))
matrix(5)
array(1:24, 2:4)
array(1:3)
Titanic
table(c("a", "b", "a"))
table(mtcars$cyl, mtcars$am)
factor(c("b", NA, "a"), c("b", "a", "unused"))
factor("only")
factor(character())
ordered(c(x = "lo", y = "hi"), c("lo", "hi"))
addNA(factor(c("a", NA)))
as.Date("2024-02-29")
as.Date(c("1600-01-01", NA))
as.Date(NA)
as.Date("2024-01-01") + c(0.5, 1)
as.POSIXct("2024-03-31 03:30:00.123456", tz = "Europe/Istanbul")
as.POSIXct(c("1900-01-01", NA))
.POSIXct(c(0.1, 1735000000.1234567))
as.difftime(c(1.5, NA), units = "weeks")
as.Date("2024-01-05") - as.Date("2024-01-01")
mtcars
iris
airquality
na.omit(airquality)
iris[0, ]
iris[, 0]
data.frame()
data.frame(a = 1, a = 2, check.names = FALSE)
data.frame(x = c(NA, NaN), s = NA_character_, d = as.Date("2020-01-01"), l = c(NA, TRUE))
data.frame(t = as.POSIXct("2020-01-01", tz = "Asia/Tokyo"), f = ordered("a"))
aggregate(mpg ~ cyl, mtcars, range)
dplyr::group_by(dplyr::tibble(g = c("a", "b"), l = list(1, "x")), g)
list(1, 2, 3)
list(NULL, list(NULL), list())
list(a = 1, 2, a = list(b = NULL))
list(a = list(b = list(c = 1:2)), f = factor("x"), d = head(iris))
AirPassengers
scale(matrix(c(1, 2, 4, 8), 2))
logLik(lm(mpg ~ wt, mtcars))
regexpr("a", "banana")
quantile(1:10)
summary(c(1, 2, 4))
structure(list(a = 1), class = "mine")
sum
quote(a + b)
as.name("a")
globalenv()
""".strip().splitlines()


@pytest.mark.parametrize("code", R_VALUES)
def test_r_value_comes_back_identical(r, code):
    value = r.eval(f"original <- {code}")
    assert r.eval("identical(back, original, num.eq = FALSE)", back=value) is True or r.eval(
        # R's own NA is a signalling NaN, which differs from the quiet one in a bit that R ignores.
        "anyNA(original, TRUE) && identical(back, original) && "
        "identical(1 / back[back %in% 0], 1 / original[original %in% 0])"
    )


@pytest.mark.parametrize(
    "code",
    [
        "mtcars",
        "iris",
        "airquality",
        "c(a = NA, b = NaN)",
        "as.matrix(mtcars)",
        'data.frame(d = as.Date("2020-01-01"), t = .POSIXct(0, "Asia/Tokyo"))',
        'as.Date(c("2020-01-01", NA))',
    ],
)
def test_copies_of_plain_values_come_back_identical_too(r, code):
    value = copy.deepcopy(r.eval(f"original <- {code}"))
    assert r.eval("identical(back, original)", back=value) is True


def test_changed_value_loses_attributes_that_may_no_longer_hold(r):
    series = r.eval("ts(c(1, 2, 3), start = 2000)")
    series[0] = 9
    assert r.eval("identical(x, c(9, 2, 3))", x=series) is True


PYTHON_VALUES = [
    (1, "1L"),
    (-(2**31), "-2147483648"),
    (2**60, "2^60"),
    (np.array([2**40, 1]), "c(2^40, 1)"),
    (np.float32(0.5), "0.5"),
    (True, "TRUE"),
    (math.nan, "NaN"),
    (pd.NA, "NA"),
    ([1, 2.5, None], "c(1, 2.5, NA)"),
    (("a", None), 'c("a", NA)'),
    ([1, "a"], 'list(1L, "a")'),
    ([True, 1], "list(TRUE, 1L)"),
    ([[1, 2], [3]], "list(1:2, 3L)"),
    (range(1, 4), "1:3"),
    ({"a": None, 2: b"\x01"}, "list(a = NULL, `2` = as.raw(1))"),
    (np.arange(6).reshape(2, 3), "matrix(0:5, 2, byrow = TRUE)"),
    (np.arange(6.0)[::-2], "c(5, 3, 1)"),
    (np.array([1.5], dtype=">f8"), "1.5"),
    (np.ma.MaskedArray([1.0, 2.0], [False, True]), "c(1, NA)"),
    (np.array([["a", "b"]]), 'matrix(c("a", "b"), 1)'),
    (pd.Series([1.0, np.nan]), "c(1, NA)"),
    (pd.Series([1, None], dtype="Int64", index=["a", "b"]), "c(a = 1L, b = NA)"),
    (pd.Series([1.5, None], dtype="Float64"), "c(1.5, NA)"),
    (pd.Series(["a", np.nan], dtype=object), 'c("a", NA)'),
    (pd.Series([True, np.nan], dtype=object), "c(TRUE, NA)"),
    (pd.Categorical([10, 2, None], [10, 2]), "factor(c(10, 2, NA), c(10, 2))"),
    (datetime.date(2024, 2, 29), 'as.Date("2024-02-29")'),
    (datetime.datetime(2024, 1, 1), 'as.POSIXct("2024-01-01", tz = "UTC")'),
    (datetime.timedelta(minutes=1), 'as.difftime(60, units = "secs")'),
    (pd.DataFrame({"a": [1, 2]}), "data.frame(a = 1:2)"),
    (pd.DataFrame({"a": [1.0]}, index=["x"]), 'data.frame(a = 1, row.names = "x")'),
    (pd.concat([pd.DataFrame({"a": [1]})] * 2), "data.frame(a = c(1L, 1L))"),
]


@pytest.mark.parametrize(("value", "code"), PYTHON_VALUES, ids=[code for _, code in PYTHON_VALUES])
def test_python_value_arrives_as(r, value, code):
    assert r.eval(f"identical(value, {code})", value=value) is True


def test_answers_have_ordinary_types(r):
    assert [r.eval(code) for code in ("1L", "1.5", "'a'", "TRUE", "NULL")] == [
        1,
        1.5,
        "a",
        True,
        None,
    ]
    assert r.eval("NA") is pd.NA
    assert math.copysign(1, r.eval("-0")) == -1
    assert r.eval("matrix(1:6, 2)").tolist() == [[1, 3, 5], [2, 4, 6]]
    assert r.eval("c(a = 1, b = 2)").to_dict() == {"a": 1.0, "b": 2.0}
    assert r.eval("list(a = list(1, 'x'))") == {"a": [1.0, "x"]}
    assert r.eval("as.Date('2024-02-29')") == datetime.date(2024, 2, 29)
    assert r.eval(".POSIXct(0, 'Asia/Tokyo')").isoformat() == "1970-01-01T09:00:00+09:00"
    assert r.eval("Titanic").dimnames[1] == ["Male", "Female"]
    ozone = r.eval("airquality")["Ozone"]
    assert (str(ozone.dtype), ozone.isna().sum()) == ("Int64", 37)


@pytest.mark.parametrize(
    ("value", "cause"),
    [
        (2**53 + 1, "no exact form"),
        (np.array([2**63 + 1], dtype=np.uint64), "no exact form"),
        (10**400, "no exact form"),
        ([2**53 + 1, 0.5], "more digits"),
        (decimal.Decimal("0.1"), "more digits"),
        ("a\0b", "NUL"),
        ("\ud800", "valid Unicode"),
        ({1, 2}, "set has no R form"),
        (pd.Timestamp("2024-01-01 00:00:00.000000001"), "last digit"),
        (pd.DataFrame({"p": pd.period_range("2020", periods=2)}), "Column 'p'"),
        (pd.DataFrame({"a": [1, 2]}, index=["x", "x"]), "unique"),
        (pd.Series([1], index=pd.MultiIndex.from_tuples([(1, 2)])), "MultiIndex"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.isprintable() else "",
)
def test_lossy_conversion_is_refused_and_the_session_lives_on(r, value, cause):
    model = r.eval("lm(mpg ~ wt, mtcars)")
    with pytest.raises(PyportError, match=cause):
        r.call("identity", value)
    assert r.call("nobs", model) == 32


def test_text_in_other_encodings(r):
    assert r.eval(r'iconv("é", "UTF-8", "latin1")') == "é"
    with pytest.raises(PyportError, match="not UTF-8"):
        r.eval(r"rawToChar(as.raw(c(0x61, 0xe9)))")


def test_long_text_that_repeats_keeps_its_gaps_encodings_and_names(r):
    words = "c('a', '', NA, 'NA', 'é', iconv('é', 'UTF-8', 'latin1'))"
    long = r.eval(f"setNames(rep({words}, 5000), rep(c('x', 'y'), 15000))")
    assert long.fillna("gap").tolist() == ["a", "", "gap", "NA", "é", "é"] * 5000
    assert long.index.tolist() == ["x", "y"] * 15000
    with pytest.raises(PyportError, match="not UTF-8"):
        r.eval("c(rep('é', 30000), rawToChar(as.raw(0xe9)))")
