"""How much each sign counts, in log odds. tests/migrations/fit_weights.py writes the numbers.

They are fitted to model-written mistakes, and only rank statements: no verdict depends on them.
"""

from collections.abc import Mapping

# That a step of the port was meant to equal one of R's.
COUNTERPART: dict[str, float] = {
    "results": 3.8,
    "single": 3.4,
    "near": 3.0,
    "words of the name": 2.7,
    "same length": 2.7,
    "few rivals": 1.9,
    "shared values": 1.5,
    "near length": 1.5,
    "code": 1.5,
    "one is constant": 1.4,
    "same sources": 1.1,
    "agreed before": 1.0,
    "correlated": 0.8,
    "read by counterparts": 0.7,
    "copy": 0.6,
    "one is first": 0.2,
    "one is a field": 0.2,
    "very near": 0.1,
    "uncorrelated": 0.1,
    "same name": 0.0,
    "counter": -0.1,
    "R's is reproduced": -0.1,
    "closely correlated": -0.4,
    "other turn": -1.5,
    "one is whole": -1.6,
    "Python's is reproduced": -1.6,
    "one is superseded": -1.7,
    "other field": -2.8,
    "other statistic": -3.1,
    "any pair": -8.5,
}
# That a statement is the wrong one.
CLUES: dict[str, float] = {
    "in place of a missing trait": 2.9,
    "other count of turns": 1.9,
    "idle": 1.8,
    "reach": 1.7,
    "near a missing number": 1.7,
    "picks a field": 1.6,
    "lacking": 1.3,
    "counterpart of a copy": 1.3,
    "perhaps right": 1.2,
    "number in another form": 1.1,
    "other order": 1.0,
    "foreign common trait": 1.0,
    "foreign trait": 0.9,
    "foreign number": 0.9,
    "foreign count": 0.9,
    "reads what R does not": 0.8,
    "other rows": 0.8,
    "other fit": 0.8,
    "divisor n": 0.8,
    "reach in its group": 0.7,
    "rows that R drops": 0.6,
    "missing": 0.6,
    "counterpart": 0.6,
    "reaches all": 0.5,
    "precedes all": 0.4,
    "foreign column": 0.4,
    "foreign literal": 0.3,
    "exchanged": 0.3,
    "first in doubt": 0.2,
    "used by R": 0.0,
    "doubtful sources": -0.2,
    "makes spare fields": -0.3,
    "does nothing": -0.6,
    "also makes R's values": -1.0,
    "input": -1.4,
    "counterpart beside": -1.4,
    "shows": -1.9,
    "picks a group": -1.9,
    "counterpart before": -2.0,
}


def weighed(signs: Mapping[str, float], weights: Mapping[str, float]) -> float:
    return sum(weights.get(name, 0.0) * value for name, value in signs.items())
