"""When R's draws are shared, what that leaves as it was, and its limits."""

import subprocess
from pathlib import Path

import pytest

from pyport.trace.draws import MOST_REQUESTS, MOST_VALUES

R_CODE = "set.seed(5)\nz <- rnorm(20, 10, 3)\nprint(mean(z[1:3] > 0) / 3)\nprint(sd(z))\n"
SHOWS = "print((z[:3] > 0).mean() / 3)\nprint(z.std(ddof=1))\n"
PORT = "import numpy as np\nz = np.random.default_rng(5).normal(10, 3, 20)\n" + SHOWS


def test_a_recording_gives_its_draws_with_no_r_and_the_options_keep_them_back(pair, no_r):
    assert pair(R_CODE, PORT, "--mode", "record").status == 0
    no_r()
    run = pair(R_CODE, PORT, "--mode", "replay")
    assert (run.status, run.json["given_r_draws"]) == (0, True)
    assert run.text.count("running a.py again") == 1
    for option in ("--own-draws", "--no-rerun"):
        run = pair(R_CODE, PORT, "--mode", "replay", option)
        # The first is a third on both sides, and that is no agreement.
        assert (run.status, run.json["coverage"]["agree"]) == (3, 0), run.text
        assert f"{option} keeps R's from the port" in run.text
        assert not run.json["given_r_draws"]
    assert pair(R_CODE, PORT, "--mode", "replay", "--own-draws", "--no-complete").status == 2
    run = pair(
        R_CODE,
        "import pyport\nz = pyport.RRandom(5).rnorm(20, 10, 3)\n" + SHOWS,
        "--mode",
        "replay",
    )
    assert (run.status, "running a.py again" in run.text) == (0, False)


def test_fix_makes_the_request_rs(pair):
    run = pair(R_CODE, PORT.replace("10, 3,", "10, 3**2,"), "--fix")
    assert (run.status, Path("a.py").read_text()) == (0, PORT), run.text


def test_a_request_differs_though_no_result_shows_it(pair):
    r = "set.seed(1)\nx <- rnorm(30, 50, 2)\nprint(sum(x > 0) * pi)\n"
    port = "import numpy as np\nv = np.random.normal(50, 4, 30)\nprint((v > 0).sum() * np.pi)\n"
    run = pair(r, port)
    assert (run.status, run.json["first_difference"]["python_location"]["line"]) == (1, 2)


def test_recording_draws_changes_neither_them_nor_the_stream(pair, analysts_r):
    r = """
set.seed(3)
drawn <- c(rnorm(3), sample(5), sample(c(2, 4, 8), 2, prob = 3:1), rgamma(2, 1, scale = 2),
           rt(2, 3, ncp = 1), rbeta(1, 1, 2, ncp = 1), r2dtable(1, c(3, 2), c(3, 2))[[1]],
           MASS::mvrnorm(2, 0:1, diag(2)), matrix(runif(6), 2, byrow = TRUE),
           do.call(rexp, list(2)),
           tryCatch(sample(3, 9), error = function(failure) nchar(conditionMessage(failure))))
writeLines(c(sprintf("%a", drawn), .Random.seed[1:9]), "stream.txt")
"""
    pair(r, "x = 1", "--r", analysts_r)
    watched = Path("stream.txt").read_text()
    subprocess.run([analysts_r / "bin" / "Rscript", "a.R"], check=True)
    assert watched == Path("stream.txt").read_text()


@pytest.mark.heavy
def test_the_ports_generators_pass_for_numpys_and_are_hooked_after_its_first_lines(pair):
    port = """
import sys
assert "numpy" not in sys.modules
import copy, pickle, tempfile
import numpy as np
rng = np.random.Generator(np.random.PCG64(5))
for other in (np.random.default_rng(rng), copy.deepcopy(rng), pickle.loads(pickle.dumps(rng))):
    assert isinstance(other, np.random.Generator)
assert isinstance(pickle.loads(pickle.dumps(np.random.RandomState(1))), np.random.RandomState)
tempfile.TemporaryDirectory().cleanup()
z = rng.spawn(1)[0].normal(10, 3, 20)
"""
    run = pair(R_CODE, port + SHOWS)
    assert run.status == 0, run.text


@pytest.mark.heavy
def test_a_port_that_fails_with_rs_draws_is_unchecked(pair):
    own = "assert z[0] == 10 + 3 * np.random.Generator(np.random.PCG64(5)).standard_normal()\n"
    run = pair(R_CODE, PORT + own)
    assert (run.status, "the port failed with R's" in run.text) == (3, True), run.text


@pytest.mark.heavy
def test_on_other_seeds_the_port_gets_the_draws_of_that_run(pair):
    run = pair(R_CODE, PORT, "--other-data", "similar")
    assert run.status == 0, run.text
    assert run.json["other_data"]["agreed"] == run.json["other_data"]["tried"] > 0


@pytest.mark.heavy
@pytest.mark.parametrize(
    "drawing",
    [f"rnorm({MOST_VALUES + 1})", f"replicate({MOST_REQUESTS + 1}, rnorm(1))"],
    ids=["values", "calls"],
)
def test_draws_beyond_the_budget_are_unchecked_and_later_ones_are_shared(pair, drawing):
    r = f"set.seed(1)\nmany <- sd({drawing})\nfew <- sd(rexp(10))\n"
    port = "import numpy as np\nmany = np.random.randn(99).std()\n"
    run = pair(r, port + "few = np.random.exponential(size=10).std(ddof=1)\n")
    assert (run.status, run.verdicts["few"]) == (3, "ok"), run.text
    assert f"R draws more than {MOST_VALUES:,} values" in run.text


def test_what_other_seeds_leave_as_it_is_owes_nothing_to_a_packages_draws(pair, analysts_r):
    r_code = """set.seed(2)
x <- c(1.2, 2.9, 3.1, 4.8, 5.5, 6.1, 7.7, 8.4, 9.9, 10.3, 11.6, 12.2)
d <- data.frame(x, y = sin(x) + x)
tuned <- e1071::tune(lm, y ~ x, data = d, tunecontrol = e1071::tune.control(cross = 3))
slope <- coef(tuned$best.model)[[2]]
error <- tuned$best.performance
"""
    port = """import numpy as np
x = np.array([1.2, 2.9, 3.1, 4.8, 5.5, 6.1, 7.7, 8.4, 9.9, 10.3, 11.6, 12.2])
y = np.sin(x) + x
slope = np.polyfit(y, x, 1)[0]
error = np.var(y - slope * x)
"""
    for options, slope in (
        (("--mode", "record"), "differ"),
        (("--mode", "replay"), "differ"),
        (("--no-rerun",), "uncompared"),
    ):
        run = pair(r_code, port, "--r", analysts_r, "--search", 0, "--budget", 0, *options)
        verdicts = {row["name"]: row["verdict"] for row in run.json["variables"]}
        assert (verdicts["slope"], verdicts["error"]) == (slope, "uncompared"), run.text
