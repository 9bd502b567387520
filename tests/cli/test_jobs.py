import os
import pty
import signal
import subprocess
import sys
import termios
from contextlib import suppress
from pathlib import Path


def project(*pairs):
    entries = []
    for number, (r_code, port) in enumerate(pairs):
        Path(f"p{number}.R").write_text(r_code)
        Path(f"p{number}.py").write_text(port)
        entries.append(f'[[tool.pyport.pairs]]\nr = "p{number}.R"\npython = "p{number}.py"\n')
    Path("pyproject.toml").write_text("".join(entries))


def meeting(own, other, value):
    """A port that ends only if the other runs at the same time. It looks at no file for that."""
    mark = f"{os.getpid()}-"
    return f"""import psutil, subprocess, time
subprocess.Popen(["sh", "-c", "sleep 100; :", "{mark}{own}"])
while "{mark}{other}" not in str([p.info for p in psutil.process_iter(["cmdline"])]):
    time.sleep(0.05)
time.sleep(1)
x = {value} ** 0.5"""


def test_pairs_run_at_once_and_are_reported_in_their_order(cli):
    project(("x <- sqrt(2)", meeting("a", "b", 2.5)), ("x <- sqrt(3)", meeting("b", "a", 3)))
    run = cli("compare", "--jobs", "2", "--timeout", "30", "--html", "r.html")
    assert [(pair["title"], pair["status"]) for pair in run.json["pairs"]] == [
        ("p0.R vs p0.py", 1),
        ("p1.R vs p1.py", 0),
    ]
    assert Path("r.html").read_text().count('class="line differs"') == 2


def test_pairs_have_the_effects_that_they_would_have_in_turn(cli):
    def port(name, file):
        made = "import os\nos.makedirs('out', exist_ok=True)\n"
        return f"{made}x = 2 ** 0.5\nwith open('{file}', 'a') as log:\n    log.write('{name} ')"

    files = {"rent": "ledger", "own": "out/own", "food": "ledger"}
    project(*(("x <- sqrt(2)", port(*own)) for own in files.items()))
    run = cli("compare", "--jobs", "2")
    assert (Path("ledger").read_text(), Path("out/own").read_text()) == ("rent food ", "own ")
    assert [len(pair["notes"]) for pair in run.json["pairs"]] == [0, 0, 1]


def test_a_pair_that_reads_what_another_writes_never_passes_on_the_old_file(cli):
    Path("n.txt").write_text("2\n")
    write = "x <- sqrt(5)\nwriteLines('3', 'n.txt')"
    project((write, "x = 5 ** 0.5"), ("y <- sqrt(scan('n.txt'))", "y = 2 ** 0.5"))
    run = cli("compare", "--jobs", "2")
    assert [pair["status"] for pair in run.json["pairs"]] == [3, 1]
    assert "another pair changes n.txt" in run.text


def test_a_pair_that_looks_for_what_another_makes_sees_it(cli):
    write = "x <- sqrt(5)\nwriteLines('3', 'n.txt')"
    project((write, "x = 5 ** 0.5"), ("y <- sqrt(2 + file.exists('n.txt'))", "y = 2 ** 0.5"))
    assert [pair["status"] for pair in cli("compare", "--jobs", "2").json["pairs"]] == [3, 1]


def has_draft(temp, name):
    return any(name in folders for _, folders, _ in os.walk(temp))


def test_ctrl_c_ends_every_job(victim, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    project(*[(f"dir.create('began{n}')\nSys.sleep(600)", "x = 1") for n in range(3)])
    run = victim("-m", "pyport", "compare", "--jobs", "2")
    run.until(lambda: [*tmp_path.glob("began0")] and has_draft(run.temp, "began1"))
    assert run.end_with(signal.SIGINT).strip() == "pyport: interrupted"
    assert [path.name for path in tmp_path.glob("began*")] == ["began0"]


def test_a_long_run_shows_its_progress_on_a_terminal(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    wait = "x <- sqrt(2)\nwhile (!dir.exists('seen')) Sys.sleep(0.05)"
    project((wait, "x = 2 ** 0.5"))
    screen, terminal = pty.openpty()
    termios.tcsetwinsize(terminal, (24, 80))
    command = [sys.executable, "-m", "pyport", "compare", "--timeout", "60"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=terminal, text=True) as run:
        os.close(terminal)
        shown = b""
        with suppress(OSError):  # how a terminal says that it was closed
            while b"running p0.R" not in shown:
                shown += os.read(screen, 1000)
        Path("seen").mkdir()
        report = run.communicate()[0]
    os.close(screen)
    assert (run.returncode, "running" in report) == (0, False)
