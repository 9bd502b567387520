"""What an experiment costs, against a plain run of the same program."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import duration, print_machine, print_table

from pyport import R
from pyport.matching.stages import match_traces
from pyport.running import files_for, running
from pyport.settings import Script, ScriptPair, Settings
from pyport.sources.edits import Edit
from pyport.trace.run import run

TURNS, FILES, FILE_BYTES = 9, 5000, 1_000_000
R_CODE = "d <- read.csv('d.csv')\nwrite.csv(coef(lm(y ~ x, d)), 'fit.csv')\n"
# Each takes about two seconds. Imports are what asks most of the supervisor.
PORTS = {
    "pandas, and then linear algebra": (
        "import numpy as np, pandas as pd\nd = pd.read_csv('d.csv')\n"
        "top = np.linalg.eigvals(np.sin(np.arange(1500**2) ** 2).reshape(1500, -1)).max()\n"
        "pd.Series(np.polyfit(d.x, d.y, 1)).to_csv('fit.csv')\n"
    ),
    "nothing but imports and one fit": (
        "import pandas as pd, statsmodels.formula.api as smf, sklearn.linear_model\n"
        "d = pd.read_csv('d.csv')\nsmf.ols('y ~ x', d).fit().params.to_csv('fit.csv')\n"
    ),
}


def fill(folder: Path) -> None:
    (folder / "d.csv").write_text("x,y\n" + "".join(f"{k},{k % 7 + k / 3}\n" for k in range(1000)))
    (folder / "a.R").write_text(R_CODE)
    (folder / "raw").mkdir()
    for number in range(FILES):
        with (folder / "raw" / f"{number}.bin").open("wb") as file:
            os.posix_fallocate(file.fileno(), 0, FILE_BYTES)


def costs(folder: Path, port: str) -> tuple[float, float]:
    """The best times of an experiment and of a plain run, which are taken in turns."""
    (folder / "a.py").write_text(port)
    pair = ScriptPair(Script((folder / "a.R",)), Script((folder / "a.py",)))
    settings, first = Settings(folder, r="4.5"), port.partition("\n")[0]
    times: tuple[list[float], list[float]] = [], []
    with files_for(pair, settings) as files, running(pair, settings, match_traces, files) as runs:
        for _ in range(TURNS):
            before, started = (folder / "fit.csv").stat().st_mtime_ns, time.perf_counter()
            trace = run(runs.programs.python, Edit("a.py", None, 1, first, f"{first}  # edited"))
            times[0].append(time.perf_counter() - started)
            assert trace.files_written
            assert (folder / "fit.csv").stat().st_mtime_ns == before
            started = time.perf_counter()
            subprocess.run([sys.executable, "a.py"], cwd=folder, check=True)
            times[1].append(time.perf_counter() - started)
    return min(times[0]), min(times[1])


def main() -> None:
    with R(r="4.5") as r:
        print_machine(r)
    rows = []
    with tempfile.TemporaryDirectory() as folder:
        fill(Path(folder))
        for name, port in PORTS.items():
            experiment, plain = costs(Path(folder), port)
            rows.append([name, duration(experiment), duration(plain), f"{experiment / plain:.2f}"])
    print_table(["The port", "An experiment", "A plain run", "Ratio"], rows)


if __name__ == "__main__":
    main()
