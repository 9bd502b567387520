"""The cost of the harness, each figure as a ratio to a peer in the same run.

python benchmarks/harness.py [pair]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np
import pandas as pd
from other_data import PORT, R_CODE, write_data
from timing import best_of, duration, extra_megabytes, print_machine, print_table

from pyport import R, assert_parity, compare
from pyport.functions.checking import Plan, check_functions

EXAMPLE = Path(__file__).parent.parent / "examples" / "migration"
PYPORT = Path(sys.executable).with_name("pyport")
TURNS = 15
_NO_OTHER_DATA = "--other-data", "none"

OUR_TESTS = """
import numpy as np, pytest
from pyport import assert_parity

@pytest.mark.parametrize("k", range(200))
def test_sd(r, k):
    x = np.array([1.0, 2.0, k])
    assert_parity(x.std(ddof=1), r.call("sd", x))
"""
BARE_TESTS = """
import rpy2.robjects as ro
import numpy as np, pytest

@pytest.mark.parametrize("k", range(200))
def test_sd(k):
    x = np.array([1.0, 2.0, k])
    np.testing.assert_allclose(x.std(ddof=1), ro.r["sd"](ro.FloatVector(x))[0], rtol=1e-8)
"""


def seconds_to_run(*command: str | Path, runs: int = 5, status: int = 0, **options: Any) -> float:
    timed = best_of(
        runs, lambda: subprocess.run(command, capture_output=True, text=True, **options)
    )
    assert timed.result.returncode == status, timed.result.stdout + timed.result.stderr
    return timed.seconds


def processor_seconds_to_run(*command: str | Path, status: int, cwd: str) -> float:
    before = os.times()
    seconds_to_run(*command, runs=1, status=status, cwd=cwd)
    after = os.times()
    return (
        after.children_user + after.children_system - before.children_user - before.children_system
    )


def trivial_call(r: R, rscript: Path) -> list[str]:
    measured = best_of(5, lambda: [r.call("identity", 1.0) for _ in range(1000)]).seconds / 1000
    peer = seconds_to_run(rscript, "-e", "identity(1)")
    work = "a trivial `r.call`, against one `Rscript`"
    return [work, duration(measured), duration(peer), f"{peer / measured:.0f}x faster"]


def small_tests(home: Path) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        bare = {**os.environ, "R_HOME": str(home), "RPY2_CFFI_MODE": "ABI"}
        install = [sys.executable, "-m", "pip", "install", "--target", f"{folder}/rpy2", "rpy2"]
        subprocess.run(install, env=bare, check=True, capture_output=True)
        bare |= {"PYTHONPATH": f"{folder}/rpy2", "LD_LIBRARY_PATH": str(home.parent)}
        Path(folder, "test_ours.py").write_text(OUR_TESTS)
        Path(folder, "test_bare.py").write_text(BARE_TESTS)
        pytest = [sys.executable, "-m", "pytest", "-q"]
        measured = seconds_to_run(*pytest, "test_ours.py", "--r", "4.5", cwd=folder)
        peer = seconds_to_run(*pytest, "test_bare.py", "-p", "no:pyport", cwd=folder, env=bare)
    work = "200 live tests, against in-process rpy2"
    return [work, duration(measured), duration(peer), f"{measured / peer:.2f} of its time"]


def long_comparison() -> list[list[str]]:
    in_r = np.random.default_rng(1).normal(size=10_000_000)
    python = in_r * (1 + 1e-12)
    checks = [
        lambda: assert_parity(python, in_r),
        lambda: np.testing.assert_allclose(python, in_r, rtol=1e-8),
    ]
    measured, peer = (best_of(5, check).seconds for check in checks)
    our_memory, peer_memory = map(extra_megabytes, checks)
    work = "10 million doubles, against `assert_allclose`"
    memory = [
        f"{our_memory:.0f} MB",
        f"{peer_memory:.0f} MB",
        f"{our_memory / peer_memory:.2f} of it",
    ]
    return [
        [work, duration(measured), duration(peer), f"{measured / peer:.2f} of its time"],
        ["the same, extra memory", *memory],
    ]


def keyed_comparison() -> list[str]:
    random, count = np.random.default_rng(1), 1_000_000
    sites = np.repeat([f"site {number}" for number in range(1000)], count // 1000)
    in_r = pd.DataFrame({"site": sites, "week": np.arange(count) % 1000})
    in_r = in_r.assign(total=random.normal(size=count), rate=random.random(count))
    python = in_r.sample(count - 3, random_state=1).reset_index(drop=True)
    python.loc[:1, "total"] += 1
    measured = best_of(5, lambda: compare(python, in_r))
    assert measured.result.differences[0].message.startswith("3 rows only in R")
    assert measured.result.differences[1].count == 2
    peer = best_of(5, lambda: python.merge(in_r, "outer", ["site", "week"])).seconds
    work = "two million-row frames by key, against a pandas merge"
    ratio = f"{measured.seconds / peer:.2f} of its time"
    return [work, duration(measured.seconds), duration(peer), ratio]


def generated_inputs(r: R, rscript: Path) -> list[str]:
    r.eval("spread <- function(x) sd(x, na.rm = TRUE)")
    plan = Plan("spread", lambda x: np.nanstd(x, ddof=1), examples=3000)
    timed = best_of(3, lambda: check_functions(r, plan))
    assert not timed.result.smallest
    measured = timed.seconds / len(timed.result.trials)
    peer = seconds_to_run(rscript, "-e", "sd(c(1, 2.5, 4))")
    work = "one generated input of a small function, against one `Rscript`"
    ratio = f"{peer / measured:.0f}x faster, {1 / measured:.0f} a second"
    return [work, duration(measured), duration(peer), ratio]


def frame_round_trip(r: R) -> list[str]:
    def seconds_for(rows: int) -> float:
        numbers = np.arange(rows)
        frame = pd.DataFrame({"x": numbers / 7, "n": numbers, "even": numbers % 2 == 0})
        frame["text"] = [f"row {number}" for number in range(rows)]
        frame["group"] = pd.Categorical.from_codes(numbers % 3, ["a", "b", "c"])
        frame["time"] = pd.to_datetime(numbers, unit="s", utc=True)
        timed = best_of(3, lambda: r.call("identity", frame))
        assert_parity(frame, timed.result, exact=True)
        return timed.seconds

    small, large = seconds_for(100_000), seconds_for(1_000_000)
    work = "a million-row frame to R and back, against 100,000"
    return [work, duration(large), duration(small), f"{large / small:.1f} times"]


def small_pair(rscript: Path) -> list[list[str]]:
    compare = [PYPORT, "compare", "--r", "4.5", "analysis.R"]
    commands: dict[str, tuple[list[str | Path], int]] = {
        "R": ([rscript, "analysis.R"], 0),
        "Python": ([sys.executable, "analysis.py"], 0),
        "that agrees, with `--other-data none`": ([*compare, "right.py", *_NO_OTHER_DATA], 0),
        "that agrees": ([*compare, "right.py"], 0),
        "that differs, with `--search 0`": ([*compare, "analysis.py", "--search", "0"], 1),
        "that differs, finding and proving its fix": ([*compare, "analysis.py"], 1),
    }
    times: dict[str, list[float]] = {name: [] for name in commands}
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(EXAMPLE, folder, dirs_exist_ok=True)
        port = Path(folder, "analysis.py").read_text()
        Path(folder, "right.py").write_text(
            port.replace("np.std(yields)", "np.std(yields, ddof=1)")
        )
        # In turns, since a shared machine's speed drifts from one second to the next.
        for _ in range(TURNS):
            for name, (command, status) in commands.items():
                times[name].append(processor_seconds_to_run(*command, status=status, cwd=folder))
    measured = {name: median(seconds) for name, seconds in times.items()}
    peer = measured.pop("R") + measured.pop("Python")
    return [
        [
            f"a small pair {which}, against its two scripts",
            *(duration(seconds), duration(peer), f"{seconds / peer:.2f} times"),
        ]
        for which, seconds in measured.items()
    ]


def small_regression(rscript: Path) -> list[str]:
    """A thousand rows and one fit, by pandas and statsmodels."""
    commands: list[list[str | Path]] = [
        [PYPORT, "compare", "--r", "4.5", "a.R", "a.py", *_NO_OTHER_DATA],
        [rscript, "a.R"],
        [sys.executable, "a.py"],
    ]
    with tempfile.TemporaryDirectory() as folder:
        write_data(Path(folder, "d.csv"), 1000)
        Path(folder, "a.R").write_text(R_CODE)
        Path(folder, "a.py").write_text(PORT)
        rounds = [
            [processor_seconds_to_run(*command, status=0, cwd=folder) for command in commands]
            for _ in range(TURNS)
        ]
    measured, *plain = np.median(rounds, axis=0)
    work = "a small regression with `--other-data none`, against its two scripts"
    return [work, duration(measured), duration(sum(plain)), f"{measured / sum(plain):.2f} times"]


def start_up() -> list[str]:
    measured, peer = seconds_to_run(PYPORT, "--help"), seconds_to_run(sys.executable, "-c", "")
    work = "`pyport --help`, against bare Python"
    return [work, duration(measured), duration(peer), f"{measured / peer:.1f} times"]


def main() -> None:
    with R(r="4.5") as r:
        print_machine(r)
        home = Path(r.call("R.home"))
        rscript = home / "bin" / "Rscript"
        rows = [small_regression(rscript), *small_pair(rscript)]
        if sys.argv[1:] != ["pair"]:
            rows += [trivial_call(r, rscript), small_tests(home), *long_comparison()]
            rows += [keyed_comparison(), generated_inputs(r, rscript)]
            rows += [frame_round_trip(r), start_up()]
    print_table(["Work", "pyport", "Peer", "Ratio"], rows)


if __name__ == "__main__":
    main()
