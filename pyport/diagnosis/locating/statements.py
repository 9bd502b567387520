"""A program's statements, each with all the steps that it made and all that its code says."""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property

from pyport.comparison.vocabulary import words
from pyport.diagnosis.locating.traits import traits_of
from pyport.matching.dataflow import mentions
from pyport.matching.program import Program
from pyport.sources.site import Site, Syntax
from pyport.trace.kinds import Kind, Role
from pyport.trace.model import Observation

# These count rows, or turn shares into percentages, in one language and not in the other.
_UNREMARKABLE = {0, 1, 100}
_ROOT = 0.5
_FOR_DISPLAY = {"round", "signif", "format", "formatC", "head", "tail", "print", "options"}
_FOR_PICKING = {"[", "==", "dropna", "to_numpy", "filter", "col"}


@dataclass(eq=False)
class Statement:
    site: Site
    program: Program
    is_r: bool
    steps: list[Observation] = field(default_factory=list)

    @cached_property
    def syntaxes(self) -> set[Syntax]:
        return {step.syntax for step in self.steps}

    @cached_property
    def traits(self) -> set[str]:
        return traits_of(self.syntaxes, self.is_r)

    @cached_property
    def numbers(self) -> set[float]:
        found = set[float]()
        for syntax in self.syntaxes:
            digits: Collection[float] = range(9) if syntax.calls & _FOR_DISPLAY else ()
            digits = (*digits, _ROOT) if "^" in syntax.calls else digits
            found.update(number for number in syntax.numbers[:60] if number not in digits)
        return found - _UNREMARKABLE

    @cached_property
    def mentioned(self) -> frozenset[str]:
        return frozenset().union(*map(mentions, self.syntaxes))

    @cached_property
    def columns(self) -> frozenset[str]:
        """The data columns that the statement names, of those that both programs have."""
        return self.mentioned & self.program.data_columns & self.program.other.data_columns

    @cached_property
    def tokens(self) -> frozenset[str]:
        """The names, numbers and traits by which to recognise it in the other program."""
        names = {step.name for step in self.steps if step.kind in (Kind.ASSIGNED, Kind.RETURNED)}
        names |= {step.scope for step in self.steps}
        for syntax in self.syntaxes:
            names |= {*syntax.names, *(syntax.words - syntax.calls), *syntax.strings[:20]}
        stems = {stem for name in names for stem in words(name[:200])}
        return frozenset({*self.traits, *map(repr, self.numbers), *stems, *self.columns})

    @cached_property
    def labels(self) -> frozenset[str]:
        """The data's labels, such as factor levels, that the statement names."""
        strings = tuple(string for syntax in self.syntaxes for string in syntax.strings[:50])
        return mentions(Syntax(strings=strings)) & self.program.data_labels

    @cached_property
    def picks_a_group(self) -> bool:
        """Whether it only selects one group, as a port must where R splits by a formula."""
        calls = {call for syntax in self.syntaxes for call in syntax.calls}
        return "==" in calls and calls <= _FOR_PICKING and len(self.labels) == 1


def statements_of(program: Program, is_r: bool) -> dict[int, Statement]:
    """Map each step's index to its statement. In R, nested sites are statements of their own."""
    steps = [
        observation
        for observation in program.trace.observations
        if observation.role is not Role.FUNCTION
    ]
    homes: dict[Site, Statement] = {}
    outer = None
    for site in sorted({s.site for s in steps}, key=lambda s: (s.unit, s.line, -s.last_line)):
        is_inside = outer and outer.site.unit == site.unit and site.line <= outer.site.last_line
        if outer is None or is_r or not is_inside:
            outer = Statement(site, program, is_r)
        homes[site] = outer
    for observation in steps:
        homes[observation.site].steps.append(observation)
    return {observation.index: homes[observation.site] for observation in steps}
