"""The freedoms of layout that a table has, and where each of them ends."""

import pytest
from sketches import ports, verdicts

ROOTS, LOGS = "sqrt(x[:3])", "log(x[:3])"
TWO = f"array([{ROOTS}, {LOGS}]).T"

test_columns_without_names_keep_their_places = ports(
    f"show({TWO})", {f"show({TWO}[:, ::-1])": "differ", f"show({TWO}.T)": "ok"}
)
test_numbered_columns_keep_their_numbers = ports(
    f"show(DataFrame({TWO}, columns=['1', '2']))",
    {
        f"show(DataFrame({TWO}[:, ::-1], columns=['2', '1']))": "ok",
        f"show(DataFrame({TWO}[:, ::-1], columns=['1', '2']))": "differ",
    },
)
test_a_statistic_under_anothers_header = ports(
    f"show(DataFrame({{'Estimate': {ROOTS}, 'Std. Error': {LOGS}}}))",
    {
        f"show(DataFrame({{'coef': {ROOTS}, 'se': {LOGS}}}))": "ok",
        f"show(DataFrame({{'coef': {LOGS}, 'se': {ROOTS}}}))": "differ",
    },
)
test_one_column_stands_for_one = ports(
    f"write('t.csv', DataFrame({{'a': {ROOTS}, 'b': {LOGS}}}))",
    {f"write('t.csv', DataFrame({{'u': {ROOTS}, 'v': {ROOTS}}}))": "differ"},
)
test_a_rounded_share_has_the_error_of_its_percentage = ports(
    "show(np.round(DataFrame({'share': x / sum(x)}), 3))",
    {
        "show(DataFrame({'pct': 100 * x / sum(x)}))": "ok",
        "show(DataFrame({'pct': 100 * np.round(x / sum(x), 3) + 0.0503}))": "differ",
    },
)

GRADED = "DataFrame({{'site': d.site, 'grade': {}, 'v': sqrt(x[:3])}})"
test_words_may_be_renamed_and_not_moved = ports(
    f"show({GRADED.format(['good', 'bad', 'bad'])})",
    {
        f"show({GRADED.format(['G', 'B', 'B'])})": "ok",
        f"show({GRADED.format(['bad', 'good', 'good'])})": "differ",
        f"show({GRADED.format(['bad', 'worse', 'worse'])})": "differ",
        f"show({GRADED.format(['G', 'G', 'B'])})": "differ",
        f"show({GRADED.format(['G', 'G', 'G'])})": "differ",
    },
)


def labelled(labels):
    return f"show(DataFrame({{'level': {labels}, 'v': sqrt(x[:3])}}).set_index('level'))"


@pytest.mark.parametrize(
    ("r", "python", "verdict"),
    [
        ([140, 147, 154], ["140", "147", "999"], "differ"),
        ([140, 147, 154], ["140", "147", "154.4"], "differ"),
        ([140, 147, 154], ["140.0", "147.0", "154.0"], "ok"),
        ([140, 147, 154], ["low", "middle", "high"], "ok"),
        ([140, 147, 154], [139, 146, 153], "ok"),
        ([140, 147, 154], [141, 148, 155], "differ"),
        ([140, 147, 154], [139, 146, 154], "differ"),
        ([2010, 2015, 2020], [2009, 2014, 2019], "differ"),
        ([2020, 2021, 2022], [2020, 2021, 2025], "differ"),
        (["25%", "50%", "75%"], [0.25, 0.5, 0.75], "ok"),
        ([0.25, 0.5, 0.75], ["25%", "50%", "75%"], "ok"),
        (["25%", "50%", "75%"], [0.25, 0.5, 0.95], "differ"),
        (["0.33", "0.67", "1.33"], [1 / 3, 2 / 3, 4 / 3], "ok"),
        ([1 / 3, 2 / 3, 4 / 3], ["0.33", "0.67", "1.33"], "ok"),
        (["0.33", "0.67", "1.33"], [1 / 3, 2 / 3, 1.337], "differ"),
        ([0.1, 0.3, 0.5], [0.2, 0.3, 0.5], "differ"),
        ([1e-9, 3e-9, 5e-9], [2e-9, 3e-9, 5e-9], "differ"),
        ([140, 147, 154], [141.4, 148.47, 155.54], "differ"),
        (["12%", "34%", "56%"], ["0.1200", "0.3400", "0.5600"], "ok"),
        (["0.1200", "0.3400", "0.5600"], ["12%", "34%", "56%"], "ok"),
        (["0.1200", "0.3400", "0.5600"], ["12.0%", "34.0%", "56.2%"], "differ"),
        (["aj", "bj", "cj"], ["dj", "ej", "fj"], "ok"),
        ([1 + 2j, 2 - 1j, 3j], [1 + 2j, 2 - 2j, 3j], "differ"),
        ([1 + 2j, 2 - 1j, 3j], [1 + 2j, 2 - 1j, 4j], "differ"),
        ([1 + 2j, 2 - 1j, 3j], [1 + 2j, 2 - 1j, 3j + 1e-12], "ok"),
    ],
)
def test_a_label_that_is_a_number_keeps_its_value(r, python, verdict):
    assert verdicts(labelled(r), labelled(python)) == verdict


test_times_in_a_file = ports(
    "write('t.csv', DataFrame({'at': ['2024-03-01T10:00:00Z'], 'v': mean(x)}))",
    {
        "write('t.csv', DataFrame({'at': ['2024-03-01 10:00:00+00:00'], 'v': mean(x)}))": "ok",
        "write('t.csv', DataFrame({'at': ['2024-03-01 10:00:00+01:00'], 'v': mean(x)}))": "differ",
        "write('t.csv', DataFrame({'at': ['2024-03-01'], 'v': mean(x)}))": "differ",
    },
)
test_a_file_keeps_its_margin_and_its_shape = ports(
    "write('t.csv', DataFrame({'k': ['aa', 'bb', 'Total'], 'v': sqrt(x[:3]), 'w': log(x[:3])}))",
    {
        "write('t.csv', DataFrame({'k': ['aa', 'bb'], 'v': sqrt(x[:2]), 'w': log(x[:2])}))": "differ",
        "write('t.csv', DataFrame({'k': ['aa', 'bb', 'Total'], 'v': sqrt(x[:3]), 'w': log(x[:3])}).melt('k'))": "differ",
    },
)
test_numbers_that_label_rows = ports(
    f"show(DataFrame({{'year': [2020, 2021, 2022], 'v': {ROOTS}}}))",
    {
        f"show(Series({ROOTS}, [2020, 2021, 2022]).rename_axis('year')[::-1])": "ok",
        f"show(Series({ROOTS}, [2022, 2021, 2020]).rename_axis('year'))": "differ",
        f"show(Series({ROOTS}, [2022, 2021, 2020]))": "differ",
    },
)
test_rows_without_labels_keep_their_order = ports(
    f"show(Series({ROOTS}, d.site.tolist()), 'Roots')",
    {f"show({ROOTS}, 'Roots')": "ok", f"show({ROOTS}[::-1], 'Roots')": "differ"},
)
test_rows_with_one_label_may_come_in_any_order = ports(
    f"show(Series({ROOTS}, ['aa', 'aa', 'bb']))",
    {
        f"show(Series({ROOTS}[[1, 0, 2]], ['aa', 'aa', 'bb']))": "ok",
        f"show(Series({ROOTS}[[2, 0, 1]], ['aa', 'aa', 'bb']))": "differ",
    },
)
test_a_known_difference_is_measured_in_the_likeliest_layout = ports(
    f"show(Series({ROOTS}, ['aa', 'aa', 'bb']), 'Roots')",
    {f"show(Series({ROOTS}[[1, 0, 2]] + 0.01, ['aa', 'aa', 'bb']), 'Roots')": "differ"},
    known={"Roots": {"reason": "why", "max_diff": 0.02}},
)

ROW = "write('t.csv', DataFrame({{'a': [mean(x)], 'b': {}(x)}}))"
test_a_file_of_one_row_is_compared_though_its_order_is_free = ports(
    ROW.format("std"),
    {ROW.format("std"): "ok", ROW.format("var"): "differ"},
    tolerances={"t.csv": {"unordered_rows": True}},
)
test_an_empty_excerpt_differs = ports(
    f"show({TWO}, 'Sizes')",
    {f"show(DataFrame({TWO}, columns=['a', 'b'])[:0].head(), 'Sizes')": "differ"},
)
