"""Compare the words of two text files, which can draw other conclusions from equal numbers."""

from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, Result, merged
from pyport.comparison.rules import Rules
from pyport.comparison.sides import Sides
from pyport.trace.model import Observation
from pyport.trace.written.prose import NUMBER

_BEFORE, _AFTER = 3, 5


def with_wording(numbers: Result, files: Sides[Observation], name: str, rules: Rules) -> Result:
    """Add the comparison of two files' words to `numbers`, the result for their numbers."""
    r, python = files.r.wording, files.python.wording
    if r is None or python is None or numbers.differences:
        return numbers
    if r == python:
        return merged([numbers, Result(values_compared=len(r) - r.count(NUMBER))])
    pairs = zip((*r, None), (*python, None), strict=False)
    at = next(at for at, (in_r, in_python) in enumerate(pairs) if in_r != in_python)
    said = [" ".join(words[max(at - _BEFORE, 0) : at + _AFTER]) for words in (python, r)]
    message = 'the words differ: Python has "{}", R has "{}"'.format(*said)
    difference = Difference(name, "labels", message, place=Path(name))
    return merged([numbers, rules.judged(difference, Path(name))])
