"""What a result is called: by the words that it is shown with, or else by its code."""

import re

from pyport.comparison.vocabulary import jaccard, meaning, overlap, words
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation

_QUOTED = re.compile(r""""[^"]* [^"]*"|'[^']* [^']*'""")
_FIELD = re.compile(r"\{[^{}]*\}|%[-+ #\d.]*[a-z]|\\n")
_SHORTEST_SENTENCE = 3  # words


def label_of(observation: Observation) -> str:
    """The words that a shown value came with, if any."""
    caption = observation.caption
    return caption.words if words(caption.words) else ""


def sentence_of(observation: Observation) -> frozenset[str]:
    """The words of the text in its statement. A number that starts its line has only those."""
    found = words(_FIELD.sub(" ", " ".join(_QUOTED.findall(observation.site.code))))
    return found if len(found) >= _SHORTEST_SENTENCE else frozenset()


def likeness(r: Observation, python: Observation) -> float:
    """How alike the names and labels of two results are, from 0 to 1."""
    in_python, in_r = (
        [words(label_of(observation)), words(observation.name)] for observation in (python, r)
    )
    if in_python[0] and in_r[0]:
        own = jaccard(in_python[0], in_r[0])
        return max((own + overlap(in_python[0], in_r[0])) / 2, overlap(in_python[1], in_r[1]) / 2)
    return max(overlap(a, b) for a in in_python for b in in_r) * 0.9


def name_of(r: Observation | None, python: Observation | None) -> str:
    """Python's name for a result, or else R's. A shown one goes by the words before it."""
    for side in filter(None, (python, r)):
        if side.kind is Kind.SHOWN and (label := label_of(side)):
            first = side.caption.line.split()[:1] if side.caption.line != label else []
            return " ".join([*first, *label.split()]).strip(" :=,;([|-").replace(": ", " ")[-60:]
        if side.kind is not Kind.STEP or not r:
            return side.name if len(side.name) <= 60 else f"{side.name[:57]}..."
    return ""


def statistic_named(observation: Observation) -> str | None:
    """The statistic that a result's label or name stands for. `F` counts only as a label."""
    name = observation.name.partition("(")[0]
    return meaning(label_of(observation).strip(" :=,") or name * (len(name) > 1))
