"""Replay has no R, so arguments are matched in Python. That is held to R's own match.call."""

from itertools import permutations

from pyport.diagnosis.search.patterns import _bound, _parsed
from pyport.sources.r_syntax import parse_r

HEADER = "function(x, mean = 0, method, ..., na.rm = FALSE)"
ARGUMENTS = ["1", "2", "mean = 3", "me = 4", "met = 5", "na = 6", "na.rm = 7", "x = 8"]


def test_arguments_are_matched_as_in_r(r):
    r.eval(f"f <- {HEADER} NULL")
    calls = [f"f({', '.join(given)})" for given in permutations(ARGUMENTS, 3)]
    matched = r.eval(
        "lapply(calls, function(code) tryCatch(as.list(match.call(f, str2lang(code)))[-1],"
        " error = function(refusal) NULL))",
        calls=calls,
    )
    valid = [(code, in_r) for code, in_r in zip(calls, matched, strict=True) if in_r is not None]
    assert len(valid) > 200
    for code, in_r in valid:
        bound = _bound(parse_r(code)[0], _parsed(HEADER))
        named = {name: part.value for name, part in bound.items() if not name.isdecimal()}
        assert named == {name: value for name, value in in_r.items() if name}, code
