"""Find the port of a function whose name pairs with none, by trying R's calls on the others."""

import difflib
import inspect
from collections.abc import Sequence

from pyport.functions.outcomes import Ending, Outcome, Standard
from pyport.functions.package.binding import Binder, Manner, Unbound
from pyport.functions.package.calls import Call
from pyport.functions.package.conversion import Container
from pyport.functions.package.ports import Port
from pyport.functions.package.replaying import Pair
from pyport.functions.rerunning import Side
from pyport.matching.columns import digits_of
from pyport.matching.vocabulary import bare

MOST_CALLS = 3
# Those whose names are most alike are tried, so that the time grows with neither package's size.
_MOST_CANDIDATES = 40
# A value of fewer digits, such as 0 or TRUE, is given by too many functions.
_LEAST_DIGITS = 4


class Suggester:
    def __init__(self, binder: Binder, python: Side) -> None:
        self._binder, self._python = binder, python
        ports = binder.ports
        taken = {port.name for name in binder.exports for port in binder.ports_of(name)}
        self._free = [
            n
            for n, own in ports.candidates().items()
            if n not in taken and not inspect.isclass(own)
        ]

    def __call__(self, name: str, pairs: Sequence[Pair], standard: Standard) -> str:
        """The function that gives R's value on the most calls, with how many. Or nothing."""
        pairs = [pair for pair in pairs if _is_distinctive(*pair)]
        if not pairs:
            return ""
        likeness = {
            n: difflib.SequenceMatcher(None, bare(name), bare(n)).ratio() for n in self._free
        }
        candidates = sorted(likeness, key=lambda own: -likeness[own])[:_MOST_CANDIDATES]
        agreed = {own: self._agreeing(Port(own), pairs, standard) for own in candidates}
        best = max(agreed, key=lambda own: agreed[own], default="")
        return best if agreed.get(best) else ""

    def _agreeing(self, port: Port, pairs: Sequence[Pair], standard: Standard) -> int:
        count = 0
        for call, r in pairs:
            for container in (Container.LABELLED, Container.ARRAYS, Container.PANDAS):
                try:
                    (python,) = self._python([self._binder.bind(call, Manner(container), port)])
                except Unbound:
                    break
                if python.is_loss:
                    self._free.remove(port.name)
                    return 0
                if python.ending is Ending.VALUE:
                    judged = standard.judge(r, python)
                    count += judged.gave_values and not judged.failure
                    break
        return count


def _is_distinctive(call: Call, r: Outcome) -> bool:
    if not r.has_values or call.result in call.arguments.values():
        return False
    numbers = {number for number in r.numbers[:100].tolist() if abs(number) < float("inf")}
    return not r.numbers.size or sum(map(digits_of, numbers)) >= _LEAST_DIGITS
