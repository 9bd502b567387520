"""Compare two functions, live or from a recording."""

import contextlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from pyport.errors import ConfigError
from pyport.functions.arguments import Argument, pair_arguments
from pyport.functions.constants import constants_of
from pyport.functions.fingerprint import fingerprint
from pyport.functions.outcomes import Ending, Outcome, Standard
from pyport.functions.python_side import guarded_port
from pyport.functions.r_side import RFunction
from pyport.functions.rerunning import Side, is_unsteady, rounded, without_noise
from pyport.functions.search import Search, Trial, forms_of
from pyport.functions.spelling import python_code, read_python_code
from pyport.functions.strategies import Input
from pyport.session import R

_MOST_EXAMPLES = 1_000_000
# An input is recorded if rounding moves R's answer by less than this share of the tolerance.
_STEADY_SHARE, _LEAST_RTOL = 0.01, 1e-12


@dataclass(frozen=True)
class Plan:
    """What to check. The user's inputs (`first`) and R's real `calls` precede generated ones."""

    r_name: str
    function: Callable[..., Any]
    kinds: Mapping[str, Any] = field(default_factory=dict)
    first: Sequence[Input] = ()
    calls: Sequence[Input] = ()
    examples: int = 500
    seed: int = 0
    extreme: bool = False
    seconds: float = 5
    standard: Standard = field(default_factory=Standard)

    def __post_init__(self) -> None:
        if not callable(self.function):
            raise ConfigError(f"The port must be a function, and is {self.function!r}.")
        if type(self.examples) is not int or not 0 <= self.examples <= _MOST_EXAMPLES:
            raise ConfigError(
                f"examples must be from 0 to {_MOST_EXAMPLES:,}, not {self.examples!r}."
            )


@dataclass(frozen=True)
class Checked:
    plan: Plan
    arguments: Sequence[Argument]
    trials: Sequence[Trial]
    smallest: Mapping[str, Trial]
    is_cut_short: bool
    r_code: str


def check_functions(r: R, plan: Plan) -> Checked:
    """Compare two functions on the plan's inputs.

    Shrinking depends on the port, so a recording holds the inputs that the search reached. R's
    answers to those are then one recorded call, like any other.
    """
    in_r = RFunction(r, plan.r_name, plan.seconds)
    head, body = in_r.description()
    arguments = pair_arguments(head, body, plan.function, plan.kinds, plan.calls, plan.examples > 0)
    with contextlib.closing(guarded_port(plan.function, arguments, plan.seconds)) as python:
        search = Search(in_r, python, plan.standard)

        def explore() -> None:
            in_r.prepare_for_losses()
            search.check(
                [
                    *(_by_rs_names(own, arguments) for own in plan.first),
                    *_shared(plan.calls, arguments),
                ]
            )
            if plan.examples:
                constants = constants_of(in_r.constants(), plan.function)
                search.explore(arguments, constants, plan.extreme, plan.examples, plan.seed)

        def chosen() -> list[str]:
            explore()
            return _to_record(search, in_r, plan.standard)

        if not r._is_recorded:
            explore()
        else:
            noted = r._note(_identity(plan, arguments), chosen)
            is_cut_short, search = search.is_cut_short, Search(in_r, python, plan.standard)
            search.is_cut_short = is_cut_short
            _check_recorded(
                search, RFunction(r, plan.r_name, plan.seconds), python, noted, plan.standard
            )
    trials = [*search.trials.values()]
    return Checked(plan, arguments, trials, search.smallest, search.is_cut_short, body)


def _by_rs_names(given: Input, arguments: Sequence[Argument]) -> Input:
    names = {a.python_name: a.r_name for a in arguments} | {a.r_name: a.r_name for a in arguments}
    if unknown := given.keys() - names.keys():
        raise ConfigError(f"An input has {min(unknown)}, which is no argument of both functions.")
    return {names[name]: value for name, value in given.items()}


def _shared(calls: Sequence[Input], arguments: Sequence[Argument]) -> list[Input]:
    names = {argument.r_name for argument in arguments}
    if unknown := {name for call in calls for name in call} - names:
        raise ConfigError(
            f"R's function was called with {min(unknown)}, which the port lacks. Add it."
        )
    return [*calls]


def _identity(plan: Plan, arguments: Sequence[Argument]) -> str:
    kinds = {
        a.r_name: f"a strategy {fingerprint(a.kind.parts[0])}"
        if a.kind.shape == "strategy"
        else repr(a.kind)
        for a in arguments
    }
    first = python_code([*plan.first])
    how = f"{plan.examples} with the seed {plan.seed}" + ", extreme" * plan.extreme
    return f"inputs for {plan.r_name}: {how}, {kinds}, {first}"


def _to_record(search: Search, r: RFunction, standard: Standard) -> list[str]:
    """The inputs to record, without those where R's answer is noise, which a replay can't tell."""
    trials = [trial for trial in search.trials.values() if not trial.judged.is_noise]
    agreeing = [trial for trial in trials if not trial.judged.failure]
    others = zip(agreeing, rounded(r, [trial.input for trial in agreeing]), strict=True)
    rtol = _STEADY_SHARE * max(standard.tolerance.rtol, _LEAST_RTOL)
    steady = Standard(replace(standard.tolerance, rtol=rtol, atol=0))
    unsteady = {trial.code for trial, own in others if is_unsteady(trial.judged.r, own, steady)}
    lost = {t.code: t.judged.r for t in trials if t.judged.r.is_loss}
    rows = ([t.code, *([o.ending, o.message] if (o := lost.get(t.code)) else [])] for t in trials)
    return [json.dumps(row, ensure_ascii=False) for row in rows if row[0] not in unsteady]


def _check_recorded(
    search: Search, r: RFunction, python: Side, noted: list[str], standard: Standard
) -> None:
    rows = [json.loads(row) for row in noted]
    given = [read_python_code(code) for code, *_ in rows]
    answers = iter(r([own for own, row in zip(given, rows, strict=True) if len(row) == 1]))
    in_r = [Outcome(Ending(row[1]), None, row[2]) if row[1:] else next(answers) for row in rows]
    standard = replace(standard, assume_noise=True)
    judged = [*map(standard.judge, in_r, python(given))]
    judged = without_noise(judged, given, None, python, standard, forms_of)
    for row, own, found in zip(rows, given, judged, strict=True):
        search.add(Trial(row[0], own, found))
