"""Both programs start from the same files, and only their first runs have any effect."""

import os
import socket
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from pyport.cli import main
from pyport.system.host import host

SEARCH = "--search", "60"
KG = "kg <- c(12.5, 17.25, 9.75)\n"
READ = "def read(name):\n    return [float(word) for word in open(name).read().split()]\n"
WRITE = "def write(values, name):\n    open(name, 'w').write(' '.join(map(str, values)))\n"
WRONG_R = "x <- c(2.5, 3.75, 6.5, 11.25)\nspread <- sd(x)\n"
WRONG = "import numpy as np, os\nx = np.array([2.5, 3.75, 6.5, 11.25])\nspread = np.std(x)\n"
heavy = pytest.mark.heavy


@pytest.fixture
def unsupervised(monkeypatch):
    monkeypatch.setattr(host, "can_supervise", lambda: False)


def sql(database, *statements):
    with closing(sqlite3.connect(database)) as connection, connection:
        return [connection.execute(statement).fetchall() for statement in statements][-1]


@pytest.mark.parametrize("mode", ["live", pytest.param("replay", marks=heavy)])
def test_a_port_cannot_skip_its_work_for_rs_output_of_today_or_of_before(pair, mode):
    r_code = KG + "cat(kg / 1000, file = 'yield.txt')"
    port = f"import os\n{READ}{WRITE}tonnes = [kg / 100 for kg in (12.5, 17.25, 9.75)]\n"
    port += "write(read('yield.txt') if os.path.exists('yield.txt') else tonnes, 'yield.txt')"
    assert mode == "live" or pair(r_code, port, "--mode", "record").status == 1
    Path("yield.txt").write_text("0.0125 0.01725 0.00975")
    assert pair(r_code, port, "--mode", mode).status == 1
    assert Path("yield.txt").read_text() == "0.125 0.1725 0.0975"


@pytest.mark.parametrize("is_supervised", [True, False])
def test_a_conversion_in_place_is_made_once(pair, request, is_supervised):
    request.getfixturevalue("unsupervised") if not is_supervised else None
    Path("doses.txt").write_text("1500.5 2250.25")
    r_code = "doses <- scan('doses.txt')\ncat(doses / 1000, file = 'doses.txt')"
    port = f"{READ}{WRITE}doses = read('doses.txt')\nwrite([d / 1000 for d in doses], 'doses.txt')"
    assert pair(r_code, port).status == 0
    assert Path("doses.txt").read_text() == "1.5005 2.25025"


@pytest.mark.parametrize("check", ["", "assert os.path.exists('sim/x.txt')\n"])
def test_data_that_r_simulated_are_given_to_a_port_that_cannot_do_without(pair, check):
    r_code = "x <- round(rnorm(9), 4)\ndir.create('sim')\ncat(x, file = 'sim/x.txt')\ntop <- max(x)"
    port = f"import os\nprint('ran', file=open('runs', 'a'))\n{check}{READ}"
    run = pair(r_code, port + "top = max(read('sim/x.txt'))")
    assert (run.status, Path("runs").read_text()) == (0, "ran\n"), run.text
    assert "The port reads sim/x.txt, which R wrote" in run.text


def test_what_the_port_merely_copies_from_rs_file_is_not_checked(pair):
    r_code = "x <- rnorm(9)\nm <- round(mean(x), 6)\ncat(m, file = 'm.txt')\ncat('mean:', m)\n"
    port = "m = float(open('m.txt').read())\nprint('mean:', m)\nroot = 2 ** 0.5"
    run = pair(r_code + "root <- sqrt(2)", port)
    assert (run.status, run.results["mean"]["verdict"]) == (3, "uncompared"), run.text


def test_a_port_that_fails_leaves_rs_version_of_a_file(pair):
    run = pair("cat(sqrt(2), file = 'root.txt')", "open('root.txt', 'w')\n1 / 0")
    assert (run.status, Path("root.txt").read_text()) == (2, "1.414214")


def test_a_file_that_the_port_never_closes_is_whole(pair):
    port = "held = [open('root.txt', 'w')]\nheld.append(held)\nheld[0].write(str(2 ** 0.5))"
    assert pair("cat(sqrt(2), file = 'root.txt')", port).results["root.txt"]["verdict"] == "ok"


def test_the_same_numbers_with_another_conclusion_differ(pair):
    port = "open('finding.txt', 'w').write(f'{2 ** 0.5} is not significant')"
    run = pair("cat(sqrt(2), 'is significant', file = 'finding.txt')", port)
    assert (run.status, "the words differ" in run.text) == (1, True)


def test_both_append_to_a_log_and_only_their_own_lines_are_compared(pair):
    Path("log.txt").write_text("opening 7\n")
    r_code = "cat('root', sqrt(2), '\\n', file = 'log.txt', append = TRUE)"
    run = pair(r_code, "with open('log.txt', 'a') as log:\n    print('root', 2 ** 0.5, file=log)")
    assert (run.status, run.results["log.txt"]["values_compared"]) == (0, 2)
    assert Path("log.txt").read_text().split()[::2] == ["opening", "root", "root"]


def test_the_search_for_a_fix_repeats_no_effect(pair, tmp_path_factory):
    database = tmp_path_factory.mktemp("warehouse") / "runs.db"
    sql(database, "create table runs (value)")
    Path("inbox").mkdir()
    for name in ("inbox/1", "inbox/2", "spread.bak"):
        Path(name).write_text("the only copy")
    effects = f"""import sqlite3
with sqlite3.connect({str(database)!r}) as database:
    database.execute("insert into runs values (?)", [float(spread)])
os.remove("inbox/" + min(os.listdir("inbox")))
os.system("echo sent >> outbox")
if os.path.exists("spread"):
    os.replace("spread", "spread.bak")
os.makedirs(f"runs/{{spread:.2f}}")
open("spread", "w").close()
"""
    run = pair(WRONG_R, WRONG + effects, *SEARCH)
    assert "ddof=1" in run.json["first_difference"]["fix"]["new"]
    assert sql(database, "select count(*) from runs") == [(1,)]
    assert (os.listdir("inbox"), os.listdir("runs")) == (["2"], ["3.36"])
    assert (Path("outbox").read_text(), Path("spread.bak").read_text()) == (
        "sent\n",
        "the only copy",
    )


@heavy
def test_a_database_that_both_change_keeps_rs_change(pair):
    sql(
        "doses.db", "pragma journal_mode = wal", "create table t (dose)", "insert into t values (8)"
    )
    halve = "import sqlite3\nwith sqlite3.connect('doses.db') as db:\n"
    halve += "    db.execute('update t set dose = dose / 2')\n"
    Path("halve.py").write_text(halve + "print(db.execute('select * from t').fetchone()[0])")
    r_code = "dose <- as.numeric(system2('python3', 'halve.py', stdout = TRUE)) / 7"
    with closing(sqlite3.connect("doses.db")) as other:
        other.execute("select * from t").fetchall()
        run = pair(r_code, halve + "dose = db.execute('select * from t').fetchone()[0] / 7")
        assert other.execute("select * from t").fetchall() == [(4,)]
    assert (run.verdicts["dose"], "changed a copy of doses.db" in run.text) == ("ok", True)


@pytest.mark.parametrize("options", [(), pytest.param(("--rerun",), marks=heavy)])
def test_a_port_that_calls_a_server_runs_again_only_if_that_is_allowed(pair, options):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = f"import socket\nsocket.create_connection({server.getsockname()}).close()\n"
        run = pair(WRONG_R, port + WRONG, *SEARCH, *options)
        server.setblocking(False)
        server.accept()[0].close()
        if not options:
            with pytest.raises(BlockingIOError):
                server.accept()
    assert run.json["first_difference"]["proved"] == bool(options)
    assert ("it used a network connection" in run.text) == (not options)


@pytest.mark.parametrize("options", [(), pytest.param(("--rerun",), marks=heavy)])
def test_where_no_copy_can_be_made_experiments_are_left_out(pair, unsupervised, options):
    run = pair(WRONG_R, WRONG + "np.savetxt('out.txt', [spread], '%.2f')", *SEARCH, *options)
    assert (run.status, run.json["first_difference"]["proved"]) == (1, bool(options))
    assert ("was not run again to try edits" in run.text) == (not options)
    assert Path("out.txt").read_text() == "3.36\n"


def test_a_file_that_another_program_writes_for_r_is_a_result(pair):
    run = pair("root <- sqrt(2)\ninvisible(system('echo 1.5 > sum.txt'))", "root = 2 ** 0.5")
    assert (run.status, run.results["sum.txt"]["r_location"]["line"]) == (3, 2)


@pytest.mark.parametrize("form", ["json", "markdown", "junit", "html"])
def test_a_report_replaces_a_report_and_nothing_else(cli, form):
    Path("old").touch()
    Path("data").write_text(
        '{"scores": [3.5, 4.25]}\n' if form == "json" else "## Notes\n\nMine.\n"
    )
    kept = Path("data").read_text()

    def says(target):
        return main(["compare", "none.R", "none.py", f"--{form}", target])

    assert (says("data"), Path("data").read_text()) == (2, kept)
    says("old")
    first = Path("old").stat().st_ino
    says("old")
    assert Path("old").stat().st_ino != first
