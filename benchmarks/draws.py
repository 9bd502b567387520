"""What sharing R's random draws costs, against the same comparison with --own-draws."""

import tempfile
import time
from pathlib import Path
from unittest import mock

from timing import duration, print_machine, print_table

from pyport import R
from pyport.matching.stages import match_traces
from pyport.running import files_for, running
from pyport.settings import Script, ScriptPair, Settings
from pyport.trace.python import side

TURNS = 3
PAIRS = {
    "One split of 1,000 rows": (
        "y <- sin(1:1000)\nrows <- sample(1000, 750)\nprint(mean(y[rows]))",
        "from sklearn.model_selection import train_test_split\n"
        "train, test = train_test_split(np.sin(np.arange(1, 1001)), test_size=0.25)\n"
        "print(train.mean())",
    ),
    "2,000 resamples of 500 rows": (
        "y <- sin(1:500)\nprint(sd(replicate(2000, median(sample(y, replace = TRUE)))))",
        "y = np.sin(np.arange(1, 501))\n"
        "print(np.std([np.median(rng.choice(y, 500)) for _ in range(2000)], ddof=1))",
    ),
    "50,000 calls for one value": (
        "s <- 0\nfor (i in 1:50000) s <- s + rnorm(1)\nprint(s)",
        "s = 0\nfor i in range(50000):\n    s += rng.normal()\nprint(s)",
    ),
    "5,000,000 values in one call": (
        "print(sd(rnorm(5e6)))",
        "print(rng.normal(size=5_000_000).std(ddof=1))",
    ),
}


def compared(folder: Path, mode: str, own_draws: bool) -> tuple[float, int]:
    """The time that the runs and their matching take, and how often the port ran."""
    pair = ScriptPair(Script((folder / "a.R",)), Script((folder / "a.py",)))
    settings = Settings(folder, r="4.5", mode=mode, own_draws=own_draws)
    started = time.perf_counter()
    with (
        mock.patch.object(side, "run_python", wraps=side.run_python) as port,
        files_for(pair, settings) as files,
        running(pair, settings, match_traces, files) as runs,
    ):
        assert own_draws or all(f.result.ok for f in runs.matching.findings if f.r and f.is_result)
        return time.perf_counter() - started, port.call_count


def main() -> None:
    with R(r="4.5") as r:
        print_machine(r)
    rows = []
    for name, (r_code, port) in PAIRS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "a.R").write_text(f"set.seed(1)\n{r_code}\n")
            (folder / "a.py").write_text(
                f"import numpy as np\nrng = np.random.default_rng(1)\n{port}\n"
            )
            turns = [[compared(folder, "live", own) for own in (False, True)] for _ in range(TURNS)]
            (shared, runs), (own, own_runs) = map(min, zip(*turns, strict=True))
            compared(folder, "record", own_draws=False)
            size = sum(file.stat().st_size for file in folder.rglob("*.json"))
        cells = [str(runs - own_runs), duration(shared), duration(own), f"{shared / own:.2f}"]
        rows.append([name, *cells, f"{size / 1e6:.2g} MB"])
    print_table(["R draws", "More runs", "Shared", "`--own-draws`", "Ratio", "Recording"], rows)


if __name__ == "__main__":
    main()
