"""A recipe becomes an edit only where the values of the trial meet its conditions."""

import ast

import numpy as np
import pandas as pd
import pytest
from scipy.cluster import hierarchy

from pyport.diagnosis.recipes import LIBRARIES
from pyport.diagnosis.search.code import Code
from pyport.diagnosis.search.rewrites import recipe_options, recipe_rewrites
from pyport.diagnosis.search.task import Names, RStatement
from pyport.diagnosis.search.translation import Translator
from pyport.diagnosis.search.trials import Guard, TrialRunner
from pyport.diagnosis.search.typos import typos
from pyport.sources.r_syntax import parse_r
from pyport.sources.site import Site

SEARCH = "--search", "120"


@pytest.fixture(scope="module")
def offered():
    """The variants of one kind that run and pass their checks, with their explanations."""
    guard = Guard()

    def find(kind, r_code, python, later="", **values):
        scope, code = {"np": np, "pd": pd, "hierarchy": hierarchy, **values}, Code(python)
        runner = TrialRunner(code, ast.parse(later).body, scope, guard)
        assert runner.baseline(60) is not None
        translator = Translator(Names({}, {}, {}), scope, {n: n for n in LIBRARIES}, code)
        originals = [RStatement(Site("a.R", 1, 1), parse_r(r_code)[0])]
        callees = [runner.callees] * (kind is recipe_options)
        variants = kind(code, *callees, originals, translator)
        checked = (v for v in variants if v.checked and not v.is_guess)
        return {v.code: v.why for v in checked if runner.admits(v.checked, {})}

    return find


def test_a_rewrite_is_checked(offered):
    def edits(v):
        return offered(recipe_rewrites, "findInterval(v, b)", "n = v + 1", v=v, b=np.arange(3))

    edit = 'n = np.searchsorted(b, v, side="right")'
    assert "holds only with no missing values in x." in edits(np.array([0.5, 1]))[edit]
    assert edit not in edits(np.array([0.5, np.nan]))


def test_a_value_of_another_kind_gets_no_recipe(offered):
    edit, square = "n = np.var(v, ddof=1)", np.eye(3)
    assert edit in offered(recipe_rewrites, "var(v)", "n = v + 1", v=square[0])
    assert edit not in offered(recipe_rewrites, "var(v)", "n = v + 1", v=square)


def test_an_option_is_checked_on_the_ports_own_arguments(offered):
    def edits(*gaps):
        port = "tree = hierarchy.linkage(own)"
        return offered(recipe_options, "hclust(unknown)", port, own=np.array(gaps))

    edit = 'tree = hierarchy.linkage(own, method="complete")'
    assert "no tie in gaps" in edits(1.0, 2, 3)[edit]
    assert edit not in edits(1.0, 1, 3)


def test_an_option_whose_condition_has_no_values_is_not_offered(offered):
    port, parts = "tree = hierarchy.linkage(*parts)", [np.array([1.0, 2, 3])]
    assert offered(recipe_options, "hclust(own)", port, parts=parts, own=parts[0])
    assert not offered(recipe_options, "hclust(unknown)", port, parts=parts)


def test_a_recipe_in_an_argument_is_checked(offered):
    def edits(v):
        r_code = "f(v, weights = findInterval(v, b))"
        return offered(typos, r_code, "n = np.average(v)", v=v, b=np.arange(3))

    assert edits(np.array([0.5, 1]))
    assert not edits(np.array([0.5, np.nan]))


def test_every_turn_of_a_comprehension_is_checked(offered):
    def edits(last):
        values = {"parts": [np.array([0.5, 1]), np.array([2, last])], "b": np.arange(3)}
        r_code = "sapply(parts, function(v) findInterval(v, b))"
        return offered(recipe_rewrites, r_code, "n = len(parts)", **values)

    edit = 'n = np.array([np.searchsorted(b, v, side="right") for v in parts])'
    assert edit in edits(1)
    assert edit not in edits(np.nan)


def test_a_recipe_that_the_trial_never_runs_is_not_offered(offered):
    def edits(later):
        values = {"v": np.array([0.5, 1]), "b": np.arange(3)}
        return offered(recipe_rewrites, "findInterval(v, b)", "f = lambda: v + 1", later, **values)

    assert edits("n = f()")
    assert not edits("")


def test_the_general_recipe_takes_over_where_the_short_one_does_not_hold(pair):
    # numpy rounds 5.75 as R does, but only by luck.
    def fix(values):
        r_code = f"x <- c({values})\ny <- round(x, 1)"
        python = f"import numpy as np\nx = np.array([{values}])\ny = np.abs(x)"
        return pair(r_code, python, *SEARCH)

    run = fix("1.27, 3.88, 7.19, 5.46")
    assert run.json["first_difference"]["fix"]["new"] == "y = np.round(x, 1)"
    assert "no x halfway" in " ".join(run.text.split())
    assert "lambda" in fix("1.27, 3.88, 7.19, 5.75").json["first_difference"]["fix"]["new"]
