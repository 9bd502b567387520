"""Where the port's generators meet the dealer. Imports nothing heavy until something is drawn.

Every call is first made as it stands. So it fails where it would, and its own value says what shape
and type R's must have.
"""

import functools
import sys
import threading
from collections.abc import Callable, Container
from enum import Enum, auto
from typing import TYPE_CHECKING, Any

from pyport.sources.site import Site
from pyport.trace.draws import WHOLE_PARAMETERS, Sharing
from pyport.trace.python.draws.callers import Caller, caller_of
from pyport.trace.python.draws.laws import Law

if TYPE_CHECKING:
    import numpy as np

    from pyport.trace.python.draws.dealer import Account, Dealer


class Turn:
    """One call of a generator. `own` is the value that the generator itself gave."""

    def __init__(self, table: "Table", caller: Caller, function: str, own: Any) -> None:
        self.table, self.caller, self.own = table, caller, own
        self.function = caller.function or function

    def account(self, law: str) -> "Account":
        account = self.table.dealer.account(self.caller, self.function, law)
        self.table.pending[account.number] = None
        return account

    def refuse(self, reason: str = "") -> Any:
        self.account("").refusal = reason or f"R has no request like {self.function}()"
        return self.own

    def of_law(self, law: Law, shift: Any = 0) -> Any:
        """Answer a draw from a distribution with R's values, or else with the generator's own."""
        import numpy as np

        from pyport.trace.python.draws.piles import Ask

        (name, given), own = law, np.asarray(self.own)
        if not name:
            return self.refuse()
        if not own.size:
            return self.own
        wholes = {
            k: np.asarray(v, float).ravel() for k, v in given.items() if k in WHOLE_PARAMETERS
        }
        parameters = {k: cellwise(v, own.shape) for k, v in given.items() if k not in wholes}
        shape = (own.size,) if wholes else own.shape
        ask = Ask(name, shape, parameters, wholes.pop("weights", None), wholes=wholes)
        values = self.table.dealer.deal(ask, self.account(name), own)
        if values is None:
            return self.own
        # R counts the failures before a success, and Python the trials.
        return self.filled(values + (name == "geometric"), shift)

    def rows(
        self,
        n: Any,
        shape: tuple[int, ...],
        replace: bool,
        weights: Any = None,
        population: Any = None,
    ) -> "np.ndarray | None":
        """R's positions in a population, from 0. If they run out, arbitrary ones fill the rest."""
        import numpy as np

        from pyport.trace.python.draws.piles import Ask

        parameters = {"n": cellwise(n, shape), "replace": float(bool(replace))}
        ask = Ask("sample", shape, parameters, weights, population)
        if not ask.count:
            return None
        # Only numbers can show that a generator repeats itself.
        first = self.own[0] if isinstance(self.own, list) else self.own
        own = self.own if isinstance(first, int | float) or isinstance(self.own, np.ndarray) else ""
        rows = self.table.dealer.deal(ask, self.account("sample"), own)
        if rows is None or (len(rows) < ask.count and np.ndim(n)):
            return None
        spare = np.random.Generator(np.random.PCG64(len(rows))) if len(rows) < ask.count else None
        more = spare.integers(n, size=ask.count - len(rows)) if spare else rows[:0]
        return np.concatenate([rows, more]).reshape(shape)

    def filled(self, values: "np.ndarray", shift: Any = 0) -> Any:
        """The generator's own value, overwritten with `values` as far as they go."""
        import numpy as np

        own = self.own
        if not isinstance(own, np.ndarray):
            return type(own)(values.item(0) + shift)
        shifts = np.broadcast_to(shift, own.shape).flat[: values.size] if np.ndim(shift) else shift
        own.flat[: values.size] = values.ravel() + shifts
        return own


def cellwise(parameter: Any, shape: tuple[int, ...]) -> Any:
    import numpy as np

    if isinstance(parameter, int | float) or not np.ndim(parameter):
        return float(parameter)
    return np.broadcast_to(np.asarray(parameter, float), shape).ravel()


Answer = Callable[..., Any]


class Serves(Enum):
    """Whose calls a hook answers."""

    DIRECT = auto()  # only the user's own, and those of libraries are not even noted
    USERS = auto()  # also those that a library makes on the user's behalf
    ANYONE = auto()


class Table:
    """Routes hooked calls to the dealer. `pending` are the requests that the tracer hasn't seen."""

    def __init__(self, sources: bytes, own_modules: Container[str]) -> None:
        self._sources, self._own_modules = sources, own_modules
        self.pending: dict[int, None] = {}
        self._local, self._lock = threading.local(), threading.RLock()

    @functools.cached_property
    def dealer(self) -> "Dealer":
        from pyport.trace.python.draws.dealer import Dealer

        return Dealer(self._sources)

    def sharing(self, site_at: Callable[[str, int], Site | None]) -> Sharing:
        return self.dealer.sharing(site_at)

    def hooked(
        self, original: Callable[..., Any], answer: Answer | None, serves: Serves = Serves.USERS
    ) -> Callable[..., Any]:
        """Wrap a function so that `answer`, given a `Turn` and the arguments, gives its value."""
        name = original.__name__

        @functools.wraps(original)
        def hook(*arguments: Any, **options: Any) -> Any:
            # One method of a generator may call another.
            if getattr(self._local, "is_drawing", False):
                return original(*arguments, **options)
            caller = caller_of(sys._getframe(1), self._own_modules)
            self._local.is_drawing = True
            try:
                own = original(*arguments, **options)
                if caller is None or (
                    serves is Serves.DIRECT and (caller.library or caller.function)
                ):
                    return own
                with self._lock:
                    turn = Turn(self, caller, name, own)
                    if caller.library and serves is not Serves.ANYONE:
                        return turn.refuse(f"the port draws inside {caller.library}")
                    return _answered(turn, answer, arguments, options)
            finally:
                self._local.is_drawing = False

        return hook


def _answered(
    turn: Turn, answer: Answer | None, arguments: tuple[Any, ...], options: dict[str, Any]
) -> Any:
    try:
        return answer(turn, *arguments, **options) if answer else turn.refuse()
    except Exception as error:  # sharing less is better than ending the run
        return turn.refuse(
            f"a call of {turn.function}() could not be read ({type(error).__name__})"
        )
