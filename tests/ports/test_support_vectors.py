import numpy as np
import pandas as pd
import pytest

from pyport import assert_parity, ports
from pyport.suite.cases.references import iris
from pyport.suite.cases.support_vectors import KERNELS, describe


@pytest.mark.parametrize("kernel", KERNELS)
@pytest.mark.parametrize("classifying", [False, True])
def test_tied_data_takes_the_solver_down_the_same_path(reference, kernel, classifying):
    measures, species = iris(reference)
    draw = np.random.default_rng(0)
    for scale in [True, False] * 8:
        rows = draw.integers(0, 150, 150)
        x = measures.to_numpy()[rows, :3]
        y = species.array[rows] if classifying else measures.to_numpy()[rows, 3]
        options = {"kernel": kernel, "scale": scale, "gamma": 0.05}
        in_r = reference.call("describe_svm", x, y, x[:10], **options)
        assert_parity(describe(ports.svm(x, y, **options), x[:10]), in_r)


@pytest.mark.parametrize(
    "options",
    [
        {"cost": 10.0, "epsilon": 0.3, "tolerance": 1e-5},
        {"kernel": "polynomial", "degree": 5, "coef0": 1.0, "gamma": 0.2},
        {"kernel": "sigmoid", "coef0": -1.0},
        {"scale": [False, True]},
    ],
)
def test_options_are_those_of_e1071(reference, options):
    cars = reference.eval("mtcars")
    x, y = cars[["wt", "hp"]].to_numpy(), cars["mpg"].to_numpy()
    in_r = reference.call("describe_svm", x, y, x, **options)
    assert_parity(describe(ports.svm(x, y, **options), x), in_r)


@pytest.mark.parametrize("kernel", KERNELS)
def test_one_feature(reference, line, kernel):
    x, y, _ = line
    in_r = reference.call("describe_svm", x, y, x, kernel=kernel)
    assert_parity(describe(ports.svm(x, y, kernel=kernel), x), in_r)


def test_more_rows_than_the_kernel_matrix_is_made_for(reference):
    x = np.random.default_rng(1).normal(size=(4500, 2))
    y = pd.Categorical(np.where(x[:, 0] > x[:, 1] ** 2, "in", "out"))
    assert_parity(describe(ports.svm(x, y), x[:50]), reference.call("describe_svm", x, y, x[:50]))


def test_five_classes(reference):
    air = reference.eval("airquality")
    x, y = air[["Wind", "Temp"]].to_numpy(float), pd.Categorical(air["Month"].astype(str))
    assert_parity(describe(ports.svm(x, y), x), reference.call("describe_svm", x, y, x))


@pytest.mark.parametrize("step", [1, -1])
def test_a_hyperplane_is_positive_for_the_first_class(reference, step):
    measures, species = iris(reference)
    x, y = measures[50:][::step].reset_index(drop=True), species.array[50:][::step]
    fit = ports.svm(x, y, kernel="linear")
    assert_parity(fit.coefficients, reference.call("svm_coefficients", x, y))
    assert fit.classes[0] == y[0]


@pytest.mark.filterwarnings("ignore::pyport.RWarning")
def test_a_constant_column_turns_all_scaling_off(reference, line):
    x, y = pd.DataFrame({"x": line[0], "same": 0.1}), line[1]
    with pytest.warns(RuntimeWarning, match="constant column"):
        fit = ports.svm(x, y, kernel="linear")
    assert_parity(fit.coefficients, reference.call("svm_coefficients", x, y))


@pytest.mark.parametrize(
    ("y", "options"),
    [
        (list("aabb"), {}),
        ([True, True, False, False], {}),
        ([7, 7, 3, 3], {"type": "C-classification"}),
    ],
)
def test_labels_come_back_as_given(y, options):
    assert list(ports.svm([0, 1, 10, 11], y, **options).fitted_values) == y


def test_new_columns_are_matched_by_name(line):
    x = pd.DataFrame({"a": line[0], "b": line[2]})
    fit = ports.svm(x, line[1])
    np.testing.assert_array_equal(fit.predict(x[["b", "a"]].assign(c="text")), fit.fitted_values)


@pytest.mark.parametrize(
    ("y", "options", "complaint"),
    [
        (list("aaaa"), {}, "only one class"),
        ([1, 1, 1, 1], {}, "y is constant"),
        ([1, 1, 1.1, 1], {"scale": False}, "no support vectors"),
        ([1, 2, 3, 5], {}, "only with kernel='linear'"),
        (list("abca"), {"kernel": "linear"}, "two classes"),
    ],
)
def test_what_has_no_coefficients_says_why(y, options, complaint):
    with pytest.raises(ValueError, match=complaint):
        _ = ports.svm([1, 2, 3, 4], y, **options).coefficients
