import os
import textwrap

import pytest

from pyport.runtime.cache import cache_folder

HEADER = """
import numpy as np, pytest
from pyport import R, RCrash, RError, RWarning, assert_parity, compare
"""


@pytest.fixture
def project(monkeypatch, request):
    """A user's project in which a real, nested pytest runs."""
    # pytester moves HOME, and the cache would move with it.
    monkeypatch.setenv("PYPORT_CACHE", str(cache_folder()))
    pytester = request.getfixturevalue("pytester")

    class Project:
        path = pytester.path

        def write(self, name, content):
            content = textwrap.dedent(content)
            (self.path / name).parent.mkdir(exist_ok=True)
            (self.path / name).write_text(HEADER + content if "test_" in name else content)

        def run(self, *arguments):
            return pytester.runpytest_subprocess("-p", "no:cacheprovider", "-vv", *arguments)

        def recordings(self):
            files = sorted(path for path in self.path.glob("fixtures/**/*") if path.is_file())
            return {path: (path.read_bytes(), os.stat(path).st_ino) for path in files}

    return Project()
