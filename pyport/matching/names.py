"""Which results go by the same name."""

from collections import Counter
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pyport.errors import ConfigError
from pyport.matching.entries import Entry
from pyport.matching.options import any_match
from pyport.matching.vocabulary import bare, key_text, label_of
from pyport.settings import Pairing


@dataclass
class Names:
    """`paired` maps R's names to Python's. `ambiguous` holds both sides' names of each tangle."""

    paired: dict[str, str] = field(default_factory=dict)
    ambiguous: list[tuple[list[str], list[str]]] = field(default_factory=list)


def pair_names(r_names: Collection[str], python_names: Collection[str], rules: Pairing) -> Names:
    """By the map, then by equal names, then by names that differ only in case, dots and `_`."""
    paired = {r: py for r, py in rules.map.items() if r in r_names and py in python_names}
    if len(set(paired.values())) < len(paired):
        raise ConfigError("The map gives two R variables the same Python variable.")
    taken = set(paired.values())
    paired |= {n: n for n in r_names if n in python_names and n not in paired and n not in taken}
    groups: dict[str, tuple[list[str], list[str]]] = {}
    for side, names, used in ((0, r_names, paired), (1, python_names, set(paired.values()))):
        for name in names:
            if name not in used:
                groups.setdefault(bare(name), ([], []))[side].append(name)
    found = Names(paired)
    for in_r, in_python in groups.values():
        if len(in_r) + len(in_python) > 2:
            # Ignoring one of two candidates settles which is meant.
            in_r, in_python = (
                [name for name in names if not any_match([name], rules.ignore)]
                for names in (in_r, in_python)
            )
        if len(in_r) == len(in_python) == 1:
            paired[in_r[0]] = in_python[0]
        elif in_r and in_python:
            found.ambiguous.append((in_r, in_python))
    return found


def pair_files(r: list[Entry], python: list[Entry]) -> list[tuple[Entry, Entry]]:
    """By path, then by file name, then by that name less a mark of the language."""

    def stem(entry: Entry) -> str:
        path, _, sheet = entry.observation.name.partition("[")
        parts = key_text(f"{PurePosixPath(path).stem} {sheet}").split()
        return " ".join(part for part in parts if part not in ("r", "py", "python", "port"))

    return _unique_pairs(
        r,
        python,
        lambda e: e.observation.name,
        lambda e: PurePosixPath(e.observation.name).name,
        stem,
    )


def pair_captions(r: list[Entry], python: list[Entry]) -> list[tuple[Entry, Entry]]:
    """Shown values that come after the same words, or are the same variable."""

    def line(entry: Entry) -> str:
        return (
            key_text(f"{entry.observation.caption.line} {label}")
            if (label := label_of(entry.observation))
            else ""
        )

    def heading(entry: Entry) -> str:
        return line(entry) and f"{key_text(entry.observation.caption.heading)}\n{line(entry)}"

    def variable(entry: Entry) -> str:
        return (
            bare(entry.observation.name)
            if entry.observation.name.replace(".", "_").isidentifier()
            else ""
        )

    return _unique_pairs(r, python, line, heading, variable)


def _unique_pairs(
    r: list[Entry], python: list[Entry], *keys: Callable[[Entry], str]
) -> list[tuple[Entry, Entry]]:
    """By each key in turn, where just one result on each side has it."""
    pairs: list[tuple[Entry, Entry]] = []
    for key in keys:
        used = {entry for pair in pairs for entry in pair}
        keyed = [[(key(entry), entry) for entry in side] for side in (r, python)]
        counts = [Counter(name for name, _ in side) for side in keyed]
        ours = {name: entry for name, entry in keyed[1] if entry not in used}
        pairs += [
            (entry, ours[name])
            for name, entry in keyed[0]
            if name
            and name in ours
            and entry not in used
            and counts[0][name] == counts[1][name] == 1
        ]
    return pairs
