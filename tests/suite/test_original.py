"""The tutorial's own script, unmodified, is the judge of both the ports and their R side."""

import runpy
import tomllib
import warnings

import numpy as np
import pandas as pd
import pytest

from pyport import R, RRandom, RWarning, assert_parity, ports
from pyport.suite import data
from pyport.suite.case import R_REFERENCE
from pyport.suite.cases.references import iris

pytestmark = pytest.mark.shared


@pytest.fixture(scope="module")
def original(shared):
    """R after the script, which leaves its results in the global environment."""
    with R(packages=["e1071", "Hmisc", "ggplot2", "ggsci"], timeout=600) as session:
        with warnings.catch_warnings(action="ignore", category=RWarning):
            session.source(shared / "original" / "weighted_learning.R")
        # Kept apart, so that the global environment holds only what the script made.
        session.eval(
            "reference <- new.env(); for (file in files) sys.source(file, reference)",
            files=[str(path) for path in sorted(R_REFERENCE.glob("*.R"))],
        )
        yield session


@pytest.mark.heavy
def test_the_example_ends_with_the_values_of_the_script(original, pytestconfig, monkeypatch):
    folder = pytestconfig.rootpath / "examples" / "tutorial"
    monkeypatch.setattr("sys.argv", ["weighted_learning.py"])
    python = runpy.run_path(str(folder / "weighted_learning.py"))
    mapped = tomllib.loads((folder / "pyproject.toml").read_text())["tool"]["pyport"]["map"]
    same = {name: name for name in original.eval("ls()") if name in python}
    assert {"x", "y", "w", "n", "grid"} <= same.keys()
    for in_r, in_python in (same | mapped).items():
        if in_r.startswith("model_"):
            assert_parity(python[in_python], original.eval(in_r), rtol=1e-10)
            continue
        expected = original.eval("as.double(get(name))", name=in_r)
        ours = np.asarray(python[in_python], dtype=float).ravel("F")
        # Single svm replicates come close to 0, so they are held to an absolute 1e-9.
        tolerance = {"rtol": 0, "atol": 1e-9} if in_r == "coefs" else {"rtol": 1e-10}
        assert_parity({in_r: ours}, {in_r: np.atleast_1d(expected)}, **tolerance)


@pytest.mark.heavy
def test_the_r_side_gives_the_values_of_the_script(original):
    pairs = original.eval(
        """local({
            set.seed(1)
            line <- simulate_line()
            weights <- simulate_weights(line$x, line$y)
            design <- cbind(1, line$x)
            lm_replicates <- bootstrap_lm(line$x, line$y, weights, n_boot)
            svm_replicates <- bootstrap_svm(line$x, line$y, weights, n_boot)
            cosine <- simulate_cosine()
            list(
                x = list(line$x, X[, 2]),
                noise = list(line$noise, eps),
                weights = list(weights, model_lm_agirlikli$weights),
                lm = list(fit_line(line$x, line$y), katsayilar_lm_agirliksiz),
                weighted = list(fit_line(line$x, line$y, weights), katsayilar_lm_agirlikli),
                solve = list(solve_by_hand(design, line$y), c(katsayilar_elle_agirliksiz)),
                solve2 = list(solve_by_hand(design, line$y, weights), c(katsayilar_elle_agirlikli)),
                lm_mean = list(colMeans(lm_replicates), katsayilar_lm_agirlikli_bootsrap),
                svm = list(fit_svm_line(line$x, line$y), katsayilar_svm_agirliksiz),
                svm_replicates = list(svm_replicates, coefs),
                cosine = list(cosine, data.frame(x, noise = err, y)),
                kernel = list(kernel_weights(x_query, cosine$x, 1), w)
            )
        }, new.env(parent = reference))"""
    )
    ours, theirs = ({name: pair[side] for name, pair in pairs.items()} for side in (0, 1))
    assert_parity(ours, theirs, rtol=1e-13)


def test_the_fixtures_hold_the_data_of_the_script(original):
    line = "data.frame(x = X[, 2], noise = eps, y = model_lm_agirlikli$model$y, w = weights)"
    in_r = original.eval(f"local({{weights <- model_lm_agirlikli$weights; {line}}})")
    assert_parity(data.line(), in_r, exact=True)
    assert_parity(data.cosine(), original.eval("data.frame(x, noise = err, y)"), exact=True)


def naive_bayes_problems():
    draw = np.random.default_rng(0)
    y, w = list("bca" * 10), draw.uniform(0, 2, 30)
    x = draw.normal(size=(30, 3)) + np.arange(30)[:, None] % 3
    gaps = np.where(draw.random(x.shape) < 0.1, np.nan, x)
    wide = draw.normal(size=(30, 25))
    unit = np.array([[-1.0, 0, 1, 9, 10, 11], [-1, 0, 1, -1, 0, 1]]).T
    tail = np.column_stack([np.linspace(36, 50, 3000), np.zeros(3000)])
    constant = np.column_stack([x[:, 0], np.where(np.arange(30) % 3, 0.1, x[:, 1]), np.ones(30)])
    return {
        "weighted": (x, y, w, x + 0.3),
        "zero weights": (x, y, w * (np.arange(30) > 4), x),
        "numbered classes": (x, [3, 1, 2] * 10, w, x),
        "missing values": (gaps, y, w, x),
        "floor and subnormal densities": (unit, list("aaabbb"), np.ones(6), tail),
        "infinite values": (x, y, w, np.where(np.eye(3), np.inf, x[:3])),
        "random fallback": (wide, y, w, wide * np.geomspace(1, 1000, 30)[:, None]),
        "products that dip below the range": (wide * 1e-9, y, w, wide * 9e-9),
        "overflow": (wide * 1e-14, y, w, wide * 1e-14),
        "constant features": (constant, y, w, np.vstack([constant, x])),
    }


def assert_same_naive_bayes(original, x, y, w, new):
    in_r = original.eval(
        """local({
            fit <- weighted_naive_bayes
            environment(fit) <- list2env(list(y = labels))  # it reads its classes from a global y
            model <- fit(train, labels, row_weights)
            seeded <- function(prediction) { set.seed(7); unname(prediction) }
            ours <- reference$fit_naive_bayes(train, labels, row_weights)
            list(
                model = list(
                    unname(model$priors), do.call(rbind, model$means), do.call(rbind, model$stds)
                ),
                prob = seeded(predict_weighted_naive_bayes(model, new)),
                pred = as.character(seeded(predict_weighted_naive_bayes(model, new, "pred"))),
                reference_model = unname(lapply(ours, unname)),
                reference_prob = seeded(reference$predict_naive_bayes(ours, new))
            )
        })""",
        train=x,
        labels=y,
        row_weights=w,
        new=new,
    )
    model = ports.weighted_naive_bayes(x, y, w)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "every posterior underflows")
        prob = ports.predict_weighted_naive_bayes(model, new, rng=RRandom(7)).to_numpy()
        pred = ports.predict_weighted_naive_bayes(model, new, "pred", RRandom(7))
    for parts in ([model.priors, model.means, model.stds], in_r["reference_model"]):
        assert_parity([np.asarray(part) for part in parts], in_r["model"], rtol=1e-12)
    for posteriors in (prob, in_r["reference_prob"]):
        # Element by element, so that the tiniest posterior must have its ten digits too.
        np.testing.assert_allclose(posteriors, in_r["prob"], rtol=1e-10, atol=1e-320)
    assert list(pred.astype(str)) == list(in_r["pred"])


@pytest.mark.parametrize("problem", naive_bayes_problems())
def test_naive_bayes_follows_the_script(original, problem):
    assert_same_naive_bayes(original, *naive_bayes_problems()[problem])


def test_naive_bayes_follows_the_script_on_iris(original):
    x, y = iris(original)
    assert_same_naive_bayes(original, x, y, RRandom(1).runif(150), x)
    model = ports.weighted_naive_bayes(x, y)
    with_species = ports.predict_weighted_naive_bayes(model, x.assign(Species=y))
    pd.testing.assert_frame_equal(with_species, ports.predict_weighted_naive_bayes(model, x))
