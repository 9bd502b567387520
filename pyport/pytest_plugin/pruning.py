"""Which recordings no test can need. That a test did not run says nothing of its recordings."""

import json
import re
from collections.abc import Mapping
from pathlib import Path

from pyport.recording.names import safe_name, unused_recordings

# By the folder of a file's recordings and the name of a function: whether all its cases ran.
Ran = Mapping[tuple[Path, str], bool]


def function_of(test: str) -> str:
    """With its class, and without its parameters."""
    return re.split(r"[\[ ]", test)[0]


def obsolete(folder: Path, root: Path, used: set[Path], ran: Ran) -> list[Path]:
    """Those of tests that are gone from the code, or that ran and did without them."""
    return [
        path for path in unused_recordings(folder, used) if _is_obsolete(path, folder, root, ran)
    ]


def _is_obsolete(recording: Path, folder: Path, root: Path, ran: Ran) -> bool:
    files = _test_files(root, recording.parent.relative_to(folder).parts)
    in_file = {name: did for (own, name), did in ran.items() if own == recording.parent}
    if not in_file:
        return not files
    try:
        function = function_of(json.loads(recording.read_bytes())["name"])
    except (ValueError, KeyError):
        return False
    if function == "fixture":
        return all(in_file.values())
    if function in in_file:
        return in_file[function]
    # It may be defined only where a library is installed.
    words = {word for file in files for word in re.findall(rb"\w+", file.read_bytes())}
    return not words.issuperset(re.findall(rb"\w+", function.encode()))


def _test_files(root: Path, parts: tuple[str, ...]) -> list[Path]:
    """Those whose recordings are kept under these folders."""
    folders = [root]
    for part in parts[:-1]:
        folders = [f for own in folders for f in own.glob("*/") if safe_name(f.name) == part]
    return [f for own in folders for f in own.glob("*.py") if (safe_name(f.stem),) == parts[-1:]]
