"""A program that does to files what it is told, and prints what came of each step."""

import json
import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

from pyport.system import seccomp


def put(path, mode):
    with open(path, mode) as file:
        file.write(f"{mode} {Path(path).name}\n")


def insert(path):
    with sqlite3.connect(path) as database:
        database.execute("pragma journal_mode = wal")
        database.execute("create table if not exists t (v)")
        database.execute("insert into t values (1)")
    rows = database.execute("select count(*) from t").fetchone()
    database.close()
    return rows


def tree(top):
    found = {}
    for folder, folders, files in os.walk(top):
        for path in (Path(folder, name) for name in (*folders, *files)):
            is_text = path.is_file() and not path.is_symlink() and path.suffix != ".db"
            what = os.readlink(path) if path.is_symlink() else path.is_dir()
            found[os.path.relpath(path, top)] = path.read_text() if is_text else what
    return sorted(found.items())


STEPS = {
    "write": lambda a, b: put(a, "w"),
    "create": lambda a, b: put(a, "x"),
    "append": lambda a, b: put(a, "a"),
    "update": lambda a, b: put(a, "r+"),
    "read": lambda a, b: Path(a).read_text(),
    "size": lambda a, b: os.path.isdir(a) or os.path.getsize(a),
    "list": lambda a, b: sorted(os.listdir(a)),
    "truncate": lambda a, b: os.truncate(a, 2),
    "remove": lambda a, b: os.remove(a),
    "mkdir": lambda a, b: os.mkdir(a),
    "rmdir": lambda a, b: os.rmdir(a),
    "rmtree": lambda a, b: shutil.rmtree(a),
    "move": lambda a, b: os.replace(a, b),
    "copy": lambda a, b: bool(shutil.copy2(a, b)),
    "symlink": lambda a, b: os.symlink(Path(a).name, b),
    "absolute": lambda a, b: put(os.path.abspath(a), "w"),
    "insert": lambda a, b: insert("runs.db"),
    "shell": lambda a, b: subprocess.run(["sh", "-c", 'echo x >> "$0"', a], stderr=-3).returncode,
}

if __name__ == "__main__":
    seccomp.hand_over()
    for name, first, second in json.loads(sys.argv[1]):
        try:
            print(name, first, second, STEPS[name](first, second))
        except OSError:
            print(name, first, second, "failed")
    print(tree("."))
