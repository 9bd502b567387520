"""Where the tutorial's functions fail. tests/suite/test_original.py covers where they answer."""

import numpy as np
import pandas as pd
import pytest

from pyport import assert_parity, ports
from pyport.suite.cases.references import iris

TWO_CLASSES = [-1.0, 0, 1, 9, 10, 11], ["low"] * 3 + ["high"] * 3


def test_one_feature_and_one_row_of_new_data(r):
    x, y = TWO_CLASSES
    in_r = r.eval(
        "c(predict(e1071::naiveBayes(data.frame(x), y), data.frame(x = 4.9), type = 'raw'))",
        x=x,
        y=pd.Categorical(y, ["low", "high"]),
    )
    posteriors = ports.predict_weighted_naive_bayes(ports.weighted_naive_bayes(x, y), 4.9)
    assert list(posteriors.columns) == ["low", "high"]
    assert_parity(posteriors.to_numpy()[0], in_r)


def test_a_missing_feature_is_skipped_as_in_e1071(r):
    x, y = iris(r)
    new = x[::20].reset_index(drop=True).mask(np.eye(8, 4, dtype=bool))
    new.iloc[-1] = np.nan
    in_r = r.eval("unname(predict(e1071::naiveBayes(x, y), new, type = 'raw'))", x=x, y=y, new=new)
    posteriors = ports.predict_weighted_naive_bayes(ports.weighted_naive_bayes(x, y), new)
    assert_parity(posteriors.to_numpy(), in_r)


def test_a_class_without_weight_is_impossible():
    x, y, w = [0.0, 1, 5, 6, 8, 10], list("aabbcc"), [1, 1, 0, 0, 1, 1]
    expected = ports.weighted_naive_bayes(x[:2] + x[4:], list("aacc"))
    expected = ports.predict_weighted_naive_bayes(expected, [5.5]).assign(b=0.0)[list("abc")]
    model = ports.weighted_naive_bayes(x, y, w)
    assert_parity(ports.predict_weighted_naive_bayes(model, [5.5]), expected)
    estimator = ports.WeightedNaiveBayes().fit(np.c_[x], y, w)
    assert_parity(estimator.predict_proba([[5.5]]), expected.to_numpy())


def test_a_class_of_one_row_is_an_error():
    with pytest.raises(ValueError, match="class 'b' of y_train"):
        ports.weighted_naive_bayes([1, 2, 3], list("aab"))


def test_a_single_class_is_certain():
    model = ports.weighted_naive_bayes([1, 2, 3], [7, 7, 7])
    assert list(ports.predict_weighted_naive_bayes(model, [0, 5])[7]) == [1, 1]


def test_columns_in_another_order_warn():
    x = pd.DataFrame({"a": TWO_CLASSES[0], "b": [1, 2, 4] * 2})
    model = ports.weighted_naive_bayes(x, TWO_CLASSES[1])
    with pytest.warns(RuntimeWarning, match="another order"):
        ports.predict_weighted_naive_bayes(model, x[["b", "a"]])


def test_the_estimator_is_free_of_the_tutorials_floor():
    x, y = TWO_CLASSES
    model = ports.weighted_naive_bayes(x, y)
    assert list(ports.predict_weighted_naive_bayes(model, [40], type="pred")) == ["low"]
    estimator = ports.WeightedNaiveBayes().fit(np.c_[x], y)
    assert list(estimator.predict([[40], [1e6], [-1e6]])) == ["high", "high", "low"]
    # With both sds 1, the log odds are ((x - 10)^2 - x^2) / 2.
    assert estimator.predict_log_proba([[40]])[0, 1] == pytest.approx(-350, rel=1e-12)


@pytest.mark.filterwarnings("error")
def test_the_estimator_takes_constant_features_and_lone_rows():
    x = np.array([[0, 0.1, 1], [1, 0.1, 1], [9, 0.1, 2], [10, 0.1, 3], [20, 0.1, 5]])
    estimator = ports.WeightedNaiveBayes().fit(x, list("aabbc"), [0.3, 0.7, 1, 2, 1])
    assert list(estimator.predict(x)) == list("aabbc")
    np.testing.assert_allclose(estimator.predict_proba([[1e300, 7, -1e300]]).sum(), 1)


def test_thousands_of_features_do_not_underflow(reference):
    x = np.random.default_rng(0).normal(size=(40, 3000))
    y = ["a", "b"] * 20
    in_r = reference.eval("naive_bayes_log_posteriors(fit_naive_bayes(x, y), x + 1)", x=x, y=y)
    logs = ports.WeightedNaiveBayes().fit(x, y).predict_log_proba(x + 1)
    assert_parity(np.diff(logs)[:, 0], np.diff(in_r)[:, 0])
