"""Which R variable goes with which Python variable."""

import difflib
import re
import unicodedata
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from pyport.errors import ConfigError
from pyport.settings import Pairing


@dataclass
class Pairs:
    """`paired` maps R's names to Python's. `ambiguous` holds both sides' names of each tangle."""

    paired: dict[str, str] = field(default_factory=dict)
    ambiguous: list[tuple[list[str], list[str]]] = field(default_factory=list)
    r_only: list[str] = field(default_factory=list)
    python_only: list[str] = field(default_factory=list)


def pair_names(r_names: Collection[str], python_names: Collection[str], rules: Pairing) -> Pairs:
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
                groups.setdefault(_bare(name), ([], []))[side].append(name)
    tangles = [([r], [python]) for r, python in paired.items()] + list(groups.values())
    pairs = Pairs()
    for in_r, in_python in tangles:
        if rules.only and not _any_match([*in_r, *in_python], rules.only):
            continue
        if len(in_r) != 1 or len(in_python) != 1:
            # Ignoring one of two candidates settles which is meant.
            in_r, in_python = (
                [name for name in names if not _any_match([name], rules.ignore)]
                for names in (in_r, in_python)
            )
        if not (in_r and in_python):
            pairs.r_only += in_r
            pairs.python_only += in_python
        elif len(in_r) + len(in_python) > 2:
            pairs.ambiguous.append((in_r, in_python))
        elif not _any_match([*in_r, *in_python], rules.ignore):
            pairs.paired[in_r[0]] = in_python[0]
    _check_only(rules, pairs)
    return pairs


def check_map(rules: Pairing, r_names: Collection[str], python_names: Collection[str]) -> None:
    """A mistyped name would otherwise leave a variable unchecked, with a passing verdict."""
    for r_name, python_name in rules.map.items():
        for side, name, names in (("R", r_name, r_names), ("Python", python_name, python_names)):
            if name not in names:
                close = difflib.get_close_matches(name, names, n=1)
                hint = f"Did you mean {close[0]!r}?" if close else "The form is R_NAME=PYTHON_NAME."
                raise ConfigError(f"map: the {side} script has no variable {name!r}. {hint}")


def _check_only(rules: Pairing, pairs: Pairs) -> None:
    for pattern in rules.only:
        if not _any_match([*pairs.paired, *pairs.paired.values()], [pattern]):
            raise ConfigError(
                f"only: {pattern!r} is not a variable that both scripts have. "
                "Check its spelling, or pair it with --map."
            )


def _any_match(names: Iterable[str], patterns: Collection[str]) -> bool:
    return any(fnmatchcase(name, pattern) for name in names for pattern in patterns)


def _bare(name: str) -> str:
    return re.sub(r"[._]", "", unicodedata.normalize("NFKC", name)).casefold()
