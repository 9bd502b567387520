"""Excel's workbooks. A formula is replaced by its value, which is all that a reader takes."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from pyport.experiments.inputs.formats.objects import ObjectTable
from pyport.experiments.inputs.formats.table import Revision


class Workbook:
    def __init__(self, path: Path) -> None:
        self._path, self._sheets = path, dict[str, tuple[int, ObjectTable]]()
        for sheet in self._load().worksheets:
            rows = [*sheet.iter_rows(min_row=1, min_col=1, values_only=True)]
            counts = [sum(value is not None for value in row) for row in rows]
            # Titles and notes fill a cell or two, and the header is as wide as the table.
            full = [at for at, count in enumerate(counts) if 2 * count > max(counts)]
            if len(full) > 2 and not any(own.max_row > full[0] + 1 for own in sheet.merged_cells):
                columns = [*zip(*rows[full[0] + 1 : full[-1] + 1], strict=True)]
                self._sheets[sheet.title] = full[0] + 2, ObjectTable(rows[full[0]], columns)
        self.tables = {name: held.table for name, (_, held) in self._sheets.items()}

    def _load(self) -> Any:
        import openpyxl

        return openpyxl.load_workbook(self._path, data_only=True)

    def write(self, revisions: Mapping[str, Revision], path: Path) -> None:
        book = self._load()
        for name, revision in revisions.items():
            sheet, (first, held) = book[name], self._sheets[name]
            if (growth := len(revision.rows) - len(held.table)) > 0:
                sheet.insert_rows(first + 1, growth)
            elif growth:
                sheet.delete_rows(first + 1, -growth)
            for at, column in enumerate(held.revised(revision), 1):
                shown_as = sheet.cell(first, at).number_format
                for row, value in enumerate(column, first):
                    cell = sheet.cell(row, at)
                    cell.value, cell.number_format = value, shown_as
                    if isinstance(value, str):
                        cell.data_type = "s"  # also if it starts as a formula does
        book.save(path)
