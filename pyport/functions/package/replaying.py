"""Make one function's calls on its port, and judge each. R is needed only to measure noise."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

from pyport.comparison.forms import Form
from pyport.comparison.result import Verdict
from pyport.functions.outcomes import Ending, Judged, Outcome, Standard
from pyport.functions.package.binding import Binder, Manner, Unbound
from pyport.functions.package.calls import Call, is_object
from pyport.functions.package.conversion import Container, result_form
from pyport.functions.package.invocation import Invocation
from pyport.functions.package.ports import Port
from pyport.functions.rerunning import Side, without_noise
from pyport.matching.findings import Finding

_CONTAINERS = (Container.LABELLED, Container.ARRAYS, Container.PANDAS, Container.LISTS)
_MANNERS = [Manner(own, are_vectors) for are_vectors in (None, True, False) for own in _CONTAINERS]
_PROBES, _BATCH = 8, 200
# Each crash or hang takes seconds.
MOST_LOSSES = 3
RANDOM = "R draws random numbers"
# These say that a port was given the wrong kind of thing, which may be our doing.
_MISTYPED = ("TypeError", "AttributeError")

Pair = tuple[Call, Outcome]


@dataclass(frozen=True)
class Trial:
    call: Call
    invocation: Invocation
    judged: Judged

    def unchecked(self, why: str) -> "Trial":
        finding = Finding(self.call.name, Verdict.UNCOMPARED, note=why)
        return replace(self, judged=replace(self.judged, finding=finding))


class Replayer:
    """Replays calls on a port. `r` repeats them under other rounding, and `port` overrides it."""

    def __init__(
        self,
        binder: Binder,
        python: Side,
        standard: Standard,
        r: Callable[[Sequence[Call], str], list[Outcome]] | None = None,
        port: Port | None = None,
    ) -> None:
        self._binder, self._python, self._standard = binder, python, standard
        self._r, self._port = r, port
        self.manner, self.losses = Manner(), 0

    def learn(self, pairs: Sequence[Pair]) -> None:
        """Choose the types for unannotated arguments with which the port runs most often.

        Agreement only chooses between R's labels and plain arrays. A Series where R has no labels
        would skip missing values, and hide that the port does not.
        """
        valued = [pair for pair in pairs if pair[1].ending is Ending.VALUE]
        probes, scores = valued[:: len(valued) // _PROBES + 1], {}
        for manner in _MANNERS:
            trials = self._tried(probes, manner)
            ran = sum(not _is_misfit(trial.judged) for trial in trials)
            agreed = sum(not trial.judged.failure for trial in trials)
            scores[manner] = ran, agreed * (manner in _MANNERS[:2])
            if self.losses or (ran == len(trials) and (agreed == ran or len(scores) > 1)):
                break
        self.manner = max(scores, key=lambda manner: scores[manner])

    def __call__(self, pairs: Sequence[Pair]) -> list[Trial]:
        """Run and judge calls. Unbound ones are skipped, as are all after several crashes."""
        trials: list[Trial] = []
        done = 0
        while done < len(pairs) and self.losses < MOST_LOSSES:
            # Few at first and after a loss, in case every call hangs.
            size = 1 if self.losses else min(_BATCH, 2 + 3 * done)
            batch, done = pairs[done : done + size], done + size
            trials += self._settled(self._in_any_manner(self._tried(batch, self.manner)))
        return trials

    def _tried(self, pairs: Sequence[Pair], manner: Manner) -> list[Trial]:
        bound = []
        for call, r in pairs:
            try:
                bound.append((call, r, self._binder.bind(call, manner, self._port)))
            except Unbound:
                continue
        outcomes = self._python([invocation for _, _, invocation in bound])
        self.losses += sum(outcome.is_loss for outcome in outcomes)
        return [
            Trial(call, invocation, self._standard.judge(r, python))
            for (call, r, invocation), python in zip(bound, outcomes, strict=True)
        ]

    def _in_any_manner(self, trials: list[Trial]) -> list[Trial]:
        """Retry with other argument types the calls that raise, or give another size or type."""
        places = {trial.call: at for at, trial in enumerate(trials)}
        for manner in (own for own in _MANNERS if own != self.manner and not self.losses):
            is_plain = manner.container is self.manner.container
            misfits = [
                t for t in trials if _is_misfit(t.judged) and (is_plain or not t.call.is_variation)
            ]
            if not misfits:
                continue
            for trial in self._tried([(own.call, own.judged.r) for own in misfits], manner):
                if not trial.judged.failure:
                    trials[places[trial.call]] = trial
        return trials

    def _settled(self, trials: list[Trial]) -> list[Trial]:
        def in_r(inputs: Sequence[Trial], rounding: str = "") -> list[Outcome]:
            assert self._r
            return self._r([trial.call for trial in inputs], rounding)

        def in_python(inputs: Sequence[Trial], rounding: str = "") -> list[Outcome]:
            return self._python([trial.invocation for trial in inputs], rounding)

        judged = without_noise(
            [trial.judged for trial in trials],
            trials,
            in_r if self._r else None,
            in_python,
            self._standard,
            lambda trial: forms_of(trial.call),
        )
        return [replace(trial, judged=own) for trial, own in zip(trials, judged, strict=True)]


def forms_of(call: Call) -> list[Form]:
    plain = (node for _, node in call.nodes() if not is_object(node))
    return [*map(result_form, plain)]


def without_doubtful(trials: Sequence[Trial]) -> list[Trial]:
    """Mark as unchecked the failures that may come from how the port was called.

    That is so where R drew random numbers, where arguments were paired by a guess that no call
    bears out, and where the port raises on every call with one kind of arguments, as it would on
    a kind that it doesn't take.
    """
    borne_out = {
        pair
        for t in trials
        if t.judged.gave_values and not (t.judged.failure or t.call.is_variation)
        for pair in t.invocation.guessed
    }
    groups = defaultdict[object, list[Trial]](list)
    kinds = {trial.call: _kinds_in(trial.call) for trial in trials if trial.judged.failure}
    for trial in trials if kinds else ():
        if trial.judged.r.ending is Ending.VALUE:
            groups[_kinds_in(trial.call)].append(trial)
    is_idle = {
        key: all(trial.judged.python.ending is Ending.ERROR for trial in group)
        for key, group in groups.items()
    }

    def settled(trial: Trial) -> Trial:
        if not trial.judged.failure:
            return trial
        python, kind = trial.judged.python, kinds[trial.call]
        if trial.call.is_random:
            return trial.unchecked(RANDOM)
        if python.kind.startswith("NotImplementedError"):
            return trial.unchecked("the port raises NotImplementedError")
        if guess := next((own for own in trial.invocation.guessed if own not in borne_out), None):
            setting = f'arguments = {{ "{guess[0]}" = "{guess[1]}" }}'
            return trial.unchecked(f"they differ if {guess[0]} is {guess[1]}; if so, set {setting}")
        is_exotic = bool(kind) and not all(is_idle.values())
        if is_idle.get(kind) and (is_exotic or python.kind.startswith(_MISTYPED)):
            given = " and ".join(f"{name} as {what}" for name, what in kind) or "these arguments"
            return trial.unchecked(f"the port does not take {given} ({python.message[:80]})")
        return trial

    return [*map(settled, trials)]


def _is_misfit(judged: Judged) -> bool:
    is_other = judged.failure in ("another size", "another type")
    return is_other or judged.failure.startswith("only Python raises")


def _kinds_in(call: Call) -> tuple[tuple[str, str], ...]:
    """The call's arguments that are objects, tables or lists, each with a description."""
    kinds = []
    for name, node in call.nodes():
        shape = node.attribute("dim")
        if is_object(node):
            kinds.append((name, f"an R {node.fields()['classes'].data[0]}"))
        elif "data.frame" in node.attribute("class") or (len(shape) > 1 and shape[1] > 1):
            kinds.append((name, "a table"))
        elif node.kind == "list":
            kinds.append((name, "a list"))
    return (*kinds,)
