from importlib import import_module
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest

from pyport import assert_parity, assert_same_function, compare
from pyport.cli import main

heavy = pytest.mark.heavy
VISITS = """
d <- expand.grid(week = 1:10, site = c("A", "B", "C", "D"), stringsAsFactors = FALSE)[2:1]
d$total <- d$week * 1.5 + nchar(d$site)
"""


def messages(python, in_r, **options):
    return [f"{d.path}: {d.message}" for d in compare(python, in_r, **options).differences]


def test_rows_differ_by_key(r):
    ours = r.eval(VISITS + "d").copy()
    ours.loc[[16, 30], "total"] += [5, 1]
    in_r = r.eval(VISITS + "rbind(data.frame(site = NA, week = 1:3, total = 1), d)")
    assert messages(ours, in_r) == [
        ": 3 rows only in R (site = NA)",
        "['total']: differs in 2 of 40 rows, worst at site = B, week = 7",
    ]


def test_lone_rows_are_named_by_what_sets_them_apart(r):
    in_r = r.eval("data.frame(id = 1:6, shop = c('a', NA, 'b', NA, 'a', 'b'), paid = 1:6 / 4)")
    assert messages(in_r.dropna().reset_index(drop=True), in_r) == [
        ": 2 rows only in R (shop = NA)"
    ]


def test_a_column_that_differs_is_no_key(r):
    in_r = r.eval("data.frame(g = rep(c('a', 'b'), each = 3), n = rep(1:2, each = 3), id = 1:3)")
    ours = in_r.iloc[:5].assign(n=[1, 1, 1, 3, 3])
    assert messages(ours, in_r)[0] == ": 1 row only in R (g = b, id = 3)"


def test_a_repeated_row_is_left_over(r):
    in_r = r.eval(VISITS + "d")
    ours = pd.concat([in_r, in_r.iloc[[3]]], ignore_index=True)
    assert messages(ours, in_r) == [": 1 row only in Python (site = A, week = 4)"]


def test_order_counts_unless_the_user_says_otherwise(r):
    in_r = r.eval(VISITS + "d")
    ours = in_r.iloc[::-1].reset_index(drop=True)
    assert messages(ours, in_r) == [": the same rows come in another order"]
    assert_parity(ours, in_r, unordered_rows=True)


def test_order_is_noted_for_a_summary_and_counts_in_a_file(pair):
    r_code = "s <- aggregate(x ~ g, data.frame(g = c('b', 'a', 'b'), x = c(1.5, 2.25, 4)), mean)\n"
    python = (
        "import pandas as pd\nd = pd.DataFrame({'g': list('bab'), 'x': [1.5, 2.25, 4]})\n"
        "s = d.groupby('g', sort=False, as_index=False).mean()\n"
    )
    run = pair(r_code, python)
    assert (run.status, run.rows["s"]["note"]) == (0, "the rows come in another order")
    r_code += "write.csv(s, 's.csv', row.names = FALSE)"
    python += "s.to_csv('s.csv', index=False)"
    assert pair(r_code, python).status == 1
    Path("pyproject.toml").write_text(
        '[[tool.pyport.pairs]]\nr = "a.R"\npython = "a.py"\n'
        'tolerances = { "s.csv" = { unordered_rows = true } }'
    )
    assert pair(r_code, python).status == 0


@pytest.mark.parametrize(
    ("code", "port"),
    [
        ("table(d$cyl, d$gear)", lambda d: pd.crosstab(d.cyl, d.gear)),
        ("xtabs(hp ~ cyl + am, d)", lambda d: pd.crosstab(d.cyl, d.am, d.hp, aggfunc="sum")),
        ("aggregate(mpg ~ am + cyl, d, mean)", lambda d: d.groupby(["am", "cyl"])[["mpg"]].mean()),
        ("ts(d$mpg, start = 2001, frequency = 4)", lambda d: d.mpg.reset_index(drop=True)),
    ],
    ids=["table", "xtabs", "MultiIndex", "ts"],
)
def test_containers(r, code, port):
    cars = r.eval("mtcars")
    in_r = r.eval(code, d=cars)
    assert_parity(port(cars), in_r)
    assert not compare(port(cars[1:]), in_r)


def test_result_tables_pair_their_columns_by_meaning(r):
    in_r = r.eval("as.data.frame(coef(summary(lm(mpg ~ wt, mtcars))))")
    ours = in_r.set_axis(["coef", "bse", "t", "P>|t|"], axis=1).iloc[:, ::-1]
    assert assert_parity(ours, in_r).values_compared == 8
    assert not compare(ours.rename(columns={"bse": "t", "t": "bse"}), in_r)


@pytest.mark.parametrize("library", ["eager", "lazy", pytest.param("arrow", marks=heavy)])
def test_other_frames(r, library):
    def frame(columns):
        if library == "arrow":
            return import_module("pyarrow").table(columns)
        return pl.LazyFrame(columns) if library == "lazy" else pl.DataFrame(columns)

    in_r = r.eval("data.frame(g = c('a', NA), n = c(NA, 2L), x = c(0.5, NA), on = c(TRUE, NA))")
    columns = {"g": ["a", None], "n": [None, 2], "x": [0.5, None], "on": [True, None]}
    assert assert_parity(frame(columns), in_r).values_compared == 8
    assert [d.path for d in compare(frame(columns | {"n": [0, 2]}), in_r).differences] == ["['n']"]


def test_a_port_may_use_polars_after_the_test_has(r):
    assert pl.Series([2.0, 1.0]).to_frame().sort(pl.all()).height == 2

    def largest(x):
        return pl.DataFrame({"x": x}).sort("x")["x"][-1]

    r.eval("largest <- function(x) max(x)")
    assert_same_function(r, "largest", largest, x="vector(shortest=1, na=False)", examples=30)


def test_a_report_never_overwrites_what_polars_read(cli):
    Path("data.csv").write_text("x\n1.5\n2.75\n")
    Path("a.R").write_text("total <- 1.5 + 2.75")
    Path("a.py").write_text("import polars as pl\ntotal = pl.read_csv('da' + 'ta.csv')['x'].sum()")
    assert cli("compare", "a.R", "a.py").status == 0
    assert main(["compare", "a.R", "a.py", "--markdown", "data.csv"]) == 2
    assert Path("data.csv").read_text() == "x\n1.5\n2.75\n"


@heavy
def test_labelled_columns_agree_with_codes_or_with_labels(heavy_r):
    in_r = heavy_r.eval("tibble::tibble(q = haven::labelled(c(1, 2, NA, 9), c(no = 1, yes = 2)))")
    assert_parity(pd.DataFrame({"q": [1, 2, np.nan, 9]}), in_r)
    assert_parity(pd.DataFrame({"q": pd.Categorical(["no", "yes", None, 9.0])}), in_r)
    assert not compare(pd.DataFrame({"q": pd.Categorical(["yes", "no", None, 9.0])}), in_r)


@pytest.mark.parametrize(
    ("in_r", "in_python"),
    [
        ("saveRDS(d, 'out.rds')", "pl.DataFrame(d).write_parquet('out.parquet')"),
        pytest.param(
            "nanoparquet::write_parquet(d, 'out.parquet')",
            "pd.DataFrame(d).to_parquet('out.parquet')",
            marks=heavy,
        ),
        pytest.param(
            "writexl::write_xlsx(d, 'out.xlsx')",
            "pd.DataFrame(d).to_excel('out.xlsx', index=False)",
            marks=heavy,
        ),
    ],
    ids=["RDS", "Parquet", "Excel"],
)
def test_binary_files_are_compared_as_data(pair, analysts_r, in_r, in_python):
    r_code = f"local({{ d <- data.frame(g = c('é', 'b'), x = sqrt(2:3)); {in_r} }})"
    python = (
        "import pandas as pd, polars as pl\n"
        f"def save(d):\n    {in_python}\nsave({{'g': ['é', 'b'], 'x': [2**0.5, 3**0.5]}})"
    )
    run = pair(r_code, python, "--r", analysts_r)
    assert (run.status, run.json["coverage"]["agree"]) == (0, 1), run.text
    assert "worst at g = b" in pair(r_code, python.replace("3**", "5**"), "--r", analysts_r).text


@pytest.mark.parametrize("data", ["women", "mtcars", "subset(women, height > 60)"])
def test_rows_that_were_drawn_again(models_r, data):
    table, drawn = models_r.eval(data), np.array([2, 0, 2, 5, 2, 0])
    table = table if data == "mtcars" else table.reset_index(drop=True)
    in_r = models_r.eval(f"{data}[i, ]", i=drawn + 1)
    assert_parity(table.iloc[drawn], in_r)
    assert not compare(table.iloc[drawn + 1], in_r)
