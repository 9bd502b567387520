import json

import pytest


def test_three_line_test_and_the_summary(project):
    project.write(
        "test_a.py",
        """
        def test_sd(r):
            x = np.array([1.0, 2.0, 4.0])
            assert_parity(x.std(ddof=1), r.call("sd", x))
        def test_wrong(r):
            assert_parity(np.std([1.0, 2.0, 4.0]), r.call("sd", [1.0, 2.0, 4.0]))
        def test_known(r):
            assert_parity({"a": 1, "b": 2}, r.eval("list(a = 1, b = 3)"), known={"b": "by design"})
        def test_quit(r):
            r.eval("quit()")
    """,
    )
    result = project.run("--r-json=r.json", "--r-markdown=r.md", "-n2")
    result.assert_outcomes(passed=2, failed=2)
    assert result.ret == 1
    result.stdout.fnmatch_lines(
        [
            "*Pass ddof=1*",
            "mode live, R 4.*: 3 comparisons, 3 values compared, fewest digits agreed: 0.7 digits",
            "known difference in test_a.py::test_known at *: by design",
        ]
    )
    report = json.loads((project.path / "r.json").read_text())
    assert [test["verdict"] for test in report["tests"]] == ["partial", "error", "ok", "differ"]
    assert "by design" in (project.path / "r.md").read_text()
    assert project.recordings() == {}


def test_tests_see_no_state_of_each_other_and_share_a_worker(project):
    project.write(
        "test_a.py",
        '''
        STATE = """list(ls(all.names = TRUE), getOption("digits"), getOption("mine"), search(),
            RNGkind(), getwd(), Sys.getenv(c("MINE", "TZ")), sort(c("a", "B")), sink.number(),
            dev.cur(), .libPaths())"""
        MESS = """x <- 1; .hidden <- 2; options(digits = 3, mine = 1); library(tools)
            attach(list(y = 1)); RNGkind("Wichmann-Hill", "Box-Muller"); setwd(tempdir())
            Sys.setenv(MINE = "1", TZ = "Asia/Tokyo"); icuSetCollate(locale = "en_US")
            sink(tempfile()); plot(1); .libPaths(tempdir())"""
        seen = []
        @pytest.mark.parametrize("turn", range(3))
        def test_clean(r, turn):
            seen.append((r.eval(f"toString(deparse({STATE}))"), r.call("Sys.getpid")))
            assert seen[-1] == seen[0]
            r.eval(MESS)
        @pytest.mark.r_fresh
        def test_fresh(r):
            assert r.call("Sys.getpid") != seen[0][1]
            r.eval("setClass('A', representation(x = 'numeric')); detach('package:stats')")
        def test_what_cannot_be_undone_gets_a_new_process(r):
            assert r.eval("!isClass('A') && exists('sd')") is True
        @pytest.mark.parametrize("turn", range(2))
        def test_options_that_a_package_sets_on_loading_are_kept(r, turn):
            assert r.eval("library(data.table); getOption('datatable.auto.index')") is True
    ''',
    )
    project.write("pyproject.toml", '[tool.pyport]\npackages = ["data.table"]')
    project.run().assert_outcomes(passed=7)


def test_settings_apply(project):
    project.write(
        "pyproject.toml",
        """
        [tool.pyport]
        source = ["R/ağırlık.R"]
        rtol = 1e-3
        timeout = 1
    """,
    )
    project.write("R/ağırlık.R", "third <- function() 1 / 3")
    project.write("tests/beside.R", "beside <- 1")
    project.write(
        "tests/test_a.py",
        """
        from pyport import RTimeout
        @pytest.mark.parametrize("turn", range(2))
        def test_it(r, turn):
            r.source("beside.R")
            assert_parity(0.3333, r.call("third"))
            assert not compare(0.3333, r.call("third"), rtol=1e-8).ok
            with pytest.raises(RTimeout):
                r.eval("repeat {}")
    """,
    )
    project.run().assert_outcomes(passed=2)


def test_mistyped_key_is_an_error(project):
    project.write("pyproject.toml", "[tool.pyport]\npakages = []")
    result = project.run()
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines(["*unknown key 'pakages'. Did you mean 'packages'?"])


def test_project_that_does_not_use_it_pays_nothing(project):
    project.write(
        "light_test.py",
        """
        import sys
        def test_light(pytestconfig):
            assert pytestconfig.pluginmanager.has_plugin("pyport")
            assert not {"numpy", "pandas"} & set(sys.modules)
    """,
    )
    result = project.run("-p", "no:hypothesispytest")
    result.assert_outcomes(passed=1)
    result.stdout.no_fnmatch_line("*= pyport =*")


def test_missing_r_fails_and_never_skips(project, no_r):
    project.write("test_a.py", "def test_it(r): r.eval('1')")
    no_r()
    result = project.run("--r", "system")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(["*There is no R on PATH*"])


@pytest.mark.heavy
def test_hypothesis_shrinks_live_and_is_refused_in_replay(project):
    project.write(
        "test_a.py",
        """
        from hypothesis import given, settings, strategies as st
        @settings(derandomize=True)
        @given(st.integers(-1000, 1000))
        def test_remainder(r, n):
            assert_parity(np.fmod(n, 3), r.call("%%", n, 3))
    """,
    )
    result = project.run("--r-mode=record")
    result.assert_outcomes(failed=1)
    result.stdout.fnmatch_lines(["*n=-1,*"])
    assert project.recordings() == {}
    result = project.run("--r-mode=replay")
    result.assert_outcomes(errors=1)
    result.stdout.fnmatch_lines(['*-m "not hypothesis"*'])


def test_fresh_process_follows_a_test_that_made_no_call(project):
    project.write(
        "test_a.py",
        """
        seen = []
        def test_first(r):
            seen.append(r.call("Sys.getpid"))
        def test_idle(r):
            pytest.skip("before any call")
        @pytest.mark.r_fresh
        def test_fresh(r):
            assert r.call("Sys.getpid") != seen[0]
    """,
    )
    project.run().assert_outcomes(passed=2, skipped=1)
