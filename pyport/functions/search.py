"""Generate inputs, judge the two functions on them, and shrink one failure of each kind."""

import contextlib
import random
import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from hypothesis import HealthCheck, Phase, Verbosity, find, settings
from hypothesis.errors import Flaky, NoSuchExample
from hypothesis.strategies import SearchStrategy

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import Form
from pyport.functions.arguments import Argument
from pyport.functions.constants import Constants
from pyport.functions.outcomes import Judged, Standard
from pyport.functions.rerunning import Side, without_noise
from pyport.functions.shrinking import fewest_rows
from pyport.functions.spelling import python_code
from pyport.functions.strategies import Input, aimed_inputs, inputs

_BATCH = 50
_MOST_SHRUNK, _SHRINK_SECONDS = 5, 12
# Each crash or hang takes seconds.
_MOST_LOSSES = 6
_WITH_ROWS = ("vector", "matrix", "frame")


@dataclass(frozen=True)
class Trial:
    """One judged input. `code` spells it in Python, and serves as its key."""

    code: str
    input: Input
    judged: Judged


class Search:
    def __init__(self, r: Side, python: Side, standard: Standard) -> None:
        self._r, self._python, self._standard = r, python, standard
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

    def explore(
        self,
        arguments: Sequence[Argument],
        constants: Constants,
        extreme: bool,
        examples: int,
        seed: int,
    ) -> None:
        """Check generated inputs and shrink the failures, in a second pass with the same seed."""
        strategy, drawn = inputs(arguments, extreme), list[Input]()
        _find(strategy, lambda own: bool(drawn.append(own)), examples, seed)  # type: ignore[func-returns-value]
        self.check(drawn)
        by_chance = {*self.smallest}
        self.check([*aimed_inputs(arguments, constants, seed, drawn)] if drawn else [])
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
            if failure in by_chance:
                _find(strategy, fails, examples, seed)
            else:
                _drop_rows(self.smallest[failure].input, arguments, fails, deadline)
            # The steps of shrinking would swell the counts.
            kept = before | {trial.code for trial in self.smallest.values()}
            self.trials = {code: trial for code, trial in self.trials.items() if code in kept}

    def _tried(self, batch: Sequence[tuple[str, Input]]) -> list[Trial]:
        given = [own for _, own in batch]
        judged = [*map(self._standard.judge, self._r(given), self._python(given))]
        self._losses += sum(own.is_loss for own in judged)
        self.is_cut_short |= self._losses >= _MOST_LOSSES
        judged = without_noise(judged, given, self._r, self._python, self._standard, forms_of)
        return [Trial(code, own, found) for (code, own), found in zip(batch, judged, strict=True)]


def forms_of(own: Input) -> list[Form]:
    return [*map(observed_form, own.values())]


def _drop_rows(
    own: Input, arguments: Sequence[Argument], fails: Callable[[Input], bool], deadline: float
) -> None:
    """Shrink a failing input by dropping rows from all of its longest arguments together."""
    kinds = {a.r_name: a.kind for a in arguments if a.r_name in own}
    free = [n for n, k in kinds.items() if k.shape in _WITH_ROWS and isinstance(k.length, str)]
    count = max((len(own[name]) for name in free), default=0)
    names = [name for name in free if len(own[name]) == count]
    least = max((kinds[name].shortest for name in names), default=0)

    def with_rows(rows: np.ndarray) -> Input:
        return own | {
            name: value.iloc[rows].reset_index(drop=True)
            if isinstance(value := own[name], pd.DataFrame)
            else value[rows]
            for name in names
        }

    def first_failing(choices: Sequence[np.ndarray]) -> int | None:
        allowed = ((at, rows) for at, rows in enumerate(choices) if len(rows) >= least)
        return next((at for at, rows in allowed if fails(with_rows(rows))), None)

    fewest_rows(count, first_failing, deadline)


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
