"""R's `.Random.seed`: a code for the kinds, a position, and the twister's words."""

import numbers
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from pyport.rng.stream import STATE_WORDS, Stream

SampleKind = Literal["Rejection", "Rounding"]

# Mersenne-Twister is 3, Inversion adds 400, and Rejection adds 10000.
CODES: dict[SampleKind, int] = {"Rejection": 10403, "Rounding": 403}
# R shows the word with this bit pattern as NA.
_NA = -(2**31)


def export(stream: Stream, sample_kind: SampleKind) -> NDArray[np.int32]:
    position, words = stream.save()
    state = np.concatenate([[CODES[sample_kind], position], words.view(np.int32)], dtype=np.int32)
    return np.ma.masked_equal(state, _NA) if _NA in state else state


def restore(stream: Stream, random_seed: Any) -> SampleKind:
    if np.ndim(random_seed) != 1 or len(random_seed) == 0:
        raise TypeError(f"random_seed must be R's .Random.seed vector; got {random_seed!r:.60}")
    code, *state = map(_as_integer, random_seed)
    sample_kind = next((kind for kind in CODES if CODES[kind] == code), None)
    if sample_kind is None:
        raise ValueError(
            f"random_seed starts with {code}, which is not the code of R's default generators. "
            'Only RNGkind("Mersenne-Twister", "Inversion") is supported'
        )
    if len(state) != STATE_WORDS + 1:
        raise ValueError(f"random_seed must have {STATE_WORDS + 2} values; got {len(state) + 1}")
    position, *words = state
    if not 1 <= position <= STATE_WORDS or not any(words):
        raise ValueError("random_seed is not a state that R reaches; pass .Random.seed unchanged")
    stream.restore(position, np.array(words, dtype=np.int32).view(np.uint32))
    return sample_kind


def _as_integer(value: Any) -> int:
    # pandas' NA goes by its type's name, so that this package need not import pandas.
    if value is None or value is np.ma.masked or type(value).__name__ == "NAType":
        return _NA
    if not isinstance(value, numbers.Real):
        raise TypeError(f"random_seed must hold integers; got {value!r:.60}")
    number = float(value)
    if np.isnan(number):
        return _NA
    if not (number.is_integer() and _NA <= number < -_NA):
        raise ValueError(f"random_seed must hold signed 32-bit integers; got {value}")
    return int(number)
