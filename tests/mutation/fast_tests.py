"""The tests that take milliseconds, as plain calls, and the lines that each of them runs."""

import functools
import inspect
import sys
import tempfile
import time
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path

import pytest

from pyport.comparison import ambient

_SLOW_SECONDS = 1


def forget():
    """What a mutant computed must not outlive it, nor what the real code did hide it."""
    ambient.active.clear()
    for cache in _caches():
        cache.cache_clear()


@functools.cache
def _caches():
    modules = [module for name, module in sys.modules.items() if name.startswith("pyport.")]
    found = (value for module in modules for value in vars(module).values())
    return {value for value in found if inspect.isroutine(value) and hasattr(value, "cache_clear")}


class AskedOnce:
    """Stands for the `r` fixture. The answers are real R's, and each is fetched once."""

    def __init__(self, r):
        self._r, self._answers = r, {}

    def eval(self, code, **values):
        if (key := (code, repr(values))) not in self._answers:
            self._answers[key] = self._r.eval(code, **values)
        return self._answers[key]


@dataclass(eq=False)
class FastTest:
    id: str
    function: object
    arguments: dict
    seconds: float = 0.0
    lines: dict = field(default_factory=lambda: defaultdict(set))  # by file

    def run(self):
        if "tmp_path" not in self.arguments:
            return self.function(**self.arguments)
        with tempfile.TemporaryDirectory() as folder:
            return self.function(**{**self.arguments, "tmp_path": Path(folder)})

    def measure(self, sources):
        def note(frame, event, _):
            if (file := frame.f_code.co_filename).startswith(sources):
                self.lines[file].add(frame.f_lineno)
                return note
            return None

        forget()
        sys.settrace(note)
        try:
            self.run()
        finally:
            sys.settrace(None)
        started = time.process_time()
        self.run()
        self.seconds = time.process_time() - started


def fast_tests(folders, sources, r):
    """Quickest first. Raises if one of them fails on the code as it is."""
    tests, fixtures = [], {"r": AskedOnce(r), "tmp_path": None}

    class Collector:
        def pytest_collection_finish(self, session):
            for item in session.items:
                given = {**fixtures, **(item.callspec.params if hasattr(item, "callspec") else {})}
                names = inspect.signature(item.obj).parameters
                if names.keys() <= given.keys() and not hasattr(item.obj, "hypothesis"):
                    tests.append(FastTest(item.nodeid, item.obj, {n: given[n] for n in names}))

    if status := pytest.main(["--collect-only", "-qqqq", *folders], [Collector()]):
        sys.exit(status)
    for test in tests:
        test.measure(sources)
    return sorted((t for t in tests if t.seconds < _SLOW_SECONDS), key=lambda t: t.seconds)
