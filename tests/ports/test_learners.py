import numpy as np
from sklearn.model_selection import GridSearchCV, KFold
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from pyport import ports
from pyport.suite import data


def expected_failures(estimator):
    if not isinstance(estimator, ports.WeightedNaiveBayes):
        return {}
    return {
        "check_sample_weight_equivalence_on_dense_data": (
            "weights are relative, not counts: the variance is corrected by n / (n - 1) with n "
            "the class's rows, so repeating a row is not the same as doubling its weight"
        )
    }


@parametrize_with_checks(
    [
        ports.WeightedNaiveBayes(),
        ports.LocallyWeightedRegressor(),
        ports.LocallyWeightedRegressor("loo", degree=2, candidates=(1.0, 5.0)),
        ports.LocallyWeightedClassifier(),
        ports.LocallyWeightedClassifier("loo", candidates=(1.0, 5.0)),
    ],
    expected_failed_checks=expected_failures,
)
def test_scikit_learn_conventions(estimator, check):
    check(estimator)


def test_in_a_pipeline_under_a_grid_search():
    cosine = data.cosine()
    pipeline = make_pipeline(StandardScaler(), ports.LocallyWeightedRegressor())
    grid = {"locallyweightedregressor__bandwidth": [0.1, 10.0]}
    search = GridSearchCV(pipeline, grid, cv=KFold(5, shuffle=True, random_state=0))
    assert list(search.fit(cosine[["x"]], cosine["y"]).best_params_.values()) == [0.1]


def test_a_fit_keeps_its_own_copy_of_the_data():
    x, y = np.arange(6.0)[:, None], np.arange(6.0)
    regressor = ports.LocallyWeightedRegressor().fit(x, y)
    x[:], y[:] = 0, 0
    np.testing.assert_allclose(regressor.predict([[2.5]]), 2.5)
