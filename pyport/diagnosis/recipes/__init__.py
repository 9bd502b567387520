"""The table from an R call to the Python that equals it. tests/recipes proves each against R.

A recipe's R is a pattern. Its names are holes, and its constants must be those of the call.
It holds for values of the holes' `kinds` that meet its `conditions`.
"""

import re
import tomllib
import warnings
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from pyport.diagnosis.recipes.conditions import CONDITIONS
from pyport.diagnosis.recipes.kinds import KIND_OF_HOLE, KINDS
from pyport.sources.r_syntax import Call, Constant, Expression, Symbol, deparse, parse_r, parts_of

TOPICS = ["summaries", "ranks", "arithmetic", "matrices", "tests", "distributions", "series"]
TOPICS += ["smoothing", "clustering", "grouping", "text"]

# The names that recipes use, and what each stands for.
LIBRARIES = {
    "np": "numpy",
    "pd": "pandas",
    "sm": "statsmodels.api",
    "smf": "statsmodels.formula.api",
    "itertools": "itertools",
    **{name: f"scipy:{name}" for name in ("stats", "special", "signal", "interpolate", "optimize")},
    "distance": "scipy.spatial:distance",
    "hierarchy": "scipy.cluster:hierarchy",
    "decomposition": "sklearn:decomposition",
    "transforms": "formulaic:transforms",
    "anova_oneway": "statsmodels.stats.oneway:anova_oneway",
    "multipletests": "statsmodels.stats.multitest:multipletests",
    "proportion_confint": "statsmodels.stats.proportion:proportion_confint",
}
# These holes stand for the name of a column, and these for a model's formula.
COLUMNS = frozenset({"key", "col"})
FORMULAS = frozenset({"formula", "binary", "counted", "positive"})


@dataclass(frozen=True)
class Clause:
    """One of a recipe's conditions, as `shorter(x, 50)`. Its arguments are holes or constants."""

    name: str
    arguments: tuple[Symbol | Constant, ...]

    @property
    def holes(self) -> set[str]:
        return {part.name for part in self.arguments if isinstance(part, Symbol)}

    def holds(self, values: Mapping[str, Any]) -> bool:
        given = (values[p.name] if isinstance(p, Symbol) else p.value for p in self.arguments)
        return _is_true(lambda: CONDITIONS[self.name].holds(*given))

    def __str__(self) -> str:
        names = [*map(deparse, self.arguments)]
        listed = " and ".join(filter(None, [", ".join(names[:-1]), names[-1]]))
        return CONDITIONS[self.name].text.format(*names, all=listed)


@dataclass(frozen=True)
class Recipe:
    """Without `python` there is no short equivalent, and `note` says what differs."""

    topic: str
    r: str
    python: str = ""
    note: str = ""  # where the obvious translation is wrong
    when: str = ""  # conditions, with semicolons between them
    takes: Mapping[str, str] = field(default_factory=dict, compare=False)  # kinds, by hole
    iterative: bool = False
    unordered: bool = False  # whether the rows may come in another order
    rtol: float | None = None

    @cached_property
    def pattern(self) -> Expression:
        return parse_r(self.r)[0]

    @cached_property
    def kinds(self) -> dict[str, str]:
        """Of each hole."""
        names = (part.name for part in parts_of(self.pattern) if isinstance(part, Symbol))
        used = {*re.findall(r"(?<![\w.\"])\w+", self.python)}
        return {n: self.takes.get(n, KIND_OF_HOLE[n]) for n in names if n in used & {*KIND_OF_HOLE}}

    @cached_property
    def clauses(self) -> tuple[Clause, ...]:
        calls = (call for call in parse_r(self.when) if isinstance(call, Call))
        return tuple(
            Clause(str(call.function), tuple(v for v in call.values if not isinstance(v, Call)))
            for call in calls
        )

    @property
    def conditions(self) -> str:
        return "; ".join(map(str, self.clauses))

    @property
    def complete(self) -> bool:
        """Whether it holds only without missing values."""
        return any(clause.name == "complete" for clause in self.clauses)

    def admits(self, values: Mapping[str, Any]) -> bool:
        """Whether the values of its holes are of their kinds, and meet its conditions."""
        fits = (KINDS[kind].fits(values[hole]) for hole, kind in self.kinds.items())
        return _is_true(lambda: all(fits)) and self.conditions_hold(values)

    def conditions_hold(self, values: Mapping[str, Any]) -> bool:
        return all(clause.holds(values) for clause in self.clauses)


def _is_true(check: Callable[[], Any]) -> bool:
    """What can't be evaluated, for whatever the user's values raise, doesn't hold."""
    try:
        with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
            return bool(check())
    except Exception:
        return False


@cache
def recipes() -> tuple[Recipe, ...]:
    """A call may have several. The search tries them in order, so the most general is last."""
    tables = (
        tomllib.loads(Path(__file__).with_name(f"{t}.toml").read_text("utf-8")) for t in TOPICS
    )
    return tuple(
        Recipe(
            table["title"], r, **parts | {"takes": table.get("takes", {}) | parts.get("takes", {})}
        )
        for table in tables
        for r, own in table["recipes"].items()
        for parts in (own if isinstance(own, list) else [own])
    )


def import_of(library: str, name: str) -> str:
    module, _, member = LIBRARIES[library].partition(":")
    statement = f"from {module} import {member}" if member else f"import {module}"
    return statement if name == (member or module) else f"{statement} as {name}"
