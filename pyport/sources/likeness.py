"""Which Python program is likely the port of which R program, by their names and their code."""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from pyport.sources.survey import Program

# These say which language a file or a folder is for, and not what it is about.
_FILLERS = {"r", "py", "python", "port", "ported", "src", "scripts", "code", "legacy", "original"}
# Two programs that share this much of their rarer words are a pair, whatever their names.
_ALIKE = 0.3
_SOMEWHAT_ALIKE = 0.1


@dataclass(frozen=True)
class Likely:
    r: Path
    python: Path
    why: str


def likely_pairs(programs: Sequence[Program], root: Path) -> list[Likely]:
    """Each program is in one pair at most, the likeliest."""
    vectors = _vectors(programs)
    names = [_words(program.path.stem) for program in programs]
    folders = [{*_words(str(program.path.parent.relative_to(root)))} for program in programs]
    ports = [at for at, program in enumerate(programs) if program.language == "python"]
    scored = []
    for r in (at for at, program in enumerate(programs) if program.language == "r"):
        for python in (at for at in ports if programs[at].path != programs[r].path):
            shared = vectors[r].keys() & vectors[python].keys()
            code = sum(vectors[r][word] * vectors[python][word] for word in shared)
            name, folder = (
                _same_name(names[r], names[python]),
                _overlap(folders[r], folders[python]),
            )
            if name == 1 and (folder == 1 or code >= _SOMEWHAT_ALIKE / 2):
                why = "the same name"
            elif code >= _ALIKE or (name >= 0.5 and code >= _SOMEWHAT_ALIKE):
                why = "similar names and code" if name >= 0.5 else "similar code"
            else:
                continue
            scored.append((name + 2 * code + folder / 2, r, python, why))
    pairs, taken = [], set[int]()
    for _, r, python, why in sorted(scored, key=lambda found: -found[0]):
        if taken.isdisjoint((r, python)):
            taken |= {r, python}
            pairs.append(Likely(programs[r].path, programs[python].path, why))
    return sorted(pairs, key=lambda pair: pair.r)


def _words(name: str) -> list[str]:
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold()
    found = [word.lstrip("0") for word in re.findall(r"[^\W\d_]+|\d+", spaced)]
    return [word for word in found if word and word not in _FILLERS]


def _same_name(first: list[str], second: list[str]) -> float:
    """A module cannot start with a digit, so a port may drop the number that orders the scripts."""
    spelled = ["".join(words) for words in (first, second)]
    bare = [name.lstrip("0123456789") for name in spelled]
    is_same = spelled[0] == spelled[1] or (bare[0] == bare[1] and bare[0] in spelled)
    return 1 if is_same else min(_overlap({*first}, {*second}), 0.9)


def _overlap(first: set[str], second: set[str]) -> float:
    return len(first & second) / len(first | second) if first | second else 1


def _vectors(programs: Sequence[Program]) -> list[dict[str, float]]:
    """Of unit length. A word counts by its rarity, and only if both languages' programs have it."""
    words = [_vocabulary(program.code) for program in programs]
    counts = {language: Counter[str]() for language in ("r", "python")}
    for program, own in zip(programs, words, strict=True):
        counts[program.language].update(own)
    rarity = {
        word: math.log(1 + len(programs) / (counts["r"][word] + counts["python"][word]))
        for word in counts["r"] + counts["python"]
    }
    vectors = []
    for own in words:
        # Most words that only one language has are its functions, which say little of the subject.
        weights = {
            w: rarity[w] * (1 if counts["r"][w] and counts["python"][w] else 0.4) for w in own
        }
        length = math.hypot(*weights.values())
        vectors.append({word: weight / length for word, weight in weights.items()})
    return vectors


def _vocabulary(code: str) -> set[str]:
    return {word.casefold() for word in re.findall(r"[^\W\d]\w{2,}|\d+\.\d+|\d{3,}", code)}
