import contextlib
import json
import struct

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pyport.errors import DamagedData
from pyport.runtime import worker
from pyport.values import readable, wire
from pyport.values.to_r import to_r
from pyport.values.tree import NA_DOUBLE

SAMPLE = to_r(
    {
        "numbers": np.array([0.1, -0.0, np.nan, NA_DOUBLE, np.inf, -np.inf, 5e-324]),
        "long": np.linspace(0, 1, 150),
        "frame": pd.DataFrame({"s": ["ğ", None, ""], "i": pd.array([1, None, 3]), "b": True}),
        "others": [None, 1j, b"\xff", "", [], pd.Categorical(["a"])],
    }
)
BYTES = b"".join(wire.encode(SAMPLE))


def test_both_encodings_are_lossless():
    spelled = json.loads(json.dumps(readable.to_json(SAMPLE), allow_nan=False))
    for node in (wire.decode(BYTES), readable.from_json(spelled)):
        assert b"".join(wire.encode(node)) == BYTES
    assert spelled["fields"]["numbers"] == {
        "double": [0.1, -0.0, "NaN", None, "Inf", "-Inf", 5e-324]
    }


def test_every_changed_byte_of_a_frame_is_noticed():
    frame = worker.frame_header([BYTES]) + BYTES
    for position in range(len(frame)):
        damaged = bytearray(frame)
        damaged[position] ^= 1 << position % 8
        header, body = bytes(damaged[: worker.HEADER_SIZE]), damaged[worker.HEADER_SIZE :]
        with pytest.raises(ValueError, match="damaged"):
            worker.check_body(header, body[: worker.body_size(header)])


def test_every_truncation_is_an_error():
    for length in range(len(BYTES)):
        with pytest.raises(DamagedData):
            wire.decode(BYTES[:length])


@settings(max_examples=1000)
@given(st.integers(0, len(BYTES) - 1), st.binary(min_size=1, max_size=4))
def test_damage_under_a_good_checksum_yields_no_more_than_the_bytes_hold(position, noise):
    damaged = BYTES[:position] + noise + BYTES[position + len(noise) :]
    with contextlib.suppress(DamagedData):
        assert sum(map(len, wire.encode(wire.decode(damaged)))) <= len(damaged)


@pytest.mark.parametrize("tag", range(9))
def test_a_claim_of_huge_size_allocates_nothing(tag):
    for header in ((tag, 0, 2**31 - 1, 0), (tag, 0, 1, 2**31 - 1), (tag, 2**31 - 1, 0, 0)):
        with pytest.raises(DamagedData):
            wire.decode(struct.pack("<4i", *header))


def test_endless_nesting_is_an_error():
    with pytest.raises(DamagedData):
        wire.decode(struct.pack("<4i", 7, 0, 1, 0) * 100_000)


KEYS = st.sampled_from(
    [
        "double",
        "integer",
        "character",
        "list",
        "fields",
        "packed",
        "raw",
        "attributes",
        "null",
        "handle",
        "complex",
    ]
)
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=4),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=2),
)


@settings(max_examples=500)
@given(JSON)
def test_any_json_is_a_value_or_an_error(spelled):
    with contextlib.suppress(DamagedData):
        node = readable.from_json(spelled)
        assert wire.decode(b"".join(wire.encode(node))).kind == node.kind
