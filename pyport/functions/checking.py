"""Hold two functions against each other, live or from a recording."""

import contextlib
import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from pyport.comparison.tolerance import Tolerance
from pyport.errors import ConfigError
from pyport.functions import outcomes
from pyport.functions.arguments import Argument, pair_arguments
from pyport.functions.fingerprint import fingerprint
from pyport.functions.outcomes import Ending, Outcome, judge
from pyport.functions.python_side import PythonFunction
from pyport.functions.r_side import RFunction
from pyport.functions.search import Search, Trial, rounded, without_pythons_noise
from pyport.functions.spelling import python_code, read_python_code
from pyport.functions.strategies import Input, inputs
from pyport.session import R

_MOST_EXAMPLES = 1_000_000


@dataclass(frozen=True)
class Plan:
    """`first` are checked before any input is generated. So are `calls`, which R's really got."""

    r_name: str
    function: Callable[..., Any]
    kinds: Mapping[str, Any] = field(default_factory=dict)
    first: Sequence[Input] = ()
    calls: Sequence[Input] = ()
    examples: int = 500
    seed: int = 0
    extreme: bool = False
    seconds: float = 5
    tolerance: Tolerance = field(default_factory=Tolerance)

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


def check_functions(r: R, plan: Plan) -> Checked:
    """Shrinking depends on the port, so a recording holds the inputs that a search came to.

    R's answers to those are then one recorded call, like any other.
    """
    in_r = RFunction(r, plan.r_name, plan.seconds)
    arguments = pair_arguments(
        *in_r.description(), plan.function, plan.kinds, plan.calls, plan.examples > 0
    )
    with contextlib.closing(PythonFunction(plan.function, arguments, plan.seconds)) as python:
        search = Search(in_r, python, plan.tolerance)

        def explore() -> None:
            in_r.prepare_for_losses()
            search.check(
                [
                    *(_by_rs_names(own, arguments) for own in plan.first),
                    *_shared(plan.calls, arguments),
                ]
            )
            if plan.examples:
                search.explore(inputs(arguments, plan.extreme), plan.examples, plan.seed)

        def chosen() -> list[str]:
            explore()
            return _to_record(search, in_r, plan.tolerance)

        if not r._is_recorded:
            explore()
        else:
            noted = r._note(_identity(plan, arguments), chosen)
            is_cut_short, search = search.is_cut_short, Search(in_r, python, plan.tolerance)
            search.is_cut_short = is_cut_short
            _check_recorded(
                search, RFunction(r, plan.r_name, plan.seconds), python, noted, plan.tolerance
            )
    return Checked(plan, arguments, [*search.trials.values()], search.smallest, search.is_cut_short)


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


def _to_record(search: Search, r: RFunction, tolerance: Tolerance) -> list[str]:
    """Less those on which R's answer is noise, which a replay could not tell."""
    trials = [trial for trial in search.trials.values() if not trial.judged.is_noise]
    agreeing = [trial for trial in trials if not trial.judged.failure]
    others = zip(agreeing, rounded(r, [trial.input for trial in agreeing]), strict=True)
    unsteady = {
        t.code
        for t, own in others
        if outcomes.is_unsteady(t.judged.r, own, max(tolerance.rtol, 1e-12))
    }
    lost = {t.code: t.judged.r for t in trials if t.judged.r.ending in (Ending.CRASH, Ending.HANG)}
    rows = ([t.code, *([o.ending, o.message] if (o := lost.get(t.code)) else [])] for t in trials)
    return [json.dumps(row, ensure_ascii=False) for row in rows if row[0] not in unsteady]


def _check_recorded(
    search: Search, r: RFunction, python: PythonFunction, noted: list[str], tolerance: Tolerance
) -> None:
    rows = [json.loads(row) for row in noted]
    given = [read_python_code(code) for code, *_ in rows]
    answers = iter(r([own for own, row in zip(given, rows, strict=True) if len(row) == 1]))
    in_r = [Outcome(Ending(row[1]), None, row[2]) if row[1:] else next(answers) for row in rows]
    judged = [judge(*sides, tolerance) for sides in zip(in_r, python(given), strict=True)]
    for row, own, found in zip(
        rows, given, without_pythons_noise(judged, given, python), strict=True
    ):
        search.add(Trial(row[0], own, found))
