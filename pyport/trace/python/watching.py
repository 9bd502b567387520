"""What a Python program does through libraries: imports, logging, and opening files."""

import importlib.machinery
import logging
import os
import sys
import tempfile
import types
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from pyport.system.host import host
from pyport.system.paths import relative
from pyport.trace.kinds import MOST_SHOWN, Kind
from pyport.trace.layout import Layout
from pyport.trace.python.instrument import compile_watched
from pyport.trace.python.layouts import layout_in_callers
from pyport.trace.python.tracer import Tracer

_WRITING = os.O_WRONLY | os.O_RDWR


def is_users(path: str) -> bool:
    """Whether a file belongs to the project, and not to Python, a library or the system."""
    parts = path.split(os.sep)
    if {"site-packages", "dist-packages", "__pycache__", ".cache", ".config"} & {*parts}:
        return False
    return not os.path.normcase(path).startswith(_FOREIGN)


_FOREIGN = tuple(
    os.path.normcase(os.path.join(folder, ""))
    for folder in (
        os.path.dirname(os.__file__),
        os.path.dirname(os.path.dirname(os.path.dirname(__file__))),
        os.path.join(sys.base_prefix, "share"),
        tempfile.gettempdir(),
        *map(os.path.expanduser, host.own_folders),
    )
)


def watch_imports(tracer: Tracer, folder: str) -> None:
    class Loader(importlib.machinery.SourceFileLoader):
        def get_code(self, fullname: str) -> types.CodeType:
            tracer.own_modules.add(fullname)
            name = relative(self.path, folder)
            return compile_watched(self.get_data(self.path), self.path, name, tracer)

    class Finder(importlib.machinery.PathFinder):
        @classmethod
        def find_spec(
            cls, fullname: str, path: Sequence[str] | None = None, target: Any = None
        ) -> importlib.machinery.ModuleSpec | None:
            spec = super().find_spec(fullname, path, target)
            is_source = spec and type(spec.loader) is importlib.machinery.SourceFileLoader
            if spec and spec.origin and is_source and is_users(os.path.abspath(spec.origin)):
                spec.loader = Loader(fullname, spec.origin)
            return spec

    sys.meta_path.insert(sys.meta_path.index(importlib.machinery.PathFinder), Finder)


def watch_logging(tracer: Tracer) -> None:
    """Observe log messages by their records, which are made only if the level is enabled."""
    make_record = logging.getLogRecordFactory()
    counts: dict[tuple[str, int], int] = {}

    def observe(record: logging.LogRecord, frame: types.FrameType) -> None:
        place = record.pathname, record.lineno
        counts[place] = counts.get(place, 0) + 1
        if counts[place] > MOST_SHOWN:
            tracer.lost.add(tracer.statements[place])
        else:
            tracer.note(frame, Kind.SHOWN, "", record.getMessage())

    def make_and_observe(*arguments: Any, **options: Any) -> logging.LogRecord:
        record = make_record(*arguments, **options)
        if (record.pathname, record.lineno) in tracer.statements:
            tracer.guarded(observe, record, sys._getframe(1))
        return record

    logging.setLogRecordFactory(make_and_observe)


@dataclass
class Files:
    read: set[str] = field(default_factory=set)
    made: set[str] = field(default_factory=set)  # written files that did not exist before
    layouts: dict[str, Layout | None] = field(default_factory=dict)


def watch_files(tracer: Tracer, files: Files) -> None:
    openings: dict[str, int] = {}

    def opened(frame: types.FrameType, given: Any, flags: int, layout: Layout | None) -> None:
        if isinstance(given, int) or not is_users(path := os.path.abspath(os.fsdecode(given))):
            return
        if not flags & _WRITING:
            files.read.add(path)
            return
        layout, exists = layout or layout_in_callers(frame), os.path.exists(path)
        # Rows that are added keep the layout of the first.
        if not (layout and flags & os.O_APPEND and exists and os.path.getsize(path)):
            files.layouts[path] = layout
        if openings.setdefault(path, 0) < 50:
            openings[path] += 1
            files.made.update([] if exists else [path])
            tracer.note(frame, Kind.WRITTEN, path, None)

    def renamed(frame: types.FrameType, old: Any, new: Any) -> None:
        opened(frame, new, os.O_WRONLY, files.layouts.get(os.path.abspath(os.fsdecode(old))))

    def audit(event: str, arguments: tuple[Any, ...]) -> None:
        if event == "open":
            tracer.guarded(opened, sys._getframe(0), arguments[0], arguments[2], None)
        elif event == "os.rename":
            tracer.guarded(renamed, sys._getframe(0), *arguments[:2])

    sys.addaudithook(audit)
    tracer.on_opening = opened
