"""Run a script again with the processor rounding up, and then down, and leave no mark of that."""

import contextlib
import os
import shutil
import tempfile
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

from pyport.errors import PyportError
from pyport.runtime.worker import DIRECTIONS, ROUNDING_VARIABLE
from pyport.trace.model import Trace

# Each thread has a rounding of its own.
_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

Run = Callable[[Mapping[str, str], float], Trace]


def rerun_rounded(
    run: Run, seconds: float, written: Collection[str]
) -> tuple[list[Trace], list[str]]:
    """The traces of the runs that ended, and why any did not. `written` are put back afterwards."""
    traces, failures = [], []
    for direction in DIRECTIONS:
        with restoring(written) as made:
            try:
                traces.append(run({ROUNDING_VARIABLE: direction, **_ONE_THREAD}, seconds))
                made += [path for path in traces[-1].files_made if path not in written]
            except PyportError as failure:
                failures.append(str(failure).partition("\n")[0].partition(". ")[0])
    return traces, failures


@contextlib.contextmanager
def restoring(paths: Collection[str]) -> Iterator[list[str]]:
    """Yields a list for the files that should not be there at the end."""
    made: list[str] = []
    with tempfile.TemporaryDirectory(prefix="pyport-") as folder:
        present = [path for path in paths if os.path.isfile(path)]
        copies = {
            path: shutil.copy2(path, Path(folder, str(at))) for at, path in enumerate(present)
        }
        try:
            yield made
        finally:
            for path, copy in copies.items():
                os.makedirs(os.path.dirname(path), exist_ok=True)
                shutil.copy2(copy, path)
            for path in made:
                Path(path).unlink(missing_ok=True)
