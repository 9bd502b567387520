"""What every system must do alike. `make test-wine` runs these too."""

import os
import subprocess
import sys
import time

import psutil
import pytest

from pyport.system.child import Child
from pyport.system.host import host
from pyport.system.layers import DISK, Layer, View
from pyport.system.rounding import round_towards

# It prints the id of a process that it has started, and both go on for long.
FAMILY = """import subprocess, sys, time
print(subprocess.Popen([sys.executable, "-c", "import time; time.sleep(99)"]).pid, flush=True)
time.sleep(99)"""
OWNER = f"""import os, sys
from pyport.system.child import Child
child, said = Child(), ""
child.start([sys.executable, "-c", {FAMILY!r}], os.environ)
while "\\n" not in said:
    try:
        child.wait(0.1)
    except TimeoutError:
        said += child.take_output()
print(said.strip(), child.folder, flush=True)
child.stop() if sys.stdin.readline() else None"""


def has_ended(pid):
    try:
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@pytest.mark.parametrize("is_killed", [False, True])
def test_a_child_and_its_own_end_with_their_owner_and_leave_no_folder(is_killed):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([sys.executable, "-c", OWNER], **pipes) as owner:
        pid, folder = owner.stdout.readline().rstrip().split(" ", 1)
        assert os.path.isdir(folder)
        assert not has_ended(int(pid))
        owner.kill() if is_killed else owner.communicate("stop\n")
    deadline = time.monotonic() + 30
    while os.path.exists(folder) or not has_ended(int(pid)):
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_child_may_print_more_than_a_pipe_holds():
    child = Child()
    child.start([sys.executable, "-c", "print('x' * 200_000); exit(3)"], os.environ)
    assert child.wait(60) == 3
    assert child.take_output() == "x" * 200_000 + "\n"
    child.stop()


def test_the_processor_rounds_either_way():
    one, three, thirds = 1.0, 3.0, {}
    for direction in ("up", "down", "nearest"):
        round_towards(direction)
        thirds[direction] = one / three
    assert thirds == {"up": 0.33333333333333337, "down": 1 / 3, "nearest": 1 / 3}


@pytest.mark.parametrize("words", [["a b", "c"], [r"C:\data\new.csv", "#1", ""]])
def test_a_command_splits_into_the_words_that_were_joined(words):
    assert host.split_words(host.join_words(words)) == words


def test_a_time_limit_ends_a_loop():
    code = """from pyport.system.host import host
with host.time_limit(0.05, SystemExit):
    while True: pass"""
    assert subprocess.run([sys.executable, "-c", code], input=b"", timeout=60).returncode == 0


def test_a_layer_keeps_a_file_as_it_was(tmp_path):
    file, layer = tmp_path / "data.txt", Layer(str(tmp_path))
    file.write_text("before")
    layer.take(path := DISK.resolve(str(file)), DISK)
    file.write_text("after")
    with open(View((layer,)).locate(path)) as copy:
        assert copy.read() == "before"
