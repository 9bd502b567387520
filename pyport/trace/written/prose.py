"""A text that is no table: its numbers in order, and the words among them."""

import re
import unicodedata
from typing import NamedTuple

import numpy as np

from pyport.comparison.forms import Form, Grid
from pyport.values.text import numbers_in
from pyport.values.vectors import Vector

NUMBER = "#"
# Signs that change what a sentence says. All others are layout.
_WORD = re.compile(r"[^\W\d_]+|[<>≤≥]=?(?= ?#)|(?<=#) ?\*+|#")
_SPELLINGS = dict.fromkeys(("nan", "none", "null", "nat"), "na") | {"infinity": "inf"}


class Part(NamedTuple):
    """One part of a file. For a text, `wording` has its words, with NUMBER for each number."""

    value: Form
    wording: tuple[str, ...] | None = None


def read_prose(text: str) -> Part:
    """Split text into numbers and words, ignoring case, punctuation and the spelling of NA."""
    text = unicodedata.normalize("NFC", text).replace(NUMBER, " ")
    numbers = numbers_in(text)
    starts, ends = [0, *(n.end for n in numbers)], [*(n.start for n in numbers), len(text)]
    around = NUMBER.join(text[start:end] for start, end in zip(starts, ends, strict=True))
    # Markdown's bold type is no mark of significance.
    plain = re.sub(r"\*\*([^\s*][^*\n]*)\*\*", r"\1", around).casefold()
    words = (_SPELLINGS.get(word, word.strip()) for word in _WORD.findall(plain))
    errors = np.array([number.error for number in numbers])
    vector = Vector("double", np.array([n.value for n in numbers]), display_error=errors)
    return Part(Grid(vector, (None,)), (*words,))
