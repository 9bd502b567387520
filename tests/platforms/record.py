"""Copy the project to a folder, and record R there: python record.py FOLDER.

The recordings can then be replayed on a system that has no R.
"""

import shutil
import subprocess
import sys
from pathlib import Path


def record(folder):
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(Path(__file__).with_name("project"), folder)
    for command in (
        ["pyport", "compare", "--mode", "record"],
        ["pytest", "--r-mode", "record", "-p", "no:cacheprovider", "parity.py"],
    ):
        subprocess.run([sys.executable, "-B", "-m", *command], cwd=folder, check=True)
    shutil.rmtree(Path(folder, "code", "out"))


if __name__ == "__main__":
    record(sys.argv[1])
