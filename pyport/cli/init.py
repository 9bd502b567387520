"""`pyport init`."""

import argparse
import json
import tomllib
from pathlib import Path

from pyport.comparison.result import count_of, printable
from pyport.errors import ConfigError
from pyport.files import read_text, replace_whole
from pyport.settings import load_settings
from pyport.sources.likeness import Likely, likely_pairs
from pyport.sources.survey import survey
from pyport.system.paths import relative


def run(options: argparse.Namespace) -> int:
    if not (folder := options.folder.resolve()).is_dir():
        raise ConfigError(f"{options.folder} is no folder. Give that of the project.")
    settings = load_settings(folder)
    file = settings.root / "pyproject.toml"
    listed = {p.resolve() for pair in settings.pairs for p in (*pair.r.files, *pair.python.files)}
    programs, troubles = survey(folder)
    programs = [program for program in programs if program.path.resolve() not in listed]
    pairs = likely_pairs(programs, folder)
    lines = [f"{_near(pair.r)} and {_near(pair.python)}: {pair.why}" for pair in pairs]
    paired = {path for pair in pairs for path in (pair.r, pair.python)}
    for language, what in (("r", "No port was found for"), ("python", "No R was found for")):
        lone = (p.path for p in programs if p.language == language and p.path not in paired)
        lines += [f"{what} {_near(path)}" for path in lone]
    lines += [f"Left out, {trouble}" for trouble in troubles]
    print(*map(printable, lines), sep="\n", end="\n\n" if lines else "")
    if not pairs:
        if not settings.pairs:
            raise ConfigError(
                "No R script with a likely port was found, and nothing was written. Give the two "
                "the same name, or list them under [[tool.pyport.pairs]] in pyproject.toml."
            )
        print(
            printable(
                f"{_near(file)} lists {count_of(len(settings.pairs), 'pair')}. No more were found."
            )
        )
        return 0
    entries = "\n".join(_entry(pair, settings.root) for pair in pairs)
    if options.dry_run:
        print(*map(printable, entries.splitlines()), sep="\n")
        return 0
    _append(file, entries)
    added = f"Added {count_of(len(pairs), 'pair')} to {_near(file)}."
    print(printable(f"{added} Look them over, and then run: pyport compare"))
    return 0


def _near(path: Path) -> str:
    return relative(path)


def _entry(pair: Likely, root: Path) -> str:
    """A string of JSON's is one of TOML's too."""
    r, python = (
        json.dumps(path.relative_to(root).as_posix(), ensure_ascii=False)
        for path in (pair.r, pair.python)
    )
    return f"[[tool.pyport.pairs]]\nr = {r}\npython = {python}\n"


def _append(file: Path, entries: str) -> None:
    """Every byte that the file has stays."""
    before, text = (file.read_bytes(), read_text(file)) if file.exists() else (b"", "")
    gap = "\n" * (2 - min(len(text) - len(text.rstrip("\n")), 2)) if text else ""
    try:
        tomllib.loads(text + gap + entries)
        added = (gap + entries).replace("\n", "\r\n" if b"\r\n" in before else "\n").encode()
    except (tomllib.TOMLDecodeError, UnicodeEncodeError) as error:
        raise ConfigError(
            f"Cannot add to {file}: {error}. It is unchanged. Fix that, or add the pairs by hand: "
            "`pyport init --dry-run` shows them."
        ) from None
    replace_whole(file.resolve(), before + added, keep_mode=file.exists())
