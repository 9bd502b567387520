"""What a program drew at random. Imports nothing heavy."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from pyport.sources.site import Site

if TYPE_CHECKING:
    import numpy as np

# How much of R's is recorded in one run. runtime/r/draws.R holds the same.
MOST_VALUES, MOST_REQUESTS = 5_000_000, 200_000

# These are not cell by cell: a request has one of each, of whatever length.
WHOLE_PARAMETERS = ("weights", "population", "means", "covariance")
# A split may keep nothing in proportion, the quantiles of a number, or classes.
NO_STRATA, BY_QUANTILE, BY_CLASS = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Source:
    """All that one call in R's code drew. Positions in a population count from 1.

    Consecutive equal requests form a run: `repeats` requests of `sizes` values each. Each parameter
    is concatenated over all runs, and `lengths` gives its length in each.
    """

    law: str
    text: str
    arguments: Mapping[str, str]  # as the call spells them
    refusal: str  # why it cannot be shared, if it cannot
    values: "np.ndarray"
    sizes: "np.ndarray"
    repeats: "np.ndarray"
    parameters: Mapping[str, "np.ndarray"]
    lengths: Mapping[str, "np.ndarray"]
    moments: tuple[int, ...]  # when its first requests were made, among all the program's
    rows: int = 0  # the rows of the matrix that was made of a request, if any
    by_row: bool = False
    name: str = ""  # the variable that its statement assigns


@dataclass(frozen=True)
class Disparity:
    """How a request of the port's differs from R's. `aspect` is a parameter, or one of the below.

    Where only a location or a scale differs, the port gets R's values moved to its own. That is
    `standard` if one side leaves them at 0 and 1, and so may be going to apply them by hand.
    """

    aspect: str
    r: float | str
    python: float | str
    is_rescaled: bool = False
    is_standard: bool = False
    is_later: bool = False  # whether the same call had made R's request before


SIZE, CALLS, SEED = "size", "calls", "seed"
# The doubt about values that are not R's own, but follow from them.
OTHER_FORM = "the two programs may read their tosses of a coin differently"


@dataclass(frozen=True)
class Request:
    """All that one call in the port asked for, in a run with R's draws, and what came of it.

    `sources` are R's that it stands for. `doubt` says what had to be guessed to give it their
    values, and `refusal` why it got none.
    """

    function: str
    law: str
    site: Site | None = None
    name: str = ""  # the variable that its statement assigns
    sources: tuple[int, ...] = ()
    disparity: Disparity | None = None
    doubt: str = ""
    refusal: str = ""
    rounded: tuple[int, ...] = ()  # the sizes of R's split, if the port's would round otherwise


@dataclass(frozen=True)
class Sharing:
    """What became of R's draws in a run of the port. `spent` are the sources that were used up."""

    requests: tuple[Request, ...] = ()
    spent: frozenset[int] = field(default_factory=frozenset)
    refusal: str = ""  # why there was no such run

    @property
    def is_given(self) -> bool:
        return any(request.sources and not request.refusal for request in self.requests)
