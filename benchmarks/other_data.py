"""What other data and locating cost, against plain runs, and against pandas for a large file."""

import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
from timing import duration, print_machine, print_table

from pyport import R
from pyport.comparison.sides import Sides
from pyport.experiments.inputs.aims import Aims
from pyport.experiments.inputs.data_sets import find_data_sets
from pyport.experiments.inputs.making import inputs_for
from pyport.experiments.inputs.similar import similar
from pyport.matching.program import Program
from pyport.trace.model import Trace

TURNS = VARIANTS = 3
R_CODE = "d <- read.csv('d.csv')\nprint(summary(lm(amount ~ days + region, d)))\n"
PORT = """import pandas as pd, statsmodels.formula.api as smf
d = pd.read_csv('d.csv')
print(smf.ols('amount ~ days + region', d).fit().summary())
"""


def write_data(path: Path, rows: int) -> None:
    random = np.random.default_rng(0)
    columns = {"id": np.arange(rows), "region": random.choice(["north", "south", "east"], rows)}
    columns |= {
        "amount": random.lognormal(5, 1, rows).round(2),
        "days": random.integers(1, 90, rows),
    }
    pd.DataFrame(columns).to_csv(path, index=False)


def best(*works: Callable[[], object]) -> list[float]:
    """Their best times, taken in turns."""
    times = np.zeros((TURNS, len(works)))
    for turn, at in np.ndindex(times.shape):
        started = time.perf_counter()
        works[at]()
        times[turn, at] = time.perf_counter() - started
    return [*times.min(axis=0)]


def command(folder: Path, *words: object) -> Callable[[], object]:
    return lambda: subprocess.run([*map(str, words)], cwd=folder, capture_output=True)


def added(
    folder: Path, home: str, without: list[str], with_it: list[str]
) -> tuple[float, float, float]:
    """The time that some options add, and that of a plain run of R and of the port."""
    compare = [
        sys.executable,
        "-m",
        "pyport",
        "compare",
        "a.R",
        "a.py",
        "--r",
        home,
        "--search",
        "0",
    ]
    times = best(
        command(folder, *compare, *with_it),
        command(folder, *compare, *without),
        command(folder, f"{home}/bin/Rscript", "a.R"),
        command(folder, sys.executable, "a.py"),
    )
    return times[0] - times[1], times[2], times[3]


def chain(folder: Path) -> None:
    """A hundred statements after a second's work, of which the seventieth is wrong."""
    lines = [f"v{k} = v{k - 1} * 1.01 + {k}" for k in range(1, 101)]
    (folder / "a.R").write_text("\n".join(["v0 = 1.2345", *lines]))
    lines[69] += " + 1"
    (folder / "a.py").write_text("\n".join(["import pandas, scipy.stats", "v0 = 1.2345", *lines]))


def make_variants(path: str) -> None:
    """Read a file once, and write as many variants of it as the default tries."""
    nothing, read = Program(Trace((), {}), 1e-8), {path: path}
    data_sets = find_data_sets(Sides(read, read), Sides(nothing, nothing)).data_sets
    with tempfile.TemporaryDirectory() as scratch:
        for number in range(1, VARIANTS + 1):
            inputs_for(similar(number, data_sets, [], Aims((), (), (), (), ())), data_sets, scratch)


def variant_costs(path: str) -> tuple[float, float, float]:
    """The times of a variant and of pandas, and the MB that they add. For a new process."""
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    times = best(
        lambda: make_variants(path), lambda: pd.read_csv(path).to_csv(f"{path}.copy", index=False)
    )
    megabytes = (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) / 1000
    return times[0] / VARIANTS, times[1], megabytes


def main() -> None:
    with R(r="4.5") as r:
        print_machine(r)
        home = str(r.call("R.home"))
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        write_data(folder / "d.csv", 1000)
        (folder / "a.R").write_text(R_CODE)
        (folder / "a.py").write_text(PORT)
        more, in_r, port = added(folder, home, ["--other-data", "none"], [])
        rows = [["Three similar data sets, against the pair", more, in_r + port]]
        chain(folder)
        more, _, port = added(folder, home, ["--budget", "0"], [])
        rows.append(["Locating among 100 statements, against the port", more, port])
        for count in (250_000, 1_000_000):
            write_data(folder / "d.csv", count)
            with get_context("spawn").Pool(1) as pool:
                own, peer, memory = pool.apply(variant_costs, [str(folder / "d.csv")])
            rows.append(
                [f"A variant of {count:,} rows, in {memory:.0f} MB, against pandas", own, peer]
            )
    table = [[name, duration(own), duration(peer), f"{own / peer:.2f}"] for name, own, peer in rows]
    print_table(["Work", "pyport", "Plain", "Ratio"], table)


if __name__ == "__main__":
    main()
