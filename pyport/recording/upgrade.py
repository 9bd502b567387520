"""Turn what a recording of an older format holds into today's. Nothing else knows of those.

Format 1 has a script's final variables, and what each assignment reads according to its code.
Format 2 lacks only optional fields.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from pyport.sources.digests import bytes_digest
from pyport.sources.notebooks import DOCUMENTS
from pyport.values.to_r import to_r
from pyport.values.tree import NULL, Node, integers, record, text

_FENCE = re.compile(r"([\s>]*)(`{3,})\s*(.*?)\s*")
_R_CHUNK = re.compile(r"\{[rR](?:[\s,].*)?\}")
_NOT_RUN = re.compile(r"\beval\s*=\s*F(?:ALSE)?\b|^\s*#\|\s*eval:\s*(?i:false|no)\b", re.MULTILINE)


def upgraded_provenance(
    version: int, provenance: dict[str, str], is_script: bool
) -> dict[str, str]:
    return {**provenance, "time zone": "UTC"} if version == 1 and is_script else provenance


def upgraded_request(request: Node, position: int) -> Node:
    """Of a script. Its only further runs were with other rounding, and had no names."""
    name = text(["rounding up" if position == 1 else "rounding down"])
    return record({"experiment": name, **request.fields()}) if position else request


def upgraded_reply(version: int, reply: Node, is_script: bool) -> Node:
    fields = reply.fields()
    if version > 1 or not is_script or "value" not in fields:
        return reply
    return record({**fields, "value": _trace(fields["value"].fields())})


def request_as_recorded(version: int, request: Node, portable: Node) -> Node:
    """`portable` as a recording of that format would hold it.

    A digest cannot be upgraded, so here the new is made old. Format 1 knows a file by all its
    text, and a document by its chunks and parameters as they are picked out below. Nothing is run
    from these, and the rules must never change.
    """
    if version < 3:
        portable = portable.map_text(_before_format_3)
    fields = portable.fields()
    if version > 1 or "file" not in fields:
        return portable
    code = request.fields()["code"].data[0]
    if fields["op"].data == ["script"] and Path(fields["file"].data[0]).suffix.lower() in DOCUMENTS:
        if parameters := _parameters(code):
            fields["values"] = record({"params": to_r(parameters, None)})
        code = _chunks(code)
    fields["code"] = text([bytes_digest(code.rstrip("\n").encode())])
    # Scripts ran alone, from their own folders, and without their start-up files.
    if "setup" in fields:
        fields["setup"] = text(item for item in fields["setup"].data if item.startswith("after "))
    return record(fields)


def _before_format_3(words: str) -> str:
    """The home folder was spelled out, and all of Hypothesis's strategies were taken for one."""
    words = words.replace("${pyport:home}", str(Path.home()))
    return re.sub(r"'a strategy [0-9a-f]{12}'", "'a strategy'", words)


def _chunks(document: str) -> str:
    lines = document.split("\n")
    code = [""] * len(lines)
    opening: re.Match[str] | None = None
    start = 0
    for number, line in enumerate(lines):
        fence = _FENCE.fullmatch(line)
        if fence and not opening and "`" not in fence[3]:
            opening, start = fence, number + 1
        elif fence and opening and not fence[3] and len(fence[2]) >= len(opening[2]):
            body = [inner.removeprefix(opening[1]) for inner in lines[start:number]]
            options = "\n".join([opening[3], *(row for row in body if row.lstrip()[:2] == "#|")])
            if _R_CHUNK.fullmatch(opening[3]) and not _NOT_RUN.search(options):
                code[start:number] = body
            opening = None
    return "\n".join(code)


def _parameters(document: str) -> dict[str, Any]:
    import yaml

    header = re.match(r"---\n(.*?)\n(?:---|\.\.\.)\s*\n", document, re.DOTALL)
    try:
        declared = yaml.safe_load(header[1])["params"].items() if header else ()
    except (yaml.YAMLError, AttributeError, KeyError, TypeError):
        return {}
    return {k: v["value"] if isinstance(v, dict) and "value" in v else v for k, v in declared}


@dataclass(frozen=True)
class _Assignment:
    target: str
    columns: list[str]  # the only ones that it set, if it left the rest of a table
    line: int
    role: str
    names: list[str]
    words: list[str]
    numbers: list[float]
    in_loop: bool
    random: bool


def _trace(old: dict[str, Node]) -> Node:
    """Each assignment becomes one point and one event."""
    steps, variables = _assignments(old["assignments"]), old["variables"].fields()
    latest: dict[str, int] = {}
    reads: list[list[int]] = []
    for event, step in enumerate(steps, 1):
        reads.append([latest[name] for name in step.names if name in latest])
        latest[step.target] = event
    finals = {name: latest[name] for name in variables if name in latest}
    values = [
        NULL if finals.get(step.target) == event else _lasting(step, steps[event:], variables)
        for event, step in enumerate(steps, 1)
    ]
    blank, never = text([""] * len(steps)), _logicals([False] * len(steps))
    lines = integers([step.line for step in steps])
    events = {
        "point": integers(range(1, len(steps) + 1)),
        "kind": text(["assigned"] * len(steps)),
        "role": text(step.role for step in steps),
        "name": text(step.target for step in steps),
        "scope": blank,
        "iteration": integers([step.in_loop for step in steps]),
        "random": _logicals([step.random for step in steps]),
        "rows": _doubles([0] * len(steps)),
        "read_count": integers([*map(len, reads)]),
        "reads": integers([event for own in reads for event in own]),
    }
    points = {"file": blank, "line": lines, "last_line": lines, "text": blank, "stage": blank}
    points |= {"ends_line": never, "lost": never, "thinned": never}
    listed: dict[str, list[Sequence[Any]]] = {
        "calls": [step.words for step in steps],
        "words": [step.words for step in steps],
        "names": [step.names for step in steps],
        "strings": [() for _ in steps],
        "numbers": [step.numbers for step in steps],
    }
    for part, lists in listed.items():
        items = [item for own in lists for item in own]
        points[part] = _doubles(items) if part == "numbers" else text(items)
        points[f"{part}_count"] = integers([*map(len, lists)])
    return record(
        {
            **{part: old[part] for part in ("variables", "datasets", "seed")},
            "only_variables": _logicals([True]),
            "points": record(points),
            "events": record(events),
            "steps": Node("list", values),
            "finals": integers([*finals.values()]).with_attributes({"names": text(finals)}),
            "main_finals": integers([]),
            **dict.fromkeys(("shown", "written"), Node("list", [])),
            **dict.fromkeys(("read", "troubles"), text([])),
        }
    )


def _assignments(recorded: Node) -> list[_Assignment]:
    steps, free = [], dict[str, list[str]]()
    for step in (node.plain() for node in recorded.data):
        (target,), (role,) = step["target"], step["role"]
        reads = [read.partition("\n") for read in step["reads"]]
        names = [name for name, _, _ in reads] + [target] * bool(step["column"])
        # A function reads its variables when it is called.
        if role == "function":
            free[target], names = names, []
        for name in names:
            names += [inner for inner in free.get(name, ()) if inner not in names]
        steps.append(
            _Assignment(
                target=target,
                columns=step["column"],
                line=step["line"][0],
                role=role,
                names=[*dict.fromkeys(names)],
                words=[*step["words"], *(column for _, _, column in reads if column)],
                numbers=step["rates"],
                in_loop=bool(step["in_loop"][0]),
                random=bool(step["random"][0]),
            )
        )
    return steps


def _lasting(step: _Assignment, later: list[_Assignment], variables: dict[str, Node]) -> Node:
    """What is known of an earlier value: a table's columns that no later assignment set."""
    final = variables.get(step.target, NULL).fields().get("value", NULL)
    changes = [other.columns for other in later if other.target == step.target]
    if not all(changes) or "data.frame" not in final.attribute("class"):
        return text(["a value that was not recorded"])
    replaced = {column for columns in changes for column in columns}
    columns = zip(final.attribute("names"), final.data, strict=True)
    kept = [(name, column) for name, column in columns if name not in replaced]
    attributes = {**final.attributes, "names": text(name for name, _ in kept)}
    return record({"value": Node("list", [column for _, column in kept], attributes)})


def _logicals(flags: Sequence[bool]) -> Node:
    return Node("logical", integers(flags).data)


def _doubles(numbers: Iterable[float]) -> Node:
    return Node("double", np.fromiter(numbers, float))
