"""`--save`: a pytest suite that holds R's calls and answers. `saved.py` replays it."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pyport.errors import ConfigError
from pyport.files import write_whole
from pyport.functions.package.binding import Habits
from pyport.functions.package.calls import Call, Export, node_of
from pyport.functions.package.checking import Checked
from pyport.functions.package.r_side import RPackage
from pyport.functions.package.reporting import r_call
from pyport.functions.spelling import python_code
from pyport.runtime.worker import DIRECTIONS
from pyport.system.paths import relative
from pyport.values.readable import to_json

FORMAT = 1
_MOST_CALLS, _MOST_VARIATIONS, _LONGEST_CODE = 200, 20, 200
_MARK = "Written by `pyport package --save`"
_HEAD = '''"""{mark}: the calls of {package}, replayed with no R.

The calls of a function with no port are expected failures, and become tests once it has one.
"""

from pathlib import Path

import pytest

from pyport import SavedCalls

CALLS = SavedCalls(Path(__file__).with_name({file}))
'''
_TEST = """

@pytest.mark.parametrize("call", CALLS.of({name}), ids=str)
def test_{test}(call):
    call.check()
"""


@dataclass(frozen=True)
class Saved:
    """A call to save, with R's `error` and, if noise matters, its results under other rounding."""

    call: Call
    error: str = ""
    rounded: tuple[bytes | None, ...] = ()


def calls_to_save(checked: Checked, r: RPackage, seconds: float) -> list[Saved]:
    """Choose R's own calls, the smallest of each failure, and some variations that agree."""
    own = [trial for trial in checked.trials if not trial.call.is_variation]
    own.sort(key=lambda trial: not trial.judged.failure)
    agreeing = [t for t in checked.trials if t.call.is_variation and not t.judged.failure]
    agreeing = [trial for trial in agreeing if trial.judged.gave_values]
    sample = agreeing[:: len(agreeing) // _MOST_VARIATIONS + 1]
    trials = {t.call.key: t for t in (*checked.smallest.values(), *own[:_MOST_CALLS], *sample)}
    noisy = [t.call for t in trials.values() if t.judged.is_noise or t.judged.failure]
    ways = ([answer.result for answer in r.recall(noisy, seconds, way)] for way in DIRECTIONS)
    rounded = dict(zip(noisy, zip(*ways, strict=True), strict=True))
    saved = [Saved(t.call, t.judged.r.message, rounded.get(t.call, ())) for t in trials.values()]
    lacking = (call for call, why in checked.left_out if why.startswith("the port") and call.result)
    return saved + [Saved(call) for call in lacking if call.is_direct][:_MOST_CALLS]


def files_in(folder: Path, package: str) -> tuple[Path, Path]:
    stem = re.sub(r"\W", "_", package)
    return folder / f"test_{stem}_calls.py", folder / f"{stem}_calls.json"


def check_destination(folder: Path, package: str) -> None:
    if folder.exists() and not folder.is_dir():
        raise ConfigError(f"--save writes a folder, and {folder} is a file. Choose another name.")
    for file in filter(Path.exists, files_in(folder, package)):
        if not (file.is_file() and _MARK.encode() in file.read_bytes()[:100]):
            raise ConfigError(
                f"{file} exists, and `pyport package` did not write it. Choose another folder."
            )


def save(
    folder: Path,
    about: Mapping[str, Any],
    exports: Mapping[str, Export],
    habits: Mapping[str, Habits],
    saved: Mapping[str, Sequence[Saved]],
) -> Path:
    """Write the suite, and return its test file. `about` has the package, module and options."""
    tests, data = files_in(folder, about["package"])
    values: dict[bytes, int] = {}

    def number(value: bytes | None) -> int | None:
        return None if value is None else values.setdefault(value, len(values))

    def spelled(call: Call) -> dict[str, Any]:
        makers = {name: spelled(replace(own, result=None)) for name, own in call.makers.items()}
        arguments = {name: number(value) for name, value in call.arguments.items()}
        fields = {"name": call.name, "method": call.method, "arguments": arguments}
        return fields | {"makers": makers, "result": number(call.result)}

    def entry(own: Saved) -> dict[str, Any]:
        code = r_call(own.call)
        code = code if len(code) <= _LONGEST_CODE else f"{code[:_LONGEST_CODE]} ..."
        fields = {"r": code, "from": own.call.origin, "is_variation": own.call.is_variation}
        fields["is_random"] = own.call.is_random
        rounded = [*map(number, own.rounded)]
        return fields | spelled(own.call) | {"error": own.error, "rounded": rounded}

    parts: dict[str, list[Any]] = {
        "exports": [asdict(export) for export in exports.values()],
        "habits": [[name, sorted(own.vectors), sorted(own.whole)] for name, own in habits.items()],
        "calls": [entry(own) for calls in saved.values() for own in calls[: 3 * _MOST_CALLS]],
    }
    parts["values"] = [to_json(node_of(value)) for value in values]
    head = {"about": _MARK, "format": FORMAT, **about}
    head["home"] = Path(relative(Path.cwd(), folder)).as_posix()
    # A line for each call and each value, so that a new recording makes a small diff.
    lines = [f"{json.dumps(key)}: {json.dumps(value)}" for key, value in head.items()]
    lines += [
        f'"{key}": [\n' + ",\n".join(map(json.dumps, own)) + "\n]" for key, own in parts.items()
    ]
    write_whole(data, "{" + ",\n".join(lines) + "}\n")
    code, taken = (
        _HEAD.format(mark=_MARK, package=about["package"], file=python_code(data.name)),
        set[str](),
    )
    for name in saved:
        test = re.sub(r"\W", "_", name, flags=re.ASCII)
        while test in taken:
            test += "_"
        taken.add(test)
        code += _TEST.format(name=python_code(name), test=test)
    write_whole(tests, code)
    return tests
