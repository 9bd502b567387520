"""Only a component changes its sign, and only a cluster its number."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sketches import Fitted

from pyport.adapters.reading import observed_form
from pyport.comparison.forms import CLUSTERING, COMPONENTS, Grid, Items, Table
from pyport.comparison.sides import Sides
from pyport.comparison.tables import columns_of, flat_table
from pyport.comparison.tolerance import Tolerance
from pyport.comparison.walk import agree
from pyport.matching.canonical.orientation import with_same_clusters, with_same_signs
from pyport.sources.site import Site, Syntax
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation, Trace
from pyport.values.vectors import Vector


def chain(*values, call=""):
    """Each value is computed from the one before. The first comes from `call`."""
    steps = []
    for at, value in enumerate(values):
        form = value.form if isinstance(value, Fitted) else observed_form(value)
        words = frozenset([] if at else [call])
        syntax, reads = Syntax(words=words, calls=words), (at - 1,) if at else ()
        steps.append(Observation(at, Site("a", at, at), Kind.STEP, "", form, reads, syntax))
    return Trace(tuple(steps), {})


def rounded(values, error):
    values = np.array(values)
    vector = Vector("double", values, display_error=np.full(values.shape, error))
    return Grid(vector, (None,) * values.ndim)


def pca(loadings, size=1.0, **details):
    return Fitted(COMPONENTS, details, std_dev=[size], loadings=np.array(loadings, float))


LOADINGS = np.array([[0.6, 0.5], [0.7, -0.4], [0.1, 0.8]])
SCORES = np.array([[2.0], [-3.0], [5.0], [-4.0]])


def signed(value, *fits):
    r = chain(*fits or [pca(LOADINGS, scores=SCORES)])
    return with_same_signs(Sides(r, chain(value)))[1][0].value.vector.values


@pytest.mark.parametrize(
    ("value", "signs"),
    [
        (LOADINGS * [1, -1], [1, -1]),
        (LOADINGS.T * [[-1], [1]], [[-1], [1]]),
        (-SCORES, -1),
        ([-0.6, -0.7], -1),
        ([-0.1, -0.6], -1),
        (-0.7, -1),
        (0.7, 1),
        ([-0.6, 0.7], 1),
        ([-0.6, -0.71], 1),
        ([-0.6000003, -0.7], -1),
        ([-0.600003, -0.7], 1),
        (-0.10000005, -1),
        (-0.1000005, 1),
        (rounded([-0.64, -0.66], 0.05), -1),
        (rounded([-0.66, -0.66], 0.05), 1),
        (rounded(-0.7001, 0.0005), -1),
        (rounded(-0.7, 0.05), 1),  # one of three loadings may well round to that
        ([-0.6, -0.7, -0.1, -0.6], 1),
        (-SCORES[:, 0], -1),
        ([-2, 3, -5, 4], 1),
        (-LOADINGS[:, :, None], 1),
        (np.empty(0), 1),
    ],
)
def test_only_what_is_a_component_turned_round_is_turned_back(value, signs):
    assert np.array_equal(signed(value), observed_form(value).vector.values * signs)


@pytest.mark.parametrize(("error", "expected"), [(0.0062, 5), (0.0063, -5)])
def test_a_lone_score_is_turned_if_its_chance_is_below_one_in_a_hundred(error, expected):
    """Four scores, each with twice the error, cover 8 * error of a range of 5."""
    assert signed(rounded(-5.0, error), pca([[1], [2], [5], [0]])) == expected


@pytest.mark.parametrize(("error", "expected"), [(0.001, 0.5), (0.002, -0.5)])
def test_equal_loadings_count_as_having_a_range_of_one(error, expected):
    assert signed(rounded(-0.5, error), pca([[0.5]] * 4)) == expected


@pytest.mark.parametrize(("count", "order"), [(2000, 1), (30, -1)])
def test_many_scores_are_turned_in_their_order_or_sorted(count, order):
    scores = np.arange(1.0, count)
    assert np.array_equal(signed(-scores[::order], pca(scores[:, None])), scores[::order])


@pytest.mark.parametrize(("count", "expected"), [(1000, 7), (1001, -7)])
def test_a_lone_number_is_not_sought_among_very_many_scores(count, expected):
    assert signed(-7.0, pca(np.arange(count)[:, None])) == expected


def test_a_component_in_its_place_goes_before_the_same_numbers_anywhere():
    fit = pca([[0.6], [-0.6], [0.3], [-0.3]])
    assert signed([-0.6, 0.6], fit).tolist() == [0.6, -0.6]
    assert signed([0.3, -0.6], fit).tolist() == [0.3, -0.6]
    assert signed(-0.6, fit) == -0.6


def test_the_components_of_each_fit_count_as_it_first_gave_them():
    fits = pca([[0.6], [0.8]]), pca([[-0.6], [-0.8]]), pca([[0.28], [0.96]], size=2.0)
    assert signed(-np.array([[0.6, 0.28], [0.8, 0.96]]), *fits).tolist() == [
        [0.6, 0.28],
        [0.8, 0.96],
    ]


@pytest.mark.parametrize(
    ("r_call", "python_call", "expected"),
    [("sign", "sign", -0.7), ("sign", "", 0.7), ("", "sign", 0.7)],
)
def test_signs_stay_only_where_both_programs_choose_them(r_call, python_call, expected):
    r, python = chain(pca(LOADINGS), -0.7, call=r_call), chain(-0.7, call=python_call)
    assert [t[-1].value.vector.values for t in with_same_signs(Sides(r, python))] == [expected] * 2


def test_what_r_chose_is_told_from_what_the_port_chose():
    r = chain(pca(LOADINGS), -0.7, -0.7)
    r = replace(
        r, observations=(r[0], r[1], replace(r[2], syntax=Syntax(calls=frozenset(["sign"]))))
    )
    r, _ = with_same_signs(Sides(r, chain(0, call="sign")))
    assert [r[at].value.vector.values for at in (1, 2)] == [0.7, -0.7]


def test_a_value_is_turned_as_it_was_before_rounding_too():
    python = chain(rounded([-0.6, -0.7], 0.05))
    python = Trace((replace(python[0], unrounded=observed_form([-0.6, -0.7])),), {})
    _, python = with_same_signs(Sides(chain(pca(LOADINGS)), python))
    assert python[0].unrounded.vector.values.tolist() == [0.6, 0.7]


# The port's clusters 0, 1 and 2 are R's 2, 3 and 1.
OURS, THEIRS = np.array([0, 1, 2, 0, 1, 2]), np.array([2, 3, 1, 2, 3, 1])


def renumbered(ours, theirs, *later, call="fit_predict", r_call="cutree", in_r=()):
    python = chain(ours, *later, call=call)
    return with_same_clusters(Sides(chain(theirs, *in_r, call=r_call), python)).python[-1].value


@pytest.mark.parametrize(
    "call", ["fcluster", "cut_tree", "fit_predict", "labels_", "kmeans2", "vq"]
)
def test_clusters_get_rs_numbers_whatever_found_them(call):
    assert np.array_equal(renumbered(OURS, THEIRS, call=call).vector.values, THEIRS)


@pytest.mark.parametrize("calls", [{"call": "digitize"}, {"r_call": "cut"}])
def test_groups_that_are_no_clusters_keep_their_numbers(calls):
    assert np.array_equal(renumbered(OURS, THEIRS, **calls).vector.values, OURS)


@pytest.mark.parametrize(
    ("ours", "theirs", "is_changed"),
    [
        (OURS, pd.Categorical(THEIRS, [3, 1, 2]), True),
        (OURS, pd.Categorical([*"bcabca"]), False),
        (OURS, THEIRS * 1.0, False),
        (OURS, [2, 3, 1, 2, 1, 3], False),
        (OURS, THEIRS[:3], False),
        (OURS[:5], THEIRS[:5], False),  # so small that they are alike by chance
        ([0, 0], [1, 1], False),
        ([0, 0, 1, 1], [2, 2, 1, 1], True),
        ([*range(100)] * 2, [*range(1, 101)] * 2, True),
        ([*range(101)] * 2, [*range(1, 102)] * 2, False),
    ],
)
def test_clusters_are_rs_only_if_they_have_the_same_members(ours, theirs, is_changed):
    assert renumbered(ours, theirs).vector.values.tolist() == [*(theirs if is_changed else ours)]


def test_a_column_that_both_programs_have_does_not_hide_the_clusters_beside_it():
    sex = [1, 1, 1, 2, 2, 2]
    ours, theirs = (pd.DataFrame({"sex": sex, "cluster": own}) for own in (OURS, THEIRS))
    assert [c.strings for c in columns_of(renumbered(ours, theirs))] == [[*"111222"], [*"231231"]]


def test_what_has_rs_numbers_is_not_renumbered_again():
    fit = Fitted(CLUSTERING, clusters=OURS + 1)
    sizes = pd.Series([10.5, 11.5, 12.5], [0, 1, 2])
    found = renumbered(fit, THEIRS, fit, sizes)
    assert contents(found) == [["1", "2", "3"], ["12.5", "10.5", "11.5"]]


def contents(form):
    return [column.strings for column in flat_table(form).columns]


def table(*columns, rows=None, names=None):
    """Built as it is given: the reader of frames takes some labels for columns."""
    rows, names = (None if labels is None else pd.Index(labels) for labels in (rows, names))
    return Table([*map(observed_form, columns)], names, rows, len(columns[0]))


OWN, IN_R = [7.5, 8.5, 9.5], [9.5, 7.5, 8.5]  # for each cluster, in the port's order and in R's
LATER = {
    "counted from 1": (OURS + 1, [THEIRS]),
    "counted from 2": (OURS + 2, [OURS + 2]),
    "the first two": (OURS[:2], [THEIRS[:2]]),
    "one number": ([0], [[0]]),
    "measurements that happen to be equal": (OURS * 1.0, [OURS]),
    "in a dict": ({"k": OURS}, [THEIRS]),
    "as labels": (pd.Series([4, 5, 6], [0, 1, 2]), [[1, 2, 3], [6, 4, 5]]),
    "as labels from 1": (pd.Series([4, 5, 6], [1, 2, 3]), [[1, 2, 3], [6, 4, 5]]),
    "other labels": (pd.Series([4, 5, 6], [2, 3, 4]), [[2, 3, 4], [4, 5, 6]]),
    "as the labels of a table": (table([4, 5, 6], rows=[0, 1, 2]), [[1, 2, 3], [6, 4, 5]]),
    "in their order": (OWN, [IN_R]),
    "to six digits": ([7.500001, 8.5, 9.5], [[9.5, 7.500001, 8.5]]),
    "but not to five": ([7.5001, 8.5, 9.5], [[7.5001, 8.5, 9.5]]),
    "as rounded": (rounded([7.54, 8.5, 9.5], 0.05), [[9.5, 7.54, 8.5]]),
    "three other numbers": ([4, 5, 6], [[4, 5, 6]]),
    "four numbers": ([*OWN, 1], [[*OWN, 1]]),
    "words": ([*"abc"], [[*"abc"]]),
    "in a table": (table([4, 5, 6], OWN), [[6, 4, 5], IN_R]),
    "as its first column": (table([0, 1, 2], [4, 5, 6], OWN), [[1, 2, 3], [6, 4, 5], IN_R]),
    "from 1, in any order": (table([2, 1, 3], OWN), [[1, 3, 2], IN_R]),
    "which are measurements": (table([0.0, 1.0, 2.0], OWN), [[2, 0, 1], IN_R]),
    "after a column of lists": (
        replace(table(OWN), columns=[Items([None] * 3), observed_form(OWN)]),
        [IN_R],
    ),
}


@pytest.mark.parametrize(("value", "expected"), LATER.values(), ids=LATER)
def test_what_is_computed_from_clusters_follows_their_new_numbers(value, expected):
    found = renumbered(OURS, THEIRS, value, in_r=[IN_R])
    assert contents(found) == [[*map(str, column)] for column in expected]


def test_a_table_with_a_row_for_each_cluster_then_agrees_with_rs():
    found = renumbered(OURS, THEIRS, table([0, 1, 2], OWN), in_r=[IN_R])
    assert agree(found, table([1, 2, 3], IN_R), Tolerance())


def test_clusters_as_headers_are_renumbered_where_they_stand():
    counts = np.array([[4, 5, 6], [7, 8, 9]])
    headers = pd.Index([0, 1, 2], name="group")
    for form in (Grid(Vector("integer", counts), (None, headers)), table(*counts.T, names=headers)):
        found = flat_table(renumbered(OURS, THEIRS, form)).columns
        assert {c.name: c.numbers.tolist() for c in found} == {
            "2": [4, 7],
            "3": [5, 8],
            "1": [6, 9],
        }


@pytest.mark.parametrize(("name", "expected"), [("group", "group"), (None, "cluster")])
def test_renumbered_labels_have_a_name_and_so_do_not_pass_for_row_numbers(name, expected):
    sizes = pd.Series([4, 5, 6], pd.Index([0, 1, 2], name=name))
    assert renumbered(OURS, THEIRS, sizes).labels[0].name == expected


TURN = np.array([[0.36, 0.48, -0.8], [-0.8, 0.6, 0.0], [0.48, 0.64, 0.6]])


def test_a_square_with_a_component_in_each_row_is_turned_upright():
    assert np.array_equal(signed(TURN.T * [[1], [-1], [1]], pca(TURN)), TURN)
    assert np.array_equal(signed(TURN.T * 2, pca(TURN)), TURN.T * 2)


@pytest.mark.parametrize(("call", "signs"), [("eigen", 1), ("svd", 1), ("solve", [1, -1, 1])])
def test_eigenvectors_have_either_sign(call, signs):
    python = with_same_signs(Sides(chain(TURN, call=call), chain(TURN * [1, -1, 1])))[1]
    assert np.array_equal(python[0].value.vector.values, TURN * signs)


def test_of_two_signs_in_r_the_first_counts_for_both_programs():
    r = chain(pca(TURN), -TURN, call="eigen")
    r = replace(r, observations=(r[0], replace(r[1], syntax=r[0].syntax)))
    r, python = with_same_signs(Sides(r, chain(TURN)))
    assert np.array_equal(r[1].value.vector.values, python[0].value.vector.values)
