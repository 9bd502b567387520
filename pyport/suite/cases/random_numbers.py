"""`RRandom` beside R's generators."""

from collections.abc import Iterator
from functools import partial
from typing import Any, Literal

import numpy as np

from pyport import R, RRandom
from pyport.suite.case import Case, Check
from pyport.suite.cases.references import EXACT

_SOURCES = ("random_numbers.R",)
_SEED = 2024
# Identical on one machine, but a recording may come from a C library whose log and exp round
# the last bit the other way.
_LAST_BITS = {"rtol": 1e-12}

_TIED_WEIGHTS = np.arange(40) % 7 + 0.5
_SAMPLES: dict[str, list[Any]] = {
    "permutation": [30],
    "subset": [1000, 30],
    "with_replacement": [70_000, 30, True],
    "text": [["ash", "beech", "cedar", "elm", "fir"], 20, True],
    "tied_weights": [40, 60, True, _TIED_WEIGHTS],
    "tied_weights_without_replacement": [40, 30, False, _TIED_WEIGHTS],
    "alias_method": [210, 60, True, np.arange(210) % 5 + 1.0],
    "hashing": [20_000_000, 20],
    "beyond_32_bits": [1e12, 20],
}


def _in_turn(
    calls: dict[str, tuple[str, list[Any]]],
    options: dict[str, Any],
    sample_kind: Literal["Rejection", "Rounding"],
    r: R,
) -> Iterator[Check]:
    rng = RRandom(_SEED, sample_kind)
    draws = {label: getattr(rng, name)(*arguments) for label, (name, arguments) in calls.items()}
    draws["next_uniforms"] = rng.runif(3)
    # A dict reaches R as a list whatever it holds. Its keys are dropped there.
    described = {
        label: {"generator": name, "arguments": {str(i): a for i, a in enumerate(arguments)}}
        for label, (name, arguments) in calls.items()
    }
    yield Check("R", draws, r.call("draw_in_turn", _SEED, described, sample_kind), options)


def _generator(name: str, title: str, options: dict[str, Any], **parameters: list[Any]) -> Case:
    calls = {label: (name, [60, *values]) for label, values in parameters.items()}
    return Case(f"rng-{name}", title, partial(_in_turn, calls, options, "Rejection"), _SOURCES)


def _sample(name: str, title: str, sample_kind: Literal["Rejection", "Rounding"]) -> Case:
    calls = {label: ("sample", arguments) for label, arguments in _SAMPLES.items()}
    return Case(name, title, partial(_in_turn, calls, EXACT, sample_kind), _SOURCES)


def _state_exchange(r: R) -> Iterator[Check]:
    rng = RRandom(-_SEED)
    rng.rnorm(400)
    from_r = r.call("state_after_normals", -_SEED, 400)
    resumed = RRandom.from_random_seed(from_r)
    python = {"state": rng.random_seed, "continued_in_python": resumed.runif(20)}
    in_r = r.call("uniforms_from_state", rng.random_seed, 20)
    yield Check("R", python, {"state": from_r, "continued_in_python": in_r}, EXACT)


CASES: tuple[Case, ...] = (
    _generator("runif", "Uniform draws", _LAST_BITS, default=[], recycled=[[0, 2, 5], [5, 7.5]]),
    _generator("rnorm", "Normal draws", _LAST_BITS, default=[], recycled=[[9, 50], [1.5, 0, 2]]),
    _generator("rlnorm", "Log-normal draws", _LAST_BITS, default=[], recycled=[[0, 3], 0.5]),
    _generator("rexp", "Exponential draws", _LAST_BITS, default=[], recycled=[[0.1, 3]]),
    _generator("rgamma", "Gamma draws", _LAST_BITS, small=[0.4], large=[[1, 5, 40], 3]),
    _generator("rbeta", "Beta draws", _LAST_BITS, small=[0.5, [0.7, 3]], large=[[2, 9], 6]),
    _generator("rchisq", "Chi-squared draws", _LAST_BITS, central=[[1, 8]], non_central=[3, 2.5]),
    _generator("rt", "Student's t draws", _LAST_BITS, central=[[1, 4.5]], non_central=[5, 8]),
    _generator("rbinom", "Binomial draws", EXACT, few=[[1, 20], 0.7], many=[500, [0, 0.3, 0.9]]),
    _generator("rpois", "Poisson draws", EXACT, small=[[0, 0.5, 7]], large=[[10, 250]]),
    _sample("rng-sample", "sample(), by each of its methods", "Rejection"),
    _sample("rng-sample-rounding", "sample() as it was before R 3.6", "Rounding"),
    Case("rng-state", ".Random.seed, from R and back", _state_exchange, _SOURCES),
)
