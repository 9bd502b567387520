"""Call R's function on many inputs at once, and go on after one of them has ended R."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from pyport.adapters.reading import observed_form
from pyport.errors import ConfigError, RCrash, RError, RTimeout
from pyport.functions.outcomes import Ending, Outcome
from pyport.functions.spelling import for_r
from pyport.runtime.process import STATE_LOST
from pyport.session import R
from pyport.values.containers import RList


class RFunction:
    def __init__(self, r: R, name: str, seconds: float) -> None:
        self._r, self.name, self._seconds = r, name, seconds
        self._state: bytes | None = None

    def description(self) -> tuple[str, str]:
        """The code of its head and of its body."""
        try:
            found = self._r._ask("describe", {"callee": self.name})
        except RError as error:
            raise ConfigError(
                f"{error.message}. Check its spelling, and source its file first."
            ) from None
        return found["head"], found["body"]

    def constants(self) -> list[Any]:
        found = self._r._ask("constants", {"callee": self.name})
        return [value for own in found.values() for value in np.atleast_1d(own).tolist()]

    def prepare_for_losses(self) -> None:
        self._state = self._r._ask("save", {"callee": self.name})

    def __call__(self, inputs: Sequence[dict[str, Any]], rounding: str = "") -> list[Outcome]:
        if not inputs:
            return []
        sent = [_arguments(own) for own in inputs]
        fields = {"callee": self.name, "seconds": self._seconds, "rounding": rounding}
        usual = self._r.timeout
        # R's own limit on each call doesn't reach into compiled code.
        self._r.timeout = self._seconds * (2 + len(inputs) ** 0.5) if self._state else usual
        try:
            return [*map(self._outcome, self._r._ask("trials", fields, sent))]
        except (RCrash, RTimeout) as loss:
            if self._state is None:
                raise
            self._r.timeout = usual
            self._r._ask("restore", {"callee": self.name}, [self._state])
            if len(inputs) > 1:
                half = len(inputs) // 2
                return self(inputs[:half], rounding) + self(inputs[half:], rounding)
            ending = Ending.CRASH if isinstance(loss, RCrash) else Ending.HANG
            return [
                Outcome(
                    ending, message=str(loss).partition("\n")[0].replace(STATE_LOST, "").strip()
                )
            ]
        finally:
            self._r.timeout = usual

    def _outcome(self, answer: dict[str, Any]) -> Outcome:
        if "overdue" in answer:
            return Outcome(Ending.HANG, message=f"it did not end within {self._seconds:g} s")
        if "error" in answer:
            return Outcome(Ending.ERROR, message=answer["error"])
        changed = ("an argument",) * ("changed" in answer)
        return Outcome(Ending.VALUE, observed_form(answer["value"]), changed=changed)


def _arguments(own: dict[str, Any]) -> Any:
    """An input as R's arguments, without names for those that go into `...`."""
    if not own:
        return RList()
    return {"" if name.startswith("..") else name: for_r(value) for name, value in own.items()}
