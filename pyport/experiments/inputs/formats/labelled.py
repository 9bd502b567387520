"""Stata, SPSS and SAS transport files, with their labels and formats."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from pyport.experiments.inputs.columns import MOST_LEVELS
from pyport.experiments.inputs.formats.objects import ObjectTable, Other
from pyport.experiments.inputs.formats.table import Revision

KINDS = {".dta": "dta", ".sav": "sav", ".zsav": "sav", ".xpt": "xport"}
_TIMES = r"(?i)%-?[td]|\w*(date|time|yy|mm)"  # the formats of numbers that stand for times


class Labelled:
    def __init__(self, path: Path) -> None:
        import pyreadstat

        self._kind = KINDS[path.suffix.lower()]
        options = {} if self._kind == "xport" else {"user_missing": True}
        self._frame, self._about = getattr(pyreadstat, f"read_{self._kind}")(
            str(path), disable_datetime_conversion=True, **options
        )
        # Codes, declared gaps and times are numbers here, and must not be taken for measurements.
        formats = pd.Series(self._about.original_variable_types, dtype=object).fillna("")
        fixed = {*formats.index[formats.str.match(_TIMES)]}
        # A few codes that each come often are known for groups, and may get a new one.
        fixed |= {
            name
            for name in self._about.variable_value_labels
            if self._frame[name].nunique() > min(MOST_LEVELS, self._frame[name].count() / 2)
        }
        fixed |= {*self._about.missing_ranges, *self._about.missing_user_values}
        columns = [
            [*map(Other, map(str, column))] if name in fixed else column.tolist()
            for name, column in self._frame.items()
        ]
        self._held = ObjectTable(self._frame.columns, columns)
        self.tables = {"": self._held.table}

    def write(self, revisions: Mapping[str, Revision], path: Path) -> None:
        import pyreadstat

        revision, about = revisions[""], self._about
        frame, columns = self._frame.iloc[revision.rows].copy(), self._held.revised(revision)
        for at in revision.cells:
            frame[frame.columns[at]] = columns[at]
        options: dict[str, Any] = {
            "dta": {"missing_user_values": about.missing_user_values, "version": 14},
            "sav": {"missing_ranges": about.missing_ranges},
            "xport": {"table_name": about.table_name, "file_format_version": 5},
        }[self._kind]
        if self._kind != "xport":
            options["variable_value_labels"] = about.variable_value_labels
        formats = {name: own for name, own in about.original_variable_types.items() if own}
        getattr(pyreadstat, f"write_{self._kind}")(
            frame, str(path), column_labels=about.column_labels, variable_format=formats, **options
        )
