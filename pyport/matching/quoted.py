"""Compare the computed words beside two equal numbers, as in "Best: ridge, with 0.52"."""

from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, Result, merged
from pyport.comparison.rules import Rules
from pyport.comparison.sides import Sides
from pyport.comparison.vocabulary import key
from pyport.matching.cells import Cell, Cells
from pyport.matching.program import Program
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation

_MOST_STEPS = 2000


def with_quoted(numbers: Result, sides: Sides[Cells], name: str, rules: Rules) -> Result:
    """Add to `numbers` a word that the port replaces by another of its kind, or never shows."""
    r, python = sides.map(lambda cells: cells.observation)
    is_line = all(cells.is_number and cells.observation.kind is Kind.SHOWN for cells in sides)
    if not (is_line and numbers.ok):
        return numbers
    in_r, port = sides.map(lambda cells: cells.graph.program)
    for word in _lacking(r, python):
        other = next((own for own in _lacking(python, r) if _are_rivals(word, own, in_r)), None)
        if other and not _is_said_elsewhere(word, sides.python):
            message = f'the words differ: Python has "{other}", R has "{word}"'
            difference = Difference(name, "labels", message, place=Path(name))
            return merged([numbers, rules.judged(difference, Path(name))])
        if key(word) in in_r.data_labels and word.casefold() not in port.trace.output.casefold():
            return numbers.leaving(f'the word "{word}" beside it')
    return numbers


def _lacking(own: Observation, other: Observation) -> list[str]:
    """The computed words in one line that the other line does not have, in any form."""
    caption = other.caption
    said = {*map(key, (caption.words, caption.line, caption.heading, *caption.quoted))}
    return [word for word in own.caption.quoted if key(word) and key(word) not in said]


def _are_rivals(word: str, other: str, r: Program) -> bool:
    """Whether R has both in one column, so that neither is just the port's name for the other."""
    tables = filter(None, map(r.table, r.trace.observations[:_MOST_STEPS]))
    columns = (column for table in tables for column in table.columns if not column.is_number)
    return any({key(word), key(other)} <= {*column.keys} for column in columns)


def _is_said_elsewhere(word: str, python: Cells) -> bool:
    """Whether the port has the word beside an equal number, as when two groups have one count."""
    shown = python.graph.program.trace.of_kind(Kind.SHOWN)
    quoting = (
        Cells(own, python.graph) for own in shown if key(word) in map(key, own.caption.quoted)
    )
    return any(own.is_number and Cell(own).value == Cell(python).value for own in quoting)
