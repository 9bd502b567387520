import json
import random
from contextlib import contextmanager

import numpy as np
import pandas as pd
import pytest

from pyport import PyportError
from pyport.modes import SessionPool
from pyport.recording import store
from pyport.settings import MODES, Settings
from pyport.values.readable import to_json


@pytest.fixture(scope="module")
def pools(tmp_path_factory):
    root = tmp_path_factory.mktemp("root")
    made = {mode: SessionPool(Settings(root, r="4.5", mode=mode)) for mode in MODES}
    yield made
    for pool in made.values():
        pool.close()


@pytest.fixture
def file(tmp_path):
    return tmp_path / "recording.json"


@pytest.fixture
def session(pools, tmp_path, file):
    @contextmanager
    def opened(mode, completed=True):
        pooled = pools[mode].open("test", file, "the cure", [tmp_path])
        yield pooled.r
        pooled.finish(completed)

    return opened


def test_answers_replay_whole(session):
    code = (
        "list(iris, airquality, c(a = NA, b = NaN, c = -0, d = Inf), Sys.Date(), 1i, 'ğ', Titanic)"
    )
    with session("record") as r:
        r.eval(code)
    with session("replay") as r:
        replayed = r.eval(code)
    with session("live") as r:
        assert r.eval(f"identical(x, {code})", x=replayed) is True


X = np.linspace(1, 2, 500)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda r: r.call("mean", X), "the call was `call sum`"),
        (lambda r: r.call("sum", X * (1 + 1e-11)), r"input\[0\]\[0\] was 1.0 and is now"),
        (lambda r: r.call("sum", X[1:]), "length 499"),
        (lambda r: r.call("sum", x=X), "attributes"),
        (lambda r: r.call("sum", pd.Series(X, X.astype(str))), "attributes"),
        (lambda r: [r.call("sum", X), r.call("sum", X)], "call 2 .* is not in it"),
        (lambda r: None, "holds 1 calls, and 0 were made"),
    ],
)
def test_changed_call_is_stale(session, call, words):
    with session("record") as r:
        r.call("sum", X)
    for mode in ("replay", "verify"):
        with pytest.raises(PyportError, match=f"{words}.*the cure"), session(mode) as r:
            call(r)


def test_changed_code_is_stale(session):
    with session("record") as r:
        r.eval("mean(x)", x=X)
    for mode in ("replay", "verify"):
        with pytest.raises(PyportError, match="the R code has changed"), session(mode) as r:
            r.eval("median(x)", x=X)


def test_inputs_may_move_in_their_last_bits_without_churn(session, file):
    with session("record") as r:
        given = X.copy()
        r.call("sum", given)
        given[0] = 99
    content = file.read_bytes()
    for mode in ("replay", "record"):
        with session(mode) as r:
            assert r.call("sum", X * (1 + 1e-14)) == pytest.approx(750, rel=1e-12)
    assert file.read_bytes() == content


@pytest.mark.parametrize(
    "reader",
    [
        "readLines('in.txt')",
        "read.table('in.txt')",
        "source('in.txt')$value",
        "scan('in.txt')",
        "readChar('in.txt', 1)",
        "local({ sys.source('in.txt', environment()) })",
        "file.size('in.txt')",
        "{ x <- readLines('in.txt'); cat('', file = 'in.txt', append = TRUE); x }",
    ],
)
def test_file_that_r_read_is_watched(session, tmp_path, reader):
    (tmp_path / "in.txt").write_text("1\n")
    with session("record") as r:
        r.eval(reader)
    (tmp_path / "in.txt").write_text("2\n")
    with pytest.raises(PyportError, match=r"in.txt.*has changed"), session("replay") as r:
        r.eval(reader)


def test_file_that_r_wrote_is_not_needed(session, tmp_path):
    def work(r):
        r.eval("write.csv(cars, 'out.csv'); saveRDS(1, 'out.rds'); readRDS('out.rds')")
        return r.eval("nrow(read.csv('out.csv'))")

    for _ in range(2):
        with session("record") as r:
            work(r)
    for path in tmp_path.glob("out.*"):
        path.unlink()
    with session("replay") as r:
        assert work(r) == 50


def test_verify_finds_drift_and_writes_nothing(session, file):
    with session("record") as r:
        r.call("Sys.getpid")
    content = file.read_bytes()
    with pytest.raises(PyportError, match=r"drifted.*R's value\[0\] was"), session("verify") as r:
        r.call("Sys.getpid")
    assert file.read_bytes() == content


def test_run_that_stopped_early_keeps_the_longer_recording(session, file):
    with session("record") as r:
        r.eval("1"), r.eval("2")
    content = file.read_bytes()
    with session("record", completed=False) as r:
        r.eval("1")
    assert file.read_bytes() == content


def test_newer_format_is_refused_by_name_and_never_overwritten(session, file):
    file.write_text(json.dumps({"pyport_recording": store.FORMAT + 1}))
    for mode in ("replay", "record"):
        with pytest.raises(PyportError, match=r"recording\.json.*Upgrade"), session(mode) as r:
            r.eval("1")


def test_damage_is_an_error_or_changes_nothing(session, file):
    def content():
        return [(to_json(c.request), to_json(c.reply)) for c in store.load(file, "the cure").calls]

    with session("record") as r:
        r.call("list", X, a="ğ", b=[1, None])
    whole, expected, chance = file.read_bytes(), content(), random.Random(1)
    refusals = []
    for _ in range(1500):
        at = chance.randrange(len(whole))
        rest = chance.choice([b"", whole[at + 1 :], whole[at + 40 :]])
        file.write_bytes(whole[:at] + chance.randbytes(chance.randrange(2)) + rest)
        try:
            assert content() == expected
        except PyportError as error:
            refusals.append(str(error))
    assert len(refusals) > 1000
    assert all(str(file) in refusal for refusal in refusals)
    file.write_text("[" * 100_000)
    with pytest.raises(PyportError, match="damaged"):
        content()


def test_full_disk_gives_one_message_and_no_half_written_file(on_full_disk, tmp_path):
    (tmp_path / "a.R").write_text("x <- 1")
    (tmp_path / "a.py").write_text("x = 1")
    for options in (["--mode", "record", "--recordings", "full"], ["--json", "full/r.json"]):
        run = on_full_disk("-m", "pyport", "compare", "a.R", "a.py", *options)
        assert run.returncode == 2
        assert "No space left on device" in run.stderr
        assert "Traceback" not in run.stderr
        assert run.stdout.endswith("left: full/filler\n")
