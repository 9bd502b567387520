"""The plugin's work where tests run: give each its R, and note what it compared."""

import contextlib
from collections.abc import Generator, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pyport.comparison import ambient
from pyport.comparison.tolerance import Tolerance
from pyport.errors import ConfigError, PyportError, RecordingError
from pyport.pytest_plugin.pruning import function_of
from pyport.recording.names import recording_path
from pyport.settings import Settings, load_settings
from pyport.system.host import host
from pyport.system.paths import relative

if TYPE_CHECKING:
    from pyport.modes import PooledSession, SessionPool
    from pyport.pytest_plugin.module import ModuleSession
    from pyport.session import R

FRESH_MARKER = "r_fresh"

_SESSION: "pytest.StashKey[PooledSession]" = pytest.StashKey()
_SHARED_SESSION: "pytest.StashKey[PooledSession]" = pytest.StashKey()
_PASSED = pytest.StashKey[bool]()


def recording_of(settings: Settings, item: pytest.Item, name: str = "") -> Path:
    """By the test's file and name, and not its node id, which depends on where pytest starts."""
    file = item.path.resolve()
    inside = file.is_relative_to(settings.root)
    group = (file.relative_to(settings.root) if inside else Path(file.name)).with_suffix("")
    return recording_path(
        settings.recordings_folder / "pytest", group.as_posix(), name or _name_of(item)
    )


def _name_of(item: pytest.Item) -> str:
    classes = [node.name for node in item.listchain() if isinstance(node, pytest.Class)]
    return "::".join([*classes, item.name])


def _is_generated(item: pytest.Item) -> bool:
    return getattr(getattr(item, "obj", None), "is_hypothesis_test", False)


class Run:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._settings: dict[Path, Settings] = {}
        self._pools: dict[Path, SessionPool] = {}
        self._module: ModuleSession | None = None
        self._shared_recordings: list[str] = []

    def settings_in(self, folder: Path) -> Settings:
        """pytest's root may lie above a project, above several, or under `-c` anywhere."""
        if folder not in self._settings:
            root, option = self._config.rootpath, self._config.option
            home = root if folder.is_relative_to(root) else self._config.invocation_params.dir
            chosen = self._config.inipath if option.inifilename else None
            try:
                found = load_settings(folder, root, root=home, file=chosen)
            except ConfigError as error:
                raise pytest.UsageError(str(error)) from None
            self._settings[folder] = found.overridden(mode=option.r_mode, r=option.r_choice)
        return self._settings[folder]

    def pytest_collection_finish(self, session: pytest.Session) -> None:
        """Faulty settings stop the run before any test."""
        for item in session.items:
            self.settings_in(item.path.parent)

    def session(self, request: pytest.FixtureRequest) -> "Iterator[R]":
        item = request.node
        settings = self.settings_in(item.path.parent)
        try:
            session = item.stash[_SESSION] = self._begin(request, settings)
            for file in settings.source:
                session.r.source(settings.root / file)
        except PyportError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        yield session.r
        try:
            # A test that was interrupted, or never began, leaves its recording as it was.
            if _PASSED in item.stash:
                session.finish(item.stash[_PASSED])
        except RecordingError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None

    def module_session(self, request: pytest.FixtureRequest) -> "Iterator[R]":
        from pyport.pytest_plugin.module import ModuleSession

        settings = self.settings_in(request.path.parent)
        self._module = ModuleSession(settings, request.path, self._config.invocation_params.dir)
        try:
            with self._sharing("r_module", (), is_fixture=True):
                for file in settings.source:
                    self._module.r.source(settings.root / file)
            yield self._module.r
        finally:
            self._module.close()
            self._module = None

    @contextlib.contextmanager
    def _sharing(
        self, name: str, after: Sequence[str], is_fixture: bool, case: str = ""
    ) -> Iterator[None]:
        """Calls of the module's session go to the recording of one fixture or test meanwhile."""
        module, item = self._module, self._item
        assert module
        label = f"fixture {name}{case}" if is_fixture else f"{name} in its module"
        recording = recording_of(self.settings_in(item.path.parent), item, label)
        self._shared_recordings.append(str(recording))
        try:
            item.stash[_SHARED_SESSION] = module.begin(label, recording, after)
        except PyportError as error:
            raise pytest.fail.Exception(str(error), pytrace=False) from None
        try:
            yield
        except BaseException as failure:
            module.end(completed=False, is_kept=isinstance(failure, Exception))
            raise
        module.end(completed=True, fixture=name * is_fixture)

    @pytest.hookimpl(wrapper=True)
    def pytest_fixture_setup(self, fixturedef: Any, request: Any) -> Generator[None, Any, Any]:
        # A fixture that takes neither the session nor another such fixture has no handle of it.
        if not (self._module and self._module.reaches(fixturedef.argnames)):
            return (yield)
        case = f"[{request.param_index}]" if hasattr(request, "param") else ""
        if fixturedef.scope != "module":
            test = _name_of(self._item)
            case += f" of {test.rpartition('::')[0] if fixturedef.scope == 'class' else test}"
        with self._sharing(fixturedef.argname, fixturedef.argnames, True, case):
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_call(self, item: pytest.Item) -> Generator[None, Any, Any]:
        fixtures = getattr(item, "fixturenames", ())
        if not (self._module and "r_module" in fixtures):
            return (yield)
        with self._sharing(_name_of(item), fixtures, is_fixture=False):
            return (yield)

    def _begin(self, request: pytest.FixtureRequest, settings: Settings) -> "PooledSession":
        from pyport.modes import SessionPool

        item, pool = request.node, self._pools.setdefault(settings.root, SessionPool(settings))
        if _is_generated(item):
            if settings.mode == "replay":
                raise RecordingError(
                    "Hypothesis generates this test's inputs, so it has no recording and needs "
                    'R. Run it in another mode, or leave it out with -m "not hypothesis".'
                )
            _suit_hypothesis(item)
        test = f"{relative(item.path, self._config.invocation_params.dir)}::{_name_of(item)}"
        uses_temp = "tmp_path" in request.fixturenames
        return pool.open(
            _name_of(item),
            None if _is_generated(item) else recording_of(settings, item),
            host.join_words(["pytest", "--r-mode=record", test]),
            [settings.root, item.path.resolve().parent],
            {"tmp": request.getfixturevalue("tmp_path")} if uses_temp else {},
            fresh=item.get_closest_marker(FRESH_MARKER) is not None,
        )

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, Any, Any]:
        settings, self._item = self.settings_in(item.path.parent), item
        tolerance = Tolerance().overridden({"rtol": settings.rtol, "atol": settings.atol})
        with ambient.watching(tolerance) as self._watcher:
            return (yield)

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, Any]:
        report = yield
        session = item.stash.get(_SESSION, None) or item.stash.get(_SHARED_SESSION, None)
        if "r_module" in getattr(item, "fixturenames", ()):
            report.pyport_shared, self._shared_recordings = self._shared_recordings, []
        if report.when == "call":
            item.stash[_PASSED] = report.passed
            if report.failed and session and session.r.output:
                report.sections.append(("Output of the last R call", session.r.output))
        if report.when == "teardown" and (session or self._watcher.results):
            from pyport.report.as_json import result_to_json

            # Attributes of a report travel from pytest-xdist's workers to its controller.
            results = [result_to_json(result) for result in self._watcher.results]
            report.pyport = {
                "results": results,
                "provenance": session.provenance if session else {},
            }
        if report.when == "setup" or report.skipped:
            recording = recording_of(self.settings_in(item.path.parent), item)
            report.pyport_test = str(recording.parent), function_of(_name_of(item))
        if session or "r" in getattr(item, "fixturenames", ()):
            report.pyport_recording = str(recording_of(self.settings_in(item.path.parent), item))
        return report

    def pytest_unconfigure(self) -> None:
        for pool in self._pools.values():
            pool.close()


def _suit_hypothesis(item: pytest.Function) -> None:
    """Examples share the test's session on purpose, and R's first calls are slow."""
    from hypothesis import HealthCheck, settings

    test = getattr(item.obj, "__func__", item.obj)
    # Hypothesis's own pytest plugin changes a test's settings through this attribute too.
    own = test._hypothesis_internal_use_settings
    checks = {*own.suppress_health_check, HealthCheck.function_scoped_fixture}
    test._hypothesis_internal_use_settings = settings(
        own, deadline=None, suppress_health_check=list(checks)
    )
