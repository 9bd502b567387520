"""The tree as bytes, as it travels to and from R. runtime/r/wire.R is the other end.

A node is four little-endian int32 (kind, attribute count, length, payload bytes), its payload or
children, and then, if it has attributes, a text node of their names and a node for each.
R may send long text as codes: an int32 for each string, and then a text node of the distinct ones.
"""

import struct

import numpy as np

from pyport.errors import ConversionError, DamagedData
from pyport.values.tree import DTYPES, KINDS, MAX_BYTES, MAX_TREE_DEPTH, Node, text

_HEADER = struct.Struct("<4i")
_TAGS = {kind: tag for tag, kind in enumerate(KINDS)}
_CODED_TEXT = len(KINDS)

Chunk = bytes | memoryview


def encode(node: Node) -> list[Chunk]:
    """The node's bytes in pieces. Numbers are not copied."""
    chunks: list[Chunk] = []
    _append(node, chunks)
    check_size(sum(map(len, chunks)))
    return chunks


def decode(buffer: Chunk) -> Node:
    reader = _Reader(memoryview(buffer))
    node = reader.node(0)
    if reader.position != len(buffer):
        raise DamagedData("there are bytes after the end of the value")
    return node


def check_size(size: int) -> None:
    if size > MAX_BYTES:
        raise ConversionError(
            f"The value takes {size:,} bytes, past the limit of {MAX_BYTES:,} for one call. "
            "Send it in parts, or have R read it from a file."
        )


def _append(node: Node, chunks: list[Chunk]) -> None:
    payload: Chunk = b""
    if node.kind in DTYPES:
        payload = np.ascontiguousarray(node.data, DTYPES[node.kind]).view(np.uint8).data
    elif node.kind == "character":
        payload = _pack_text(node.data)
    check_size(len(payload))
    chunks.append(
        _HEADER.pack(_TAGS[node.kind], len(node.attributes), len(node.data), len(payload))
    )
    chunks.append(payload)
    if node.kind == "list":
        for child in node.data:
            _append(child, chunks)
    if node.attributes:
        for child in (text(node.attributes), *node.attributes.values()):
            _append(child, chunks)


def _pack_text(items: list[str | None]) -> bytes:
    """One byte for each string that says whether it is NA, then the strings, each ending in NUL."""
    missing = bytes([item is None for item in items])
    present = [item or "" for item in items]
    check_size(sum(map(len, present)))
    joined = "\0".join([*present, ""])
    if joined.count("\0") != len(items):
        raise ConversionError("R's text cannot hold a NUL character. Remove it, or send bytes.")
    try:
        return missing + joined.encode()
    except UnicodeEncodeError as error:
        raise ConversionError(
            f"Text for R must be valid Unicode: {error.reason}. If it is a file's path, give it "
            "a name in UTF-8 and run Python in a UTF-8 locale."
        ) from None


def _unpack_text(payload: memoryview, length: int) -> list[str | None]:
    try:
        items: list[str | None] = list(str(payload[length:], "utf-8").split("\0"))
    except UnicodeDecodeError:
        raise DamagedData("text is not UTF-8") from None
    if items.pop() != "" or len(items) != length:
        raise DamagedData("a text vector has the wrong length")
    for position in np.flatnonzero(np.frombuffer(payload[:length], np.uint8)).tolist():
        items[position] = None
    return items


def _decoded(codes: np.ndarray, distinct: Node) -> list[str | None]:
    if distinct.kind != "character" or (codes >= len(distinct.data)).any():
        raise DamagedData("a text vector has codes for strings that it lacks")
    return list(np.array(distinct.data, dtype=object)[codes].tolist())


class _Reader:
    def __init__(self, buffer: memoryview) -> None:
        self.buffer = buffer
        self.position = 0

    def take(self, size: int) -> memoryview:
        piece = self.buffer[self.position : self.position + size]
        if len(piece) != size:
            raise DamagedData("the value is cut short")
        self.position += size
        return piece

    def node(self, depth: int) -> Node:
        tag, attribute_count, length, size = header = _HEADER.unpack(self.take(_HEADER.size))
        if min(header) < 0 or tag > _CODED_TEXT or depth > MAX_TREE_DEPTH:
            raise DamagedData("a part of the value has an impossible header")
        kind, payload = "character" if tag == _CODED_TEXT else KINDS[tag], self.take(size)
        data: object = ()
        if kind in DTYPES and size == length * DTYPES[kind].itemsize:
            data = np.frombuffer(payload, DTYPES[kind])
        elif tag == _CODED_TEXT:
            if size != 4 * length:
                raise DamagedData("a text vector has the wrong length")
            data = _decoded(np.frombuffer(payload, "<u4"), self.node(depth + 1))
        elif kind == "character":
            data = _unpack_text(payload, length)
        elif kind == "list" and size == 0:
            data = [self.node(depth + 1) for _ in range(length)]
        elif size or length:
            raise DamagedData(f"a {kind} value has the wrong size")
        if not attribute_count:
            return Node(kind, data)
        names = self.node(depth + 1)
        if names.kind != "character" or len(set(names.data) - {None}) != attribute_count:
            raise DamagedData("attribute names do not match their values")
        return Node(kind, data, {name: self.node(depth + 1) for name in names.data})
