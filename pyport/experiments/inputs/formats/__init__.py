"""The files of data that can be read as tables, and written again with other values."""

from collections.abc import Callable
from pathlib import Path

from pyport.experiments.inputs.formats.columnar import Columnar
from pyport.experiments.inputs.formats.database import SIGNATURE, Database
from pyport.experiments.inputs.formats.delimited import COMPRESSED, Delimited
from pyport.experiments.inputs.formats.labelled import KINDS, Labelled
from pyport.experiments.inputs.formats.records import Records
from pyport.experiments.inputs.formats.table import DataFile
from pyport.experiments.inputs.formats.workbook import Workbook

_TEXT = (".csv", ".tsv", ".tab", ".psv", ".txt", ".dat", ".data", ".raw")
_READERS: dict[str, Callable[[Path], DataFile]] = {
    **dict.fromkeys(_TEXT, Delimited),
    **dict.fromkeys((".xlsx", ".xlsm"), Workbook),
    **dict.fromkeys((".parquet", ".pq", ".feather", ".arrow"), Columnar),
    **dict.fromkeys((".json", ".jsonl", ".ndjson"), Records),
    **dict.fromkeys(KINDS, Labelled),
}
# No library here writes these, so their tables are varied where the programs have loaded them.
UNWRITABLE = {".rds", ".rda", ".rdata", ".sas7bdat", ".xls", ".ods", ".por", ".pkl", ".pickle"}
UNWRITABLE |= {".npy", ".npz", ".zip", ".fst", ".qs", ".h5", ".duckdb"}
MOST_BYTES = 500_000_000  # reading takes about ten times a file's size in memory


def reader_of(path: Path) -> Callable[[Path], DataFile] | None:
    """The reader for a file, or None if it is in no supported format of tables."""
    suffix = path.suffix.lower()
    if suffix in COMPRESSED:
        return Delimited if Path(path.stem).suffix.lower() in _TEXT else None
    if suffix in _READERS:
        return _READERS[suffix]
    with path.open("rb") as file:
        return Database if file.read(len(SIGNATURE)) == SIGNATURE else None
