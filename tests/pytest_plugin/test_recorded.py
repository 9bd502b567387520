import shutil
import signal

import pytest

SUITE = """
    from pathlib import Path
    def test_files(r, tmp_path):
        r.source("lib.R")
        assert_parity(6, r.call("total", str(Path(__file__).with_name("data.csv"))))
        (tmp_path / "t.txt").write_text("5\\n")
        assert_parity(5, r.call("scan", tmp_path / "t.txt"))
    def test_model(r):
        fit = r.eval("lm(y ~ x, d)", d={"x": [1.0, 2.0, 3.0], "y": [2.0, 4.0, 7.0]})
        assert_parity([-2 / 3, 2.5], r.call("coef", fit))
    def test_signals(r):
        with pytest.warns(RWarning, match="NaNs"):
            r.call("sqrt", -1.0)
        with pytest.raises(RError, match="no luck"):
            r.eval("stop('no luck')")
        with pytest.raises(RCrash):
            r.eval("quit()")
    @pytest.mark.parametrize("name", ["a/b", "a_b", "A_B", "ç:*?", "../..", "x" * 300])
    def test_ids(r, name):
        assert_parity(len(name), r.call("nchar", name))
"""


def fill(project):
    project.write("lib.R", 'source("inner.R")\ntotal <- function(file) add(read.csv(file)$x)\n')
    project.write("inner.R", "add <- sum\n")
    project.write("data.csv", "x\n1\n2\n3\n")
    project.write("test_a.py", SUITE)


def test_record_then_replay_elsewhere_with_no_r(project, no_r, tmp_path, monkeypatch):
    fill(project)
    project.run("--r-mode=record", "-n2").assert_outcomes(passed=9)
    recorded = project.recordings()
    assert len({str(path).lower() for path in recorded}) == 9
    assert not any(str(project.path).encode() in content for content, _ in recorded.values())
    project.run("--r-mode=record").assert_outcomes(passed=9)
    project.run("--r-mode=verify").assert_outcomes(passed=9)
    assert project.recordings() == recorded

    moved = shutil.copytree(
        project.path, tmp_path / "başka yer", ignore=shutil.ignore_patterns("__pycache__")
    )
    for path in [*moved.glob("*.R"), moved / "data.csv", *moved.glob("fixtures/**/*.json")]:
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (project.path / "data.csv").unlink()
    monkeypatch.chdir(moved)
    cache = no_r()
    result = project.run("--r-mode=replay", "-n2")
    result.assert_outcomes(passed=9)
    result.stdout.fnmatch_lines(["mode replay, R 4.*: 9 comparisons*"])
    assert list(cache.iterdir()) == []


def test_missing_and_stale_recordings_fail_and_name_the_cure(project):
    fill(project)
    result = project.run("--r-mode=replay", "-k", "model")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*no recording*pytest --r-mode=record test_a.py::test_model"])
    project.run("--r-mode=record", "-k", "files or model")
    project.write("inner.R", "add <- prod\n")
    project.write("test_a.py", SUITE.replace("7.0]", "7.001]"))
    result = project.run("--r-mode=replay", "-k", "files or model")
    result.assert_outcomes(failed=2)
    result.stdout.fnmatch_lines(
        ["*inner.R, read by call 1*has changed*", "*was 7.0 and is now 7.001*"]
    )


def test_swallowing_the_error_does_not_pass(project):
    project.write(
        "test_a.py",
        """
        def test_it(r):
            with pytest.raises(Exception):
                r.eval("stop()")
    """,
    )
    assert project.run("--r-mode=replay").ret == 1


@pytest.mark.heavy
def test_unused_recordings_are_reported_and_pruned_only_after_a_full_run(project):
    tests = "def test_kept(r): r.eval('1')\ndef test_{}(r): r.eval('2')"
    project.write("test_a.py", tests.format("old"))
    project.run("--r-mode=record")
    project.write("test_a.py", tests.format("new"))
    own = next(iter(project.recordings())).with_name("mine-0123456789ab.json")
    own.write_text("{}")
    project.run("--r-mode=record").stdout.fnmatch_lines(["Unused recordings*", "*test_old-*"])
    for part in (["-k", "kept"], ["test_a.py::test_kept"]):
        project.run("--r-mode=replay", "--r-prune", *part).stdout.fnmatch_lines(
            ["Nothing was pruned*"]
        )
    project.write(
        "conftest.py",
        """
        def pytest_collection_modifyitems(config, items):
            config.hook.pytest_deselected(items=[items.pop()])
    """,
    )
    project.run("--r-mode=replay", "--r-prune", "-n2").stdout.fnmatch_lines(["Nothing was pruned*"])
    (project.path / "conftest.py").unlink()
    assert len(project.recordings()) == 4
    project.run("--r-mode=replay", "--r-prune", "-n2").assert_outcomes(passed=2)
    assert [path.name.partition("-")[0] for path in project.recordings()] == [
        "mine",
        "test_kept",
        "test_new",
    ]


def test_what_merely_did_not_run_is_never_pruned(project):
    project.write("cases.txt", "1")
    project.write("test_left_out.py", "def test_it(r): r.eval('1')")
    project.write("test_gone.py", "def test_it(r): r.eval('1')")
    tests = """
        CASES = open("cases.txt").read().split()
        @pytest.mark.parametrize("code", CASES)
        def test_each(r, code): r.eval(code)
        if CASES:
            def test_sometimes(r): r.eval('2')
        def test_always(r): r.eval('3')
    """
    project.write("test_a.py", tests)
    project.run("--r-mode=record").assert_outcomes(passed=5)
    before = {*project.recordings()}
    project.write("cases.txt", "")
    project.write("conftest.py", "collect_ignore = ['test_left_out.py']")
    (project.path / "test_gone.py").unlink()
    project.run("--r-mode=replay", "--r-prune").assert_outcomes(passed=1, skipped=1)
    assert [path.parent.name for path in before - {*project.recordings()}] == ["test_gone"]


def test_settings_are_found_when_pytests_own_lie_elsewhere(project):
    project.write("pyproject.toml", "[tool.pyport]\nmode = 'replay'")
    project.write("ci/pytest.ini", "[pytest]")
    project.write("test_a.py", "def test_it(r): r.eval('1')")
    run = project.run("-c", "ci/pytest.ini", "test_a.py")
    run.stdout.fnmatch_lines([f"*no recording of test_it at {project.path}/fixtures/*"])


@pytest.mark.heavy
def test_kill_while_recording_loses_nothing(project, victim):
    test = (
        "def test_it(r):\n r.eval('{}')\n"
        ' r.eval(\'if (file.exists("go")) {{ file.create("busy"); repeat {{}} }}\')'
    )
    project.write("test_a.py", test.format(1))
    project.run("--r-mode=record").assert_outcomes(passed=1)
    recorded = project.recordings()
    project.write("test_a.py", test.format(2))
    project.write("go", "")
    for how in (signal.SIGINT, signal.SIGKILL):
        (project.path / "busy").unlink(missing_ok=True)
        program = victim("-m", "pytest", "--r-mode=record", cwd=project.path)
        program.until((project.path / "busy").exists)
        program.end_with(how)
        assert project.recordings() == recorded
