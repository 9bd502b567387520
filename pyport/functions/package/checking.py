"""Check one exported function: on R's own calls, then on variations, and shrink what differs."""

import re
import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import takewhile

import numpy as np

from pyport.functions.constants import constants_of
from pyport.functions.outcomes import Ending, Outcome, Standard
from pyport.functions.package.binding import Binder, Manner, Unbound
from pyport.functions.package.calls import Call, bytes_of, node_of
from pyport.functions.package.conversion import result_form
from pyport.functions.package.ports import Way
from pyport.functions.package.r_side import Answer, RPackage
from pyport.functions.package.replaying import (
    MOST_LOSSES,
    RANDOM,
    Pair,
    Replayer,
    Trial,
    without_doubtful,
)
from pyport.functions.package.rows import first_columns, longest, with_rows
from pyport.functions.package.variation import Variations
from pyport.functions.rerunning import Side
from pyport.functions.shrinking import fewest_rows
from pyport.values.tree import Node

_UNREPEATABLE = "R's result depends on more than the arguments"
_CUT_SHORT = "the port had crashed or hung several times"
# Such an error tells of this machine, and not of the function.
_OF_THE_MACHINE = re.compile(
    r"(?i)\bpackages?\b|\binstall|namespace|cannot open|time limit|resolve"
)
# A variation that takes R this many times as long as its own calls do, or a second, is dropped.
_SLOWER, _LEAST_PATIENCE = 50, 1.0
_REPEATS = 8
_BATCH, _VARIED_BATCH = 500, 25
_VARY_SECONDS, _SHRINK_SECONDS, _MOST_SHRUNK = 20, 6, 3


@dataclass
class Checked:
    """What checking one function found. `left_out` are R's uncompared calls, with the reasons.

    `smallest` has a trial for each kind of failure. `reached` are places among `statements`.
    """

    name: str
    standard: Standard
    trials: list[Trial] = field(default_factory=list)
    left_out: list[tuple[Call, str]] = field(default_factory=list)
    smallest: dict[str, Trial] = field(default_factory=dict)
    r_code: str = ""
    statements: Sequence[str] = ()
    reached: frozenset[int] = frozenset()
    manner: Manner = field(default_factory=Manner)
    is_cut_short: bool = False


class Checker:
    """Checks one function. `seconds` is the time limit of one call."""

    def __init__(
        self,
        name: str,
        r: RPackage,
        python: Side,
        binder: Binder,
        standard: Standard,
        seconds: float,
    ) -> None:
        self._r, self._binder, self._seconds = r, binder, seconds
        self._export, self._checked = binder.exports[name], Checked(name, standard)
        self._replayer = Replayer(binder, python, standard, self._rounded)
        self._patience = seconds  # the time limit of R on a variation

    def check(self, calls: Sequence[Call], examples: int, seed: int) -> Checked:
        checked, name = self._checked, self._export.name
        checked.r_code, in_r = self._r.code(name)
        started = time.monotonic()
        pairs = self._repeated(self._bindable(calls))
        usual = (time.monotonic() - started) / max(1, len(calls))
        self._patience = min(self._seconds, max(_LEAST_PATIENCE, _SLOWER * usual))
        self._replayer.learn(pairs)
        trials = self._replayer(pairs)
        made = {trial.call for trial in trials}
        checked.left_out += [(call, _CUT_SHORT) for call, _ in pairs if call not in made]
        trials += self._varied(without_doubtful(trials), in_r, examples, seed)
        checked.trials, checked.manner = without_doubtful(trials), self._replayer.manner
        checked.statements, reached = self._r.statements(name)
        checked.reached = frozenset(reached)
        checked.is_cut_short |= self._replayer.losses >= MOST_LOSSES
        failing = [trial for trial in checked.trials if trial.judged.failure]
        # What R's own calls show goes first.
        failing.sort(key=lambda trial: (trial.call.is_variation, trial.call.size))
        for trial in failing:
            checked.smallest.setdefault(trial.judged.failure, trial)
        for failure, trial in [*checked.smallest.items()][:_MOST_SHRUNK]:
            checked.smallest[failure] = self._shrunk(trial)
        return checked

    def _bindable(self, calls: Sequence[Call]) -> Iterator[Call]:
        """Yield the calls for the port, with the fixed arguments and without those it lacks."""
        lacking = []
        for call in calls:
            call = with_fixed(call, self._binder)
            try:
                self._binder.bind(call, Manner())
                yield call
            except Unbound as unbound:
                fewer = call.varied(dict.fromkeys(unbound.names))
                if unbound.names and self._can_bind(fewer):
                    lacking.append((call, fewer, str(unbound)))
                else:
                    self._checked.left_out.append((call, str(unbound)))
        # Calls that the port is not given must not count as having reached anything.
        both = self._answers([own for call, fewer, _ in lacking for own in (call, fewer)])
        self._r.statements(self._export.name)
        for (call, fewer, why), whole, part in zip(lacking, both[::2], both[1::2], strict=False):
            if part.result and _is_same(whole.outcome, part.outcome):
                yield replace(fewer, result=part.result, is_variation=False)
            else:
                self._checked.left_out.append((call, why))
                yield fewer

    def _can_bind(self, call: Call) -> bool:
        try:
            return bool(self._binder.bind(call, Manner()))
        except Unbound:
            return False

    def _repeated(self, calls: Iterator[Call]) -> list[Pair]:
        """Make each call again in R, and keep those whose answer depends only on the arguments."""
        distinct = {call.key: call for call in sorted(calls, key=_standing)}
        pairs = []
        for call, answer in zip(
            distinct.values(), self._answers([*distinct.values()]), strict=False
        ):
            if call.is_variation:
                pairs += [_paired(call, answer)] * _is_valid(answer)
            elif why := _why_unfit(call, answer) or self._why_unsteady(call, answer):
                self._checked.left_out.append((call, why))
            elif answer.result or call.is_direct:
                pairs.append(_paired(call, answer))
        return sorted(pairs, key=lambda pair: _standing(pair[0]), reverse=True)

    def _why_unsteady(self, call: Call, answer: Answer) -> str:
        """The reason if a call that draws random numbers gives varying results, or else ""."""
        again = self._answers([call] * _REPEATS * answer.is_random)
        return RANDOM * any(own.result != answer.result for own in again)

    def _answers(self, calls: Sequence[Call], seconds: float = 0) -> list[Answer]:
        batches = (calls[start : start + _BATCH] for start in range(0, len(calls), _BATCH))
        return [own for batch in batches for own in self._r.recall(batch, seconds or self._seconds)]

    def _rounded(self, calls: Sequence[Call], rounding: str) -> list[Outcome]:
        return [answer.outcome for answer in self._r.recall(calls, self._seconds, rounding)]

    def _varied(
        self, trials: Sequence[Trial], in_r: list[float | str], examples: int, seed: int
    ) -> list[Trial]:
        ran = [
            t for t in trials if t.judged.python.ending is Ending.VALUE and t.judged.r.has_values
        ]
        seeds = [t for t in ran if t.judged.gave_values and not t.judged.failure]
        seeds = seeds or [trial for trial in ran if trial.judged.failure]
        if not (seeds := [trial for trial in seeds if not trial.call.is_random]):
            return []
        port, ports = seeds[0].invocation.port, self._binder.ports
        home = port.owner if port.way is Way.METHOD else port
        constants = constants_of(
            in_r, None if port.way is Way.EXPRESSION else ports.found(home.name)
        )
        held = {*self._binder.conventions.fixed(self._export, seeds[0].call.method)}
        calls, known = [trial.call for trial in seeds], {trial.call.key for trial in trials}
        vary = Variations(self._export, calls, self._checked.r_code, constants, held, seed)
        pending = [
            call for call in vary(examples) if call.key not in known and self._can_bind(call)
        ]
        found, deadline = list[Trial](), time.monotonic() + _VARY_SECONDS
        while pending and self._replayer.losses < MOST_LOSSES:
            if time.monotonic() > deadline:
                self._checked.is_cut_short = True
                break
            found, pending = (
                found + self._on_valid(pending[:_VARIED_BATCH]),
                pending[_VARIED_BATCH:],
            )
        return found

    def _on_valid(self, calls: Sequence[Call]) -> list[Trial]:
        """Run the port on the calls that R accepts. Where R gives only NA, the port may raise."""
        answers = zip(calls, self._answers(calls, self._patience), strict=True)
        trials = self._replayer(
            [_paired(call, answer) for call, answer in answers if _is_valid(answer)]
        )
        return [
            t for t in trials if t.judged.python.ending is not Ending.ERROR or t.judged.r.has_values
        ]

    def _shrunk(self, trial: Trial) -> Trial:
        failure, deadline = trial.judged.failure, time.monotonic() + _SHRINK_SECONDS
        if trial.judged.is_loss or trial.judged.r.ending is Ending.ERROR:
            return trial

        def first_failing(calls: Sequence[Call]) -> int | None:
            """Keep the first call that fails alike, and return its index.

            It is skipped if R has no values for it and had some before, since it would show less.
            """
            nonlocal trial
            # One at a time, since the first often fails.
            timely = takewhile(lambda _: time.monotonic() < deadline, calls)
            for found in (own for call in timely for own in self._on_valid([call])):
                is_as_telling = found.judged.r.has_values or not trial.judged.r.has_values
                if found.judged.failure == failure and is_as_telling:
                    at = [call.key for call in calls].index(found.call.key)
                    trial = found
                    return at
            return None

        for name, node in [*trial.call.nodes()]:
            narrow = filter(None, (first_columns(node, count) for count in (1, 2)))
            first_failing([trial.call.varied({name: own}) for own in narrow])
        start = trial.call
        if (count := longest(start)[1]) > 1:
            fewest_rows(
                count, lambda rows: first_failing([with_rows(start, r) for r in rows]), deadline
            )
        formals = self._export.formals[trial.call.method]
        fixed = self._binder.conventions.fixed(self._export, trial.call.method)
        for name, node in [own for own in trial.call.nodes() if own[0] not in fixed]:
            simpler = [None] * bool(formals.get(name)) + _with_fewer_digits(node)
            first_failing([trial.call.varied({name: own}) for own in simpler])
        return trial


def with_fixed(call: Call, binder: Binder) -> Call:
    fixed = binder.conventions.fixed(binder.exports[call.name], call.method)
    if all(call.arguments.get(name) == bytes_of(value) for name, value in fixed.items()):
        return call
    return replace(call.varied(fixed), is_variation=False)


def _standing(call: Call) -> tuple[bool, bool]:
    return not call.is_variation, call.is_direct


def _paired(call: Call, answer: Answer) -> Pair:
    return replace(call, result=answer.result, is_random=answer.is_random), answer.outcome


def _is_valid(answer: Answer) -> bool:
    return bool(answer.result) and not (answer.has_warned or answer.is_random)


def _why_unfit(call: Call, answer: Answer) -> str:
    outcome = answer.outcome
    if answer.is_random and call.result not in (None, answer.result):
        return RANDOM
    if outcome.is_loss or (outcome.ending is Ending.VALUE and not answer.result):
        return _UNREPEATABLE
    if outcome.ending is Ending.ERROR:
        if _OF_THE_MACHINE.search(outcome.message):
            return f"R fails here: {outcome.message[:80]}"
        return _UNREPEATABLE * bool(call.result)
    if call.result and call.result != answer.result:
        before = Outcome(Ending.VALUE, result_form(node_of(call.result)))
        # Labels may be made of the code of an argument.
        has_same_numbers = before.numbers.size and np.array_equal(
            before.numbers, outcome.numbers, True
        )
        return "" if has_same_numbers or _is_same(before, outcome) else _UNREPEATABLE
    return ""


def _is_same(first: Outcome, second: Outcome) -> bool:
    return first.ending is Ending.VALUE and not Standard().judge(first, second).failure


def _with_fewer_digits(node: Node) -> list[Node | None]:
    if node.kind != "double" or {"Date", "POSIXct"} & {*node.attribute("class")}:
        return []
    short = np.array([float(f"{value:.2g}") for value in node.data.tolist()])
    return [replace(node, data=np.where(np.isnan(node.data), node.data, short))]
