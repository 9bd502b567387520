"""A wrong result under another name is caught by any one good sign that it is the counterpart."""

import pytest
from sketches import verdicts

OTHERS = "show(mean(y)); show(std(y))"
# On how many sides the two results have the same neighbour.
PLACES = {
    0: ("{0}\n" + OTHERS, OTHERS + "\n{1}"),
    1: ("{0}\n" + OTHERS, "{1}\nshow(std(y)); show(mean(y))"),
    2: ("{0}\n" + OTHERS, "{1}\n" + OTHERS),
}
DOSES = "DataFrame({{'low': sqrt({0}), 'top': log({0})}}, ['aa', 'bb', 'cc'])"


@pytest.mark.parametrize(
    ("r", "python", "near", "is_caught"),
    [
        # Computed from the same values.
        ("show(x[0] / 7)", "show(x.max() / 8)", 0, True),
        ("show(x[0] / 7)", "show(x.max() / y[1])", 0, False),
        ("show(x[0] / 7)", "show(x.max() / y[1])", 1, True),
        ("show(x[0] / 7)", "v = x.max() / y[1]", 1, False),
        ("show(sqrt(x))", "show(log(x))", 0, True),
        ("show(sqrt(x))", "show(log(x + y))", 1, True),
        ("show(sqrt(x))", "show(log(x + y))", 0, False),
        ("show(lm(y, x))", "show(lm(y, x, 1.1))", 0, True),
        # Called alike.
        ("show(sqrt(2), 'Mean dose')", "show(sqrt(3), 'Dose, mean')", 0, True),
        ("show(sqrt(2), 'Mean dose')", "show(sqrt(3), 'Mean dose given')", 0, False),
        ("show(sqrt(2), 'Mean dose')", "show(sqrt(3), 'Mean dose given')", 1, True),
        ("show(2.5, 'Mean dose')", "show(3.5, 'Dose, mean')", 1, True),
        ("show(d.site[0], 'Best site')", "show(d.site[1], 'Site, best')", 0, True),
        ("show(d.site[0])", "show(d.site.max())", 0, False),
        ("show(d.site[:2].tolist())", "show(d.site[1:].tolist())", 2, True),
        # In the same place.
        ("show(len('ab'))", "show(len('abc'))", 2, True),
        ("show(sqrt(4))", "show(sqrt(5))", 2, True),
        ("show(len('ab'))", "show(sqrt(nan))", 2, True),
        ("show(lm(y, x))", "show(lm(arange(6) ** 2, arange(6)))", 2, True),
        ("show(lm(y, x))", "show(lm(arange(6) ** 2, arange(6)))", 1, False),
        ("show(lm(y, x))", "show(Fitted('test result', p_value=1 / x[0]))", 2, False),
        # With the same labels.
        (f"show({DOSES.format('x[:3]')})", f"show({DOSES.format('arange(2, 5)')})", 1, True),
        (f"show({DOSES.format('x[:3]')})", f"show({DOSES.format('arange(2, 5)')})", 0, False),
        (f"show({DOSES.format('x[:3]')})", f"show({DOSES.format('x[3:]')}[:2])", 0, True),
        # It is one of R's numbers, in the place of another that the port has too.
        ("x[1] / 7; show(x[0] / 7)", "x[0] / 7; show(x.take(1) / 7)", 2, True),
        ("log(x); show(sqrt(x))", "sqrt(x); show(log(x))", 2, True),
        ("log(x); show(sqrt(x))", "sqrt(x); show(log(x))", 0, False),
    ],
)
def test_signs_of_a_counterpart(r, python, near, is_caught):
    programs = (place.format(r, python) for place in PLACES[near])
    assert ("differ" in verdicts(*programs)) is is_caught


CELLS = "Series({'aa': x[0] / 7, 'bb': x[1] / 7, 'cc': x[2] / 7, 'dd': x[3] / 7})"


@pytest.mark.parametrize(
    ("python", "near"),
    [
        ("show(x[0] / 8); show(x[1] / 8)", 1),
        ("show(x[0] / 7); show(x[1] / 8)", 1),
        ("show(x[0] / 8, 'aa')", 0),
        ("show(sqrt(2), 'aa')", 2),
        ("for at in range(4): show(sqrt(at + 1.5))", 2),
        ("for at in range(4): show(x[at] / (7 + (at == 3)))", 0),
    ],
)
def test_wrong_numbers_for_the_cells_of_a_table(python, near):
    programs = (place.format(f"show({CELLS})", python) for place in PLACES[near])
    assert "differ" in verdicts(*programs)


@pytest.mark.parametrize("numbers", ["x", "mean(x)"])
@pytest.mark.parametrize(("factor", "verdict"), [("1 + 2j", "ok"), ("1 + 3j", "differ")])
def test_complex_numbers_pair_by_the_words_before_them(numbers, factor, verdict):
    r, python = (f"show({numbers} * ({own}), 'Roots')" for own in ("1 + 2j", factor))
    assert verdicts(r, python) == verdict


HIGH = "show(d.site[d.dose > {}].to_numpy(), 'High')"
UNPAIRED = "python-only r-only"


@pytest.mark.parametrize(
    ("one", "other", "verdict"),
    [
        (HIGH.format(4), HIGH.format(5), "differ"),
        (HIGH.format(4), HIGH.format(9), "differ"),
        (HIGH.format(4), HIGH.format(5).replace("High", "Other"), UNPAIRED),
        ("show(['aa', 'bb'], 'High')", "show(['aa'], 'High')", "differ"),
        (
            *(f"imported(['aa', 'bb'])\nshow(array(['aa', 'bb'])[:{n}], 'High')" for n in (2, 0)),
            "differ",
        ),
        (HIGH.format(4), "show(['none'], 'High')", UNPAIRED),
        (f"imported(['', 'aa'])\n{HIGH.format(9)}", "show([''], 'High')", UNPAIRED),
        (HIGH.format(9), "show(['none'], 'High')", UNPAIRED),
    ],
)
def test_a_list_of_words_that_lacks_some_differs_under_the_same_words(one, other, verdict):
    assert verdicts(one, other) == verdicts(other, one) == verdict
