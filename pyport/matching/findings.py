"""What matching two traces finds."""

from dataclasses import dataclass, field
from enum import StrEnum

from pyport.comparison.forms import Form
from pyport.comparison.mismatch import Mismatch
from pyport.comparison.result import Result, Verdict
from pyport.trace.model import Observation


class PairedBy(StrEnum):
    MAP = "map"
    NAME = "name"
    VALUE = "value"
    POSITION = "position"


@dataclass(frozen=True)
class Tie:
    """One value as each program has it, on either side of a threshold."""

    r: float
    python: float


@dataclass(frozen=True)
class Origin:
    """Where a difference starts: the first statement that gives another value from the same."""

    r: Observation
    python: Observation
    r_value: Form
    python_value: Form
    shows_at: Observation | None = None  # the later step that has those values, if not `python`
    others: tuple[Observation, ...] = ()  # steps of Python's that may be the wrong one instead
    # The steps on each side that nothing has shown to be right.
    r_suspects: tuple[Observation, ...] = ()
    python_suspects: tuple[Observation, ...] = ()
    random: bool = False  # whether each side drew its own random numbers
    tie: Tie | None = None
    is_guess: bool = False  # whether another origin is much surer

    @property
    def precedence(self) -> tuple[bool, bool, int]:
        """The least is the first difference. A tie is nobody's mistake, so it goes last."""
        return self.tie is not None, self.is_guess, self.python.index


@dataclass(frozen=True, eq=False)
class Finding:
    """The verdict on one result, which both programs have or only one.

    `is_variable` if it is a top-level variable, and `is_input` if it is a literal or a file as
    read. `r_step` and `python_step` gave it the part that differs.
    """

    name: str
    verdict: Verdict
    r: Observation | None = None
    python: Observation | None = None
    paired_by: PairedBy | None = None
    result: Result = field(default_factory=Result)
    mismatches: tuple[Mismatch, ...] = ()
    note: str = ""
    is_variable: bool = False
    is_input: bool = False
    is_result: bool = True  # a function and the variable of a loop are not
    is_hidden: bool = False  # whether both have values, and one side's cannot be read
    follows: tuple[str, ...] = ()
    r_step: Observation | None = None
    python_step: Observation | None = None
    origin: Origin | None = None
    reaches: tuple[Observation, ...] = ()  # Python's results that differ for the same reason

    @property
    def observation(self) -> Observation:
        observation = self.r or self.python
        assert observation
        return observation
