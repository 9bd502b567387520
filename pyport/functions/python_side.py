"""Call the port on generated inputs."""

import copy
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from pyport.functions.arguments import Argument
from pyport.functions.guard import Guarded, outcome_of
from pyport.functions.outcomes import Outcome
from pyport.functions.rerunning import SUMMABLE, summable
from pyport.functions.spelling import Polars


def guarded_port(
    function: Callable[..., Any], arguments: Sequence[Argument], seconds: float
) -> Guarded:
    return Guarded(partial(_call, function, arguments), function, seconds)


def _call(
    function: Callable[..., Any], arguments: Sequence[Argument], own: dict[str, Any], rounding: str
) -> Outcome:
    given = {}
    for argument in (argument for argument in arguments if argument.r_name in own):
        value = copy.deepcopy(own[argument.r_name])
        value = argument.for_python(summable(value) if rounding == SUMMABLE else value)
        given[argument.python_name] = value.made() if isinstance(value, Polars) else value
    by_place = [a.python_name for a in arguments if a.is_positional and a.python_name in given]
    by_name = {name: value for name, value in given.items() if name not in by_place}
    return outcome_of(partial(function, *map(given.get, by_place), **by_name), given, rounding)
