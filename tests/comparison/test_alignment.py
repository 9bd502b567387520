"""Labels, keys and containers: bringing two values into line never hides what differs."""

from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest

from pyport import compare

nan = np.nan
S, D = pd.Series, pd.DataFrame


@pytest.mark.parametrize(
    ("python", "r", "agrees"),
    [
        (["Q('a b')", "f[T.False]", "np.log(x)"], ["`a b`", "fFALSE", "log(x)"], True),
        (["C(n)[T.2.0]", "a[x:y]:b", "ns::f(x)"], ["factor(n)2", "b:ax:y", "nsf(x)"], False),
        (["C(n)[T.2.0]", "0.025"], ["factor(n)2", "2.5 %"], True),
        (["0.25"], ["2.5 %"], False),
        (["f[T.True]"], ["fFALSE"], False),
        (["C(n)[T.2.5]"], ["factor(n)2"], False),
        (["np.log(x)"], ["log(y)"], False),
        (["I(x ** 2)"], ["I(x^3)"], False),
        (["I(x - y)"], ["I(x+y)"], False),
        (["a:b"], ["ab"], False),
        (["C(a)"], ["factor(b)"], False),
        (["d['x']", "C(g)[T.b]"], ["my.data$x", "factor(d$g)b"], True),
        (["x"], ["d$y"], False),
        (["Q('a')"], ["Q('b')"], False),
        (["a_b", "a.b"], ["ab", "a_b"], False),
        (["a_b", "a.b"], ["ab", "ab"], False),
        (["a_b", "a.b", "coef"], ["ab", "ab", "Estimate"], False),
        (["a", "a", "b"], ["a", "b", "b"], False),
        (
            ["body mass", "1", "in", "Unnamed: 0", ".5"],
            ["body.mass", "X1", "in.", "X", "X.5"],
            True,
        ),
        (["a b", "a-b"], ["a.b", "a.b"], False),
        (["a b", "c"], ["a.b", "d"], False),
        (["coef", "std err", "F"], ["Estimate", "Std. Error", "statistic"], True),
        (["coef", "std err"], ["Std. Error", "Estimate"], False),
        (["coef", "lower"], ["Estimate", "upper"], False),
        (["coef", "F", "t"], ["Estimate", "t value", "F value"], False),
        (["coef", "x"], ["Estimate", "y"], False),
        (["coef", "t", "z"], ["Estimate", "z value", "t value"], False),
        (["se", "p"], ["bse ", "pz"], False),
        (["lower", "upper"], ["lwr", "upr"], False),
        (["x", "y"], ["", "z"], False),
        ([2, 1], ["1", "2"], False),
        (pd.Index([True, False], dtype=object), [1, 0], False),
        ([0, 2], ["1", "3"], True),
        ([0, 2], ["1", "2"], True),
        ([0, 2], ["1", "4"], False),
        ([0, 2], ["a", "b"], False),
        ([2019, 2020], ["2020", "2021"], False),
        ([1800, 2198], ["1801", "2199"], False),
        ([1799, 1899], ["1800", "1900"], True),
        ([0, 2], pd.Index(["1", "3"], name="dose"), False),
        (pd.Index([0, 2], name="dose"), ["1", "3"], False),
    ],
    ids=str,
)
def test_labels_that_mean_the_same_and_those_that_do_not(python, r, agrees):
    values = np.arange(len(r)) + 0.5
    assert compare(S(values, python), S(values, r)).ok is agrees


def test_a_label_that_one_side_lacks_is_named():
    def message(python, r):
        (found,) = compare(S(python), S(r)).differences
        return found.message

    assert message({0: 1.5, 2: 3.5}, {"1": 1.5, "2": 2.5, "3": 3.5}) == "only R has the label '2'"
    assert message({0: 1.5, 2: 3.5}, {"3": 3.5}) == "only Python has the label '0'"
    assert message({"a": 1.5, "b": 2.5}, {"": 1.5}).startswith("only R has the label ''; only Py")


@pytest.mark.parametrize(
    ("python", "code"),
    [
        ([1, 2], "list(1, 2, 3)"),
        ([1, "a"], "list(1, 'a', 3)"),
        ([1, "a"], "c(1, 2)"),
        ([1.5, len], "1.5"),
        ([[1, 2], [3]], "matrix(1:4, 2)"),
        ([S({"a": 1, "b": 2})], "cbind(a = 1, c = 2)"),
        ([pd.Categorical(["a"]), pd.Categorical(["b"])], "matrix('a', 2)"),
        ([True, 2], "list(1, 2)"),
        ({"a": 1, "c": 2}, "c(a = 1, b = 2)"),
        ({"a": 1, "b": None}, "c(a = 1)"),
        ({"a": pd.array([1, None]), "b": [1, 2]}, "rbind(a = 1:0, b = 1:2)"),
        ({"a": pd.array([1, None]), "b": [1.5, 2]}, "rbind(a = 1:0, b = c(1.5, 2))"),
        ({"a": 1, "b": 2.5}, "c(a = 1L, b = 2L)"),
        ({"a": 1, "b": "x"}, "c(a = 1, b = 2)"),
        ({"a": S({"p": 1.5})}, "data.frame(a = 1.5, row.names = 'q')"),
        ({"b": [1.5]}, "data.frame(a = 1.5)"),
        (D({"a": [1, 2], "b": [[1], [2]]}), "cbind(a = 1:2)"),
        (D({"a": [1, 2], "b": ["x", "y"]}), "cbind(a = 1:2, b = 3:4)"),
        (D({"a": [1.5]}, ["p"]), "rbind(q = c(a = 1.5))"),
        (D({"a": ["x"], "b": [1.5]}, ["p"]), "rbind(q = c(a = 'x', b = NA))"),
        (D({"a": pd.Categorical(["x"])}, ["p"]), "rbind(q = c(a = 'x'))"),
        (D({"a": pd.Categorical(["x"])}), "rbind(c(b = 'x'))"),
        (D({"a": pd.Categorical(["x"])}, ["p"]), "c(q = 'x')"),
        (D([[1.5, 2.5]]), "data.frame(a = 1.5)"),
        (D({"a": [1.5, 2.5]}), "data.frame(a = 1.5)"),
        (D({"a": [1.5]}, ["p"]), "c(q = 1.5)"),
        ({"a": pd.array([1, None]), "b": pd.array([None, 2])}, "rbind(a = 1:0, b = c(0L, 2L))"),
        ({"a": pd.Categorical(["x"]), "c": "y"}, "c(a = 'x', b = 'y')"),
        (S({"a": 1.5}), "as.difftime(c(b = 1.5), units = 'days')"),
        (S({"b": 1.5}), "rbind(a = c(b = 1.5))"),
        (S([1.5, 2.5], ["a", "a"]), "c(a = 1.5, a = 9.5, a = 2.5)"),
        (D({"w": [1.5]}, pd.Index(["p"], name="k")), "data.frame(k = 'p', v = 1.5)"),
        (D({"k": ["a", "b"]}, ["p", "q"]), "data.frame(k = c('a', 'b'), row.names = c('p', 'z'))"),
        (
            D({"v": [1.5, 2.5]}, [0, 2]),
            "data.frame(v = c(1.5, 0, 0, 2.5))[c(1, 4), , drop = FALSE]",
        ),
        (
            D({"k": ["a", "b"]}, [0, 2]),
            "data.frame(k = c('a', 'c', 'd', 'b'))[c(1, 4), , drop = FALSE]",
        ),
        (D({"coef": [1.5], "se": [2.5], "n": [3]}), "data.frame(coef = 1.5, se = 2.5, n = 4)"),
        (np.ones((1, 1, 1)), "matrix(1)"),
        (np.ones((2, 2, 1)), "matrix(1, 2, 2)"),
        (np.ones((2, 2, 2)), "matrix(1, 2, 2)"),
        (np.ones((2, 2, 1)), "c(1, 1)"),
        (np.ones((2, 3)), "matrix(1, 2, 2)"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_another_container_hides_no_difference(python, code, r):
    in_r = r.eval(code)
    assert compare({"x": python, "n": 1}, {"x": in_r, "n": 1}).differences
    assert compare({"x": in_r, "n": 1}, {"x": python, "n": 1}).differences


SALES = "data.frame(site = c('A', 'A', 'B'), week = c(1, 2, 1), total = c(1.5, 2.5, 3.5))"


def sales():
    return D({"site": list("AAB"), "week": [1, 2, 1], "total": [1.5, 2.5, 3.5]})


def changes(table):
    yield from (table.assign(total=table.total[::-1].to_numpy()), table[1:], table[:-1])
    yield from (table.replace("B", "C"), table.replace(2, 3), table.replace("B", None))
    yield from (table.iloc[[0, 1, 2, 2]], table.iloc[[0, 0, 2]], table.assign(more=1))


@pytest.mark.parametrize("keys", [[], ["site"], ["site", "week"]], ids=str)
@pytest.mark.parametrize("unordered", [False, True])
def test_rows_that_pair_by_key_must_all_be_there_and_agree(keys, unordered, r):
    def agrees(table):
        table = table.set_index(keys) if keys else table.reset_index(drop=True)
        pairs = (table, r.eval(SALES)), (r.eval(SALES), table)
        (verdict,) = {compare(*pair, unordered_rows=unordered).ok for pair in pairs}
        return verdict

    assert agrees(sales())
    assert agrees(sales().iloc[[2, 0, 1]]) is bool(keys or unordered)
    assert not any(map(agrees, changes(sales())))


def test_grouped_values_are_held_against_a_table_or_a_matrix(r):
    def grouped(table):
        return table.set_index(["site", "week"]).total

    matrix = r.eval(f"with({SALES}, tapply(total, list(site, week), sum))")
    for in_r in (r.eval(SALES), matrix):
        assert compare(grouped(sales()[::-1]), in_r).ok
        assert compare(in_r, grouped(sales())).ok
        assert not any(compare(grouped(t), in_r).ok for t in [*changes(sales())][:-1])


KEYS = {
    "text": ["a", "b", None],
    "factor": pd.Categorical(["a", "b", None]),
    "whole": [1.0, 2.0, nan],
    "logical": [True, False, None],
    "time": pd.to_datetime(["2024-01-01", "2024-01-02", None]),
    "fraction": [0.25, 0.5, 0.75],
    "list": [[1], [2], [3]],
}


@pytest.mark.parametrize("key", KEYS.values(), ids=KEYS)
def test_rows_in_any_order_keep_their_own_values(key):
    table = D({"key": key, "v": [1.5, 2.5, 3.5], "w": ["x", "x", "y"]})
    turned = table.iloc[[2, 0, 1]].reset_index(drop=True)
    assert not compare(turned, table).ok
    assert compare(turned, table, unordered_rows=True).ok
    for wrong in (turned.assign(key=table.key), turned.assign(w=table.w), turned[:2]):
        assert not compare(wrong, table, unordered_rows=True).ok


def test_keys_of_another_kind_or_order_of_levels_differ():
    table = D({"key": pd.Categorical(["1", "2"]), "v": [1.5, 2.5]})
    turned = table[::-1].reset_index(drop=True)
    other_levels = turned.assign(key=turned.key.cat.reorder_categories(["2", "1"]))
    assert not compare(other_levels, table, unordered_rows=True).ok
    assert not compare(
        turned.astype({"key": int}), table.astype({"key": str}), unordered_rows=True
    ).ok


def test_rows_with_names_keep_them_in_any_order():
    table = D({"v": [1.5, 2.5]}, ["p", "q"])
    for value in (table, table.v):
        assert not compare(value.set_axis(["q", "p"]), value, unordered_rows=True).ok


def test_a_matrix_in_any_order_keeps_its_rows_whole():
    matrix = np.array([[1.5, 2.5], [1.5, 0.5], [0.5, 9.5]])
    assert compare(matrix[::-1], matrix, unordered_rows=True).ok
    assert not compare(np.sort(matrix, axis=0), matrix, unordered_rows=True).ok
    assert not compare(matrix[::-1], matrix).ok
    cube = np.arange(8.0).reshape(2, 2, 2)
    assert not compare(cube[::-1], cube, unordered_rows=True).ok


def test_the_rows_that_differ_are_named_by_their_keys(r):
    def messages(table):
        return [found.message for found in compare(table, r.eval(SALES)).differences]

    assert messages(sales()[:2]) == ["1 row only in R (site = B, week = 1)"]
    assert messages(sales().replace(2.5, 9.5)) == [
        "differs in 1 of 3 rows, worst at site = A, week = 2"
    ]
    assert messages(sales()[::-1].reset_index(drop=True)) == ["the same rows come in another order"]


def test_a_rule_for_one_cell_or_row_leaves_the_others_strict():
    r = D({"a": [1.5, 2.5, 3.5], "b": [4.5, 5.5, 6.5]}, ["p", "q", "s"])
    known = {"known": {"a.q": "why"}}
    assert compare(r.replace(2.5, 9)[::-1], r, **known).ok
    for other in (1.5, 3.5, 5.5):
        assert not compare(r.replace([2.5, other], 9)[::-1], r, **known).ok
    assert not compare(r.replace(2.5, 9), r, tolerances={"a.q": 0.1}).ok
    assert compare(r.drop("q"), r, known={"q": "why"}).ok
    assert not compare(r.drop(["p", "q"]), r, known={"q": "why"}).ok
    assert not compare(r.drop("q"), r, tolerances={"q": 0.1}).ok


def test_an_empty_list_is_an_empty_vector(r):
    assert compare({"x": [], "n": 1}, r.eval("list(x = numeric(), n = 1)")).ok


def test_moving_a_key_to_the_index_loses_no_other_index():
    python = D({"v": [1.5]}, pd.Index(["p"], name="k"))
    assert not compare(python, D({"k": ["p"], "v": [1.5]}, pd.Index(["q"], name="j"))).ok


@pytest.mark.parametrize(
    "keys", ["cbz", "czb", "zcb", "cbb", "cca", ["c", "b", None], [None, "c", "b"]], ids=str
)
def test_keys_differ_even_where_all_else_is_the_same(keys):
    python, r = (D({"key": list(own), "v": 1.5}) for own in (keys, "abc"))
    for pair in ((python, r), (r, python), (python[::-1], r), (r, python[::-1])):
        assert not compare(*pair, unordered_rows=True).ok


@pytest.mark.parametrize(("make", "path"), [(np.array, "[0]"), (lambda v: D({"v": v}), "v.0")])
def test_a_rule_stays_with_its_element_when_rows_are_in_any_order(make, path):
    options = {"unordered_rows": True, "tolerances": {path: 0.1}}
    assert compare(make([9.6, 1.5]), make([1.5, 9.5]), **options).ok
    assert not compare(make([9.5, 1.6]), make([1.5, 9.5]), **options).ok


def test_each_element_is_held_to_its_own_rule():
    assert not compare(S({"a": 1 + 1e-9}), S({"a": 1.0}), tolerances={"a": 1e-12}).ok
    assert not compare([1.5, 9.5, 3.5], [1.5, 2.5, 3.5], known={"0": "why", "1": "why"}).ok


def test_only_the_columns_of_a_matrix_have_signs_of_their_own():
    cube = np.arange(1.0, 9).reshape(2, 2, 2)
    assert not compare(cube * [1, -1], cube, up_to_sign=True).ok


def test_strict_na_reaches_a_table_that_is_held_against_a_matrix(r):
    table = D({"a": [1], "b": [nan]})
    assert compare(table, r.eval("cbind(a = 1, b = NA)"), strict_na=True).ok
    assert not compare(table, r.eval("cbind(a = 1, b = NaN)"), strict_na=True).ok


@pytest.mark.parametrize(
    ("python", "r", "kind", "message"),
    [
        ([1.5, 2.5], [1.5, 3.5], "values", "1 of 2 values differ"),
        ("a", "b", "values", "the values differ"),
        ("a", 1.5, "type", "Python has one text value, R has one double value"),
        ({"a": 1}, None, "type", "Python has a named list of 1, R has nothing (None or NULL)"),
        ([1, "a"], [1, "a", 2], "shape", "Python has a list of 2, R has a list of 3"),
        ([1, 2], [1, 2, 3], "shape", "Python has 2 integer values, R has 3 integer values"),
        (np.eye(2), [1, 2], "shape", "Python has 2 x 2 double values, R has 2 integer values"),
        (
            D([[1.5]]),
            D([[1.5, 2.5]]),
            "shape",
            "Python has a table of 1 x 1, R has a table of 1 x 2",
        ),
        (D([1.5]), D([1.5, 2.5]), "shape", "Python has a table of 1 x 1, R has a table of 2 x 1"),
        (D({"k": ["a", "b"]}), D({"k": ["a"]}), "shape", "1 row only in Python (k = b)"),
        (
            D({"k": ["a", "b"]}),
            D({"k": ["b", "a"]}),
            "values",
            "the same rows come in another order",
        ),
        ({"a": 1, "b": 2}, {"a": 1}, "labels", "only Python has the element 'b'"),
        (D({"a": [1]}), D({"a": [1], "b": [2]}), "labels", "only R has the column 'b'"),
        (D([1.5], ["p"]), D([1.5, 2.5], ["p", "q"]), "labels", "only R has the row 'q'"),
        (
            sales().set_index("total")[:2],
            sales().set_index("total"),
            "labels",
            "1 row only in R (total = 3.5)",
        ),
        (
            pd.Categorical(["a"]),
            pd.Categorical(["a"], ["a", "b"]),
            "levels",
            "Python has levels ['a'], R has ['a', 'b']",
        ),
    ],
)
def test_a_difference_has_its_kind_and_place(python, r, kind, message):
    """Matching goes by these when it decides whether two results are the same thing."""
    (found,) = compare({"x": python}, {"x": r}).differences
    assert (found.kind, found.message, found.path, found.place.keys) == (
        kind,
        message,
        "['x']",
        ("x",),
    )


ALMOST = np.array([[1.5, 1 + 1e-9]])


@pytest.mark.parametrize(
    ("python", "path"),
    [
        (ALMOST, "[0, 1]"),
        (D(ALMOST), ".iloc[0, 1]"),
        (D(ALMOST, ["p"], ["a", "b"]), ".loc['p', 'b']"),
        (D(ALMOST, ["p"], ["a", "b"]).stack(), ".loc['p', 'b']"),
        (S(ALMOST[0]), ".iloc[1]"),
        ({"a": 1.5, "b": 1 + 1e-9}, "['b']"),
        (S(ALMOST[0], [5, 7]), "[7]"),
        (SimpleNamespace(a=1.5, b=ALMOST[0, 1:]), ".b[0]"),
        (SimpleNamespace(a=1.5, b=ALMOST[0, 1:]), "b.0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_tighter_tolerance_reaches_the_place_that_it_spells(python, path):
    r = [1.5, [1.0]] if isinstance(python, SimpleNamespace) else np.array([[1.5, 1.0]])
    assert compare(python, r).ok
    assert not compare(python, r, tolerances={path: 1e-12}).ok


def test_whole_numbers_that_are_keys_are_no_row_numbers():
    python = D({"v": [1.5, 2.5]}, pd.Index([1, 2], name="week"))
    assert not compare(python, D({"week": [2, 1], "v": [1.5, 2.5]}), unordered_rows=True).ok


@pytest.mark.parametrize(
    ("rows", "values", "r_rows", "expected"),
    [
        (["b", "a", "b"], [2, 1, 2], ["a", "b", "b.1"], True),
        (["a", "a", "b"], [1, 2, 2], ["a", "b", "b.1"], False),
        ([4, 2, 4], [2, 1, 2], ["3", "5", "5.1"], True),  # counted from 0
        ([4, 2, 4], [1, 2, 2], ["3", "5", "5.1"], False),
        ([7, 1, 1], [1, 2, 2], ["3", "5", "5.1"], True),  # numbered afresh, so they go by position
        ([7, 1, 1], [2, 2, 1], ["3", "5", "5.1"], False),
        ([4, 4], [2, 2], ["3", "5", "5.1"], False),
    ],
)
def test_a_row_that_is_drawn_twice_has_a_suffix_only_in_r(rows, values, r_rows, expected):
    assert compare(S(values, rows), S([1, 2, 2], r_rows)).ok is expected


@pytest.mark.parametrize(
    "r_rows", [pd.Index(["1", "1.5"], name="dose"), pd.Index([1, 1.5])], ids=["named", "numbers"]
)
def test_a_decimal_is_no_suffix_of_a_row_that_is_drawn_twice(r_rows):
    assert not compare(S([2, 2], ["1", "1"]), S([2, 2], r_rows))
