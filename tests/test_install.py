"""The built wheel, used away from the checkout. PYPORT_TEST_GIT=1 also installs from git."""

import os
import shutil
import subprocess
import sys

import pytest

import pyport
from pyport.suite.cases import CASES

USER_TEST = """
import numpy as np
from pyport import assert_parity

def test_sd(r):
    x = np.array([1.0, 2.0, 4.0])
    assert_parity(x.std(ddof=1), r.call("sd", x))
"""


def run(*command, status=0, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def files_in(folder):
    return {path: path.stat().st_mtime_ns for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("source", ["wheel", *["git"] * ("PYPORT_TEST_GIT" in os.environ)])
@pytest.mark.heavy
def test_installed_copy_works_and_writes_nothing_into_itself(tmp_path, pytestconfig, source):
    root, tools = pytestconfig.rootpath, tmp_path / "venv" / "bin"
    requirement = f"git+{root.as_uri()}"
    if source == "wheel":
        run(sys.executable, "-m", "build", "--outdir", tmp_path, root)
        (requirement,) = tmp_path.glob("*.whl")
    run(sys.executable, "-m", "venv", tmp_path / "venv")
    # Compiling every dependency takes longer than all the rest of this test.
    run(
        tools / "pip",
        "install",
        "--no-compile",
        "-c",
        root / "constraints.txt",
        requirement,
        "pytest",
    )
    (package,) = tmp_path.glob("venv/lib/*/site-packages/pyport")
    run(tools / "python", "-m", "compileall", package)
    installed = files_in(package)

    work = shutil.copytree(root / "examples" / "migration", tmp_path / "work")
    (work / "test_sd.py").write_text(USER_TEST)
    quick = [case.name for case in CASES if "bootstrap" not in case.name]
    for mode in ("live", "replay"):
        assert f"{len(quick)} of {len(quick)}" in run(
            tools / "pyport", "check", "--mode", mode, *quick, cwd=work
        )
    assert "--recordings" in run(tools / "pyport", "check", "--mode", "record", cwd=work, status=2)
    compared = run(
        tools / "pyport",
        "compare",
        "analysis.R",
        "analysis.py",
        "--html",
        "r.html",
        cwd=work,
        status=1,
    )
    assert "ddof=1" in compared
    for mode in ("record", "replay"):
        assert "1 passed" in run(tools / "pytest", f"--r-mode={mode}", cwd=work)
    assert files_in(package) == installed


def test_help_loads_nothing_heavy():
    imports = run(sys.executable, "-X", "importtime", "-m", "pyport", "--help")
    assert "compare all that two scripts" in imports
    assert "numpy" not in imports


def test_public_names_exist():
    for module in (pyport, pyport.ports):
        assert all(hasattr(module, name) for name in module.__all__)
