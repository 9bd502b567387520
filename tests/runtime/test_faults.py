import signal
import subprocess
import sys

import pytest

BUSY = "writeLines('', 'busy'); parallel::mcparallel(repeat {}); system('sleep 600 &'); repeat {}"


@pytest.mark.parametrize(
    "how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL], ids=lambda s: s.name
)
def test_ending_python_during_a_call_leaves_nothing_behind(victim, tmp_path, how):
    program = victim("-c", f"from pyport import R; R().eval({BUSY!r})")
    program.until((tmp_path / "busy").exists)
    program.end_with(how)


def test_session_works_after_ctrl_c_and_says_that_state_was_lost(victim, tmp_path):
    code = f"""
from pyport import R
r = R()
try: r.eval({BUSY!r})
except KeyboardInterrupt as stop: print(*stop.__notes__, r.eval("6 * 7"))
"""
    program = victim("-c", code)
    program.until((tmp_path / "busy").exists)
    output = program.end_with(signal.SIGINT)
    assert "was lost" in output
    assert output.endswith("42.0\n")


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=lambda s: s.name)
def test_ending_compare_ends_the_python_script(victim, tmp_path, how):
    (tmp_path / "a.R").write_text("x <- 1")
    (tmp_path / "a.py").write_text("open('busy', 'w')\nwhile True: pass")
    program = victim("-m", "pyport", "compare", "a.R", "a.py")
    program.until((tmp_path / "busy").exists)
    assert "Traceback" not in program.end_with(how)


def test_a_fork_of_python_leaves_the_session_alone():
    code = """
import os, sys
from pyport import R
r = R(); r.eval("x <- 1")
if not os.fork():
    print(r.eval("exists('x')"), flush=True)
    sys.exit()
os.wait(); print(r.eval("exists('x')"))
"""
    run = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert run.stdout.split() == ["False", "True"], run.stderr
