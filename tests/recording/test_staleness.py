"""A script's recording is stale when anything that R read has changed, and not otherwise."""

import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from pyport.runtime.cache import cache_folder


def csv(value):
    Path("d.csv").write_text(f"v\n1.5\n{value}\n")


def stata(value):
    pd.DataFrame({"v": [1.5, value]}).to_stata("d.dta")


def archive(value):
    with zipfile.ZipFile("d.zip", "w") as packed:
        packed.writestr("d.csv", f"v\n1.5\n{value}\n")


def new_file(value):
    Path("in").mkdir(exist_ok=True)
    Path("in", f"{value}.csv").write_text(f"v\n1.5\n{value}\n")


READERS = {
    "compiled code": (stata, "foreign::read.dta('d.dta')$v"),
    "data.table": (csv, "data.table::fread('d.csv')$v"),
    "an archive": (archive, "read.csv(unzip('d.zip', exdir = tempdir()))$v"),
    "a URL": (csv, "read.csv(paste0('file://', getwd(), '/d.csv'))$v"),
    "another program": (csv, "read.csv(pipe('cat d.csv'))$v"),
    "a rewritten file": (
        csv,
        "{ s <- readLines('d.csv'); write(s, 'd.csv'); read.csv('d.csv') }",
    ),
    "a listing": (new_file, "unlist(lapply(list.files('in', full.names = TRUE), read.csv))"),
    "an absent file": (new_file, "if (file.exists('in/9.5.csv')) 0 else 4"),
}


@pytest.mark.parametrize(("save", "code"), READERS.values(), ids=READERS)
def test_however_r_read_it(save, code, pair, cli):
    save(2.5)
    run = pair(f"total <- sum({code})", "total = 4", "--mode", "record", "--no-complete")
    assert run.status == 0, run.text
    assert cli("compare", "a.R", "a.py", "--mode", "replay", "--no-complete").status == 0
    save(9.5)
    assert "is stale" in cli("compare", "a.R", "a.py", "--mode", "replay").json["error"]


def test_comments_and_the_projects_place_do_not_count(pair, cli, tmp_path_factory, monkeypatch):
    csv(2.5)
    Path("b.R").write_text("tag <- function(s) paste0('#1', s)\n")
    code = "source('b.R')\ntotal <- nchar(tag('a')) + sum(read.csv('d.csv')$v)\n"
    assert pair(code, "total = 7", "--mode", "record").status == 0
    monkeypatch.chdir(shutil.copytree(".", tmp_path_factory.mktemp("elsewhere") / "copy"))
    Path("b.R").write_text("# Tags it.\ntag <- function(s) paste0('#1', s)  # briefly\n")
    run = pair(f"# Totals\n\n{code}", "total = 7", "--mode", "replay")
    assert run.rows["total"]["r_location"]["line"] == 4
    Path("b.R").write_text("tag <- function(s) paste0('#2', s)\n")
    assert "b.R" in cli("compare", "a.R", "a.py", "--mode", "replay").json["error"]


def is_stale(cli):
    run = cli("compare", "a.R", "a.py", "--mode", "replay", "--no-complete")
    assert run.status in (0, 2), run.text
    return "stale" in run.text


def test_variables_the_zone_a_log_and_a_cache_count_and_the_home_folder_does_not(
    pair, cli, tmp_path_factory, monkeypatch
):
    hers, his = (tmp_path_factory.mktemp(name) for name in ("wendeline", "osric"))
    monkeypatch.setenv("PYPORT_CACHE", str(cache_folder()))
    monkeypatch.delenv("TZ", raising=False)
    monkeypatch.setenv("HOME", str(hers))
    monkeypatch.setenv("RATE", "0.2")
    Path(".Rprofile").write_text("options(year = Sys.getenv('YEAR'))")
    (hers / "v.txt").write_text("1.5\n")
    with closing(sqlite3.connect("shop.db")) as shop:
        shop.executescript("pragma journal_mode = wal; create table orders (amount)")
    code = """if (!file.exists("cache")) writeLines("2", "cache")
    invisible(readBin("shop.db", "raw"))
    invisible(lapply(c("FEE", "HOME"), Sys.getenv))
    invisible(as.POSIXct("2024-03-31 12:00"))
    net <- scan("~/v.txt") * sqrt(as.numeric(Sys.getenv("RATE")))"""
    assert pair(code, "net = 1.5 * 0.2 ** 0.5", "--mode", "record", "--no-complete").status == 0
    assert "wendeline" not in next(Path("fixtures").rglob("*.json")).read_text()
    (hers / "v.txt").rename(his / "v.txt")
    monkeypatch.setenv("HOME", str(his))
    monkeypatch.setenv("TERM", "another")
    assert not is_stale(cli)
    for name in ("RATE", "FEE", "YEAR", "TZ"):
        with monkeypatch.context() as patch:
            patch.setenv(name, "Asia/Tokyo")
            assert is_stale(cli), name
    Path("cache").write_text("3\n")
    assert is_stale(cli)
    Path("cache").unlink()
    assert not is_stale(cli)
    with closing(sqlite3.connect("shop.db", isolation_level=None)) as till:
        till.execute("insert into orders values (100)")
        assert is_stale(cli)


def test_a_table_that_readr_replaces_is_no_input_unless_the_script_read_it(pair, cli, analysts_r):
    write = "readr::write_csv(data.frame(z = sqrt(c(2, 3))), 'z.csv')"
    port = "open('z.csv', 'w').write(f'z\\n{2**0.5:.12f}\\n{3**0.5:.12f}\\n')"
    record = "--mode", "record", "--r", str(analysts_r), "--no-complete"
    for _ in ("absent", "left by the port"):
        assert pair(write, port, *record).status == 0
        assert not is_stale(cli)
    Path("z.csv").unlink()
    assert not is_stale(cli)
    assert pair(f"before <- nrow(read.csv('z.csv'))\n{write}", port, *record).status == 0
    Path("z.csv").write_text("z\n1\n")
    assert is_stale(cli)


def test_a_killed_r_leaves_the_recording(pair, tmp_path, monkeypatch):
    code = "if (nzchar(Sys.getenv('DIE'))) tools::pskill(Sys.getpid(), 9)\ntotal <- sqrt(4)"
    assert pair(code, "total = 2", "--mode", "record").status == 0
    (recording,) = tmp_path.glob("fixtures/**/*.json")
    good = recording.read_bytes()
    monkeypatch.setenv("DIE", "1")
    assert pair(code, "total = 2", "--mode", "record").status == 2
    assert recording.read_bytes() == good
