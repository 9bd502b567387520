import gc
import os
import warnings
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import psutil
import pytest

from pyport import PyportError, R, RCrash, RError, RTimeout, RWarning


def test_source_call_eval_and_seed(r, tmp_path):
    script = tmp_path / 'it\'s "çok" iyi.R'
    script.write_bytes("\ufeffağırlık <- function(x) 2 * x\r\nk <- 3".encode())
    r.source(script)
    assert r.call("ağırlık", 4.0) == 8
    assert r.eval("k + extra", extra=1.0) == 4
    r.set_seed(1)
    assert r.call("runif", 1) == pytest.approx(0.2655087, abs=5e-8)  # as R prints it


def test_python_spellings_find_r_arguments(r):
    x = np.array([1.0, np.nan, 3.0])
    assert r.call("sum", x, na_rm=True) == 4
    assert r.call("mean", x, na_rm=True) == 2
    assert r.call("stats::var", x, na_rm=True) == 2
    assert r.call("seq", 0, 1, length_out=3).tolist() == [0, 0.5, 1]
    assert r.call("dpois", 0, lambda_=0.0) == 1
    assert r.call("list", a_b=1, na_rm=2) == {"a_b": 1, "na_rm": 2}
    assert r.call(r.eval("function(a_b, a.b = 0) a_b"), a_b=7) == 7


def test_text_stays_text(r):
    hostile = '"); stop("ran'
    assert r.call("identity", hostile) == r.eval("x", x=hostile) == hostile
    with pytest.raises(RError, match="could not find function"):
        r.call("stop('ran'); sum", 1)


def test_users_variables_cannot_break_the_session(r):
    r.eval("c <- list <- length <- lapply <- eval <- names <- function(...) stop('masked'); NULL")
    assert r.eval("base::list(a = 1)") == {"a": 1}


def test_models_stay_in_r_behind_handles(r):
    fit = r.call("lm", r.eval("mpg ~ wt"), data=r.eval("mtcars"))
    assert fit.r_class == ("lm",)
    assert r.call("nobs", fit) == 32
    assert fit["df.residual"] == r.eval("df.residual(m$fit)", m={"fit": fit}) == 30
    with R() as other, pytest.raises(PyportError, match="another R session"):
        other.call("coef", fit)


def test_error_has_message_stack_file_and_line(r, tmp_path):
    script = tmp_path / "lib.R"
    script.write_text(
        'inner <- function(x) {\n  cat("so far")\n  stop("bad ", x)\n}\n'
        'outer <- function() inner("ç")\n'
    )
    r.source(script)
    with pytest.raises(RError) as caught:
        r.call("outer")
    error = caught.value
    assert (error.message, error.file, error.line) == ("bad ç", str(script), 3)
    assert [call.partition("(")[0] for call in error.stack] == ["outer", "inner", "stop"]
    assert "so far" in str(error)
    assert r.eval("exists('inner')") is True


@pytest.mark.parametrize("second_line", ["y <- )", "y <- absent + 1", 'y <- "\\q"', "log('a')"])
def test_error_in_a_file_names_its_line(r, tmp_path, second_line):
    script = tmp_path / "a:1:2.R"
    script.write_text(f"x <- 1\n{second_line}\nz <- 2\nz\n")
    with pytest.raises(RError) as caught:
        r.source(script)
    assert (caught.value.file, caught.value.line) == (str(script), 2)


def test_endless_recursion_is_an_error(r):
    r.eval("options(expressions = 500000); f <- function() f() + 1; NULL")
    with pytest.raises(RError, match="stack"):
        r.call("f")
    assert r.eval("exists('f')") is True


def test_warnings_become_python_warnings(r):
    with pytest.warns(RWarning, match="NaNs produced") as caught:
        assert np.isnan(r.call("sqrt", -1.0))
    assert caught[0].filename == __file__
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        r.eval("suppressWarnings(sqrt(-1)); message('not a warning')")
    with pytest.raises(RError, match="converted from warning"):
        r.eval("options(warn = 2); sqrt(-1)")


@pytest.mark.parametrize(
    ("code", "error", "words"),
    [
        ("repeat {}", RTimeout, "within 1 s"),
        ("repeat cat('still here')", RTimeout, "still here"),
        ("quit('no')", RCrash, "status 0"),
        ("quit('no', 3)", RCrash, "status 3"),
        ("tools::pskill(Sys.getpid(), 11)", RCrash, "SIGSEGV"),
        ("invokeRestart('abort')", RCrash, "quit"),
    ],
)
def test_session_survives_losing_r(r, code, error, words):
    fit = r.eval("kept <- lm(mpg ~ wt, mtcars)")
    r.timeout = 1
    with pytest.raises(error, match=words) as caught:
        r.eval(code)
    assert "was lost" in str(caught.value)
    assert r.eval("exists('kept')") is False
    with pytest.raises(PyportError, match="restarted"):
        r.call("coef", fit)


def test_floods_stdin_and_forks_do_not_disturb(r):
    assert r.eval("for (i in 1:3000) cat(strrep('x', 10000), '\\n'); cat('end'); 1") == 1
    assert r.output.endswith("end")
    assert len(r.output) <= 1_000_000
    assert r.eval("readline('name? ')") == ""
    assert r.eval("length(readLines(file('stdin')))") == 0
    assert r.eval("browser(); system('cat; echo shell'); 2") == 2
    assert r.eval("unlist(parallel::mclapply(1:4, function(i) i^2, mc.cores = 2))").tolist() == [
        1,
        4,
        9,
        16,
    ]
    assert r.eval("closeAllConnections(); sink(tempfile()); 3") == 3


def test_threads_never_mix_up_answers(r):
    numbers = np.arange(600.0).tolist()
    with ThreadPoolExecutor(6) as pool:
        assert list(pool.map(lambda n: r.eval("n * 2", n=n), numbers)) == [2 * n for n in numbers]


@pytest.mark.heavy
def test_many_calls_leak_neither_memory_nor_handles(r):
    worker, own = psutil.Process(r.call("Sys.getpid")), psutil.Process()
    r.eval(
        "freed <- 0; make <- function(x) { e <- new.env(); e$x <- x; "
        "reg.finalizer(e, function(e) freed <<- freed + 1); e }; NULL"
    )
    payload = np.zeros(2000)

    def usage_after(calls):
        for _ in range(calls):
            r.call("make", payload)
        gc.collect()
        r.eval("invisible(gc())")
        return np.array([[p.memory_info().rss, p.num_fds()] for p in (worker, own)])

    before, after = usage_after(3000), usage_after(10_000)
    assert r.eval("freed") >= 12_999
    assert (after - before)[:, 0].max() < 30e6  # the payloads alone come to 160 MB
    assert (after - before)[:, 1].max() <= 0


def test_locale_zone_and_device_are_fixed(tmp_path, monkeypatch):
    for name, value in {
        "LC_ALL": "C",
        "TZ": "Asia/Tokyo",
        "LANGUAGE": "de",
        "R_HOME": "/none",
    }.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(tmp_path)
    with R() as r:
        assert r.eval("nchar('ğ')") == 1
        assert r.eval("format(.POSIXct(0), '%H %Z')") == "00 UTC"
        assert r.eval("levels(factor(c('control', 'Treated')))[1]") == "Treated"
        r.eval("plot(1:3)")
    assert os.listdir(tmp_path) == []


def test_collation_can_be_set():
    with R(collation="en_US") as r:
        assert r.eval("levels(factor(c('control', 'Treated')))[1]") == "control"
    with pytest.raises(PyportError, match="no collation"):
        R(collation="zz_nowhere")


def test_users_own_library_does_not_reach_a_managed_r(tmp_path, monkeypatch):
    monkeypatch.setenv("R_LIBS_USER", str(tmp_path))
    with R(r="4.5") as r:
        assert str(tmp_path) not in np.atleast_1d(r.call(".libPaths"))


def test_closing_ends_the_worker_and_removes_its_folder():
    with R() as r:
        pid, folder = r.call("Sys.getpid"), r.call("tempdir")
    assert not psutil.pid_exists(pid)
    assert not os.path.exists(folder)
    with pytest.raises(PyportError, match="closed"):
        r.eval("1")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ({"timeout": 0}, "timeout"),
        ({"packages": "Hmisc"}, "list of names"),
        ({"packages": ["a; b"]}, "not the name of an R package"),
        ({"r": "/no/such/home"}, "no R home"),
    ],
)
def test_bad_arguments_are_named(arguments, words):
    with pytest.raises(PyportError, match=words):
        R(**arguments)
