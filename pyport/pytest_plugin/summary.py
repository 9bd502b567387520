"""The plugin's work when the run ends: the summary, report files, and unused recordings."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pytest

from pyport.errors import ConfigError
from pyport.pytest_plugin.pruning import obsolete
from pyport.settings import Settings

if TYPE_CHECKING:
    from pyport.report.model import Report

_INCOMPLETE = 3
_SELECTING_OPTIONS = {"keyword", "markexpr", "deselect", "ignore", "ignore_glob", "lf", "stepwise"}
_SELECTING_OPTIONS |= {"collectonly", "setuponly", "setupplan"}


class Summary:
    def __init__(self, settings: Settings, config: pytest.Config) -> None:
        self._settings, self._config = settings, config
        self._tests: dict[str, Any] = {}
        self._failed: dict[str, str] = {}
        self._excused: dict[str, str] = {}
        self._expected: set[str] = set()  # to fail, which is pytest's own way to accept a test
        self._used: set[Path] = set()
        self._ran: dict[tuple[Path, str], bool] = {}
        self._partial = False
        self._lines: list[str] = []

    def pytest_deselected(self, items: list[pytest.Item]) -> None:
        self._partial |= bool(items)

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        self._partial |= not report.passed

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.failed:
            crash = getattr(report.longrepr, "reprcrash", None)
            self._failed[report.nodeid] = crash.message if crash else report.longreprtext
        elif report.skipped:
            reason = getattr(report, "wasxfail", None)
            self._expected.update([report.nodeid] * (reason is not None))
            self._excused[report.nodeid] = (
                "it was skipped" if reason is None else f"it is expected to fail: {reason}"
            ).removesuffix(": ")
        if hasattr(report, "pyport"):
            self._tests[report.nodeid] = report.pyport
        self._used.update(map(Path, getattr(report, "pyport_shared", ())))
        if hasattr(report, "pyport_test"):
            test = Path(report.pyport_test[0]), report.pyport_test[1]
            self._ran[test] = self._ran.get(test, True) and not report.skipped
        if hasattr(report, "pyport_recording"):
            self._used.add(Path(report.pyport_recording))
            if report.failed:
                self._tests.setdefault(report.nodeid, {"results": [], "provenance": {}})

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        """Under pytest-xdist only the workers hear of deselected tests."""
        self._partial |= getattr(node, "workeroutput", {}).get("pyport_partial", True)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        option = self._config.option
        files = {"json": option.r_json, "markdown": option.r_markdown}
        if hasattr(self._config, "workeroutput"):
            self._config.workeroutput["pyport_partial"] = self._partial
            return
        if self._tests or any(files.values()):
            from pyport.report.writing import write_report

            report = self._report()
            self._lines += _describe(report)
            if report.status == _INCOMPLETE and session.exitstatus == pytest.ExitCode.OK:
                session.exitstatus = _INCOMPLETE
            try:
                for name, file in files.items():
                    if file:
                        write_report(name, self._config.invocation_params.dir / file, [report])
            except ConfigError as error:
                self._lines.append(str(error))
                session.exitstatus = pytest.ExitCode.USAGE_ERROR
        if self._used or option.r_prune:
            self._lines += self._tidy(session)

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        if self._lines:
            terminalreporter.section("pyport")
            for line in self._lines:
                terminalreporter.line(line)

    def _report(self) -> "Report":
        from pyport.comparison.result import Verdict
        from pyport.report.as_json import result_from_json
        from pyport.report.model import Report, Row

        rows, provenance = [], dict[str, str]()
        for name, noted in sorted(self._tests.items()):
            results = tuple(("R", result_from_json(result)) for result in noted["results"])
            provenance |= noted["provenance"]
            differs, note = not all(result.ok for _, result in results), self._excused.get(name, "")
            if name in self._failed:
                verdict = Verdict.DIFFER if differs else Verdict.ERROR
                note = "" if differs else self._failed[name]
            elif name in self._expected:
                verdict = Verdict.ACCEPTED
            elif differs:
                verdict, note = Verdict.KNOWN, note or "it passed, though values differ"
            elif not results or note:
                verdict = Verdict.UNCOMPARED
            else:
                is_complete = all(result.is_complete for _, result in results)
                verdict = Verdict.OK if is_complete else Verdict.PARTIAL
            rows.append(Row(name, verdict, results, note))
        is_excused = self._config.option.r_no_complete or self._settings.pairing.complete is False
        mode, complete = self._settings.mode, not is_excused
        return Report("Parity tests", "test", mode, tuple(rows), provenance, complete=complete)

    def _tidy(self, session: pytest.Session) -> list[str]:
        prune = self._config.option.r_prune
        if not self._ran_everything(session) or (
            prune and session.exitstatus != pytest.ExitCode.OK
        ):
            return ["Nothing was pruned: that takes a run of all tests, and a green one."] * prune
        folder = self._settings.recordings_folder / "pytest"
        unused = obsolete(folder, self._settings.root, self._used, self._ran)
        for path in unused if prune else ():
            path.unlink()
        heading = (
            "Pruned unused recordings:" if prune else "Unused recordings (--r-prune deletes them):"
        )
        return [heading, *(f"  {path}" for path in unused)] if unused else []

    def _ran_everything(self, session: pytest.Session) -> bool:
        config = self._config
        if self._partial or session.shouldstop or session.shouldfail:
            return False
        if session.exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            return False
        if any(config.getoption(name, None) for name in _SELECTING_OPTIONS):
            return False
        given = [(config.invocation_params.dir / argument).resolve() for argument in config.args]
        whole = [config.rootpath / path for path in config.getini("testpaths")] or [config.rootpath]
        return all(any(part.resolve().is_relative_to(path) for path in given) for part in whole)


def _describe(report: "Report") -> list[str]:
    from pyport.comparison.result import count_of, printable
    from pyport.report.wording import why_unchecked

    total = report.total
    count = sum(len(row.results) for row in report.rows)
    fewest = f", fewest digits agreed: {total.agreement()}" if count else ""
    counts = f"{count_of(count, 'comparison')}, {count_of(total.values_compared, 'value')} compared"
    lines = [f"mode {report.mode}, R {report.provenance.get('R', 'not used')}: {counts}{fewest}"]
    if total.near_zero:
        lines.append(f"{count_of(total.near_zero, 'value')} passed as noise around zero")
    for row in report.rows:
        for known in row.result.known:
            lines += [
                f"known difference in {row.name} at {known.path or 'value'}: {known.reason}",
                f"  {known.terms()}",
            ]
    if partial := [row for row in report.rows if row.is_unchecked]:
        lines.append(
            f"INCOMPLETE: something was left unchecked in {count_of(len(partial), 'test')}"
        )
        lines += [f"  {row.name}: {why_unchecked(row)}" for row in partial]
    return [printable(line) for line in lines]
