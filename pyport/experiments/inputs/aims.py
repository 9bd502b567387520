"""What the code of two programs says of their data: the columns, constants and gaps that matter."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Self

from pyport.comparison.forms import Grid
from pyport.comparison.sides import Sides
from pyport.experiments.inputs.loaded import SHORTEST_SAMPLE
from pyport.matching.dataflow import Graph, mentions
from pyport.trace.kinds import Role
from pyport.trace.model import Observation

_COMPARING = {"<", "<=", ">", ">=", "==", "!=", "%in%", "lt", "le", "gt", "ge", "eq", "ne", "isin"}
_COMPARING |= {"cut", "between", "is_between", "findInterval", "digitize", "searchsorted", "clip"}
_COMPARING |= {"pmin", "pmax", "minimum", "maximum", "min", "max", "bisect", "bisect_left"}
_COMPARING |= {"bisect_right", "switch", "match", "is_in", "%between%", "case_match", "map"}
_ON_GAPS = re.compile(
    r"na\.rm|is\.na|na\.omit|na\.action|na\.exclude|complete\.cases|drop_na|replace_na|coalesce"
    r"|useNA|anyNA|dropna|fillna|(is|not)(na|nan|null)|nan[a-z]+|skipna|\w*_(null|nan)s?"
)
_OF_ROWS = {"na.omit", "complete.cases", "drop_na", "dropna", "drop_nulls"}
_NUMBER = re.compile(r"(?<![\w.-])-?\d+(?:\.\d+)?(?![\w-])")
_MOST_CONSTANTS = 12  # of one statement
_LONGEST_LABEL = 40


@dataclass(frozen=True)
class Comparison:
    """A statement that compares values with constants. `words` may name their columns."""

    words: tuple[str, ...]
    words_behind: tuple[str, ...]
    numbers: tuple[float, ...]
    strings: tuple[str, ...]
    guards: bool  # whether a line that no run reached comes just after it


@dataclass(frozen=True)
class Aims:
    """What the code says is worth varying.

    It holds nothing of the data. A recording keeps it, to make the same data sets again.
    """

    words: tuple[str, ...]
    comparisons: tuple[Comparison, ...]
    words_at_gaps: tuple[str, ...]  # in and behind the statements that handle missing values
    numbers_in_r: tuple[float, ...]
    strings: tuple[str, ...]

    def to_json(self) -> str:
        return json.dumps(asdict(self), ensure_ascii=False)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        return cls(**fields | {"comparisons": [Comparison(**own) for own in fields["comparisons"]]})


def aims_of(graphs: Sides[Graph]) -> Aims:
    steps = [(graph, step) for graph in graphs for step in _each_once(graph)]
    at_gaps = (
        graph.mentioned_behind(step) | _mentioned_after(step, graph)
        for graph, step in steps
        if any(map(_ON_GAPS.fullmatch, step.syntax.words)) and step.role is not Role.IMPORT
    )
    in_r = (number for graph, step in steps if graph is graphs.r for number in _numbers(step))
    comparisons = (_comparison(step, graph) for graph, step in steps if _compares(step))
    strings = (text for _, step in steps for text in step.syntax.strings[:_MOST_CONSTANTS])
    return Aims(
        words=(*sorted({word for _, step in steps for word in mentions(step.syntax)}),),
        comparisons=(*dict.fromkeys(own for own in comparisons if own.numbers or own.strings),),
        words_at_gaps=(*sorted(frozenset[str]().union(*at_gaps)),),
        numbers_in_r=(*sorted({*in_r}),),
        strings=(*sorted({text for text in strings if len(text) <= _LONGEST_LABEL}),),
    )


def _each_once(graph: Graph) -> list[Observation]:
    steps = graph.program.trace.observations
    return [*{(step.site, step.syntax): step for step in steps[::-1]}.values()][::-1]


def _mentioned_after(step: Observation, graph: Graph) -> frozenset[str]:
    """The names used after a step that drops incomplete rows, which affects every column."""
    names_none = mentions(step.syntax).isdisjoint(graph.program.data_columns)
    is_for_all = names_none and not _OF_ROWS.isdisjoint(step.syntax.calls)
    later = graph.program.trace.observations[step.index :] if is_for_all else ()
    return frozenset[str]().union(*(mentions(own.syntax) for own in later))


def _compares(step: Observation) -> bool:
    is_query = any(re.search(r"[<>]|[=!]=|(?i:\bwhere\b)", text) for text in step.syntax.strings)
    return is_query or not _COMPARING.isdisjoint(step.syntax.calls)


def _numbers(step: Observation) -> Iterator[float]:
    """The numbers in a step's code, including those inside strings such as a query."""
    syntax = step.syntax
    is_data = len(syntax.numbers) >= SHORTEST_SAMPLE and _COMPARING.isdisjoint(syntax.calls)
    given = () if is_data else syntax.numbers[:_MOST_CONSTANTS]
    yield from map(float, given)
    yield from (-float(number) for number in given if number and "-" in syntax.calls)
    for text in syntax.strings[:_MOST_CONSTANTS]:
        yield from map(float, _NUMBER.findall(text[:2000])[:_MOST_CONSTANTS])


def _comparison(step: Observation, graph: Graph) -> Comparison:
    program, numbers, strings = graph.program, [*_numbers(step)], [*step.syntax.strings]
    # A constant may have a name, or be a function's argument.
    for source in graph.steps_behind(step, _MOST_CONSTANTS)[1:]:
        value = source.value
        if (
            isinstance(value, Grid)
            and value.vector.values.size <= _MOST_CONSTANTS
            and source.index in program.inputs
        ):
            if value.vector.kind in ("double", "integer"):
                numbers += map(float, value.vector.values.ravel())
            elif value.vector.kind in ("text", "time"):
                strings += source.syntax.strings
    quoted = [own for text in strings for own in re.findall(r"""['"]([^'"]+)['"]""", text[:2000])]
    site = step.site
    return Comparison(
        words=(*sorted(mentions(step.syntax)),),
        words_behind=(*sorted(graph.mentioned_behind(step) & program.data_columns),),
        numbers=(*dict.fromkeys(number for number in numbers if abs(number) < 1e300),),
        strings=(*dict.fromkeys(t for t in (*strings, *quoted) if 0 < len(t) <= _LONGEST_LABEL),)[
            :_MOST_CONSTANTS
        ],
        guards=any(
            (own.unit, True) == (site.unit, 0 <= own.line - site.last_line <= _MOST_CONSTANTS // 4)
            for own in program.trace.unreached
        ),
    )
