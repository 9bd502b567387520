"""The svm port under a scikit-learn whose private libsvm binding has changed."""

import sys
from types import SimpleNamespace

import numpy as np
import pytest
import sklearn.svm
from sklearn.svm import _libsvm

from pyport import assert_parity, ports
from pyport.ports.support_vectors import solver
from pyport.suite.cases.references import EACH_REPLICATE, iris
from pyport.suite.cases.support_vectors import KERNELS, describe


def fit_with_a_renamed_argument(x, y, *, problem_type=0):
    raise AssertionError("the port's arguments cannot get this far")


def fit_with_reordered_results(x, y, **options):
    support, vectors, per_class, dual_coefs, intercepts, *rest = _libsvm.fit(x, y, **options)
    return support, vectors, per_class, intercepts, dual_coefs, *rest


@pytest.fixture(params=[None, fit_with_a_renamed_argument, fit_with_reordered_results])
def changed_binding(request, monkeypatch):
    """SVC and SVR keep their own reference to the real binding, so they go on working."""
    if request.param is None:
        monkeypatch.delattr(sklearn.svm, "_libsvm")
        monkeypatch.setitem(sys.modules, "sklearn.svm._libsvm", None)
    else:
        binding = SimpleNamespace(fit=request.param, set_verbosity_wrap=_libsvm.set_verbosity_wrap)
        monkeypatch.setattr(sklearn.svm, "_libsvm", binding)
    solver._solver.cache_clear()
    yield
    solver._solver.cache_clear()


@pytest.mark.usefixtures("changed_binding")
class TestFallback:
    def test_fits_are_those_of_e1071(self, reference):
        measures, species = iris(reference)
        x, labels = measures.to_numpy(), species.array
        two_classes = labels[:49:-1].remove_unused_categories()
        for features, y in [
            (x[:, :3], x[:, 3]),
            (x[:, :1], x[:, 3]),
            (x, labels),
            (x[:49:-1], two_classes),
        ]:
            for kernel in KERNELS:
                options = {"kernel": kernel, "cost": 2.0, "epsilon": 0.2, "coef0": 0.5}
                in_r = reference.call("describe_svm", features, y, features[::9], **options)
                assert_parity(describe(ports.svm(features, y, **options), features[::9]), in_r)

    def test_a_bootstrap_is_rs(self, reference, line):
        reference.set_seed(1)
        in_r = reference.call("bootstrap_svm", *line, 20)
        assert_parity(ports.bootstrap_svm(*line, 20, 1).replicates, in_r, **EACH_REPLICATE)

    def test_no_support_vectors_is_still_explained(self):
        with pytest.raises(ValueError, match="no support vectors"):
            ports.svm([1, 2, 3, 4], [1, 1, 1.1, 1], scale=False)

    def test_numpys_global_stream_stays_where_it_was(self, line):
        before = np.random.get_state()
        ports.svm(*line[:2])
        np.testing.assert_equal(np.random.get_state(), before)


def test_the_installed_binding_is_used():
    assert solver._solver() is solver._with_binding
