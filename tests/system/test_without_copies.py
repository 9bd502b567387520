"""On a system that cannot give a program copies, a verdict is Linux's or a more cautious one."""

from pathlib import Path

import pytest

from pyport.system.host import host

DATA = (
    "x <- c(61.3, 72.9, 80.1, 55.7)\n",
    "import numpy as np\nx = np.array([61.3, 72.9, 80.1, 55.7])\n",
)


@pytest.fixture(autouse=True)
def unsupervised(monkeypatch):
    monkeypatch.setattr(host, "can_supervise", lambda: False)


@pytest.mark.parametrize(("options", "status"), [((), 3), (("--rerun",), 1)])
def test_a_small_value_that_is_wrong_does_not_pass_as_noise(pair, options, status):
    run = pair(
        DATA[0] + "v <- c(sum(x) * 1e6, -mean(x) / 1e12)",
        DATA[1] + "v = np.array([x.sum() * 1e6, -x.mean() / 2e12])",
        *options,
    )
    assert run.status == status, run.text


@pytest.mark.parametrize(("level", "status"), [("similar", 3), ("none", 0)])
def test_a_port_that_may_be_right_by_luck_passes_only_if_one_data_set_is_asked_for(
    pair, level, status
):
    Path("d.csv").write_text("x\n" + "".join(f"{k * 1.37:.2f}\n" for k in range(20)))
    port = "import numpy as np\nprint(np.loadtxt('d.csv', skiprows=1).sum() / 20)"
    run = pair("print(mean(read.csv('d.csv')$x))", port, "--other-data", level)
    assert run.status == status, run.text
    assert ("--other-data none" in run.text) == bool(status)


def test_files_that_other_programs_write_are_compared(pair):
    run = pair(
        "root <- sqrt(2)\ninvisible(system('mkdir out; echo 1.5 2.25 > out/sum.txt'))",
        "import os\nroot = 2 ** 0.5\nos.system('echo 1.5 2.75 > out/sum.txt')",
    )
    assert (run.status, run.results["out/sum.txt"]["verdict"]) == (1, "differ"), run.text


def test_a_port_that_copies_rs_output_of_the_last_time_does_not_agree(pair):
    Path("roots.txt").write_text("1.414214 1.732051")
    port = "roots = open('roots.txt').read()\nopen('roots.txt', 'w').write(roots)\nfive = 5 ** 0.5"
    run = pair("cat(sqrt(2:3), file = 'roots.txt')\nfive <- sqrt(5)", port)
    assert run.status == 3, run.text


@pytest.mark.heavy
@pytest.mark.parametrize(("options", "status"), [((), 3), (("--rerun",), 0)])
def test_rs_draws_wait_for_rerun(pair, options, status):
    port = "import numpy as np\nprint(np.random.default_rng(5).normal(10, 3, 20).mean())"
    run = pair("set.seed(5)\nprint(mean(rnorm(20, 10, 3)))", port, *options)
    assert run.status == status, run.text


def test_the_report_does_not_offer_rerun_for_other_data(pair):
    run = pair(DATA[0] + "s <- sd(x)", DATA[1] + "s = x.std(ddof=1)", "--other-data", "similar")
    assert "Compared on one data set." in run.text
    assert run.json["notes"] == [
        "Neither was run on other data: this system cannot give a program copies."
    ]


@pytest.mark.heavy
def test_a_fix_waits_for_rerun_and_runs_the_port_no_more_than_it_must(pair, tmp_path_factory):
    log = tmp_path_factory.mktemp("outside") / "runs"
    count = f"import os\nos.system('echo ran >> {log}')\nopen('out.bin', 'w').close()\n"
    programs = DATA[0] + "s <- sd(x)", count + DATA[1] + "s = x.std()"
    run = pair(*programs, "--fix")
    assert (run.status, log.read_text().count("ran")) == (1, 1)
    assert "--rerun" in run.text
    log.unlink()
    assert pair(*programs, "--search", "60", "--rerun").status == 1
    to_find = log.read_text().count("ran")
    log.unlink()
    run = pair(*programs, "--fix", "--rerun")
    assert "ddof=1" in Path("a.py").read_text()
    assert log.read_text().count("ran") == to_find + 1  # with the edit, for the report
    assert "from before the edits" in run.text


@pytest.mark.heavy
def test_a_mistake_is_located_by_whole_runs(pair):
    run = pair(
        DATA[0] + "a <- x * 1.7\nb <- a + sqrt(x)\ns <- sum(b / 3)",
        DATA[1] + "t = x * 1.7\nu = t - np.sqrt(x)\ns = (u / 3).sum()",
        *("--rerun", "--budget", "60"),
    )
    assert "a.py:4" in run.text
    assert "no run with R's value has confirmed" not in run.text
