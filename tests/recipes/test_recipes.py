"""Each recipe gives R's value on generated inputs of its kinds that meet its conditions."""

from dataclasses import replace

import planting
import pytest
from proving import ATTACH, outcomes

from pyport import R
from pyport.diagnosis.recipes import recipes
from pyport.diagnosis.recipes.conditions import CONDITIONS
from pyport.diagnosis.recipes.kinds import KINDS
from pyport.sources.r_syntax import Call, deparse, parse_r, parts_of

PROVABLE = [recipe for recipe in recipes() if recipe.python]
SAMPLE, FULL = 4, 100


@pytest.fixture(scope="module")
def r():
    with R(packages=planting.LIGHT_PACKAGES) as r:
        r.eval(ATTACH)
        yield r


@pytest.mark.parametrize("wanted", [SAMPLE, pytest.param(FULL, marks=pytest.mark.heavy)])
@pytest.mark.parametrize("recipe", PROVABLE, ids=lambda recipe: recipe.r)
def test_recipe_gives_rs_value(r, recipe, wanted):
    found = outcomes(r, recipe, wanted, seed=wanted)
    for case, difference in found:
        assert not difference, case.values
    assert len(found) == wanted, "too few inputs meet its conditions and give R a value"


@pytest.mark.heavy
@pytest.mark.parametrize(
    ("call", "python"),
    [
        ("mean(x)", "np.mean(x)"),
        ("round(x, k)", "np.round(x, k)"),
        ("seq(low, high)", "np.arange(low, high + 1)"),
        ("pmin(x, y)", "np.minimum(x, y)"),
        ("trimws(s)", "s.str.strip()"),
        ("weighted.mean(x, w)", "np.average(x, weights=w)"),
        ("wilcox.test(x, y)", 'stats.mannwhitneyu(x, y, method="asymptotic", nan_policy="omit")'),
        ("fisher.test(tab)", "stats.fisher_exact(tab)"),
        ("hclust(gaps)$height", 'hierarchy.linkage(gaps, method="complete")[:, 2]'),
    ],
)
def test_the_inputs_expose_a_translation_that_is_nearly_right(r, call, python):
    recipe = next(recipe for recipe in PROVABLE if recipe.r == call)
    found = outcomes(r, replace(recipe, python=python, when=""), 60, seed=0)
    assert {bool(difference) for _, difference in found} == {True, False}


def test_recipes_use_the_whole_vocabulary_and_no_other():
    assert {clause.name for recipe in recipes() for clause in recipe.clauses} == {*CONDITIONS}
    assert {kind for recipe in PROVABLE for kind in recipe.kinds.values()} == {*KINDS}
    for recipe in recipes():
        # R's parser gives nothing for a text that it can't read.
        assert len(recipe.clauses) == recipe.when.count("("), recipe.r
        assert all(clause.holes <= recipe.kinds.keys() for clause in recipe.clauses), recipe.r


def test_a_condition_that_cannot_be_evaluated_does_not_hold():
    recipe = next(recipe for recipe in PROVABLE if recipe.r == "wilcox.test(distinct, others)")
    assert recipe.conditions_hold({"distinct": [1, 2], "others": [3]})
    assert not recipe.conditions_hold({"distinct": [1, 2], "others": object()})
    assert not recipe.conditions_hold({"distinct": [1, 2]})


def test_the_table_is_broad():
    calls = (part for recipe in PROVABLE for part in parts_of(recipe.pattern))
    functions = {part.function for part in calls if isinstance(part, Call)}
    assert sum(isinstance(name, str) and name[0].isalpha() for name in functions) >= 250


def test_r_reads_each_pattern_as_pyport_does(r):
    codes = [recipe.r.replace("stats::", "") for recipe in recipes()]
    codes += [
        "-a^2 + b %in% c:d * -1",
        "!a == b & c | d",
        "x[, 1][[2]]$y(z = 'a\\'b')",
        "a ~ b | c",
    ]
    shape = """function(e) {
      if (!is.call(e)) return(".")
      paste0("(", paste(sapply(as.list(e), shape), collapse = " "), ")")
    }"""

    def ours(part):
        if not isinstance(part, Call):
            return "."
        return f"({' '.join(map(ours, [part.function, *(value for _, value in part.arguments)]))})"

    codes = [code.replace("-1", "1") for code in codes]
    in_r = r.eval(
        f"shape <- {shape}; unname(sapply(codes, function(c) shape(str2lang(c))))", codes=codes
    )
    assert [ours(parse_r(code)[0]) for code in codes] == list(in_r)
    assert all(parse_r(deparse(parse_r(code)[0])) == parse_r(code) for code in codes)
