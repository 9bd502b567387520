"""The freedoms of layout that a table has, and where each of them ends."""

from sketches import ports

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
