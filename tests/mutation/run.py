"""Run the fast tests on each mutant, and fail on a survivor that survivors/ does not list.

python tests/mutation/run.py [comparison | comparison.walk | comparison.walk:Walk._cells] ...
"""

import signal
import sys
import tomllib
import warnings
from collections import Counter, defaultdict
from pathlib import Path

from fast_tests import fast_tests, forget
from mutants import mutants_of

import pyport

ROOT = Path(__file__).resolve().parents[2]
FOLDERS = ("comparison", "recording")
CPU_SECONDS = 3


class Stuck(BaseException):
    """Not an Exception, so that the mutant cannot catch it."""


def chosen(targets):
    """Each module's name within pyport, and the one function that is wanted, if only one is."""
    package = ROOT / "pyport"
    files = sorted(file for folder in FOLDERS for file in (package / folder).rglob("*.py"))
    names = [".".join(file.relative_to(package).with_suffix("").parts) for file in files]
    names = [name.removesuffix(".__init__") for name in names]
    for target in targets:
        start, _, function = target.partition(":")
        if not (found := [name for name in names if f"{name}.".startswith(f"{start}.")]):
            sys.exit(f"There is no module {start!r} in {', '.join(FOLDERS)}.")
        yield from ((name, function) for name in found)


def covering(mutant, tests):
    file = mutant.module.__file__
    if not mutant.is_constant:
        return [test for test in tests if not test.lines[file].isdisjoint(mutant.lines)]
    return [test for test in tests if test.lines[file]] or tests


def killer(mutant, tests):
    """The first of the tests that fails or hangs."""

    def stop(*_):
        raise Stuck

    signal.signal(signal.SIGPROF, stop)
    test = tests[0]
    forget()
    try:
        with mutant.applied():
            for test in tests:
                # Again and again, since pytest swallows it while it explains an assertion.
                signal.setitimer(signal.ITIMER_PROF, CPU_SECONDS, CPU_SECONDS)
                test.run()
    except KeyboardInterrupt:
        raise
    except BaseException:
        pass
    else:
        return None
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
    # Should it fail without the mutant too, an earlier one has left something behind.
    forget()
    test.run()
    return test


def outcomes(module, function, tests, reviews):
    """Each mutant, with its fate. One that has been reviewed is not tried again."""
    kills, folder = defaultdict(Counter), f"tests/{module.partition('.')[0]}/"
    tests = sorted(tests, key=lambda test: not test.id.startswith(folder))
    for mutant in mutants_of(f"pyport.{module}"):
        if function not in ("", mutant.name):
            continue
        if mutant.id in reviews.get(mutant.name, ["", ""])[1].split():
            yield mutant, "reviewed"
        else:
            # What killed its neighbours is likely to kill it too.
            here, near = kills[mutant.line], kills[mutant.name]
            own = sorted(covering(mutant, tests), key=lambda test: (-here[test], -near[test]))
            if test := own and killer(mutant, own):
                here[test] += 1
                near[test] += 1
            yield mutant, "killed" if test else "open"


def main(targets):
    if Path(pyport.__file__).resolve().parents[1] != ROOT:
        sys.exit(f"pyport is imported from {pyport.__file__}, and not from this checkout.")
    modules = list(chosen(targets or FOLDERS))
    files = sorted(Path(__file__).with_name("survivors").glob("*.toml"))
    reviews = tomllib.loads("\n".join(file.read_text() for file in files))
    counts = defaultdict(Counter)
    warnings.simplefilter("ignore")
    with pyport.R() as r:
        sources = tuple(str(Path(pyport.__file__).with_name(folder)) for folder in FOLDERS)
        tests = fast_tests([str(ROOT / "tests" / folder) for folder in FOLDERS], sources, r)
        for module, function in modules:
            print(module, flush=True)
            for mutant, fate in outcomes(module, function, tests, reviews.get(module, {})):
                counts[module.partition(".")[0]][fate] += 1
                if fate == "open":
                    print(f"  {mutant.name} line {mutant.line} {mutant.id}  {mutant}")
    for folder, count in counts.items():
        print(
            f"{folder}: {count.total()} mutants, {count['killed']} killed, "
            f"{count['reviewed']} survivors reviewed, {count['open']} not reviewed"
        )
    return not counts or any(count["open"] for count in counts.values())


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
