"""A variant is a file of the same format and dialect, with other values."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import openpyxl
import pandas as pd
import polars as pl
import pyreadstat
import pytest

from pyport.experiments.inputs.formats.delimited import Delimited
from pyport.experiments.inputs.formats.table import Revision

DIALECTS = {
    "plain": ({}, {}),
    "crlf and bom": ({"lineterminator": "\r\n", "encoding": "utf-8-sig"}, {}),
    "decimal comma": ({"sep": ";", "decimal": ","}, {"sep": ";", "decimal": ","}),
    "tabs": ({"sep": "\t"}, {"sep": "\t"}),
    "all quoted": ({"quoting": 1}, {}),
    "spaces": ({"sep": " "}, {"sep": " "}),
    "windows turkish": ({"encoding": "cp1254"}, {"encoding": "cp1254"}),
    "day first": ({"date_format": "%d/%m/%Y"}, {}),
    "no header": ({"header": False}, {"names": ["id", "site", "day", "dose", "weight"]}),
}


def assert_like(new, old):
    """Fewer rows, with the same keys and types, and other weights of one decimal."""
    assert [*new.dtypes.items()] == [*old.dtypes.items()]
    assert 0.75 * len(old) < len(new) < len(old)
    kept = old.set_index("id").loc[new["id"]].reset_index()
    assert new[["id", "site", "day"]].equals(kept[["id", "site", "day"]])
    assert (new["weight"] != kept["weight"]).mean() > 0.5
    assert np.allclose(new["weight"], kept["weight"], rtol=0.031)
    assert np.allclose(new["weight"], new["weight"].round(1), rtol=1e-7)


@pytest.mark.parametrize(("writing", "reading"), DIALECTS.values(), ids=DIALECTS)
def test_delimited_text_keeps_its_dialect(writing, reading, visits, vary):
    visits.to_csv("a visit list.csv", index=False, **writing)
    old, new = Path("a visit list.csv"), vary("a visit list.csv").similar()["a visit list.csv"]
    assert_like(pd.read_csv(new, **reading), pd.read_csv(old, **reading))

    def shapes(path):
        return {line.translate(None, b"0123456789") for line in path.read_bytes().split(b"\n")}

    assert shapes(new) == shapes(old)


@pytest.mark.parametrize(
    "content",
    [
        b'Report,,\n,,\nid,x,note\n1,2.50,"a ""b"", c"\n2,NA,"two\nlines"\n3,1e-3,\n\nEnd of report',
        b'"x" "y"\n"a"   1.5  2\n"b c" 10.5 30\n"d"   7.0  4\n',
        b"x\r1.5\r2.5\r",
    ],
)
def test_an_empty_revision_gives_the_same_bytes(content, tmp_path):
    (tmp_path / "d.txt").write_bytes(content)
    file = Delimited(tmp_path / "d.txt")
    file.write({"": Revision(np.arange(len(file.tables[""])), {})}, tmp_path / "copy")
    assert (tmp_path / "copy").read_bytes() == content


def test_lines_around_the_table_stay(visits, vary):
    text = f"Visits in March\n\n{visits.to_csv(index=False)}\nChecked by the clinic\n"
    Path("d.csv.gz").write_bytes(gzip.compress(text.encode()))
    new = vary("d.csv.gz").similar()["d.csv.gz"]
    options = {"skiprows": 2, "skipfooter": 1, "engine": "python"}
    assert_like(pd.read_csv(new, **options), pd.read_csv("d.csv.gz", **options))


def test_a_workbook_keeps_its_other_sheets_and_its_title(visits, vary):
    with pd.ExcelWriter("d.xlsx") as book:
        visits.to_excel(book, sheet_name="visits", startrow=2, index=False)
        book.sheets["visits"]["A1"] = "Visits"
        pd.DataFrame({"rate": [0.1, 0.25, 0.4]}).to_excel(book, sheet_name="rates")
    new = vary("d.xlsx").similar()["d.xlsx"]
    assert_like(pd.read_excel(new, skiprows=2), pd.read_excel("d.xlsx", skiprows=2))
    assert pd.read_excel(new, "rates").equals(pd.read_excel("d.xlsx", "rates"))
    assert openpyxl.load_workbook(new)["visits"]["A1"].value == "Visits"


def test_parquet_keeps_its_schema(visits, vary):
    frame = pl.DataFrame(visits.to_dict("list"))
    frame.cast({"dose": pl.Int16, "day": pl.Date}).write_parquet("d.parquet")
    new, old = (
        pl.read_parquet(vary("d.parquet").similar()["d.parquet"]),
        pl.read_parquet("d.parquet"),
    )
    assert new.schema == old.schema
    assert_like(*(pd.DataFrame(own.to_dict(as_series=False)) for own in (new, old)))


@pytest.mark.parametrize("orient", ["records", "list"])
def test_json_keeps_all_else_in_the_document(orient, visits, vary):
    rows = visits.astype({"day": str}).to_dict(orient)
    Path("d.json").write_text(json.dumps({"version": 2.5, "visits": rows}))
    new = json.loads(vary("d.json").similar()["d.json"].read_text())
    assert new["version"] == 2.5
    assert_like(pd.DataFrame(new["visits"]), pd.DataFrame(rows))


def test_a_database_keeps_its_views_and_fires_no_trigger(visits, vary):
    with closing(sqlite3.connect("d.db")) as database, database:
        visits.to_sql('all "visits"', database, index=False)
        database.executescript(
            """create view recent as select * from "all ""visits\"""; create table log (what);
            create trigger logged after delete on "all ""visits\""" begin
            insert into log values ('gone'); end"""
        )
    before = Path("d.db").read_bytes()
    with (
        closing(sqlite3.connect(vary("d.db").similar()["d.db"])) as new,
        closing(sqlite3.connect("d.db")) as old,
    ):
        assert_like(*(pd.read_sql("select * from recent", own) for own in (new, old)))
        assert new.execute("select count(*) from log").fetchall() == [(0,)]
    assert Path("d.db").read_bytes() == before


@pytest.mark.parametrize(("suffix", "kind"), [("dta", "dta"), ("sav", "sav"), ("xpt", "xport")])
def test_statistical_files_keep_their_labels(suffix, kind, visits, vary):
    options = {"variable_value_labels": {"dose": {20: "least"}}} if kind != "xport" else {}
    frame = visits.assign(
        site=visits["site"].str[-4:].str.encode("ascii", "ignore").str.decode("ascii")
    )
    getattr(pyreadstat, f"write_{kind}")(
        frame, f"d.{suffix}", column_labels={"weight": "kg"}, **options
    )
    varied = vary(f"d.{suffix}").similar()[f"d.{suffix}"]
    (new, about), (old, before) = (
        getattr(pyreadstat, f"read_{kind}")(str(p)) for p in (varied, f"d.{suffix}")
    )
    assert_like(new, old)
    assert about.column_labels == before.column_labels
    assert about.variable_value_labels == before.variable_value_labels


def test_one_table_in_two_formats_gets_the_same_changes(visits, vary):
    visits.to_csv("d.csv", index=False)
    visits.rename(columns={"weight": "kg"}).to_excel("d.xlsx", index=False)
    files = vary("d.csv", python=["d.xlsx"]).similar()
    text, book = pd.read_csv(files["d.csv"]), pd.read_excel(files["d.xlsx"])
    assert_like(text, pd.read_csv("d.csv"))
    assert (
        text[["id", "dose", "weight"]].to_numpy().tolist()
        == book[["id", "dose", "kg"]].to_numpy().tolist()
    )


@pytest.mark.parametrize("content", [b"", b"\xff\xfex\0,\0y\0", b'x,y\n1,"2\n3,4\n', b"one line"])
def test_a_file_that_is_no_table_is_left_alone(content, vary):
    Path("d.csv").write_bytes(content)
    assert vary("d.csv").names == []
