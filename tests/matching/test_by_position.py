"""Which signs make two leftovers a pair. A wrong result that stays unpaired fails no run.

The signs are given here, and test_leftovers.py has programs earn them: `near` is the number of
sides with the same neighbour, `alike` is of names, `kin` of sources, and `shared` of numbers.
"""

from itertools import pairwise
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from sketches import unpaired

from pyport.matching import by_position
from pyport.matching.by_position import ByPosition
from pyport.matching.entries import Neighbours
from pyport.matching.findings import PairedBy


def score(r, python, signs):
    """Of the last results. Any that come before are those that they are already paired with."""
    given = {name: float(value) for name, value in (sign.split("=") for sign in signs.split())}
    near, alike, kin, shared = (given.get(name, 0) for name in ("near", "alike", "kin", "shared"))
    ledger, (*earlier, r), (*ports_earlier, python) = unpaired(r, python)
    r.partners, python.partners = ports_earlier, earlier
    ledger.shared_inputs = lambda *_: kin
    pairer = ByPosition(ledger, SimpleNamespace(nearness=lambda *_: near), {(r, python): shared})
    with patch.object(by_position, "likeness", lambda *_: alike):
        return pairer._score(r, python)


def signs(cases):
    """Each case has R, the port, the signs that are enough, and those that are not."""

    @pytest.mark.parametrize("case", cases)
    def test(case):
        r, python, enough, too_little = cases[case]
        expected = {own: True for own in enough.split(", ") if own}
        expected |= {own: False for own in too_little.split(", ") if own}
        assert {own: score(r, python, own) > 0 for own in expected} == expected

    return test


ALL = "near=2 alike=1 kin=1"
TWO, THREE = "show(sqrt(2))", "show(sqrt(3))"
test_signs_that_pair_two_numbers = signs(
    {
        "unequal": (
            TWO,
            THREE,
            "near=2, near=1 kin=0.05, kin=0.99, alike=0.5 near=1, alike=0.5 kin=0.01, alike=0.9",
            "near=1 kin=0.04, kin=0.98, near=1 alike=0.49, alike=0.5, alike=0.89",
        ),
        "equal": (TWO, TWO, "near=1, alike=0.1, kin=0.01", "near=0"),
        "shown and written": (TWO, "write('t', sqrt(3))", "near=1 kin=0.99", "near=1 kin=0.98"),
        "a count and a fraction": ("show(len('ab'))", THREE, "alike=0.5 near=1", "near=2 kin=1"),
        "two counts": ("show(len('ab'))", "show(len('abc'))", "near=2", ""),
        "a count and a whole number": ("show(len('ab'))", "show(sqrt(9))", "near=2", ""),
        "a count and a gap": ("show(len('ab'))", "show(sqrt(nan))", "near=2", ""),
        "a whole number and a fraction": ("show(sqrt(4))", THREE, "near=2", ""),
        "a flag and a count": ("show(sqrt(2) > 1)", "show(len('ab'))", "", "near=2"),
        "two flags": ("show(sqrt(2) > 1)", "show(sqrt(2) > 2)", "near=2", ""),
        "a literal": (TWO, "show(2.5)", "near=1 alike=0.8", "near=2 kin=1 alike=0.79"),
        "R's literal": ("show(2.5)", TWO, "near=1 alike=0.8", "near=2 kin=1 alike=0.79"),
        "two statistics": (
            "show(sqrt(2), 'MAX')",
            "show(sqrt(3), '25%:')",
            "near=2 alike=0.1",
            "near=2 kin=1",
        ),
        "two functions": ("show(mean(sqrt(x)))", "sd = sqrt(3); show(sd)", "", "near=2 kin=1"),
        "one statistic": ("show(mean(x))", "show(mean(y))", "near=2", ""),
        "a variable called f": ("show(mean(x))", "f = sqrt(3); show(f)", "near=2", ""),
        "another number of R's": (
            f"sqrt(3); {TWO}",
            THREE,
            "near=2 alike=0.3",
            "near=2 kin=1 alike=0.29",
        ),
        "each the other's": (
            f"sqrt(3); {TWO}",
            "sqrt(2); show(sqrt(3), 'Gain')",
            "near=2",
            "near=1 kin=1",
        ),
        "each under its own label": (
            "sqrt(3); show(sqrt(2), 'Dose')",
            "sqrt(2); show(sqrt(3), 'Gain')",
            "",
            "near=2 kin=1",
        ),
        "a number and a vector": (TWO, "show(sqrt(x))", "", ALL),
    }
)
test_signs_that_pair_words = signs(
    {
        "of the data": (
            "show(d.site[0])",
            "show(d.site[1])",
            "near=2, alike=0.6",
            "near=1 kin=1 alike=0.59",
        ),
        "only R's": ("d; show('west'.upper())", "show(d.site[1])", "", ALL),
        "only the port's": ("show(d.site[1])", "d; show('west'.upper())", "", ALL),
        "lists with one in common": (
            "show(d.site[:2].tolist())",
            "show(d.site[1:].tolist())",
            "near=2",
            "",
        ),
        "lists with none": ("d; show(['north', 'south'])", "d; show(['east', 'east'])", "", ALL),
        "all that either knows": (
            "show(array(['NA', 'u']))",
            "show(array(['u', 'NA']))",
            "near=2",
            "",
        ),
    }
)


def table(of, rows, columns=1):
    """Roots or logarithms. `rows` and `columns` are counts, or labels."""
    rows, columns = (range(own) if isinstance(own, int) else [*own] for own in (rows, columns))
    numbers = f"{of}(arange({len(rows) * len(columns)}) + 2.5).reshape({len(rows)}, -1)"
    return f"DataFrame({numbers}, {rows}, {columns})"


def tables(r, python, held="", written=False):
    """R's roots and the port's logarithms. `held` says whose the other program has as well."""
    r, python = table("sqrt", *r), table("log", *python)
    shown = f"write('t', {python})" if written else f"show({python})"
    return f"{python}; " * ("port's" in held) + f"show({r})", f"{r}; " * ("R's" in held) + shown


WORDS = [[f"{letter}{at}" for at in range(1000)] for letter in "uv"]
test_signs_that_pair_tables_of_one_shape = signs(
    {
        "three numbers": (
            *tables([3], [3]),
            "near=2, near=1 kin=0.3, kin=0.99, shared=0.3, alike=0.8 near=1, alike=0.8 kin=0.05",
            "near=1 kin=0.29, kin=0.98, shared=0.29 kin=0.01, alike=0.79 near=1, alike=1, alike=0.8 kin=0.04",
        ),
        "shown and written": (
            *tables([4], [4], written=True),
            "near=1 kin=0.99, alike=0.8 kin=0.5",
            "near=1 kin=0.98, alike=0.8 kin=0.49",
        ),
        "four numbers": (
            *tables([4], [4]),
            "near=1 kin=0.01, shared=0.01 kin=0.01",
            "near=1, kin=0.98, shared=0.29",
        ),
        "four that the port has": (*tables([4], [4], "R's"), "near=1 kin=0.3", "near=1 kin=0.29"),
        "transposed": (*tables([3, 2], [2, 3]), "near=2, alike=0.8 near=1", "near=1"),
        "other labels": (*tables(["abc"], ["uvw"]), "near=2 kin=0.01", "near=2, near=1 kin=0.01"),
        "many other labels": (*tables(WORDS[:1], WORDS[1:]), "", "near=2"),
        "too many labels to read": (*tables([[*WORDS[0], "u"]], [[*WORDS[1], "v"]]), "near=2", ""),
        "labels on one side": (*tables(["abc"], [3]), "near=2", ""),
        "numbered rows": (*tables(["567"], ["578"]), "near=2", ""),
        "half of the labels": (*tables(["ab"], ["ac"]), "near=1", "near=0"),
        "a third of the labels": (*tables(["abc"], ["ade"]), "", "near=1"),
        "a statistic respelled": (*tables([3, ["avg"]], [3, ["Mean"]]), "near=1", ""),
        "a column respelled": (*tables([3, ["dose"]], [3, ["Dose"]]), "near=1", ""),
        "literals": ("show([1.5, 2.5])", "show([3.5, 4.5])", "near=2", ""),
        "equal": (
            "show(sqrt(x))",
            "show(x**0.5)",
            "near=1, kin=0.01, shared=0.01, alike=0.5",
            "alike=0.49",
        ),
    }
)
test_signs_that_pair_tables_of_two_shapes = signs(
    {
        "longer": (
            *tables([3], [4]),
            "near=2 kin=0.5, alike=0.8 near=1",
            "near=2 kin=0.49, near=1 kin=1",
        ),
        "longer, and written": (*tables([3], [4], written=True), "", "near=2 kin=1"),
        "longer, and the port has R's": (*tables([3], [4], "R's"), "", "near=2 kin=1"),
        "longer, of two columns": (*tables([3, 2], [4, 2]), "alike=0.8 near=1", ""),
        "wider": (
            *tables([3], [3, 2]),
            "alike=0.8 near=2 kin=0.01, shared=0.3",
            "near=2 kin=1, alike=1 near=2, alike=1 near=1 kin=1",
        ),
        "narrower": (*tables([3, 2], [3]), "", "alike=1 near=1 kin=1"),
        "wider, and the port has R's": (*tables([3], [3, 2], "R's"), "", ALL),
        "three columns of four": (*tables([2, "cegh"], [2, "cegij"]), "near=1", ""),
        "two columns of three": (*tables([2, "ceg"], [2, "ceij"]), "near=2 kin=0.01", "near=1"),
        "a right part": (
            "show(DataFrame({'a': sqrt(x), 'c': log(x)}))",
            "show(DataFrame({'a': sqrt(x)}))",
            "",
            ALL,
        ),
    }
)
test_signs_that_pair_a_table_that_r_has_elsewhere = signs(
    {
        "unlabelled": (
            *tables([3], [3], "port's"),
            "alike=0.8 near=1",
            "near=2 kin=1 alike=0.79 shared=1",
        ),
        "each the other's": (*tables([3], [3], "R's, port's"), "near=2", "near=1 kin=1"),
        "labelled": (*tables(["ab"], ["ac"], "port's"), "near=2", "near=1 kin=1"),
        "with other rows": (
            *tables(["ab"], ["acd"], "port's"),
            "shared=0.01 near=1, shared=0.01 alike=0.1",
            "near=2 kin=1, shared=1 kin=1",
        ),
        "the data": ("d; show(DataFrame({'dose': sqrt(x)}))", "show(d)", "", "shared=1 near=2"),
    }
)
test_tables_that_both_have_partners_are_no_pair = signs(
    {
        "both": (f"{TWO}; show(sqrt(x))", f"{TWO}; show(log(x))", "", ALL),
        "one": (f"{TWO}; show(sqrt(x))", "show(log(x))", "near=2", ""),
    }
)

FIT, WRONG = "show(lm(y, x))", "lm(y, x, 1.1)"
test_signs_that_pair_two_models = signs(
    {
        "fits": (FIT, f"show({WRONG})", "near=2, kin=0.01, shared=0.01", "near=1 alike=1"),
        "each the other's": (
            f"{WRONG}; {FIT}",
            f"lm(y, x); show({WRONG})",
            "near=2, shared=0.01",
            "near=1 kin=1",
        ),
        "one of R's": (f"{WRONG}; {FIT}", f"show({WRONG})", "kin=0.01", ""),
        "a fit and a test": (FIT, "show(Fitted('test result', p_value=1 / x[0]))", "", ALL),
        "a fit and an object": (FIT, "show(library(a=x, b=1.5))", "", ALL),
    }
)
ESTIMATES = f"show(DataFrame({{'coef': {WRONG}.coefficients}}))"
RENAMED = "show(lm(y, x, terms=['u', 'v']).coefficients * [1, 1.1])"
ERRORS = "show(DataFrame({'se': lm(y, x).std_errors}))"
test_signs_that_pair_a_model_with_a_table = signs(
    {
        "by term": (FIT, ESTIMATES, "near=1, kin=0.01", "near=0"),
        "the port's model": (ESTIMATES, FIT, "near=1, kin=0.01", "near=0"),
        "other terms": (FIT, RENAMED, "near=2, shared=0.01", "near=1 kin=1"),
        "a second table of other columns": (FIT, f"{ERRORS}; {ESTIMATES}", "near=1", ""),
        "a second table after a number": (FIT, f"{TWO}; {RENAMED}", "near=2", ""),
        "a second table of the same columns": (FIT, f"{ESTIMATES}; {ESTIMATES}", "", ALL),
        "R's second table of the same columns": (f"{ESTIMATES}; {ESTIMATES}", FIT, "", ALL),
        "a second table that R has": (f"{WRONG}; {FIT}", f"{ERRORS}; {ESTIMATES}", "", ALL),
        "a first table that R has": (f"{WRONG}; {FIT}", ESTIMATES, "near=1", ""),
        "unknown columns, a row for each term": (
            FIT,
            f"show({table('log', 2, 'ceg')})",
            "kin=0.01",
            "near=2",
        ),
        "unknown columns, half of the terms": (
            FIT,
            f"show({table('log', 'xuv', 'ceg')})",
            "kin=0.01",
            "",
        ),
        "unknown columns and rows": (FIT, f"show({table('log', 3, 'ceg')})", "", ALL),
        "unknown columns, and the fit is right": (
            FIT,
            f"lm(y, x); show({table('log', 2, 'ceg')})",
            "",
            ALL,
        ),
    }
)

ROOTS = f"show({table('sqrt', 'ab')})"
# For each result of R's, candidates from the likeliest down.
RANKINGS = {
    "show(sqrt(4))": [
        ("show(sqrt(3.9))", "alike=1"),
        ("show(sqrt(4))", "kin=0.9"),
        ("show(sqrt(4))", "near=1"),
        ("show(sqrt(4))", "kin=0.4"),
        ("show(sqrt(4))", "alike=0.15"),
        ("show(sqrt(3.9))", "near=2"),
        ("show(sqrt(16))", "near=2"),
        ("show(sqrt(0.64))", "near=2"),
        ("show(sqrt(0))", "near=2"),
    ],
    "show(sqrt(5))": [("show(sqrt(5))", "alike=0.3"), ("show(sqrt(5.1))", "near=2 kin=0.5")],
    f"{table('log', 'ab')}; {ROOTS}": [
        (f"show({table('exp', 'ab')})", "near=2"),
        (f"show({table('log', 'ab')})", "near=2 kin=0.5"),
        (f"show({table('exp', 'ac')})", "near=2"),
        (f"show({table('log', 'ab')})", "near=2"),
        (ROOTS, "near=1 kin=0.45"),
        (f"show({table('exp', 'ac')})", "near=1"),
        (ROOTS, "near=1"),
    ],
    FIT: [
        (ESTIMATES, "near=2 shared=0.9"),
        (f"show({WRONG})", "shared=0.5"),
        (f"show({WRONG})", "kin=0.1"),
        (ESTIMATES, "shared=0.9"),
        (ESTIMATES, "kin=0.1"),
        (RENAMED, "shared=0.5"),
    ],
}


@pytest.mark.parametrize("r", RANKINGS)
def test_each_sign_counts_and_a_name_can_outweigh_a_chance_agreement(r):
    scores = [score(r, python, own) for python, own in RANKINGS[r]]
    assert all(better > worse for better, worse in pairwise([*scores, 0]))


def pairs(r, python):
    """With no neighbours at all, every leftover stands in the same gap."""
    ledger, theirs, ours = unpaired(r, python)
    ByPosition(ledger, Neighbours([]), {}).pair(theirs, ours)
    assert {link.paired_by for link in ledger.links} <= {PairedBy.POSITION}
    return sorted((theirs.index(k.r), ours.index(k.python), k.agrees) for k in ledger.links)


def roots(*squares):
    return "; ".join(f"show(sqrt({square}))" for square in squares)


@pytest.mark.parametrize(
    ("r", "python", "partners"),
    [
        (roots(2, 2, 2), roots(3, 3, 3), [0, 1, 2]),
        (roots(2, 2), roots(3, 3, 3, 3), [0, 2]),
        (roots(2, 3), roots(4.1, 1.9), [1, 0]),
    ],
)
def test_leftovers_pair_by_size_and_then_in_their_order(r, python, partners):
    assert pairs(r, python) == [(at, partner, False) for at, partner in enumerate(partners)]


def test_results_that_are_paired_already_take_no_place_in_the_order():
    ledger, r, python = unpaired(roots(5, 5, 2, 2), roots(3, 3, 3, 3))
    r[0].is_whole = r[1].is_whole = True
    ByPosition(ledger, Neighbours([]), {}).pair(r, python)
    assert [entry.partners for entry in r[2:]] == [[python[0]], [python[2]]]


@pytest.mark.parametrize(("r", "python", "share"), [("ab", "ca", 1 / 2), ("56", "65", 0)])
def test_rows_share_labels_that_are_no_mere_numbers(r, python, share):
    _, (r,), (python,) = unpaired(*tables([r], [python]))
    assert by_position._shared_labels(r.sheet, python.sheet) == share


def test_long_tables_are_alike_by_their_first_two_hundred_labels():
    _, (r,), (python,) = unpaired(*tables([WORDS[0]], [WORDS[0][:200] + WORDS[1]]))
    assert by_position._shared_labels(r.sheet, python.sheet) == 1


def test_among_many_leftovers_only_those_in_the_same_place_or_with_shared_numbers_are_tried():
    many = "for i in range(52): show(sqrt(i + {}))"
    ledger, r, python = unpaired(many.format(0.25), many.format(0.5))
    # The second of R's agrees with the fifth of the port's. After them come 50 and 47.
    near = Neighbours([(r.pop(1).observation.index, python.pop(4).observation.index)])
    pairer = ByPosition(ledger, near, {(r[9], python[40]): 0.5})
    found = [
        (r.index(theirs), python.index(ours)) for theirs, ours in pairer._candidates(r, python)
    ]
    tried = {at: {ours for theirs, ours in found if theirs == at} for at in (0, 1, 9, 50)}
    assert tried == {0: {0, 1}, 1: {4, 5}, 9: {10, 11, 12, 40}, 50: {49, 50}}
    assert len([*pairer._candidates(r[:50], python[:50])]) == 50 * 50


UNKNOWN = "show(DataFrame({{'c': [{}, 2.5], 'e': [3.5, 4.5]}}))"


@pytest.mark.parametrize("first", ["1.25", "1.5"])
def test_tables_with_no_evident_partners_among_their_columns_differ_by_the_first(first):
    r = "show(DataFrame({'u': [1.25, 2.25], 'v': [3.25, 4.25], 'k': [7.25, 8.25]}))"
    ledger, (r,), (python,) = unpaired(r, UNKNOWN.format(first))
    ByPosition(ledger, Neighbours([]), {(r, python): 0.5}).pair([r], [python])
    assert [(link.agrees, link.paired_by) for link in ledger.links] == [(False, "position")]
    assert (r.is_open, python.is_open) == (False, False)
