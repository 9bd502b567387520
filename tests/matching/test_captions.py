"""What a result is called."""

import pytest
from sketches import step

from pyport.matching.captions import label_of, likeness
from pyport.trace.model import Caption


@pytest.mark.parametrize(
    ("r", "python", "expected"),
    [
        # Two labels: the mean of the shares of all their words and of the shorter one's.
        (("Mean dose", "u"), ("dose, average", "v"), 1),
        (("Mean dose", "u"), ("Mean gain", "v"), (1 / 3 + 1 / 2) / 2),
        (("Dose", "u"), ("Mean dose", "v"), (1 / 2 + 1) / 2),
        (("Dose", "u"), ("Gain", "v"), 0),
        # Code counts for half against labels, and for nine tenths in the place of one.
        (("Dose", "level"), ("Gain", "level"), 0.5),
        (("Dose", "u"), ("", "dose"), 0.9),
        (("", "dose"), ("Dose", "v"), 0.9),
        (("the", "mean_dose"), ("=", "mean_gain"), 0.9 / 2),
    ],
)
def test_likeness_goes_by_labels_before_code(r, python, expected):
    sides = (step(name=name, caption=Caption(label)) for label, name in (r, python))
    assert likeness(*sides) == pytest.approx(expected)


def test_punctuation_and_filler_are_no_label():
    labels = [label_of(step(caption=Caption(text))) for text in ("Dose:", " = ", "and the")]
    assert labels == ["Dose:", "", ""]
