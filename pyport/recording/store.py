"""Recording files: their names, their format, and reading and writing them."""

import hashlib
import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pyport.errors import DamagedData, RecordingError
from pyport.files import write_whole
from pyport.recording.portable import Anchors
from pyport.recording.upgrade import upgraded_provenance, upgraded_reply, upgraded_request
from pyport.values.readable import from_json, to_json
from pyport.values.tree import Node

FORMAT = 3
_FORMAT_KEY = "pyport_recording"


@dataclass(frozen=True)
class Call:
    request: Node
    files: dict[str, str]  # what R read, with a digest of each
    reply: Node
    variables: dict[str, str] = field(default_factory=dict)  # of the environment, likewise


@dataclass(frozen=True)
class Recording:
    name: str
    provenance: dict[str, str]
    calls: list[Call]
    format: int = FORMAT  # that it was written in


@dataclass(frozen=True)
class RecordingFile:
    """One test's place on disk, and the command that records it."""

    name: str
    path: Path
    anchors: Anchors
    command: str


def load(path: Path, command: str) -> Recording:
    """`command` records it again."""
    try:
        document = json.loads(path.read_text(encoding="utf-8-sig"))
        version = document[_FORMAT_KEY]
        if version > FORMAT:
            raise NewerFormat(
                f"The recording {path} has format {version}, and this pyport reads up to "
                f"{FORMAT}. Upgrade pyport."
            )
        if document.pop("checksum") != _checksum(document):
            raise DamagedData("its checksum does not match")
        calls = [_call(call, version, at) for at, call in enumerate(document["calls"])]
        is_script = any(_runs_script(call.request) for call in calls)
        provenance = upgraded_provenance(version, dict(document["provenance"]), is_script)
        return Recording(document["name"], provenance, calls, version)
    except OSError as error:
        raise RecordingError(f"Cannot read the recording {path}: {error.strerror}.") from None
    except (DamagedData, ValueError, KeyError, TypeError, RecursionError) as error:
        raise RecordingError(
            f"The recording {path} is damaged ({error}). Restore it from version control, or "
            f"record it again: {command}"
        ) from None


def _call(recorded: dict[str, Any], version: int, position: int) -> Call:
    request = from_json(recorded["request"])
    request = upgraded_request(request, position) if _runs_script(request) else request
    reply = upgraded_reply(version, from_json(recorded["reply"]), _runs_script(request))
    return Call(request, dict(recorded["files"]), reply, dict(recorded.get("variables", {})))


def _runs_script(request: Node) -> bool:
    return bool(request.fields()["op"].data == ["script"])


class NewerFormat(RecordingError):
    """Not even record mode replaces such a file: it would undo a colleague's newer work."""


def save(path: Path, recording: Recording) -> None:
    document: dict[str, Any] = {
        _FORMAT_KEY: FORMAT,
        "name": recording.name,
        "provenance": recording.provenance,
        "calls": [
            {"request": to_json(call.request), "files": call.files, "reply": to_json(call.reply)}
            | ({"variables": call.variables} if call.variables else {})
            for call in recording.calls
        ],
    }
    document["checksum"] = _checksum(document)
    try:
        write_whole(
            path, json.dumps(document, indent=1, ensure_ascii=False, allow_nan=False) + "\n"
        )
    except OSError as error:
        raise RecordingError(
            f"Cannot write the recording {path}: {error.strerror}. Any earlier one is unchanged. "
            "Free some space, or choose another recordings folder."
        ) from None


def _checksum(document: dict[str, Any]) -> str:
    return hashlib.sha256(json.dumps(document).encode()).hexdigest()
