"""Find the port of a function whose name pairs with none, by trying R's calls on the others."""

import contextlib
import difflib
import inspect
from collections import Counter
from collections.abc import Sequence

from pyport.comparison.vocabulary import bare
from pyport.functions.outcomes import Ending, Outcome, Standard
from pyport.functions.package.binding import Binder, Manner, Unbound
from pyport.functions.package.calls import Call
from pyport.functions.package.conversion import Container
from pyport.functions.package.ports import Port
from pyport.functions.package.replaying import Pair
from pyport.functions.rerunning import Side
from pyport.matching.columns import digits_of

MOST_CALLS = 3
# The candidates whose names are most alike are tried: fewer for each, where many lack a port.
_ALL_CANDIDATES, _LEAST_CANDIDATES, _MOST_CANDIDATES = 2000, 10, 100
# A value of fewer digits, such as 0 or TRUE, is given by too many functions.
_LEAST_DIGITS = 4


class Suggester:
    def __init__(self, binder: Binder, python: Side) -> None:
        self._binder, self._python = binder, python
        ports = binder.ports
        share = _ALL_CANDIDATES // max(1, sum(not binder.ports_of(n) for n in binder.exports))
        self._count = min(max(share, _LEAST_CANDIDATES), _MOST_CANDIDATES)
        taken = {port.name for name in binder.exports for port in binder.ports_of(name)}
        # A submodule that has no port at all holds helpers, or another subject.
        homes = {"", *(name.rpartition(".")[0] for name in taken)}
        free = [
            n
            for n, own in ports.candidates().items()
            if n not in taken and not inspect.isclass(own)
        ]
        self._free = [name for name in free if name.rpartition(".")[0] in homes] or free

    def __call__(self, name: str, pairs: Sequence[Pair], standard: Standard) -> str:
        """The Python function that gives R's value on the most calls, or ""."""
        pairs = [pair for pair in pairs if _is_distinctive(*pair)]
        if not pairs:
            return ""
        candidates = sorted(self._free, key=lambda own: -_likeness(name, own))[: self._count]
        agreed = Counter[str]()
        for call, r in pairs:
            untried = [own for own in candidates if own in self._free]
            for container in (Container.LABELLED, Container.ARRAYS, Container.PANDAS):
                outcomes = self._outcomes(call, Manner(container), untried)
                untried = [own for own, python in outcomes.items() if python.ending is Ending.ERROR]
                for own, python in outcomes.items():
                    judged = standard.judge(r, python)
                    agreed[own] += judged.gave_values and not judged.failure
            candidates = [own for own in candidates if agreed[own]] or candidates
        return next((own for own, count in agreed.most_common(1) if count), "")

    def _outcomes(self, call: Call, manner: Manner, names: Sequence[str]) -> dict[str, Outcome]:
        """Try a call on each named function. One that crashes or hangs is not tried again."""
        bound = {}
        for name in names:
            with contextlib.suppress(Unbound):
                bound[name] = self._binder.bind(call, manner, Port(name))
        outcomes = dict(zip(bound, self._python([*bound.values()]), strict=True))
        self._free = [n for n in self._free if not (n in outcomes and outcomes[n].is_loss)]
        return outcomes


def _likeness(r_name: str, name: str) -> float:
    """How alike R's name is to the port's name or to its initials, from 0 to 1."""
    name = name.rpartition(".")[2]
    spellings = bare(name), "".join(word[:1] for word in name.split("_"))
    return max(difflib.SequenceMatcher(None, bare(r_name), own).ratio() for own in spellings)


def _is_distinctive(call: Call, r: Outcome) -> bool:
    if not r.has_values or call.result in call.arguments.values():
        return False
    numbers = {number for number in r.numbers[:100].tolist() if abs(number) < float("inf")}
    return not r.numbers.size or sum(map(digits_of, numbers)) >= _LEAST_DIGITS
