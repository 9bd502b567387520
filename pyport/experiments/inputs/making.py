"""Turn the changes of a variant into the inputs of each program."""

import hashlib
import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from pathlib import Path

import pandas as pd

from pyport.comparison.sides import Sides
from pyport.errors import PyportError
from pyport.experiments.inputs.changes import Reseeded, Variant
from pyport.experiments.inputs.data_sets import DataSet, Holder
from pyport.experiments.inputs.formats.table import Revision
from pyport.system.paths import relative
from pyport.trace.interventions import Inputs, Loaded


def name_of(variant: Variant, data_sets: Sequence[DataSet]) -> str:
    """A digest of a variant's changes, under which a recording stores R's answer."""
    digest = hashlib.sha256(repr(_shift(variant)).encode())
    for revision in map(variant.revision, data_sets):
        digest.update(revision.rows.astype("<i8").tobytes() if revision else b"same")
        for at, (rows, values) in sorted(revision.cells.items()) if revision else ():
            spelled = repr(values.tolist()).encode() if values.dtype == object else values.tobytes()
            digest.update(b"%d" % at + rows.astype("<i8").tobytes() + spelled)
    return f"data {digest.hexdigest()[:16]}"


def inputs_for(variant: Variant, data_sets: Sequence[DataSet], scratch: str) -> Sides[Inputs]:
    """Build each program's inputs for a variant, writing its files under `scratch`."""
    revised = dict(_revisions(variant, data_sets))
    files: dict[str, str] = {}
    for holder in (holder for holder in revised if holder.file and holder.path not in files):
        assert holder.file
        stand_in = Path(tempfile.mkdtemp(dir=scratch), os.path.basename(holder.path))
        parts = {own.part: revision for own, revision in revised.items() if own.file is holder.file}
        try:
            holder.file.write(parts, stand_in)
        except Exception as error:  # a constraint or a type may forbid the new values
            raise PyportError(f"{holder.name} cannot hold them ({error})") from None
        files[holder.path] = str(stand_in)
    name = name_of(variant, data_sets)
    loaded = [
        (*(_loaded(own, revised[own]) for own in revised if own.step and own.readers[side]),)
        for side in (0, 1)
    ]
    return Sides(*(Inputs(name, files, own, _shift(variant)) for own in loaded))


def save(
    variant: Variant, data_sets: Sequence[DataSet], inputs: Inputs, folder: Path, home: Path
) -> None:
    """Save a variant's files in `folder`, laid out as under `home`. Loaded tables become CSV."""
    varied = {holder for holder, _ in _revisions(variant, data_sets)}
    holders = [holder for data in data_sets for holder in data.holders]
    for path in {holder.path for holder in holders if holder.file}:
        is_inside = Path(path).is_relative_to(home)
        copy = folder / (relative(path, home) if is_inside else os.path.basename(path))
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(inputs.files.get(path, path), copy)
    for data in (data for data in data_sets if data.first.step and data.first in varied):
        revision = variant.revision(data)
        assert revision
        columns = [column.values.copy() for column in data.columns]
        for at, (rows, values) in revision.cells.items():
            columns[at][rows] = values
        frame = pd.DataFrame(dict(enumerate(columns))).iloc[revision.rows]
        names = [column.name or data.name for column in data.columns]
        file = "".join(c if c.isalnum() else "_" for c in data.name)
        frame.to_csv(folder / f"{file}.csv", header=names, index=False, float_format="%.15g")


def _shift(variant: Variant) -> int:
    return sum(change.shift for change in variant.changes if isinstance(change, Reseeded))


def _revisions(variant: Variant, data_sets: Sequence[DataSet]) -> Iterator[tuple[Holder, Revision]]:
    for data in data_sets:
        if revision := variant.revision(data):
            for holder, places in data.holders.items():
                cells = {places[at]: new for at, new in revision.cells.items()}
                yield holder, Revision(revision.rows, cells)


def _loaded(holder: Holder, revision: Revision) -> Loaded:
    assert holder.step
    cells = {
        at: (rows.tolist(), [None if pd.isna(own) else own for own in values.tolist()])
        for at, (rows, values) in revision.cells.items()
    }
    step = holder.step
    return Loaded(step.name, len(holder.table), not step.site.line, revision.rows.tolist(), cells)
