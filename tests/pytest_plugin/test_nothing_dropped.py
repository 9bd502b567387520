"""Excused tests are no agreement, and neither settings nor recordings are dropped."""

import json

import pytest


def test_excused_tests_are_not_reported_as_ok(project):
    tests = """
        @pytest.mark.xfail(reason="not ported yet")
        def test_expected():
            assert_parity(1.0, 2.0)
        def test_skipped():
            assert_parity(1.0, 1.0)
            pytest.skip()
        def test_unasserted():
            compare(1.0, 2.0)
    """
    project.write("test_a.py", tests)
    project.run("--r-json=out.json").assert_outcomes(passed=1, skipped=1, xfailed=1)
    report = json.loads((project.path / "out.json").read_text())
    assert [row["verdict"] for row in report["tests"]] == ["accepted", "uncompared", "known"]
    assert not report["agree"]


@pytest.mark.parametrize("folder", [".", "study"])
def test_settings_count_when_pytests_root_is_above_the_project(folder, project, monkeypatch):
    project.write("pytest.ini", "[pytest]")
    project.write("study/pyproject.toml", "[tool.pyport]\nrtol = 1e-13")
    project.write("study/test_a.py", "def test_close(): assert_parity(1.0 + 1e-10, 1.0)")
    monkeypatch.chdir(project.path / folder)
    project.run().assert_outcomes(failed=1)


@pytest.mark.heavy
def test_a_killed_or_skipped_test_keeps_its_recording(project, monkeypatch):
    tests = """
        import os
        def test_tidy(r):
            try:
                r.eval("x <- 1; if (!system('test $DIE')) tools::pskill(Sys.getpid(), 9)")
                r.eval("x + 1")
            finally:
                r.eval("rm(list = ls())")
        def test_slow(request):
            if "DIE" in os.environ:
                pytest.skip()
            request.getfixturevalue("r").eval("2")
    """
    project.write("test_a.py", tests)
    project.run("--r-mode=record").assert_outcomes(passed=2)
    good = project.recordings()
    monkeypatch.setenv("DIE", "1")
    project.run("--r-mode=record").assert_outcomes(failed=1, skipped=1)
    project.run("--r-mode=replay", "--r-prune").assert_outcomes(passed=1, skipped=1)
    assert len(good) == 2
    assert project.recordings() == good


@pytest.mark.parametrize(
    ("known", "options", "status"),
    [
        ("'by design'", (), 3),
        ("'by design'", ("--r-no-complete",), 0),
        ("{'reason': 'by design', 'max_diff': 1.5}", (), 0),
    ],
)
@pytest.mark.sampled(3)
def test_a_run_that_passes_and_leaves_something_unchecked_exits_3(project, known, options, status):
    compared = f"{{'a': 1, 'b': 2}}, {{'a': 1, 'b': 3}}, known={{'b': {known}}}"
    project.write("test_a.py", f"def test_known(): assert_parity({compared})")
    result = project.run(*options)
    result.assert_outcomes(passed=1)
    assert result.ret == status
    assert ("INCOMPLETE" in result.stdout.str()) == ("max_diff" not in known)
