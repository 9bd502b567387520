"""Variables that go by one name: when they are compared, and when the name means two things."""

import pytest
from sketches import finding, matched, ports, verdicts

from pyport.errors import ConfigError

test_by_name = ports(
    "mean_x = mean(x)",
    {
        "mean_x = sum(x) / 6": "ok",
        "mean_x = median(x)": "differ",
        "meanX = median(y)": "differ",
        "mean_x = mean(x) * (1 + 2e-8)": "differ",
        "mean_x = None; n = len(x)": "differ python-only",
        "mean_x = 'six'; x": "differ",
        "mean_x = sqrt(x)": "differ",
        "mean_x = mean(y); other = mean(x)": "partial python-only",
        "def main(): mean_x = median(x)": "differ",
        "meanX = mean(x); MeanX = median(x)": "ok python-only",
    },
)
test_swapped_names_differ = ports(
    "low = x.min() * y.min(); high = x.max() * y.max(); show(high - low)",
    {
        "high = x.min() * y.min(); low = x.max() * y.max(); show(abs(high - low))": "differ differ ok",
        "low = x.max() * y.max(); high = x.max() * y.max()": "differ",
    },
)
test_a_name_for_two_things_is_given_up = ports(
    "res = mean(x); spread = std(x)",
    {
        "centre = mean(x); res = std(x)": "ok ok",
        "centre = mean(x); res = sqrt(x); spread = std(x)": "ok partial python-only",
        "centre = mean(x); res = 'done'; spread = std(x)": "ok ok",
        "centre = median(x); res = sqrt(x); spread = std(x)": "differ ok python-only",
        "centre = median(x); res = std(x)": "differ ok",
        "centre = mean(x); res = var(x); spread = std(x)": "ok partial python-only",
    },
)
test_a_wrong_pick_from_right_values_differs = ports(
    "both = array([mean(x), std(x)]); spread = std(x); best = both[0]",
    {
        "both = array([mean(x), std(x)]); spread = std(x); mid = mean(x); best = both[1]": "differ ok",
        "both = array([mean(x), std(x)]); spread = std(x); mid = mean(x); best = float(both[1])": "differ ok",
    },
)
test_a_step_under_rs_name_is_vouched_for_by_what_is_made_of_it = ports(
    "v = var(x); s = sqrt(v)",
    {
        "w = var(x); v = w * 6; s = sqrt(v / 6)": "ok",
        "w = var(x); v = w * 6; u = v / 24; k = u * 2; s = sqrt(k * 2)": "ok",
        "w = var(x); v = w * 6; s = sqrt(w)": "differ ok",
        "w = var(x); v = w * 6; s = sqrt(v)": "differ",
        "v = var(x) * 6; s = sqrt(v / 6)": "differ ok",
        "def main(): v = var(x) * 6; s = sqrt(v / 6)": "differ ok",
        "def main(): v = var(x) * 6; s = std(x)": "differ ok",
    },
)
test_a_temporary_of_a_loop = ports(
    "part = sqrt(x)",
    {
        "roots = sqrt(x)\nfor i in [1, 2]: part = log(x[i:])": "partial python-only",
        "roots = sqrt(x)\nfor i in [1, 2]: part = log(x + i)": "partial python-only",
        "roots = sqrt(x); part = log(x[2:])": "partial python-only",
        "for i in [1, 2]: part = log(x[i:])": "differ",
    },
)
test_the_same_numbers_in_another_order_differ = ports(
    "z = sqrt(x)",
    {
        "z = sqrt(x)[::-1]": "differ",
        "w = sqrt(x); z = w[::-1]": "differ",
        "w = sqrt(x); z = DataFrame({'a': w[::-1], 'b': log(x)})": "differ",
    },
)

BASE = "t = d.assign(ratio=d.gain / d.dose"
test_working_columns = ports(
    f"{BASE})",
    {
        f"{BASE}, work=log(d.dose))": "ok",
        f"{BASE} * 2, work=log(d.dose))": "differ",
        "t = d.assign(share=d.gain / d.dose * 2)": "partial",
        "t = d.assign(share=d.gain / d.dose)": "ok",
        "t = d.assign(dose=d.dose + 0)": "partial",
    },
)
test_rs_working_column_needs_a_result_that_agrees = ports(
    f"{BASE}); top = t.ratio.mean()",
    {
        "t = d.assign(dose=d.dose + 0); top = (t.gain / t.dose).mean()": "ok",
        "t = d.assign(dose=d.dose + 0); top = (t.gain * t.dose).mean()": "differ",
    },
)


@pytest.mark.parametrize(("r", "python"), [("", ", work=log(d.dose)"), (", work=d.dose * 1", "")])
def test_a_column_with_a_rule_is_no_working_column(r, python):
    programs = f"{BASE}{r})", f"{BASE}{python})"
    assert "work" in finding("t", *programs).result.uncompared[0]
    assert verdicts(*programs, tolerances={"t.work": 0.1}) == "differ"


GROUPED = "t = group_by(d).assign(dose=sqrt(d.dose))"
TURNED = "[::-1].reset_index(drop=True)"
test_a_library_may_order_groups_as_it_likes = ports(
    GROUPED,
    {
        GROUPED + TURNED: "ok",
        GROUPED + ".sort_values('gain', ignore_index=True)": "ok",
        GROUPED + TURNED + ".assign(gain=d.gain)": "differ",
        GROUPED + TURNED + "[:2]": "differ",
    },
)
test_rows_that_both_programs_sort_keep_their_order = ports(
    GROUPED + ".sort_values('gain', ignore_index=True)",
    {GROUPED + ".sort_values('dose', ignore_index=True)": "differ"},
)
test_other_rows_keep_their_order = ports(f"{BASE})", {f"{BASE}){TURNED}": "differ"})
test_only_a_last_variable_is_taken_as_rounded_for_display = ports(
    "m = std(x); n = len(x)",
    {
        "m = round(std(x), 2); n = len(x)": "ok ok",
        "m = round(std(x), 2); show(m); n = len(x)": "ok ok",
        "m = round(std(x), 2) + 0.01; n = len(x)": "differ ok",
        "m = round(std(x), 2); n = int(m * 3.4)": "differ ok",
    },
)
test_a_fit_against_what_is_no_fit = ports(
    "fit = lm(y, x)",
    {
        "fit = lm(y, x)": "ok",
        "fit = lm(y, x, 1.1)": "differ",
        "fit = lm(y, x).coefficients": "partial",
        "fit = DataFrame({'coef': lm(y, x).coefficients * 2})": "differ",
        "fit = lm(y, x).coefficients.to_numpy()": "partial",
        "fit = sqrt(x)": "uncompared",
        "fit = Opaque('a pipeline'); x; y": "uncompared",
    },
)
test_a_librarys_object_against_the_users_own = ports(
    "out = library(par=mean(x), value=std(x))",
    {
        "out = {'par': mean(x), 'value': std(x)}": "ok",
        "out = {'par': mean(x), 'value': var(x)}": "differ",
        "out = {'par': mean(x)}": "differ",
        "out = library(par=mean(x), value=var(x))": "differ",
        "out = library(par=mean(x), fun=var(x))": "differ",
        "out = {'a': median(x), 'b': var(x)}": "uncompared",
        "out = [median(x), 'converged']": "uncompared",
        "out = array([median(x), var(x)])": "uncompared",
    },
)
test_an_interval_with_named_ends_is_a_vector_of_two = ports(
    "ci = array([mean(x), std(x)])",
    {
        "ci = library(low=mean(x), high=std(x))": "ok",
        "ci = library(low=mean(x), high=var(x))": "differ",
        "ci = library(low=median(x), mid=1.5, high=var(x))": "uncompared",
    },
)
test_lists_without_names = ports(
    "out = library(mean(x), sqrt(x))", {"out = [median(x), log(x)]": "differ"}
)
test_the_variable_of_a_loop_is_no_result = ports(
    "for i in [1, 2, 3]: last = x[i - 1] / 7", {"for i in [0, 1, 2]: last = x[i] / 7": "ok"}
)


@pytest.mark.parametrize("options", [{"only": ("i",)}, {"map": {"i": "i"}}], ids=str)
def test_the_variable_of_a_loop_is_compared_if_the_user_asks(options):
    assert verdicts("for i in [1, 2, 3]: x", "for i in [0, 1, 2]: x", **options) == "differ"


@pytest.mark.parametrize(
    "options",
    [{"only": ("res",)}, {"map": {"res": "res"}}, {"tolerances": {"res": 1e-3}}],
    ids=str,
)
def test_a_name_that_the_user_speaks_of_is_never_given_up(options):
    programs = "res = mean(x); spread = std(x)", "centre = mean(x); res = std(x)"
    assert "differ" in verdicts(*programs, **options)
    assert verdicts(*programs) == "ok ok"


def test_ambiguous_names_can_be_settled():
    programs = "mean_x = mean(x); n = len(x)", "meanX = median(x); MeanX = std(x); n = len(x)"
    assert verdicts(*programs, only=("n",)) == "ignored ok"
    assert verdicts(*programs, ignore=("MeanX",)) == "differ ok"
    assert verdicts(*programs, map={"mean_x": "MeanX"}) == "differ ok python-only"
    with pytest.raises(ConfigError, match="the same Python variable"):
        matched(*programs, map={"mean_x": "n", "n": "n"})


test_a_small_count_under_another_name = ports(
    "n = sum(x > 4); spread = std(x)", {"size = sum(x > 4); n = std(x)": "ok ok"}
)
test_the_rows_of_a_table_are_a_count = ports(
    "n = len(d); spread = std(x)", {"d; n = std(x)": "ok r-only"}
)
test_a_vector_is_held_only_in_its_own_order = ports(
    "z = sqrt(x); logs = log(y)",
    {
        "w = sqrt(x); z = log(y)": "ok ok",
        "w = sqrt(x)[::-1]; z = log(y)": "differ ok",
    },
)


test_a_fit_is_held_by_its_estimates = ports(
    "fit = lm(y, x); other = lm(x, y)",
    {
        "first = lm(y, x); fit = lm(x, y)": "ok ok",
        "first = lm(y, x, 1.1); fit = lm(x, y)": "differ ok",
        "first = lm(y, x); lm(x, y / 2).coefficients; fit = lm(x, y / 2)": "differ ok",
    },
)
test_a_row_of_numbers_without_its_keys_keeps_its_order = ports(
    "out = {'a': mean(x), 'b': std(x)}; top = sum([*out.values()])",
    {"out = [std(x), mean(x), None][:2]; top = sum(out)": "differ ok"},
)
test_the_right_value_under_another_name_leaves_a_wrong_namesake_in_doubt = ports(
    "std(x); best = mean(x)", {"centre = mean(x); best = std(x)": "partial"}
)
test_columns_that_changed_places_are_no_working_columns = ports(
    f"{BASE}, work=log(d.dose))",
    {f"{BASE}, other=d.dose / 7).rename(columns={{'dose': 'gain', 'gain': 'dose'}})": "differ"},
)
test_the_columns_that_stay_keep_their_names = ports(
    f"{BASE})",
    {
        f"{BASE}, work=log(d.dose)).set_axis(['site', 'gain', 'dose', 'ratio', 'w'], axis=1)": "differ"
    },
)
test_a_value_that_cannot_be_read_is_no_difference = ports(
    "s = Opaque('an R socket'); x", {"s = std(x)": "uncompared"}
)
test_a_number_against_a_fit_is_not_compared = ports(
    "fit = sqrt(x); y", {"fit = lm(y, x)": "uncompared"}
)

test_an_r_object_against_the_list_of_its_components = ports(
    "out = Fitted(about={'components': library(dev=mean(x))}, deviance=mean(x))",
    {"out = {'dev': mean(x)}": "ok", "out = {'dev': median(x)}": "differ"},
)
test_estimates_and_their_covariance_against_a_fit = ports(
    "fit = Fitted(coefficients=x[:2] / 7, std_errors=y[:2])",
    {"fit = (x[:2] / 7, np.diag(y[:2] ** 2))": "ok", "fit = (x[:2] / 7, np.diag(y[:2]))": "differ"},
)
OTHER = "Fitted(coefficients=sqrt(x{}), a=mean(x), b=std(x), c=mean(y))"
test_a_fit_is_not_held_by_its_other_fields = ports(
    f"fit = lm(y, x); other = {OTHER.format('')}",
    {f"first = lm(y, x); fit = {OTHER.format(' * 2')}": "differ ok"},
)
test_a_grouping_long_before_frees_no_order = ports(
    f"{BASE})",
    {
        f"t = group_by(d); {'t = t.copy(); ' * 11}t = t.assign(ratio=t.gain / t.dose){TURNED}": "differ"
    },
)

test_having_had_rs_values_does_not_excuse_ending_with_some_of_them = ports(
    "z = sqrt(x)", {"z = sqrt(x)[1:]": "differ", "z = sqrt(x)[:-2]": "differ"}
)


def test_a_setting_of_rs_is_not_a_computed_number_of_its_name():
    r, port = "p = 0.19; show(exp(x / p))", "p = std(y); show(p / 7); show(sum(y) ** {})"
    assert "differ" not in verdicts(r, port.format(0.19))
    assert "differ" in verdicts(r, port.format(0.91))
