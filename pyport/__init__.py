"""Check that a Python port gives R's numbers, and find where and why it does not."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from pyport.errors import PyportError, RCrash, RError, RTimeout, RWarning

if TYPE_CHECKING:
    from pyport import ports
    from pyport.adapters.users import register_adapter
    from pyport.comparison.result import Difference, Result
    from pyport.functions.assertion import assert_same_function
    from pyport.functions.package.saved import SavedCalls
    from pyport.parity import assert_parity, compare
    from pyport.rng import RRandom
    from pyport.session import R
    from pyport.values.containers import Formula

__version__ = "0.1.0"

__all__ = [
    "Difference",
    "Formula",
    "PyportError",
    "R",
    "RCrash",
    "RError",
    "RRandom",
    "RTimeout",
    "RWarning",
    "Result",
    "SavedCalls",
    "assert_parity",
    "assert_same_function",
    "compare",
    "ports",
    "register_adapter",
]

# pytest imports this package in every project that has it installed, so numpy and pandas load
# only when one of these names is first used.
_HOMES = {
    "Difference": "pyport.comparison.result",
    "Formula": "pyport.values.containers",
    "Result": "pyport.comparison.result",
    "SavedCalls": "pyport.functions.package.saved",
    "assert_same_function": "pyport.functions.assertion",
    "R": "pyport.session",
    "RRandom": "pyport.rng",
    "assert_parity": "pyport.parity",
    "compare": "pyport.parity",
    "register_adapter": "pyport.adapters.users",
}


def __getattr__(name: str) -> Any:
    if name == "ports":
        return import_module("pyport.ports")
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    raise AttributeError(f"module 'pyport' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
