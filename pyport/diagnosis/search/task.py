"""What the search is given, and what it finds."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import StrEnum

from pyport.matching.columns import TracedColumn
from pyport.sources.edits import Edit
from pyport.sources.r_syntax import Expression
from pyport.sources.site import Site

# A search that gets no processor time at all takes so many times as long as it was given.
PATIENCE = 4


class Way(StrEnum):
    """Where an edit comes from. These are also the ids of causes, and in order of preference."""

    RECIPE = "recipe"
    TYPO = "slip"  # as the JSON and the manual name this cause
    OPTION = "option"


@dataclass(frozen=True)
class RStatement:
    site: Site
    code: Expression


@dataclass(frozen=True)
class Suspect:
    """A statement of the port to try, at its `turn` from 1. `originals` are its likely R source."""

    site: Site
    turn: int
    originals: tuple[RStatement, ...]
    seconds: float
    is_inner: bool = False  # in a loop or a function, where one turn may not show what an edit does
    is_proved: bool = False  # whether a run has shown that R's value here is what the port needs


@dataclass(frozen=True)
class Target:
    """A value of R's that the port lacks."""

    column: TracedColumn
    is_result: bool
    is_counterpart: bool  # whether it is R's value at the first difference
    is_field: bool = False  # whether it is one of the many values that a fit holds


@dataclass(frozen=True)
class Names:
    """What R's names stand for."""

    signatures: Mapping[str, str]
    aliases: Mapping[str, tuple[str, ...]]  # the port's code for the same value
    settings: Mapping[str, float | str | bool]  # variables that hold one literal
    columns: Mapping[str, str] = field(default_factory=dict)  # the port's names for equal columns
    unused: frozenset[str] = frozenset()  # the keys of words in R's code that the port's lacks


@dataclass(frozen=True)
class Task:
    suspects: tuple[Suspect, ...]
    targets: tuple[Target, ...]
    names: Names
    rtol: float
    lacking: tuple[RStatement, ...] = ()  # R's statements whose values the port does not have
    is_iterative: bool = False  # if so, only a whole run can say whether two fits agree


@dataclass(frozen=True)
class Variant:
    """Another text for a statement. It is a guess unless R's own code calls for just this."""

    code: str
    way: Way
    why: str
    is_guess: bool = False
    original: Site | None = None
    libraries: frozenset[str] = frozenset()
    is_rewrite: bool = False
    checked: str = ""  # the same code with each recipe wrapped in a check
    before: str = ""  # a statement that is to go before it
    after: str = ""

    @property
    def adds(self) -> bool:
        return bool(self.before or self.after)

    @property
    def text(self) -> str:
        return "\n".join(filter(None, [self.before, self.code, self.after]))


@dataclass(frozen=True)
class Gain:
    score: int
    has_result: bool
    has_counterpart: bool
    justifies: bool  # whether it justifies the edit, even if the result still differs


# Of an edit that only a run of the whole port can judge.
UNTRIED = Gain(0, has_result=False, has_counterpart=False, justifies=True)


@dataclass(frozen=True)
class Hit:
    """An edit that gave some of R's values."""

    site: Site
    edit: Edit
    variant: Variant
    gain: Gain


@dataclass(frozen=True)
class Tried:
    """The summary of the search at one statement, sent when that is finished."""

    site: Site
    count: int
    call: str  # the port's call, with its defaults spelled out
    is_exhausted: bool
