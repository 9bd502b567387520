"""What was seen of one program."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from pyport.comparison.forms import Form
from pyport.sources.site import Site, Syntax
from pyport.trace.draws import Sharing, Source
from pyport.trace.kinds import Kind, Role

_NOT_DATA = (Role.FUNCTION, Role.IMPORT, Role.CONDITION)


@dataclass(frozen=True)
class Caption:
    """The text around a shown value."""

    words: str = ""  # the words just before it
    line: str = ""  # the words at the start of its line
    heading: str = ""  # the last line that had no numbers
    quoted: tuple[str, ...] = ()  # the computed strings in its line, such as the best group's name


@dataclass(frozen=True, eq=False)
class Observation:
    """One value at one moment. `index` is its place in the trace, and `reads` its inputs'."""

    index: int
    site: Site
    kind: Kind
    name: str
    value: Form
    reads: tuple[int, ...] = ()
    syntax: Syntax = field(default_factory=Syntax)
    role: Role = Role.VALUE
    scope: str = ""  # the user's function that was running
    iteration: int = 0  # of the innermost loop, from 1
    random: bool = False  # whether its statement drew random numbers
    rows: int = 0  # its real number of rows, if `value` is only a sample
    caption: Caption = field(default_factory=Caption)
    unrounded: Form = None  # what a shown value was rounded from
    wording: tuple[str, ...] | None = None  # a text file's words; `value` has its numbers
    draws: tuple[int, ...] = ()  # the sources of R's that drew for it, or the port's requests


@dataclass(frozen=True)
class Trace:
    """All that was observed of one run of one program.

    `variables` gives the observation that each top-level variable ended with. `main_variables` does
    so for the locals of a function that holds the program's body.
    """

    observations: tuple[Observation, ...]
    variables: Mapping[str, int]
    main_variables: Mapping[str, int] = field(default_factory=dict)
    thinned: tuple[Site, ...] = ()  # loops and functions that were watched only at first
    lost: tuple[Site, ...] = ()  # where results were shown and not observed
    unreached: tuple[Site, ...] = ()  # the statements that never ran
    troubles: tuple[str, ...] = ()  # other reasons why something was not observed
    seed: str | None = None
    environment: Mapping[str, str] = field(default_factory=dict)
    output: str = ""
    # R's: the head of each function that it called, and under `name~` that of its formula method.
    signatures: Mapping[str, str] = field(default_factory=dict)
    files_read: frozenset[str] = frozenset()
    files_written: frozenset[str] = frozenset()
    files_made: frozenset[str] = frozenset()  # written files that did not exist before
    borrowed: frozenset[str] = frozenset()  # the files of R's that the port read, and had to have
    lent: tuple[tuple[str, bytes], ...] = ()  # those of R's files that were asked for
    # R's loaded packages, with their versions.
    packages: Mapping[str, str] = field(default_factory=dict)
    modules: frozenset[str] = frozenset()  # the top-level ones that Python imported
    only_variables: bool = False  # whether nothing was kept of what it showed or wrote
    sources: tuple[Source, ...] = ()  # R's random draws
    sharing: Sharing = Sharing()  # what the port got of those  # noqa: RUF009
    steady: frozenset[int] = frozenset()  # R's values that other seeds leave as they are

    def __getitem__(self, index: int) -> Observation:
        return self.observations[index]

    def of_kind(self, kind: Kind) -> list[Observation]:
        return [observation for observation in self.observations if observation.kind is kind]

    def keyed(self) -> Iterator[tuple[object, Observation]]:
        """Yield each observation with a key that is the same in another run."""
        finals, counts = set(self.variables.values()), Counter[object]()
        for step in self.observations:
            place = step.name if step.index in finals else (step.kind, step.site, step.name)
            counts[place] += 1
            yield (place, counts[place]), step

    def parents(self, step: Observation) -> list[Observation]:
        return [self.observations[at] for at in step.reads]

    def data_parents(self, step: Observation) -> list[Observation]:
        return [source for source in self.parents(step) if source.role not in _NOT_DATA]

    def descendants(self, sources: Collection[int]) -> list[Observation]:
        """The sources, and all that was computed from them, in order."""
        reached = set(sources)
        for step in self.observations[min(sources, default=len(self.observations)) :]:
            if not reached.isdisjoint(step.reads):
                reached.add(step.index)
        return [self.observations[at] for at in sorted(reached)]

    def with_observations(self, changed: Mapping[int, Observation]) -> "Trace":
        if not changed:
            return self
        return replace(self, observations=(*(changed.get(s.index, s) for s in self.observations),))

    def with_values(self, steps: Iterable[Observation], change: Callable[[Form], Form]) -> "Trace":
        """Change the values of some steps, as shown and as they were before any rounding."""
        changed = (replace(s, value=change(s.value), unrounded=change(s.unrounded)) for s in steps)
        return self.with_observations({step.index: step for step in changed})
