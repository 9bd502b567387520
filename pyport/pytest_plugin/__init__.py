"""The `r` fixture and its options.

pytest loads this in every project that has pyport installed, so it imports nothing heavy.
"""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import pytest

from pyport.pytest_plugin.run import FRESH_MARKER, Run
from pyport.pytest_plugin.summary import Summary
from pyport.settings import MODES

if TYPE_CHECKING:
    from pyport.session import R

__all__: list[str] = []

_RUN = pytest.StashKey[Run]()


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("pyport", "parity with R").addoption
    add("--r-mode", choices=MODES, help="run R, record it, replay it, or verify the recordings")
    add(
        "--r",
        dest="r_choice",
        metavar="R",
        help="auto, system, a version such as 4.4, or an R home",
    )
    add("--r-no-complete", action="store_true", help="exit 0 though something was left unchecked")
    add("--r-prune", action="store_true", help="after a full, green run, delete unused recordings")
    add("--r-json", metavar="FILE", help="write the parity report as JSON")
    add("--r-markdown", metavar="FILE", help="write the parity report as Markdown")


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", f"{FRESH_MARKER}: give this test's `r` a new R process")
    run = config.stash[_RUN] = Run(config)
    settings = run.settings_in(config.invocation_params.dir)
    config.pluginmanager.register(run, "pyport-run")
    config.pluginmanager.register(Summary(settings, config), "pyport-summary")


@pytest.fixture
def r(request: pytest.FixtureRequest) -> "Iterator[R]":
    """An R session with a clean state: live, recorded or replayed, as --r-mode says."""
    yield from request.config.stash[_RUN].session(request)


@pytest.fixture(scope="module")
def r_module(request: pytest.FixtureRequest) -> "Iterator[R]":
    """An R session of its own for the whole module, for fixtures that make something once."""
    yield from request.config.stash[_RUN].module_session(request)
