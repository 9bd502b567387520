"""The traces of each case, kept so that matching can be tested on all with no R and no process.

`make traces` runs the cases and keeps their traces again, and `CASES="wage_gap"` chooses. That is
needed after a change to a case, an adapter or a tracer.
"""

import hashlib
import lzma
import pickle
import shutil
import sys
import tempfile
from contextlib import chdir
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd
import planting

from pyport import R
from pyport.comparison.tolerance import Tolerance
from pyport.diagnosis.findings import diagnose
from pyport.diagnosis.locating.roots import locate
from pyport.matching.stages import match_traces
from pyport.report.model import Report
from pyport.report.programs import with_findings
from pyport.running import files_for, running
from pyport.settings import Script, ScriptPair, Settings
from pyport.sources.project import with_folders

FOLDER = Path(__file__).with_name("traces")
match = partial(match_traces, tolerance=Tolerance(to_convergence=True))


def digest(case):
    """Of all that decides what its programs do."""
    files = sorted(p for p in case.rglob("*") if p.is_file() and "__pycache__" not in p.parts)
    edits = [(m.get("file"), m["old"], m["new"]) for m in planting.entry_points(case)[2]]
    contents = [path.read_bytes() for path in files if path.name != "case.json"]
    return hashlib.sha256(b"".join(contents) + repr(edits).encode()).hexdigest()


def load(case):
    """Both traces, and whether noise is assumed: for the faithful port, then each mistake."""
    kept = pickle.loads(lzma.decompress((FOLDER / f"{case.name}.xz").read_bytes()))
    assert kept["digest"] == digest(case), f"{case.name} has changed. Run `make traces`."
    return kept["runs"]


def report_of(r, python, assume_noise):
    matching = match(r, python, assume_noise=assume_noise)
    diagnoses = [diagnose(finding, matching.graphs) for finding in locate(matching)]
    return with_findings(Report("", "result", "replay", is_of_programs=True), diagnoses, r, python)


def record(case, r_home):
    r_script, python_script, mistakes = planting.entry_points(case)
    with tempfile.TemporaryDirectory() as scratch, chdir(shutil.copytree(case, f"{scratch}/case")):
        root, runs = Path.cwd(), []
        pair = with_folders(ScriptPair(Script((Path(r_script),)), Script((Path(python_script),))))
        for mistake in [None, *mistakes]:
            path = root / (mistake or {}).get("file", python_script)
            if mistake:
                planting.planted(path, mistake)
            settings = Settings(root, r=r_home, mode="replay" if mistake else "record")
            with files_for(pair, settings) as files, running(pair, settings, match, files) as run:
                runs.append((portable(run.r, root), portable(run.python, root), run.assume_noise))
            shutil.copy(case / path.relative_to(root), path)
    keep(case, runs)


def keep(case, runs):
    FOLDER.mkdir(exist_ok=True)
    with lzma.open(FOLDER / f"{case.name}.xz", "wb") as file:
        WithoutArrow(file).dump({"digest": digest(case), "runs": runs})


class WithoutArrow(pickle.Pickler):
    """pandas keeps text in pyarrow where that is installed, and `make test` does without it."""

    def reducer_override(self, value):
        if isinstance(value, pd.arrays.ArrowExtensionArray):
            is_text = pd.api.types.is_string_dtype(value.dtype)
            return pd.array, (value.tolist(), "str" if is_text else None)
        return NotImplemented


def portable(trace, root):
    """With nothing of the machine that it ran on."""
    files = {}
    for name in ("files_read", "files_written", "files_made", "borrowed"):
        own = (path for path in getattr(trace, name) if path.startswith(str(root)))
        files[name] = frozenset(path.removeprefix(str(root)) for path in own)
    output = trace.output.replace(str(root), ".").replace(sys.prefix, "")
    return replace(
        trace, environment={}, output=output, modules=frozenset(), signatures={}, **files
    )


if __name__ == "__main__":
    with R(packages=planting.packages()) as session:
        home = session.call("R.home")
    for source in planting.CASES:
        if source.name in sys.argv[1:] or not sys.argv[1:]:
            print(source.name, flush=True)
            record(source, home)
