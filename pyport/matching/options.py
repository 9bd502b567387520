"""The user's choices, and the results that each of them addresses."""

import difflib
import re
from collections.abc import Collection, Iterable, Mapping
from fnmatch import fnmatchcase
from typing import Any

from pyport.comparison.forms import Model
from pyport.comparison.rules import Rules
from pyport.comparison.sides import Sides
from pyport.errors import ConfigError
from pyport.matching.captions import name_of
from pyport.matching.cells import Cells
from pyport.matching.dataflow import Graph
from pyport.matching.program import Program
from pyport.settings import Pairing
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation


def addresses(observation: Observation) -> set[str]:
    """The names that a user may give for a result: its code, its label, or its file and line."""
    names = {observation.name, name_of(observation, None), str(observation.site)}
    if observation.kind is Kind.WRITTEN:
        names.add(re.sub(r"\[[^]]*\]$", "", observation.name))  # a file stands for all its parts
    if observation.scope and observation.kind is Kind.ASSIGNED:
        names.add(f"{observation.scope}.{observation.name}")
    return names - {""}


def any_match(names: Iterable[str], patterns: Collection[str]) -> bool:
    """Whether any name matches a glob pattern, or equals it, as one like `d['x']` must."""
    return any(name == p or fnmatchcase(name, p) for name in names for p in patterns)


def addressed(program: Program, name: str) -> list[Observation]:
    """The observations that a name refers to: a variable, or else outputs, or else a local."""
    if name in program.variables:
        return [program.variables[name]]
    steps = [step for step in program.trace.observations if name in addresses(step)]
    # A figure also goes by the statement that built it.
    built = {step.index for step in steps if step.kind is Kind.STEP}
    drawn = (own for own in program.trace.of_kind(Kind.DRAWN) if own not in steps)
    steps += [own for own in drawn if not built.isdisjoint(own.reads[1:2])]
    outputs = [step for step in steps if step.kind in (Kind.SHOWN, Kind.WRITTEN, Kind.DRAWN)]
    assigned = [step for step in steps if step.kind is not Kind.STEP]
    fits = [step for step in steps if isinstance(step.value, Model)]
    # A statement that shows a figure is addressed for that.
    outputs = [step for step in outputs if step.kind is Kind.DRAWN] or outputs
    return outputs or assigned[-1:] or fits[-1:]


def _check_map(rules: Pairing, r: Program, python: Program) -> None:
    """Raise on a name in the map that matches nothing, which would leave a result unchecked."""
    for names in rules.map.items():
        for side, name, program in zip(("R", "Python"), names, (r, python), strict=True):
            if not addressed(program, name):
                steps = (
                    s for s in program.trace.observations if s.kind in (Kind.SHOWN, Kind.WRITTEN)
                )
                known = [*program.variables, *(name_of(observation, None) for observation in steps)]
                close = difflib.get_close_matches(name, known, n=1)
                hint = f"Did you mean {close[0]!r}?" if close else "The form is R_NAME=PYTHON_NAME."
                raise ConfigError(
                    f"map: the {side} script has no variable or result {name!r}. {hint}"
                )


class Options:
    def __init__(self, pairing: Pairing, required: Pairing, graphs: Sides[Graph]) -> None:
        _check_map(required, graphs.r.program, graphs.python.program)
        self.pairing, self.graphs = pairing, graphs
        self.unused = {*Rules(pairing.tolerances, pairing.known).unused}
        self._is_needed = bool(pairing.only or pairing.ignore or self.unused)

    def names(self, r: Observation | None, python: Observation | None) -> tuple[set[str], set[str]]:
        """A result's own names, and those of the variables whose value it shows or writes."""
        own, inherited = set[str](), set[str]()
        for graph, observation in zip(self.graphs, (r, python), strict=True):
            if observation and self._is_needed:
                own |= addresses(observation)
                if observation.kind is not Kind.ASSIGNED:
                    inherited |= graph.names_of(observation)
        return own, inherited

    def all_names(self, r: Observation | None, python: Observation | None) -> set[str]:
        return set.union(*self.names(r, python))

    def address(self, cells: Cells) -> str:
        """A name for `--map` that refers to this result alone, and if possible survives edits."""
        observation = cells.observation
        names = [name_of(observation, None), str(observation.site)]
        plain = (name for name in names if not {*",="} & {*name})
        own = (n for n in plain if addressed(cells.graph.program, n) == [observation])
        return next(own, names[-1])

    def speak_of(self, r: Observation, python: Observation) -> bool:
        """Whether a tolerance or a known difference is given for either."""
        return bool(self.rules("", self.all_names(r, python))[1])

    def leaves_out(self, r: Observation | None, python: Observation | None) -> bool:
        names = self.all_names(r, python)
        only, ignore = self.pairing.only, self.pairing.ignore
        return any_match(names, ignore) or bool(only and not any_match(names, only))

    def rules(self, name: str, names: set[str]) -> tuple[Rules, dict[str, str]]:
        """The user's rules for any of `names`, rekeyed to `name`, and the original key of each."""
        keys: dict[str, str] = {}

        def restated(table: Mapping[str, Any]) -> dict[str, Any]:
            found = {}
            for key, value in table.items():
                starts = [n for n in names if key == n or key.startswith((f"{n}.", f"{n}["))]
                if starts:
                    keys[own := name + key[len(max(starts, key=len)) :]] = key
                    found[own] = value
            return found

        return Rules(restated(self.pairing.tolerances), restated(self.pairing.known)), keys
