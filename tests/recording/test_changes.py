"""What counts as a change to a request or to R's answer, on trees that need no R."""

import numpy as np
import pandas as pd
import pytest

from pyport.recording.changes import reply_change, request_change
from pyport.values.to_r import to_r
from pyport.values.tree import NA_DOUBLE, Node, integers, record, text

nan, inf = np.nan, np.inf


def tree(value):
    if isinstance(value, dict):
        return record({name: tree(part) for name, part in value.items()})
    return value if isinstance(value, Node) else to_r(value, None)


def doubles(*values, **attributes):
    return Node("double", np.array(values, float), {k: text([v]) for k, v in attributes.items()})


def handle(**attributes):
    return Node("handle", (), {name: tree(value) for name, value in attributes.items()})


EVAL = {"op": "eval", "code": "mean(x)", "values": {"x": 1.5}}
CALL = {"op": "call", "callee": "mean", "values": {"x": 1.5}}
NOTE = {"op": "note", "code": "a pair of functions"}
SCRIPT = {"op": "script", "file": "a.R", "code": "code:1f 1-2", "setup": ["as a.R"]}


@pytest.mark.parametrize(
    ("then", "edit", "words"),
    [
        (EVAL, {"code": "median(x)"}, "the R code has changed: it was 'mean(x)'"),
        (EVAL, {"code": "mean(x) + 1"}, "the R code has changed"),
        (EVAL, {"values": {"x": 2.5}}, "input['x'][0] was 1.5 and is now 2.5"),
        (EVAL, {"values": {"y": 1.5}}, "was 'x' and is now 'y'"),
        (
            EVAL,
            {"values": {"x": 1.5, "y": 1.5}},
            "was list of length 1 and is now list of length 2",
        ),
        (EVAL, {"op": "note"}, "the call was `eval 'mean(x)'`"),
        (EVAL, {"file": "a.R"}, "the call was `eval 'mean(x)'`"),
        (CALL, {"callee": "median"}, "the call was `call mean`"),
        ({**CALL, "callee": handle(**{"class": "function"})}, CALL, "`call of a handle`"),
        (NOTE, {"code": "another pair"}, "it was made for `a pair of functions`"),
        (NOTE, {"op": "eval"}, "the call was `a pair of functions`"),
        (SCRIPT, {"file": "b.R"}, "the call was `script a.R`"),
        (SCRIPT, {"code": "code:2e 1-2"}, "a.R has changed"),
        (SCRIPT, {"setup": ["as a.R", "after b.R"]}, "setup changed from ['as a.R'] to"),
        (SCRIPT, {"arguments": ["2024"]}, "arguments changed from [] to ['2024']"),
        (SCRIPT, {"adapters": ["function(x) 1"]}, "an adapter's R code has changed"),
        (SCRIPT, {"values": {"params": 3}}, "input was absent and is now list"),
    ],
)
def test_a_changed_request_is_noticed_either_way(then, edit, words):
    before, after = tree(then), tree({**then, **edit})
    assert request_change(before, tree(then)) is None
    assert request_change(after, tree({**then, **edit})) is None
    assert words in request_change(after, before)
    assert request_change(before, after)


def test_a_script_whose_lines_only_moved_is_the_same_request():
    assert request_change(tree({**SCRIPT, "code": "code:1f 4-5"}), tree(SCRIPT)) is None


@pytest.mark.parametrize(
    ("then", "now", "is_changed"),
    [
        (doubles(1.5), doubles(1.5 + 1.2e-12), False),
        (doubles(1.5), doubles(1.5 + 1.8e-12), True),
        (doubles(1e-20), doubles(2e-20), True),
        (doubles(1e6, 0.5), doubles(1e6, 0.5 + 1e-9), True),
        (doubles(1e6, 1e-17), doubles(1e6, -2e-17), False),
        (doubles(1.0, 1e-17), doubles(1.0, 2e-17), True),
        (doubles(0.5, -1e-12), doubles(0.5, 0), True),
        (doubles(inf, -1.5), doubles(inf, -2.5), True),
        (doubles(inf), doubles(1e308), True),
        (doubles(inf), doubles(-inf), True),
        (doubles(inf, nan, NA_DOUBLE), doubles(inf, nan, NA_DOUBLE), False),
        (doubles(nan), doubles(NA_DOUBLE), True),
        (doubles(nan), doubles(1.5), True),
        (doubles(2e12), doubles(2e12 + 1), True),
        (doubles(2**53), doubles(2**53 - 1), True),
        (doubles(2**53 + 2), doubles(2**53 + 4), False),
        (doubles(2.0), doubles(2 + 4e-16), False),
        (doubles(2.0), integers([2]), True),
        (integers([1, 2]), integers([1, 3]), True),
        (text(["a", "b"]), text(["a", None]), True),
        (tree(1.5 + 1j), tree(1.5 + 1.000001j), True),
        (tree(1.5 + 1j), tree(1.5 + 1e-15 + 1j), False),
        (doubles(1.7e9 + 0.5), doubles(1.7e9 + 0.501), False),
        (
            doubles(1.7e9 + 0.5, **{"class": "POSIXct"}),
            doubles(1.7e9 + 0.501, **{"class": "POSIXct"}),
            True,
        ),
        (doubles(1.5, units="days"), doubles(1.5, units="hours"), True),
        (doubles(1.5, units="days"), doubles(1.5), True),
        (tree(pd.Categorical(["a", "b"])), tree(pd.Categorical(["a", "c"])), True),
        (Node("list", [doubles(1), doubles(2)]), Node("list", [doubles(1), doubles(3)]), True),
        (handle(id=1, fields=1.5), handle(id=2, fields=1.5), False),
        (handle(id=1, fields=1.5), handle(id=1, fields=2.5), True),
        (handle(**{"class": "lm"}), handle(**{"class": "glm"}), True),
    ],
)
def test_an_input_may_move_in_its_last_bits_and_no_further(then, now, is_changed):
    first, second = (tree({**CALL, "values": {"x": value}}) for value in (then, now))
    assert bool(request_change(first, second)) is bool(request_change(second, first)) is is_changed


def error(message, stack="f()"):
    return {"error": {"message": message, "stack": stack}}


def trace(variables=1.5, shown=2.5, steps=3.5):
    return {"value": {"variables": variables, "shown": shown, "steps": steps}}


@pytest.mark.parametrize(
    ("then", "now", "has_drifted", "have_results_drifted"),
    [
        ({"value": 1.5}, error("singular"), True, True),
        (error("singular"), error("singular", "g()"), False, False),
        (error("singular"), error("not finite"), True, True),
        ({"refusal": "too big"}, {"refusal": "too deep"}, True, True),
        (
            {"lost": {"kind": "RCrash", "message": "1"}},
            {"lost": {"kind": "RCrash", "message": "2"}},
            False,
            False,
        ),
        ({"lost": {"kind": "RCrash"}}, {"lost": {"kind": "RTimeout"}}, True, True),
        (trace(), {**trace(), "warnings": ["NAs introduced"]}, True, False),
        (trace(), trace(steps=9.5), True, False),
        (trace(), trace(shown=9.5), True, True),
        (trace(), trace(variables=1.5 + 1e-7), True, True),
        (trace(), trace(variables=1.5 + 1e-9), False, False),
    ],
)
def test_drift_in_an_answer(then, now, has_drifted, have_results_drifted):
    for first, second in ((tree(now), tree(then)), (tree(then), tree(now))):
        assert bool(reply_change(first, second, 1e-8)) is has_drifted
        assert bool(reply_change(first, second, 1e-8, only_results=True)) is have_results_drifted


def test_a_trace_of_only_variables_is_held_to_those():
    then = tree({"value": {"variables": 1.5, "only_variables": True}})
    assert reply_change(tree(trace()), then, 1e-8, only_results=True) is None
    assert reply_change(tree(trace(variables=2.5)), then, 1e-8, only_results=True)
