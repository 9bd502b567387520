"""pandas, imported when one of its names is first used.

That import takes longer than a short pair of scripts does, and plain numbers never need it.
"""

import sys
from functools import cache
from importlib import import_module
from typing import Any


def is_imported() -> bool:
    """Until it is, no value can be one of its objects."""
    return "pandas" in sys.modules


def is_frame(value: Any) -> bool:
    return is_imported() and isinstance(value, _pandas().DataFrame)


def is_series(value: Any) -> bool:
    return is_imported() and isinstance(value, _pandas().Series)


def is_index(value: Any) -> bool:
    return is_imported() and isinstance(value, _pandas().Index)


@cache
def _pandas() -> Any:
    return import_module("pandas")


def __getattr__(name: str) -> Any:
    # Tools that go through all modules look for such names.
    if name.startswith("_"):
        raise AttributeError(name)
    found = globals()[name] = getattr(_pandas(), name)
    return found
