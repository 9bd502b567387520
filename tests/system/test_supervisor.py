"""A supervised program must not be able to tell, and Linux itself is the judge of that."""

import json
import os
import shutil
import socket
import subprocess
import sys
import tempfile
from pathlib import Path

import operations
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

from pyport.system.supervisor import Supervisor

PATHS = ["a.txt", "new é.txt", "data", "data/b.txt", "data/deep", "data/deep/c.txt", "out"]
PATHS += ["out/d.txt", "link", "data/../a.txt", "shortcut/b.txt"]
paths = st.sampled_from(PATHS)
steps = st.lists(st.tuples(st.sampled_from([*operations.STEPS]), paths, paths), min_size=12)


def study(folder):
    (folder / "data" / "deep").mkdir(parents=True)
    for name in ("a.txt", "data/b.txt", "data/deep/c.txt"):
        (folder / name).write_text(f"{name} as it was\n")
    (folder / "link").symlink_to("data/b.txt")
    (folder / "shortcut").symlink_to("data")
    return folder


def run(folder, *arguments, supervisor=None):
    with tempfile.TemporaryDirectory() as temp:
        fd, variables = supervisor.attach(Path(temp)) if supervisor else (None, {})
        done = subprocess.run(
            [sys.executable, "-B", *arguments],
            cwd=folder,
            env={**os.environ, **variables, "TMPDIR": temp},
            pass_fds=[fd] if supervisor else [],
            capture_output=True,
            text=True,
        )
    if supervisor:
        os.close(fd)
        supervisor.finish()
    assert done.returncode == 0, done.stderr
    return done.stdout


def do(steps, folder, supervisor=None):
    return run(folder, operations.__file__, json.dumps(steps), supervisor=supervisor)


@settings(max_examples=int(os.environ.get("PYPORT_TEST_EXAMPLES", "10")), phases=[Phase.generate])
@given(steps, steps)
def test_copies_behave_as_the_files_would_and_leave_those_alone(first, second):
    with tempfile.TemporaryDirectory() as scratch:
        plain, other, real = (study(Path(scratch, name)) for name in ("plain", "other", "real"))
        copies = tempfile.mkdtemp(dir=scratch)
        before, expected = operations.tree(real), do(second, other)

        draft = Supervisor(copies, is_contained=True)
        assert do(second, real, draft) == expected
        assert operations.tree(real) == before

        watched = Supervisor(copies)
        assert do(first, real, watched) == do(first, plain)
        after = operations.tree(real)
        assert after == operations.tree(plain)

        experiment = Supervisor(copies, watched.journals, is_contained=True)
        assert do(second, real, experiment) == expected
        assert operations.tree(real) == after

        assert do(second, real, Supervisor(copies, watched.journals)) == expected

        shutil.rmtree(real)
        study(real)
        draft.changes().apply()
        assert operations.tree(real) == operations.tree(other)


SUPERVISED = "from pyport.system import seccomp; seccomp.hand_over(); import os, socket, sys\n"
TRYING = "try:\n    {}\nexcept PermissionError:\n    print('refused')"


@pytest.mark.parametrize("may_reach_out", [True, False])
def test_a_server_is_noticed_and_an_experiment_never_reaches_it(tmp_path, may_reach_out):
    supervisor = Supervisor(str(tmp_path), is_contained=True, may_reach_out=may_reach_out)
    with socket.create_server(("127.0.0.1", 0)) as server:
        code = TRYING.format(f"socket.create_connection({server.getsockname()})")
        said = run(tmp_path, "-c", SUPERVISED + code, supervisor=supervisor)
    assert (said, supervisor.usage.reached) == (
        "" if may_reach_out else "refused\n",
        "a network connection",
    )


def test_an_experiment_neither_signals_another_process_nor_feeds_a_pipe(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with subprocess.Popen(["sleep", "60"], start_new_session=True) as other:
        code = f"{TRYING.format(f'os.kill({other.pid}, 15)')}\n" + TRYING.format(
            "open('pipe', 'w')"
        )
        supervisor = Supervisor(str(tmp_path), is_contained=True, may_reach_out=False)
        said = run(tmp_path, "-c", SUPERVISED + code, supervisor=supervisor)
        is_alive = other.poll() is None
        other.kill()
    assert (said, is_alive) == ("refused\nrefused\n", True)


def test_an_experiment_has_its_own_workers_and_output(tmp_path):
    code = (
        "import multiprocessing as mp\n"
        "with mp.Pool(1) as pool, mp.Manager() as manager, open('/dev/stdout', 'w') as out:\n"
        "    print(pool.map(abs, [-1]), manager.list([2]), file=out)"
    )
    supervisor = Supervisor(str(tmp_path), is_contained=True, may_reach_out=False)
    assert run(tmp_path, "-c", SUPERVISED + code, supervisor=supervisor) == "[1] [2]\n"
    assert supervisor.usage.reached is None


DATABASE = (
    "import sqlite3; d = sqlite3.connect('runs.db'); d.execute({!r}); d.commit(); os._exit(0)"
)


@pytest.mark.parametrize(
    ("statement", "largest"), [("select * from t", 10**9), ("insert into t values (2)", 10)]
)
def test_a_database_is_shown_as_a_copy_only_if_changed_and_then_whole(
    tmp_path, monkeypatch, statement, largest
):
    monkeypatch.setattr("pyport.system.changing.LARGEST_IN_PLACE", largest)
    operations.insert(tmp_path / "runs.db")
    supervisor = Supervisor(tempfile.mkdtemp(dir=tmp_path))
    run(tmp_path, "-c", SUPERVISED + DATABASE.format(statement), supervisor=supervisor)
    assert (tmp_path / "runs.db-wal").exists()
    assert (supervisor.journals[0].paths, bool(supervisor.unkept)) == (set(), "insert" in statement)


@pytest.mark.parametrize("is_taken", [True, False])
def test_only_a_port_that_a_program_could_bind_is_its_own(tmp_path, is_taken):
    supervisor = Supervisor(str(tmp_path), is_contained=True, may_reach_out=False)
    with socket.create_server(("127.0.0.1", 0)) as server:
        address = server.getsockname()
        if not is_taken:
            server.close()
        code = f"try:\n    own = socket.create_server({address})\nexcept OSError:\n    pass\n"
        code += TRYING.format(f"socket.create_connection({address})")
        said = run(tmp_path, "-c", SUPERVISED + code, supervisor=supervisor)
    assert said == "refused\n" * is_taken
