"""Which results go by the same name."""

from dataclasses import replace

import pytest
from sketches import unpaired

from pyport.matching.names import pair_captions, pair_names
from pyport.settings import Pairing


def test_a_map_to_or_from_a_missing_variable_leaves_the_others_to_their_names():
    for mapped in ({"a": "gone"}, {"gone": "a"}):
        assert pair_names(["a"], ["a"], Pairing(map=mapped)).paired == {"a": "a"}


def test_an_ignored_name_keeps_its_only_partner():
    found = pair_names(["mean.x"], ["meanX"], Pairing(ignore=("meanX",)))
    assert found.paired == {"mean.x": "meanX"}


@pytest.mark.parametrize(
    ("r", "python", "expected"),
    [
        ("show(1, 'Dose', None, 'Men')", "show(2, 'dose:', None, 'Males')", [(0, 0)]),
        ("show(1, 'Dose'); show(2, 'Dose')", "show(3, 'Dose')", []),
        ("show(1, 'Dose')", "show(2, 'Dose'); show(3, 'Dose')", []),
        ("show(1, '', 'Dose')", "show(2, '', 'Dose')", []),
        ("mean_x = 1; show(mean_x)", "meanX = 2; show(3); show(meanX)", [(0, 1)]),
        ("show(1 + 1)", "show(1 + 1)", []),
    ],
)
def test_shown_values_pair_by_words_or_a_variable_that_only_they_have(r, python, expected):
    _, r, python = unpaired(r, python)
    assert [(r.index(a), python.index(b)) for a, b in pair_captions(r, python)] == expected


def test_a_variable_of_rs_may_have_dots():
    _, (r,), (python,) = unpaired("show(1)", "mean_x = 2; show(mean_x)")
    r.observation = replace(r.observation, name="mean.x")
    assert pair_captions([r], [python]) == [(r, python)]
