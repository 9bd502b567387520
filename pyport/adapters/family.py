"""What an adapter is made of. Nothing here imports numpy or pandas, which a script may not have."""

import contextlib
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any


@dataclass(frozen=True)
class Reading:
    """A `comparison.forms.Model` whose values are still the library's own."""

    family: str
    fields: dict[str, Any]
    details: Callable[[], dict[str, Any]] = dict
    method: dict[str, str | None] = field(default_factory=dict)
    definitions: dict[str, str | None] = field(default_factory=dict)
    iterative: bool = False
    absorbed: dict[str, tuple[str, ...]] = field(default_factory=dict)
    own_terms: tuple[str, ...] = ()
    outcome: str = ""


@dataclass(frozen=True)
class Several:
    """The fits of one call, in an order that is their library's own."""

    fits: list[Any]


@dataclass(frozen=True)
class Rendering:
    """A summary or a regression table, by the fits that it holds or else by its own tables."""

    parts: list[Any]


# Gives a Reading or any plain value, or None for an object that has no numbers yet.
Reader = Callable[[Any], Any]


@dataclass(frozen=True)
class Understood:
    """A row of the manual's table."""

    r: str
    python: str
    compared: str


@dataclass(frozen=True)
class Family:
    """`readers` go by a class's library and name, as in "lifelines.CoxPHFitter"."""

    title: str
    understood: tuple[Understood, ...]
    readers: Mapping[str, Reader]
    remarks: str = ""


def available(**getters: Callable[[], Any]) -> dict[str, Any]:
    """Libraries compute these on demand, and not every model can compute each."""
    found = {}
    for name, getter in getters.items():
        with contextlib.suppress(Exception):
            found[name] = getter()
    return found
