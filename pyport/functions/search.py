"""Generate inputs, judge the two functions on them, and shrink one failure of each kind."""

import contextlib
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis.errors import Flaky, NoSuchExample
from hypothesis.strategies import SearchStrategy

from pyport.comparison.tolerance import Tolerance
from pyport.functions import outcomes
from pyport.functions.outcomes import Ending, Judged, Outcome, judge
from pyport.functions.python_side import PythonFunction
from pyport.functions.r_side import RFunction
from pyport.functions.spelling import python_code
from pyport.functions.strategies import Input
from pyport.runtime.worker import DIRECTIONS

_BATCH = 50
_MOST_SHRUNK, _SHRINK_SECONDS = 5, 12
# Each crash or hang takes seconds.
_MOST_LOSSES = 6


@dataclass(frozen=True)
class Trial:
    """`code` is the input as Python, which also tells one input from another."""

    code: str
    input: Input
    judged: Judged


class Search:
    def __init__(self, r: RFunction, python: PythonFunction, tolerance: Tolerance) -> None:
        self._r, self._python, self._tolerance = r, python, tolerance
        self.trials: dict[str, Trial] = {}
        self.smallest: dict[str, Trial] = {}  # for each kind of failure
        self.is_cut_short = False
        self._losses = 0

    def check(self, inputs: Sequence[Input]) -> None:
        fresh = {python_code(own): own for own in inputs}
        pending = [(code, own) for code, own in fresh.items() if code not in self.trials]
        while pending and not self.is_cut_short:
            # Small at first and after a loss, in case every input hangs.
            size = 1 if self._losses else min(_BATCH, 2 + len(self.trials))
            batch, pending = pending[:size], pending[size:]
            for trial in self._tried(batch):
                self.add(trial)

    def add(self, trial: Trial) -> None:
        self.trials[trial.code] = trial
        if failure := trial.judged.failure:
            self.smallest[failure] = min(self.smallest.get(failure, trial), trial, key=_size)

    def explore(self, strategy: SearchStrategy[Input], examples: int, seed: int) -> None:
        """The same seed gives the same inputs, so a second pass comes to each failure again."""
        drawn: list[Input] = []
        _find(strategy, lambda own: bool(drawn.append(own)), examples, seed)  # type: ignore[func-returns-value]
        self.check(drawn)
        failures = [*self.smallest][:_MOST_SHRUNK]
        for failure in failures:
            deadline = time.monotonic() + _SHRINK_SECONDS / len(failures)

            def fails(own: Input, failure: str = failure, deadline: float = deadline) -> bool:
                code = python_code(own)
                if code not in self.trials and time.monotonic() < deadline:
                    (trial,) = self._tried([(code, own)])
                    self.trials[code] = trial
                    if trial.judged.failure == failure:
                        self.add(trial)
                return code in self.trials and self.trials[code].judged.failure == failure

            before = {*self.trials}
            _find(strategy, fails, examples, seed)
            # The steps of shrinking would swell the counts.
            kept = before | {trial.code for trial in self.smallest.values()}
            self.trials = {code: trial for code, trial in self.trials.items() if code in kept}

    def _tried(self, batch: Sequence[tuple[str, Input]]) -> list[Trial]:
        inputs = [own for _, own in batch]
        sides = zip(self._r(inputs), self._python(inputs), strict=True)
        judged = [judge(r, python, self._tolerance) for r, python in sides]
        self._losses += sum(map(is_loss, judged))
        self.is_cut_short |= self._losses >= _MOST_LOSSES
        doubtful = [at for at, own in enumerate(judged) if own.failure and not is_loss(own)]
        for at, others in zip(
            doubtful, rounded(self._r, [inputs[at] for at in doubtful]), strict=True
        ):
            if outcomes.moves_enough(judged[at].r, others, judged[at].python):
                judged[at] = outcomes.as_noise(judged[at])
        judged = without_pythons_noise(judged, inputs, self._python)
        return [Trial(code, own, found) for (code, own), found in zip(batch, judged, strict=True)]


def rounded(function: RFunction | PythonFunction, inputs: Sequence[Input]) -> list[list[Outcome]]:
    """For each input, the outcomes with the processor rounding up and down."""
    return [[*own] for own in zip(*(function(inputs, way) for way in DIRECTIONS), strict=True)]


def without_pythons_noise(
    judged: list[Judged], inputs: Sequence[Input], python: PythonFunction
) -> list[Judged]:
    judged = [*judged]
    doubtful = [
        at
        for at, own in enumerate(judged)
        if own.failure and not is_loss(own) and outcomes.is_exactly_nothing(own.r)
    ]
    chosen = [inputs[at] for at in doubtful]
    exact = python([{name: _summable(value) for name, value in own.items()} for own in chosen])
    for at, others, last in zip(doubtful, rounded(python, chosen), exact, strict=True):
        if outcomes.moves_enough(judged[at].python, [*others, last], judged[at].r):
            judged[at] = outcomes.as_noise(judged[at])
    return judged


def _summable(value: Any) -> Any:
    """Without its last bits, so that the mean of equal values is just that value."""
    if isinstance(value, pd.DataFrame):
        return value.apply(_summable) if len(value) else value
    if not isinstance(value, np.ndarray | pd.Series) or value.dtype != float:
        return value
    fraction, exponent = np.frexp(value)
    return np.ldexp(np.round(fraction * 2**44) / 2**44, exponent)


def is_loss(judged: Judged) -> bool:
    return bool({judged.r.ending, judged.python.ending} & {Ending.CRASH, Ending.HANG})


def _size(trial: Trial) -> tuple[int, int]:
    return trial.code.count(","), len(trial.code)


def _find(
    strategy: SearchStrategy[Input], holds: Callable[[Input], bool], examples: int, seed: int
) -> None:
    chosen = settings(
        max_examples=examples,
        database=None,
        deadline=None,
        derandomize=False,
        phases=(Phase.generate, Phase.shrink),
        suppress_health_check=list(HealthCheck),
        verbosity=Verbosity.quiet,
    )
    with contextlib.suppress(NoSuchExample, Flaky):
        find(strategy, holds, settings=chosen, random=random.Random(seed))
