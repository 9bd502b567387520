"""Parquet and Feather, through Arrow or polars: whichever the port has to read them with."""

from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import narwhals as nw

from pyport.experiments.inputs.formats.objects import ObjectTable
from pyport.experiments.inputs.formats.table import Revision


class Columnar:
    def __init__(self, path: Path) -> None:
        self._is_parquet = path.suffix.lower() in (".parquet", ".pq")
        self._frame = nw.from_native(self._read(path), eager_only=True)
        columns = [column.to_list() for column in self._frame.iter_columns()]
        self._held = ObjectTable(self._frame.columns, columns)
        self.tables = {"": self._held.table}

    def _read(self, path: Path) -> Any:
        if find_spec("pyarrow"):
            from pyarrow import feather, parquet

            return (
                parquet.ParquetFile(path).read() if self._is_parquet else feather.read_table(path)
            )
        import polars

        return polars.read_parquet(path) if self._is_parquet else polars.read_ipc(path)

    def write(self, revisions: Mapping[str, Revision], path: Path) -> None:
        revision = revisions[""]
        table, columns = self._frame[revision.rows].to_native(), self._held.revised(revision)
        if not self._frame.implementation.is_pyarrow():
            import polars

            kinds = [*table.schema.items()]
            new = (
                polars.Series(kinds[at][0], columns[at], kinds[at][1], strict=False)
                for at in revision.cells
            )
            table = table.with_columns(new)
            return (table.write_parquet if self._is_parquet else table.write_ipc)(path)
        import pyarrow
        from pyarrow import feather, parquet

        for at in revision.cells:
            table = table.set_column(
                at, table.field(at), pyarrow.array(columns[at], table.field(at).type)
            )
        (parquet.write_table if self._is_parquet else feather.write_feather)(table, path)
