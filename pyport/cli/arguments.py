"""The command line's grammar."""

import argparse
import os
from collections.abc import Sequence
from pathlib import Path

import pyport
from pyport.report.writing import FORMATS
from pyport.settings import MODES, OTHER_DATA, is_tolerance
from pyport.system.host import host

_STATUSES = "Exits 0 on agreement, 1 on a difference, 2 if it could not run or compared nothing."
_PACKAGE = f"{_STATUSES} Exits 3 if nothing differs, and some functions were not checked."
_INIT = "find a project's likely pairs of scripts, and list them in pyproject.toml"


def build_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="pyport",
        description=pyport.__doc__,
        allow_abbrev=False,
    )
    parser.add_argument("--version", action="version", version=f"pyport {pyport.__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, summary: str, epilog: str) -> argparse.ArgumentParser:
        own = commands.add_parser(
            name, help=summary, description=summary, epilog=epilog, allow_abbrev=False
        )
        own.add_argument("--r", help="auto (default), system, a version such as 4.4, or an R home")
        return own

    compare = command("compare", "compare all that two scripts show, write and assign", _STATUSES)
    _add_compare(compare)
    found = "Exits 0 if the project has pairs, and 2 if none was found."
    init = commands.add_parser(
        "init", help=_INIT, description=_INIT, epilog=found, allow_abbrev=False
    )
    init.add_argument(
        "folder", nargs="?", type=Path, default=Path(), metavar="DIR", help="default: ."
    )
    init.add_argument("--dry-run", action="store_true", help="show the settings, and write nothing")
    check = command("check", "run the bundled ports beside R and statsmodels", _STATUSES)
    check.add_argument("cases", nargs="*", metavar="CASE", help="default: all of them")
    check.add_argument("--list", action="store_true", help="list the cases and stop")
    for comparing in (compare, check):
        comparing.add_argument("--mode", choices=MODES, help="run R, or use recordings of it")
        comparing.add_argument("--recordings", type=Path, metavar="DIR", help="where those are")
    fuzz = command("fuzz", "compare two functions on generated inputs", _STATUSES)
    _add_fuzz(fuzz)
    package = command("package", "check a package's port on R's own examples and tests", _PACKAGE)
    _add_package(package)
    for reporting in (compare, check, fuzz, package):
        for name in FORMATS:
            reporting.add_argument(f"--{name}", type=Path, metavar="FILE", help="write a report")
    healthy = "Installs nothing. Exits 0 if R can run or be installed, and 2 if not."
    command("doctor", "show which R, rpy2 and packages would be used, and what is wrong", healthy)
    return parser


def parse_arguments(given: Sequence[str]) -> argparse.Namespace:
    words = [*given]
    # argparse would take a script's own `--year` for one of pyport's options.
    for at in reversed(range(len(words) - 1)):
        if words[at] in ("--r-args", "--python-args"):
            words[at : at + 2] = [f"{words[at]}={words[at + 1]}"]
    parser = build_parser()
    options, rest = parser.parse_known_args(words)
    # It also takes files only up to the first option.
    if rest and (options.command != "compare" or any(word.startswith("-") for word in rest)):
        parser.error(f"unrecognized arguments: {' '.join(rest)}")
    if rest:
        options.files += map(Path, rest)
    options.command_line = host.join_words(["pyport", *given])
    return options


def destinations(options: argparse.Namespace) -> dict[str, Path]:
    """Where each report that was asked for is to go."""
    return {name: path for name in FORMATS if (path := getattr(options, name))}


def _add_compare(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add(
        "files",
        nargs="*",
        type=Path,
        metavar="FILE",
        help="R's, then Python's: .R, .py, .Rmd, .qmd, .ipynb; default: pairs in [tool.pyport]",
    )
    add("--cwd", type=Path, metavar="DIR", help="run both there; default: where their paths exist")
    for side, name in (("r", "R"), ("python", "Python")):
        add(f"--{side}-args", metavar="ARGS", help=f"arguments for the {name} script, in quotes")
    for flag, kind, metavar, summary in [
        ("--map", _mappings, "R=PYTHON", "pair two results whose names differ"),
        ("--only", _names, "NAME", "compare only these; * matches anything"),
        ("--ignore", _names, "NAME", "leave these out; * matches anything"),
        ("--rtol", _bound, "[NAME=]X", "relative tolerance, for all or for one; default 1e-8"),
        ("--atol", _bound, "[NAME=]X", "absolute tolerance, for all or for one; default 0"),
        ("--up-to-sign", _names, "NAME", "let each of its columns have either sign"),
        ("--unordered-rows", _names, "NAME", "let its rows come in any order"),
    ]:
        add(flag, type=kind, action="extend", default=[], metavar=metavar, help=summary)
    add("--strict", action="store_true", help="fail on variables that were not compared")
    incomplete = "exit 3 if any result of R's was not checked; this is the default"
    add("--complete", action=argparse.BooleanOptionalAction, help=incomplete)
    add("--accept", type=_reason, metavar="REASON", help="record what is unchecked as not ported")
    add("--fix", action="store_true", help="make each edit that gives R's value, and go on")
    add(
        "--search", type=_number, metavar="SECONDS", help="for trying edits; default 10, 0 for none"
    )
    other = "once they agree, run both on other data; default similar"
    add("--other-data", choices=OTHER_DATA, help=other)
    add(
        "--budget",
        type=_number,
        metavar="SECONDS",
        help="for runs on other data, and with R's values; default 300",
    )
    add("--save-data", type=Path, metavar="DIR", help="write there the data that show a difference")
    again = "run a script again even if a copy of its files cannot contain it, or never"
    add("--rerun", action=argparse.BooleanOptionalAction, help=again)
    own = "never give the port R's random draws in place of its own"
    add("--own-draws", action="store_true", default=None, help=own)
    add("--timeout", type=_seconds, metavar="SECONDS", help="for each script; default 300")
    add("--show-output", action="store_true", help="put what the scripts print in the report")
    add("--no-values", action="store_true", help="leave the data out of every report")
    add("--jobs", type=_jobs, default=1, metavar="N", help="pairs at a time, or auto; default 1")


def _add_fuzz(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("r_function", metavar="R", help="file.R:name or package::name")
    add("function", metavar="PYTHON", help="file.py:name or module:name")
    add("--from", dest="analysis", type=Path, metavar="FILE", help="start from this script's calls")
    kind = "such as x=vector, w='weights(max=5)' or d='frame(x=vector, g=factor)'"
    add("--arg", type=_kind, action="append", default=[], metavar="NAME=KIND", help=kind)
    add("--examples", type=int, default=500, metavar="N", help="inputs to generate; default 500")
    add("--seed", type=int, default=0, metavar="N", help="default 0")
    add("--extreme", action="store_true", help="also try huge, tiny and infinite numbers")
    add("--save", type=Path, metavar="FILE", help="write a pytest file with what was found")
    add("--rtol", type=_number, metavar="X", help="relative tolerance; default 1e-8")
    add("--atol", type=_number, metavar="X", help="absolute tolerance; default 0")
    add("--timeout", type=_seconds, default=5.0, metavar="SECONDS", help="for one call; default 5")
    add("--search", type=_number, metavar="SECONDS", help="for trying edits; default 10")


def _add_package(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("r_package", metavar="R_PACKAGE", help="the name of an installed one, or a source folder")
    add("module", metavar="PYTHON_MODULE", help="one that can be imported, or its path")
    for flag, kind, metavar, summary in [
        ("--map", _ports, "R=PYTHON", "pair two functions whose names differ"),
        ("--only", _names, "NAME", "check only these functions; * matches anything"),
        ("--ignore", _names, "NAME", "leave these out; * matches anything"),
        ("--rtol", _bound, "[NAME=]X", "relative tolerance, for all or for one; default 1e-8"),
        ("--atol", _bound, "[NAME=]X", "absolute tolerance, for all or for one; default 0"),
    ]:
        add(flag, type=kind, action="extend", default=[], metavar=metavar, help=summary)
    add("--save", type=Path, metavar="DIR", help="write a pytest suite that replays with no R")
    incomplete = "exit 3 if any function was not checked; this is the default"
    add("--complete", action=argparse.BooleanOptionalAction, help=incomplete)
    add("--accept", type=_reason, metavar="REASON", help="record what is unchecked as not ported")
    varied = "variations of each function's calls; default 200, 0 for none"
    add("--examples", type=_count, default=200, metavar="N", help=varied)
    add("--seed", type=int, default=0, metavar="N", help="default 0")
    limit = "for one example, test file or vignette; default 20"
    add("--timeout", type=_seconds, default=20.0, metavar="SECONDS", help=limit)
    add("--search", type=_number, metavar="SECONDS", help="for trying edits; default 10")
    again = "let the package's code reach servers, or run where its files cannot be kept to copies"
    add("--rerun", action=argparse.BooleanOptionalAction, help=again)
    add("--jobs", type=_jobs, default=1, metavar="N", help="processes, or auto; default 1")


def _count(given: str) -> int:
    if not (given.isdecimal() and int(given) <= 1_000_000):
        raise argparse.ArgumentTypeError(f"{given!r} is not a whole number from 0 to 1,000,000")
    return int(given)


def _ports(given: str) -> list[tuple[str, str]]:
    """An expression may hold commas and = of its own."""
    return [given.partition("=")[::2]] if "(" in given.partition("=")[2] else _mappings(given)


def _reason(given: str) -> str:
    if not given.strip():
        raise argparse.ArgumentTypeError("give the reason why these results are not ported")
    return given.strip()


def _jobs(given: str) -> int:
    if given == "auto":
        return os.cpu_count() or 1
    if not (given.isdecimal() and int(given) > 0):
        raise argparse.ArgumentTypeError(f"{given!r} is neither auto nor a whole number above 0")
    return int(given)


def _kind(given: str) -> tuple[str, str]:
    name, _, kind = given.partition("=")
    if not (name and kind):
        raise argparse.ArgumentTypeError(f"{given!r} is not of the form NAME=KIND")
    return name.strip(), kind


def _names(given: str) -> list[str]:
    if not all(names := [name.strip() for name in given.split(",")]):
        raise argparse.ArgumentTypeError(f"{given!r} is not names separated by commas")
    return names


def _mappings(given: str) -> list[tuple[str, str]]:
    pairs = [name.rpartition("=")[::2] for name in _names(given)]
    if not all(map(all, pairs)):
        raise argparse.ArgumentTypeError(f"{given!r} is not of the form R_NAME=PYTHON_NAME")
    return pairs


def _bound(given: str) -> list[tuple[str, float]]:
    name, _, number = given.rpartition("=")
    return [(name, _number(number))]


def _seconds(given: str) -> float:
    if not (seconds := _number(given)):
        raise argparse.ArgumentTypeError("it must be more than 0")
    return seconds


def _number(given: str) -> float:
    try:
        if is_tolerance(number := float(given)):
            return number
    except ValueError:
        pass
    raise argparse.ArgumentTypeError(f"{given!r} is not a finite number that is 0 or more")
