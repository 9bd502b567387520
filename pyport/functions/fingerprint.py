"""Tell whether a Hypothesis strategy is the one that a recording was made with."""

import contextlib
import hashlib
import inspect
import re
from collections.abc import Iterator
from typing import Any

_DEPTH = 8


def fingerprint(strategy: Any) -> str:
    """A hash of a strategy's repr, without addresses, and of the user's functions in it."""
    texts = [repr(strategy), *_code_in(strategy, _DEPTH, set())]
    words = re.sub(r"0x[0-9a-f]+|\s", "", "".join(texts))
    return hashlib.sha256(words.encode(errors="replace")).hexdigest()[:12]


def _code_in(value: Any, depth: int, met: set[int]) -> Iterator[str]:
    if id(value) in met or not depth:
        return
    met.add(id(value))
    parts: list[Any] = []
    if inspect.isfunction(value):
        parts += inspect.getclosurevars(value).nonlocals.values()
        if "-packages" not in value.__code__.co_filename:
            parts += inspect.getclosurevars(value).globals.values()
            yield from (repr(part) for part in parts if isinstance(part, int | float | str))
            with contextlib.suppress(OSError):  # as for one that was typed at a prompt
                yield inspect.getsource(value)
    elif isinstance(value, list | tuple | dict):
        parts += value.values() if isinstance(value, dict) else value
    elif type(value).__module__.startswith("hypothesis.strategies"):
        own = vars(getattr(value, "wrapped_strategy", value))
        parts += [own[name] for name in sorted(own) if not name.startswith("cached")]
    for part in parts:
        yield from _code_in(part, depth - 1, met)
