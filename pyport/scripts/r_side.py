"""Run the R script, live or from its recording."""

import os
import shlex
import warnings
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from pyport.comparison.forms import Form, Opaque
from pyport.comparison.reading import form_or_reason
from pyport.errors import RWarning
from pyport.modes import Lender
from pyport.recording.names import recording_path
from pyport.scripts.r_flow import Assignment, RFlow
from pyport.scripts.r_source import packages_named, read_r_source
from pyport.settings import ScriptPair, Settings


@dataclass(frozen=True)
class RSide:
    variables: dict[str, Form]
    datasets: dict[str, Form]  # those that come with R, if the script reads any
    flow: RFlow
    seed: str | None
    provenance: dict[str, str]
    output: str


def run_r(pair: ScriptPair, settings: Settings) -> RSide:
    script = pair.r.absolute()
    folder = script.parent.resolve()
    source = read_r_source(pair.r)
    packages = tuple(dict.fromkeys([*settings.packages, *packages_named(source.code, folder)]))
    name = Path(os.path.relpath(folder / script.name, settings.root)).as_posix()
    mend = shlex.join(["pyport", "compare", str(pair.r), str(pair.python), "--mode", "record"])
    with Lender(replace(settings, packages=packages)) as lender:
        recording = recording_path(settings.recordings_folder, "scripts", name)
        loan = lender.lend(name, recording, mend, [folder], {"project": settings.root})
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", RWarning)
            answer = loan.r.run_script(source.code, folder / script.name, source.variables)
        loan.finish(completed=True)
    said = "".join(f"Warning: {w.message}\n" for w in caught if w.category is RWarning)
    seeds = _items(answer["seed"])
    return RSide(
        {name: _form(crossing) for name, crossing in (answer["variables"] or {}).items()},
        {name: _form(crossing) for name, crossing in (answer["datasets"] or {}).items()},
        RFlow([_assignment(step) for step in answer["assignments"]]),
        seeds[0] if seeds else None,
        loan.provenance,
        loan.r.output + said,
    )


def _form(crossing: dict[str, Any]) -> Form:
    if "refusal" in crossing:
        return Opaque(f"a value that is refused. {crossing['refusal']}")
    return form_or_reason(crossing["value"])


def _items(vector: Any) -> list[Any]:
    return [] if vector is None else list(np.atleast_1d(vector).tolist())


def _assignment(step: dict[str, Any]) -> Assignment:
    reads = (read.partition("\n") for read in _items(step["reads"]))
    return Assignment(
        step["target"],
        frozenset(_items(step["column"])),
        tuple((name, column or None) for name, _, column in reads),
        frozenset(_items(step["words"])),
        tuple(_items(step["rates"])),
        step["line"],
        step["statement"],
        step["role"],
        step["in_loop"],
        step["random"],
    )
