"""How a bundled parity case is declared."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal

if TYPE_CHECKING:
    from pyport.session import R

_PACKAGE = Path(__file__).parent.parent
R_REFERENCE = (_PACKAGE / "r_reference").resolve()
FIXTURES = (_PACKAGE / "fixtures").resolve()

R_PACKAGES = ("e1071", "Hmisc")


@dataclass(frozen=True)
class Check:
    """One comparison of a port's value with a reference. `options` go to `compare`."""

    against: Literal["R", "statsmodels", "published"]
    python: Any
    reference: Any
    options: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Case:
    """`run` gets a clean R in which the `sources`, from `r_reference/`, have been sourced."""

    name: str
    title: str
    run: Callable[["R"], Iterator[Check]]
    sources: tuple[str, ...] = ()
