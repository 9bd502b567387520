"""Which results go together, when several could."""

import pytest
from sketches import matched, ports, verdicts


@pytest.mark.parametrize(
    ("r", "python", "how"),
    [
        ("s = std(x)", "s = var(x)", "name"),
        ("a = std(x)", "b = var(x)", "map"),
        ("show(std(x), 'SD')", "show(std(x), 'SD')", "name"),
        ("show(std(x), 'SD')", "show(var(x), 'SD')", "name"),
        ("write('t.csv', sqrt(x))", "write('t.csv', log(x))", "name"),
        ("show(std(x))", "show(var(x) ** 0.5)", "value"),
        ("show(sqrt(x))", "show(x**0.5)", "value"),
        ("show(std(x))", "std(x)", "value"),
        ("show(sqrt(x))", "sqrt(x)", "value"),
        ("show(DataFrame({'u': sqrt(x), 'v': log(x)}))", "sqrt(x); log(x)", "value"),
        ("show(sum(x > 4))", "k = sum(x > 4) + 0; k", "value"),
        ("show(x[0] / 7)", "show(x[0] / 8)", "inputs"),
        ("show(sqrt(x))", "show(log(x))", None),
    ],
)
def test_every_pair_says_how_it_was_made(r, python, how):
    findings = matched(r, python, map={"a": "b"} if how == "map" else {}).findings
    assert [f.paired_by for f in findings if f.r and f.name != "x"] == [how]


@pytest.mark.parametrize(
    ("names", "ports_names"),
    [
        (("a/t.csv", "b/t.csv"), ("a/t.csv", "b/t.csv")),
        (("a/t.csv", "a/t.tsv"), ("b/t.csv", "b/t.tsv")),
        (("t_r.csv", "u_r.csv"), ("t_py.csv", "u_py.csv")),
        (("t.csv", "u.csv"), ("python_t.csv", "python_u.csv")),
        (("t.csv", "u.csv"), ("t-port.csv", "u-port.csv")),
        (("r.xlsx[t]", "r.xlsx[u]"), ("py.xlsx[t]", "py.xlsx[u]")),
        (("a/t_r.csv", "a/u_r.csv"), ("b/t_py.csv", "b/u_py.csv")),
        (("t.csv", "u_r.csv"), ("t.csv", "u.csv")),
    ],
)
def test_files_with_each_others_contents_differ(names, ports_names):
    r = "write({!r}, sqrt(x)); write({!r}, log(y))".format(*names)
    python = "write({!r}, log(y)); write({!r}, sqrt(x))".format(*ports_names)
    assert verdicts(r, python) == "differ differ"
    unrelated = "write({!r}, d); write({!r}, d)".format(*ports_names)
    assert {found.paired_by for found in matched(r, unrelated).findings if "." in found.name} == {
        "name"
    }


test_a_mapped_file_is_not_also_paired_by_its_name = ports(
    "write('t.csv', sqrt(x))",
    {"write('t.csv', log(y)); write('u.csv', sqrt(x))": "ok python-only"},
    map={"t.csv": "u.csv"},
)
test_a_mapped_variable_is_not_also_paired_by_its_name = ports(
    "a = mean(x); b = std(x)", {"b = mean(x); a = sqrt(y)": "ok python-only r-only"}, map={"a": "b"}
)
test_what_is_ignored_under_the_ports_name_stays_in_the_count = ports(
    "mean_x = mean(x); n = len(x)",
    {"meanX = median(x); n = len(x)": "ignored ok"},
    ignore=("meanX",),
)


def far_apart(first, second):
    """Two results that share no neighbour and no source, so that only their names pair them."""
    return f"{first}; show(mean(y)); show(std(y))", f"show(mean(y)); show(std(y)); {second}"


@pytest.mark.parametrize(
    ("r", "python", "is_paired"),
    [
        ("show(sqrt(2), 'mean', 'men')", "show(sqrt(3), 'mean', 'men')", True),
        ("show(len('ab'), 'N', None, 'Men')", "show(sqrt(3), 'N', None, 'Males')", True),
        ("show(sqrt(2), 'Mean age')", "show(sqrt(3), 'Mean dose')", False),
        ("show(len('ab'), 'Cases')", "show(sqrt(3), 'Cases')", True),
        ("show(sqrt(2), 'Dose')", "show(sqrt(arange(2, 6)), 'Dose')", False),
        ("show(sqrt(arange(5, 9)), 'Dose')", "show(log(arange(2, 6)), 'Dose')", True),
    ],
)
def test_words_alone_pair_only_results_of_one_shape(r, python, is_paired):
    assert ("differ" in verdicts(*far_apart(r, python))) is is_paired


test_the_same_words_go_before_a_chance_match = ports(
    "show(sum(x > 4), 'Cases'); show(sum(x > 6), 'Events'); show(std(x), 'SD')",
    {
        "show(sum(x > 5), 'Cases'); show(sum(x > 4)); show(sum(x > 6), 'Events'); show(std(x), 'SD')": "differ ok ok",
    },
)
test_the_same_words_under_headings_go_before_a_chance_match = ports(
    "show(sum(x > 4), 'n', None, 'Dose'); show(sum(y > 2), 'n', None, 'Gain')",
    {
        "show(sum(x > 4), 'n', None, 'Gain'); show(sum(y > 2), 'n', None, 'Dose')": "differ differ",
        "show(sum(y > 2), 'n', None, 'Gain'); show(sum(x > 4), 'n', None, 'Dose')": "ok ok",
    },
)
test_a_part_under_the_same_words_is_not_the_whole = ports(
    "show(DataFrame({'a': sqrt(x), 'b': log(x)}), 'Doses')",
    {"show(DataFrame({'a': sqrt(x)}), 'Doses'); show(DataFrame({'b': log(x) * 2}))": "differ"},
)
test_a_variable_with_a_working_column_vouches_for_no_other_value = ports(
    "t = DataFrame({'a': sqrt(x)}); show(mean(x)); show(exp(y)); show(mean(y))",
    {
        "t = DataFrame({'a': sqrt(x), 'w': log(y)}); show(mean(x)); show(t.w, 'Work'); show(mean(y))": "ok ok ok python-only r-only",
    },
)
test_a_wrong_variable_vouches_for_nothing = ports(
    "s = std(x); show(s * y, 'Scaled')", {"s = var(x); show(s * y, 'Scaled')": "differ differ"}
)
test_a_number_that_the_port_shows_and_r_only_keeps = ports(
    "std(x); sqrt(x); n = len(x)", {"show(std(x)); write('t.csv', sqrt(x)); n = len(x)": "ok"}
)
test_one_name_that_holds_anothers_value_is_no_swap = ports(
    "a = mean(x); b = std(x); c = var(y)",
    {"centre = mean(x); a = std(x); b = var(y)": "ok ok ok"},
)

PAIR = "DataFrame({'a': sqrt(x), 'b': log(y)})"
test_a_lacking_column_is_unchecked_unless_the_port_has_it_apart = ports(
    f"show({PAIR}.assign(c=exp(y)))",
    {f"show({PAIR}); show(exp(y))": "ok", f"show({PAIR}.head(3))": "partial", f"{PAIR}": "partial"},
)


@pytest.mark.parametrize("name", ["Roots", "Roots.c", "Own", "Own['c']"])
def test_a_lacking_column_that_is_known_stays_unchecked(name):
    programs = f"show({PAIR}.assign(c=exp(y)), 'Roots')", f"show({PAIR}, 'Own')"
    assert verdicts(*programs, known={name: "why"}) == "partial"
    assert verdicts(*programs, known={name: {"reason": "why", "max_diff": 9}}) != "ok"


def test_a_known_column_hides_no_difference_under_a_tighter_tolerance():
    programs = f"show({PAIR}.assign(c=exp(y)), 'Own')", f"show({PAIR} * (1 + 1e-9), 'Own')"
    assert verdicts(*programs, known={"Own.c": "why"}, tolerances={"Own.a": 1e-12}) == "differ"


@pytest.mark.parametrize("name", ["Roots", "a.py:4"])
def test_a_tighter_tolerance_reaches_columns_that_are_kept_apart(name):
    r, python = f"show({PAIR}, 'Roots')", "sqrt(x); log(y) * (1 + 1e-9)"
    assert verdicts(r, python) == "ok"
    assert verdicts(r, python, tolerances={name: 1e-12}) == "differ"


SCORE = "; show(f.r_squared * 7 + f.coefficients.iloc[0], 'Score')"
CURVE = "Fitted('survival curve', times=x, survival=1 / y{})"
test_a_fit_that_the_port_never_shows_is_compared_with_rs = ports(
    "show(lm(y, x, method={'ties': 'efron'}))",
    {
        f"f = lm(y, x, 1.1, method={{'ties': 'exact'}}){SCORE}": "differ python-only",
        f"f = lm(y, x, 1.1, terms=['a', 'b']){SCORE}": "differ python-only",
        "f = lm(y, x, 1.1); show(f.coefficients.iloc[0] * 0 + x, 'Data')": "differ",
        f"f = lm(arange(6) ** 2, arange(6)){SCORE}": "differ python-only",
    },
)


def test_each_lone_fit_or_curve_is_paired_however_much_else_is_shown():
    many = "for i in range(20): show(sqrt(i + 2.5))\n"
    r = f"{many}show(lm(y, x)); show({CURVE.format('')})"
    python = f"""{many}f = lm(y, x, 1.1); g = {CURVE.format("[1:]")}
show(f.r_squared * arange(9)); show(g.survival.sum() * arange(9))"""
    found = [f.python.name for f in matched(r, python).findings if f.result.differences]
    assert found == ["f", "g"]


ROW = "show(Series({'alpha': mean(x), 'beta': std(x), 'gamma': x[0] / 7}))"
test_numbers_against_the_cells_of_a_table = ports(
    ROW,
    {
        "show(mean(x)); show(std(x)); show(x[0] / 7)": "ok",
        "show(mean(x)); show(std(x)); show(x[0] / 8)": "differ",
        "show(mean(x) * 2); show(std(x) * 2); show(x[0] / 8)": "python-only python-only python-only r-only",
        "show(std(x), 'alpha'); show(mean(x), 'beta')": "differ",
        "show(mean(x), 'alpha'); show(mean(x), 'beta')": "differ",
        "show(x[0] / 8, 'gamma')": "differ",
        "show(mean(x)); show(std(x)); show(2.5)": "partial",
        "for v in [mean(x), std(x), x[0] / 8]: show(v * 1)": "differ",
    },
)
test_a_table_against_numbers = ports(
    "show(mean(x)); show(std(x)); show(x[0] / 8)", {ROW: "differ ok ok"}
)
GRID = "show(DataFrame({'mean': [mean(x), mean(y)], 'sd': [std(x), std(y)]}, ['dose', 'gain']))"
test_a_number_goes_to_the_cell_that_its_words_name = ports(
    GRID,
    {
        "show(std(y), 'SD', 'gain')": "partial",
        "show(std(x), 'SD', 'gain')": "differ",
        "show(mean(y), 'SD', 'gain')": "differ",
        "show(var(y), 'gain: standard deviation')": "differ",
        "show(mean(x), 'average', 'dose'); show(mean(x), 'average', 'gain')": "differ",
    },
)
HTEST = "Fitted('test result', statistic=mean(x) / {}, df=len(x) - 1.5, p_value=1 / sum(x * {}))"
test_numbers_against_a_test = ports(
    f"show({HTEST.format(7, 3)})",
    {
        "show(mean(x) / 7, 't ='); show(1 / sum(x * 3), 'p =')": "ok",
        "show(mean(x) / 7, 't ='); show(1 / sum(x * 4), 'p =')": "differ",
        "show(mean(x) / 7, 'p ='); show(1 / sum(x * 3), 't =')": "differ",
        "show(mean(x) / 8, 't ='); show(1 / sum(x * 4), 'p-value')": "differ",
        f"show({HTEST.format(8, 4)})": "differ",
        f"show({HTEST.format(8, 4)}.p_value)": "differ",
        f"t = {HTEST.format(8, 4)}; show(t.statistic * 1)": "differ",
    },
)
test_many_leftovers_pair_in_their_places = ports(
    "for i in range(51): show(sqrt(x[0] + i))",
    {"for i in range(51): show(sqrt(x[0] + i + 0.5))": "differ " * 51},
)
test_flags_that_the_port_had_on_the_way_excuse_no_others = ports(
    "show(x > 4)", {"x > 4; high = x > 5": "differ"}
)


@pytest.mark.parametrize(
    ("r", "python"),
    [
        ("k = sqrt(x); show(mean(k) / 7)", "k = sqrt(x); show(mean(k) / 8)"),
        (
            "t = DataFrame({'a': x}); show(sum(t.a) / 7)",
            "t = DataFrame({'a': x}).assign(w=log(x)); show(sum(t.a) / 8)",
        ),
    ],
)
def test_results_of_the_same_variables_pair_wherever_they_stand(r, python):
    assert "differ" in verdicts(*far_apart(r, python))


def test_a_tighter_tolerance_reaches_columns_that_are_variables():
    r, python = f"show({PAIR}, 'Roots')", "u = sqrt(x); v = log(y) * (1 + 1e-9)"
    assert "differ" in verdicts(r, python, tolerances={"Roots": 1e-12})


WITH_INTERVAL = (
    "Fitted('test result', statistic=mean(x) / 7, p_value=1 / sum(x),"
    " conf_low=mean(x) - std(x), conf_high=mean(x) + std(x))"
)
test_an_interval_of_the_ports_own_is_held_to_that_of_rs_test = ports(
    f"show({WITH_INTERVAL})",
    {
        f"show({WITH_INTERVAL}); show(mean(x) + array([-1, 1]) * std(x), '95% CI')": "ok",
        f"show({WITH_INTERVAL}); show(mean(x) + array([-2, 2]) * std(x), '95% CI')": "differ",
        f"show({WITH_INTERVAL}); show(mean(y) + array([-2, 2]) * std(y), '95% CI')": "ok python-only",
        f"show({WITH_INTERVAL}); show(array([x.min(), x.max()]), 'Range')": "ok python-only",
    },
)
test_a_step_with_other_columns_is_not_the_result_of_that_name = ports(
    "did = DataFrame({'estimate': d.dose * 2.1, 'se': d.gain / 3})",
    {
        "did = DataFrame({'age': d.dose + 1, 'rain': d.gain + 1}); show(sum(did.age * did.rain))": "python-only r-only",
        "did = DataFrame({'estimate': d.dose + 1, 'rain': d.gain + 1}); show(sum(did.rain))": "differ python-only",
    },
)
YEARS = "year = Series([@] * 3)[x > 4]; show(Opaque('a figure', year is year))"
test_a_step_may_keep_whole_numbers_as_text = ports(
    YEARS.replace("@", "'1849', '1854'"),
    {
        YEARS.replace("@", "1849, 1854"): "python-only uncompared",
        YEARS.replace("@", "1849, 1855"): "differ python-only uncompared",
    },
)
DIAGONAL = (
    "show(DataFrame({'x': [mean(x), nan, @(x)], 'y': [nan, mean(y), nan]}, ['a', 'b', 'c']), 'All')"
)
test_the_same_numbers_in_an_unknown_layout_are_no_difference = ports(
    "show(DataFrame({'a': [mean(x)], 'b': [mean(y)], 'c': [std(x)]}), 'All')",
    {DIAGONAL.replace("@", "std"): "python-only r-only", DIAGONAL.replace("@", "var"): "differ"},
)

SUMMARY = (
    "show(DataFrame({'mean': [mean(x) / 7, mean(y)], 'sd': [std(x), @(y)]}, ['x', 'y']), 'Summary')"
)
test_what_a_function_of_rs_has_rounded_is_no_difference = ports(
    "show(DataFrame({'mean': [0.866, 2.057], 'sd': [1.796, 0.962]}, ['x', 'y']).clip(x[0] * 0), 'Summary')",
    {SUMMARY.replace("@", "std"): "python-only r-only", SUMMARY.replace("@", "var"): "differ"},
)
test_what_is_computed_from_literals_pairs_by_them = ports(
    "show(mean(x)); show(np.log(18.6 / 15))",
    {
        "show(mean(x)); show(np.log(18.6 / 17))": "ok differ",
        "show(mean(x)); show(np.log(11.2 / 17))": "ok python-only r-only",
    },
)
test_tables_pair_by_a_column_that_both_programs_made = ports(
    "show(d.assign(band=d.dose // 2).head(3)); show(sum(x))",
    {
        "t = d.assign(band=d.dose // 3); t = x; show(sum(t))": "ok differ",
        "t = d.assign(half=d.dose // 3); t = x; show(sum(t))": "ok r-only",
    },
)
test_a_column_whose_namesake_is_text_stands_for_no_other = ports(
    "show(d[['site', 'dose']].assign(band=(d.dose // 2).astype(str)), 'Bands')",
    {"show(d[['site']].assign(band=d.dose // 2), 'Bands')": "partial python-only"},
)

SORTED = "t = d.assign(z=d.dose * 1.7).sort_values('dose'@); show(Opaque('a figure', t is t))"
test_steps_may_have_their_rows_in_another_order = ports(
    SORTED.replace("@", ""),
    {
        SORTED.replace("@", ", ascending=False"): "python-only uncompared",
        SORTED.replace("@", "").replace("1.7", "1.8"): "differ python-only uncompared",
    },
)
test_a_cell_of_any_table_does_not_stand_for_a_small_count = ports(
    "show(mean(x)); show(int(x.min()))",
    {"show(mean(x)); show(np.trunc(x[1:4]))": "ok python-only r-only"},
)

ROUNDED = "t = DataFrame({'mean': [0.866, 2.057], 'sd': [1.796, 0.962]}).clip(x[0] * 0)"
test_a_doubted_difference_is_no_agreement = ports(
    ROUNDED, {f"{ROUNDED}; t = t + 0.0004": "partial"}
)
test_a_tolerance_settles_what_seems_rounded = ports(
    ROUNDED,
    {"t = DataFrame({'mean': [mean(x) / 7, mean(y)], 'sd': [std(x), std(y)]})": "ok"},
    tolerances={"t": {"atol": 5e-4}},
)
BANDED = "d.assign(z=d.dose / 7, band=np.where(d.dose > 4, 'high', 'low'))"
test_a_column_of_words_that_the_port_lacks_is_unchecked = ports(
    f"show({BANDED})", {f"show({BANDED})": "ok", "show(d.assign(z=d.dose / 7))": "partial"}
)

MANY = "e = DataFrame({'age': arange(40) % 11 + 25, 'pay': sqrt(arange(40) + 2.0)}); "
SELECTED = MANY + "t = e[e.age @]; show(t.shape); t = e[e.pay > 3]; show(t)"
test_a_step_that_selects_by_the_same_constant_stands_for_rs_rows = ports(
    MANY + "show(e[e.age >= 33]); show(e[e.pay > 3])",
    {
        SELECTED.replace("@", ">= 33"): "ok ok python-only",
        SELECTED.replace("@", "> 33"): "differ ok python-only",
        SELECTED.replace("@", ">= 29"): "ok python-only r-only",
    },
)
test_one_number_of_the_ports_stands_for_two_ways_to_it = ports(
    "show(var(x)); show(mean((x - x.sum() / 6) ** 2))", {"show(var(x))": "ok ok"}
)
test_a_short_number_stands_for_only_one_of_two_statistics = ports(
    "v = array([1.5, 2.5, 3.5]); show(v.mean()); show(v.max() - 1)",
    {"v = array([1.5, 2.5, 3.5]); show(v.mean())": "ok r-only"},
)
PICKED = "t = d.filter(['site', 'dose']); "
test_a_table_of_chosen_columns_stands_for_rs_though_only_its_head_is_shown = ports(
    PICKED + "show(t)", {PICKED + "show(t.head(2))": "ok"}
)
