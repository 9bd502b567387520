"""Accepted differences. The sizes here are plain arithmetic on the given numbers."""

import numpy as np
import pandas as pd
import pytest

from pyport import PyportError, compare
from pyport.comparison.paths import Path
from pyport.comparison.result import Difference, Result, merged
from pyport.comparison.rules import Rules

R = {"n": 12, "se": [2.0, 4.0, 8.0]}
PORT = {"n": 12, "se": [2.1, 4.0, 8.2]}  # by 0.2 at most, and by 5% at most


def under(python=PORT, r=R, path="se", **entry):
    return compare(python, r, known={path: {"reason": "another estimator", **entry}})


@pytest.mark.parametrize(
    ("bounds", "is_accepted"),
    [
        ({"max_diff": 0.2}, True),
        ({"max_diff": 0.199}, False),
        ({"max_rel_diff": 0.05}, True),
        ({"max_rel_diff": 0.049}, False),
        ({"max_diff": 1, "max_rel_diff": 0.049}, False),
        ({"max_diff": 0.199, "max_rel_diff": 1}, False),
        ({"max_diff": 0}, False),
    ],
)
def test_a_known_difference_fails_beyond_either_bound(bounds, is_accepted):
    result = under(**bounds)
    assert result.ok is is_accepted
    assert bool(result.known) is is_accepted
    assert ("accepted up to" in str(result)) is not is_accepted


def test_the_value_beyond_the_bound_is_among_those_shown():
    r = np.arange(1.0, 101)
    python = r + np.where(r == 90, 0.02, 0.005)
    result = under({"n": 12, "se": python}, {"n": 12, "se": r}, max_diff=0.01)
    assert "['se'][89]   Python 90.02" in str(result)


def test_the_terms_and_todays_size_are_reported():
    result = under(max_diff=0.25, approved_by="the study's statistician")
    (known,) = result.known
    assert (known.diff, known.rel_diff, known.count) == pytest.approx((0.2, 0.05, 2))
    terms = "max_diff = 0.25; today up to 0.2 (relative 0.05); approved by the study's statistician"
    assert terms in str(result)


def test_the_plain_form_is_unbounded():
    result = compare({"n": 12, "se": [2.0, 4.0, 800.0]}, R, known={"se": "another estimator"})
    assert result.ok
    assert "unbounded; today 792 (relative 99)" in str(result)


@pytest.mark.parametrize(
    "se", [[2.0, np.nan, 8.0], [2.0, np.inf, 8.0], [2.0, 4.0], ["2", "4", "8"]], ids=str
)
@pytest.mark.parametrize("bound", ["max_diff", "max_rel_diff"])
def test_what_has_no_size_is_within_no_bound(se, bound):
    assert not under({"n": 12, "se": se}, **{bound: 1e300}).ok


def test_a_missing_row_is_within_no_bound():
    r = {"n": 12, "se": pd.Series({"a": 1.0, "b": 2.0})}
    python = {"n": 12, "se": pd.Series({"a": 1.01})}
    assert not under(python, r, max_diff=1).ok
    assert "only R has the label 'b'" in under(python, r).known[0].size()


def test_nothing_is_relatively_close_to_zero():
    r = {"n": 12, "se": [2.0, 0.0]}
    assert under({"n": 12, "se": [2.0, 0.001]}, r, max_diff=0.01).ok
    assert "R's value is 0" in str(under({"n": 12, "se": [2.0, 0.001]}, r, max_rel_diff=9))


def test_times_are_bounded_in_seconds():
    def at(second):
        return {"n": 12, "se": pd.to_datetime([f"2024-03-01 10:00:{second}"])}

    assert under(at(30), at(10), max_diff=20).ok
    assert not under(at(31), at(10), max_diff=20).ok


def test_accepting_the_whole_does_not_lift_the_bound_of_a_part():
    known = {"fit": "another library", "fit.se": {"reason": "other df", "max_diff": 0.1}}
    assert not compare({"fit": PORT, "k": 1}, {"fit": R, "k": 1}, known=known).ok


def test_a_known_difference_leaves_earlier_and_later_ones():
    python, r = {"a": 1.5, **PORT, "z": 2.5}, {"a": 1.25, **R, "z": 2.25}
    assert [found.path for found in under(python, r).differences] == ["['a']", "['z']"]


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ({"approved_by": "the sponsor"}, "needs the reason"),
        ({"reason": "why", "maxdiff": 1}, "Use max_diff"),
        ({"reason": "why", "max_diff": -1}, "must be finite"),
        ({"reason": "why", "max_rel_diff": np.inf}, "must be finite"),
        ({"reason": "why", "max_diff": "1"}, "must be finite"),
        ({"reason": "why", "approved_by": 3}, "must be a name"),
    ],
)
def test_a_bad_entry_is_refused(entry, complaint):
    with pytest.raises(PyportError, match=complaint):
        compare(PORT, R, known={"se": entry})


@pytest.mark.parametrize("se", [None, "2.1", 2.1, len], ids=str)
def test_a_known_difference_excuses_no_other_kind_of_value(se):
    assert "does not excuse another kind" in str(result := under({"n": 12, "se": se}))
    assert not result.ok


def test_what_is_known_to_differ_does_not_count_as_compared():
    assert under().values_compared == 1
    with pytest.raises(PyportError, match="but known differences"):
        compare({"se": PORT["se"]}, {"se": R["se"]}, known={"se": "why"})


def test_a_bound_holds_for_the_worst_of_several_parts():
    def accepted(last, **bound):
        r = {"n": 12, "se": {"a": 1.0, "b": [0.0, 2.0], "c": "x"}}
        return under({"n": 12, "se": {"a": 1.1, "b": last, "c": "x"}}, r, **bound).ok

    assert accepted([0.0, 2.2], max_diff=0.2, max_rel_diff=0.1)
    assert not accepted([0.0, 2.2000001], max_diff=0.2)
    assert not accepted([0.0, 1.7], max_rel_diff=0.1)
    assert not accepted([0.001, 2.0], max_rel_diff=0.1)
    assert not accepted([np.nan, 2.0], max_diff=0.2)


def test_a_bound_holds_without_a_reason():
    accepted = compare({"a": 1.0, "b": 2.25}, {"a": 1.0, "b": 2.0}, known={"b": {"max_diff": 0.5}})
    assert accepted
    assert [known.reason for known in accepted.known] == ["no reason given"]
    with pytest.raises(PyportError, match="needs the reason"):
        compare(2.25, 2.0, known={"": {"reason": "", "max_diff": 0.5}})
    assert not compare({"a": 1.0, "b": 3.0}, {"a": 1.0, "b": 2.0}, known={"b": {"max_diff": 0.5}})


@pytest.mark.parametrize("reason", ["", "  ", None, True])
def test_a_known_difference_needs_its_reason(reason):
    with pytest.raises(PyportError, match="needs the reason"):
        compare(PORT, R, known={"se": reason})


def test_a_known_difference_excuses_no_missing_table():
    assert not under({"n": 12, "se": None}, {"n": 12, "se": pd.DataFrame({"a": [1.5]})}).ok


def test_a_known_difference_that_agrees_has_its_own_kind():
    assert [found.kind for found in under(R, R).differences] == ["known"]


@pytest.mark.parametrize("bound", [{}, {"max_diff": 9}, {"max_rel_diff": 9}], ids=str)
def test_a_lacking_part_is_accepted_only_without_a_bound(bound):
    rules, lacking = (
        Rules({}, {"t": {"reason": "why", **bound}}),
        Difference("t", "labels", "lacks"),
    )
    known = rules.accepted(lacking, Path("t").item("a"), Path("t"))
    assert (known and (known.path, known.found)) == (None if bound else ("t['a']", "lacks"))
    assert rules.accepted(lacking, Path("u")) is None


def test_a_known_difference_excuses_no_number_where_r_has_none():
    assert not under({"n": 12, "se": 2.1}, {"n": 12, "se": None}).ok


@pytest.mark.parametrize(
    ("entry", "is_known"), [("why", True), ({"reason": "why", "max_diff": 9}, False)]
)
def test_a_difference_of_no_size_is_known_only_with_no_bound(entry, is_known):
    difference = Difference("t", "shape", "only R has the row 'b'")
    result = Rules({}, {"t": entry}).judged(difference, Path("t"))
    assert (bool(result.known), result.differences) == (is_known, () if is_known else (difference,))
    assert result.is_complete is not is_known


def test_what_is_left_unchecked_stays_so_when_results_are_merged():
    result = merged([Result(values_compared=1), Result().leaving("se").leaving("p")])
    assert (result.unchecked, result.is_complete) == (("se", "p"), False)
    assert "Not compared: se, p" in str(result)
