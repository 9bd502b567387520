"""A SQLite database. A copy keeps its schema, so a revision that breaks a constraint fails."""

import contextlib
import shutil
import sqlite3
from collections.abc import Mapping
from pathlib import Path

from pyport.experiments.inputs.formats.objects import ObjectTable
from pyport.experiments.inputs.formats.table import Revision
from pyport.system.child import scratch_folder
from pyport.system.layers import with_logs

SIGNATURE = b"SQLite format 3\0"
_TABLES = """select name from sqlite_master where type = 'table'
    and name not like 'sqlite_%' and sql not like 'create virtual%'"""


class Database:
    def __init__(self, path: Path) -> None:
        self._path, self._held = path, dict[str, ObjectTable]()
        # Even reading it would make a log beside it.
        with scratch_folder() as scratch, self._copy(Path(scratch, "copy")) as connection:
            for (name,) in connection.execute(_TABLES).fetchall():
                stored = connection.execute("select name from pragma_table_info(?)", [name])
                names = [column for (column,) in stored]
                query = f"select {', '.join(map(_quoted, names))} from {_quoted(name)}"
                if rows := connection.execute(query).fetchall():
                    self._held[name] = ObjectTable(names, [*zip(*rows, strict=True)])
        self.tables = {name: held.table for name, held in self._held.items()}

    def _copy(self, path: Path) -> contextlib.closing[sqlite3.Connection]:
        for source, copy in zip(with_logs(str(self._path)), with_logs(str(path)), strict=True):
            with contextlib.suppress(FileNotFoundError):
                shutil.copyfile(source, copy)
        return contextlib.closing(sqlite3.connect(path))

    def write(self, revisions: Mapping[str, Revision], path: Path) -> None:
        with self._copy(path) as connection, connection:
            triggers = "select name, sql from sqlite_master where type = 'trigger'"
            kept = connection.execute(triggers).fetchall()
            for trigger, _ in kept:
                connection.execute(f"drop trigger {_quoted(trigger)}")
            for name, revision in revisions.items():
                held = self._held[name]
                names, marks = (
                    ", ".join(map(_quoted, held.table.names)),
                    ["?"] * len(held.table.names),
                )
                connection.execute(f"delete from {_quoted(name)}")
                connection.executemany(
                    f"insert into {_quoted(name)} ({names}) values ({', '.join(marks)})",
                    zip(*held.revised(revision), strict=True),
                )
            for _, definition in kept:
                connection.execute(definition)


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
