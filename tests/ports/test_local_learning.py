import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from pyport import assert_parity, ports
from pyport.suite import data

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning")

X, Y = data.cosine()[["x", "y"]].to_numpy().T


@pytest.mark.parametrize("degree", [0, 1, 2])
@pytest.mark.parametrize("bandwidth", [0.001, 0.02, 0.05, 1e4])
def test_extreme_bandwidths(reference, degree, bandwidth):
    queries = np.concatenate([X[::9], X[:-1:9] + 0.03])
    in_r = reference.call("local_regression", X, Y, queries, bandwidth, degree)
    assert_parity(ports.lwr(X, Y, queries, bandwidth, degree), in_r)


@pytest.mark.parametrize("degree", [1, 2])
def test_collinear_and_binary_features_are_left_out_as_by_lm(reference, degree):
    x = np.column_stack([X, 2 * X, np.arange(100) % 2, np.ones(100)])
    in_r = reference.call("local_regression", x, Y, x[::10], 2.0, degree)
    assert_parity(ports.lwr(x, Y, x[::10], 2.0, degree), in_r)


@given(st.lists(st.floats(-10, 10), min_size=6, max_size=6), st.floats(0.5, 50))
def test_a_quadratic_is_reproduced(b, bandwidth):
    def surface(points):
        u, v = points.T
        return b[0] + b[1] * u + b[2] * v + b[3] * u * u + b[4] * u * v + b[5] * v * v

    x, queries = np.random.default_rng(0).normal(size=(2, 50, 2))
    fits = ports.lwr(x, surface(x), queries, bandwidth, degree=2)
    np.testing.assert_allclose(fits, surface(queries), atol=1e-9)


@pytest.mark.parametrize("unit", [1e-200, 1e-90, 1e90, 1e200])
def test_units_do_not_matter(unit):
    queries = np.array([-5, 0.3, 7])
    fits = ports.lwr(X * unit, Y, queries * unit, unit, degree=2)
    np.testing.assert_allclose(fits, ports.lwr(X, Y, queries, degree=2), rtol=1e-10)
    weights = ports.kernel_weights(-5 * unit, X * unit, unit)
    np.testing.assert_allclose(weights, ports.kernel_weights(-5, X), rtol=1e-10)


def test_a_large_offset_costs_no_digits():
    x = np.arange(100.0)
    fits = ports.lwr(x + 2**40, Y, x + 2**40, 4.0, degree=2)
    np.testing.assert_allclose(fits, ports.lwr(x, Y, x, 4.0, degree=2), rtol=1e-13)


@pytest.mark.parametrize("distance", [1e4, 1e10, 1e20, 1e300])
def test_far_queries_take_after_the_nearest_row(distance):
    queries = np.array([-distance, distance])
    for degree in (0, 1, 2):
        np.testing.assert_allclose(ports.lwr(X, Y, queries, degree=degree), Y[[0, -1]])
    classifier = ports.LocallyWeightedClassifier().fit(np.c_[X], np.where(X > 3, "right", "left"))
    np.testing.assert_array_equal(classifier.predict_proba(np.c_[queries]), np.eye(2))


def test_a_vanishing_bandwidth_gives_the_nearest_row():
    np.testing.assert_allclose(ports.lwr(X, Y, X + 0.01, bandwidth=1e-200), Y)
    classifier = ports.LocallyWeightedClassifier(1e-200).fit(np.c_[X], Y > 0)
    np.testing.assert_array_equal(classifier.predict(np.c_[X] + 0.01), Y > 0)


def test_shapes_follow_the_query():
    plane = pd.DataFrame({"a": X, "b": Y})
    assert isinstance(ports.lwr(X, Y, -5), float)
    assert isinstance(ports.lwr(plane, Y, [0, 1]), float)
    assert ports.lwr(X, Y, [-5]).shape == (1,)
    assert ports.kernel_weights(-5, X).shape == ports.kernel_weights([0, 1], plane).shape == (100,)
    assert ports.kernel_weights([-5, 0, 5], X).shape == (3, 100)
    swapped = ports.lwr(plane, Y, plane[["b", "a"]])
    np.testing.assert_array_equal(swapped, ports.lwr(plane, Y, plane))


def test_leave_one_out_across_blocks_and_isolated_rows(reference):
    draw = np.random.default_rng(1)
    x = np.append(draw.uniform(0, 6, 299), 500)
    y, candidates = np.cos(x) + draw.normal(0, 0.3, 300), np.array([0.01, 0.3, 2])
    choice = ports.select_bandwidth(x, y, candidates, degree=0)
    in_r = reference.call("regression_bandwidth", x, y, candidates, 0)
    assert_parity({"bandwidth": choice.bandwidth, "errors": choice.errors.to_numpy()}, in_r)


def test_the_default_candidates_bracket_the_best_bandwidth():
    choice = ports.select_bandwidth(X, Y)
    assert choice.errors.index[0] < choice.bandwidth < choice.errors.index[-1]
    assert np.std(ports.lwr(X, Y, X, "loo") - 2 * np.cos(X)) < 0.25  # the noise has sd 0.5
    regressor = ports.LocallyWeightedRegressor("loo").fit(np.c_[X], Y)
    assert regressor.bandwidth_ == choice.bandwidth
    np.testing.assert_array_equal(regressor.predict(np.c_[X]), ports.lwr(X, Y, X, "loo"))


@pytest.mark.parametrize("bandwidth", [0.3, np.array([0.5, 3.0])])
def test_the_classifier_in_clusters_far_from_their_class_mean(reference, bandwidth):
    draw = np.random.default_rng(2)
    x = draw.normal(size=(400, 2)) + 1000 * draw.integers(0, 2, (400, 1))
    y = ["a", "b"] * 200
    posteriors = ports.LocallyWeightedClassifier(bandwidth).fit(x, y).predict_proba(x[:30] + 0.1)
    assert_parity(posteriors, reference.call("local_classification", x, y, x[:30] + 0.1, bandwidth))


def test_the_classifier_separates_what_naive_bayes_cannot():
    train, test = np.random.default_rng(3).uniform(-2, 2, (2, 600, 2))
    y, truth = train.prod(axis=1) > 0, test.prod(axis=1) > 0
    assert ports.WeightedNaiveBayes().fit(train, y).score(test, truth) < 0.7
    assert ports.LocallyWeightedClassifier("loo").fit(train, y).score(test, truth) > 0.9
