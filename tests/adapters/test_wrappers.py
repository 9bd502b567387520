import pytest
from sklearn.compose import make_column_transformer
from sklearn.linear_model import LinearRegression, Ridge
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from pyport import assert_parity, compare
from pyport.adapters.reading import form_of

TRAIN = "caret::train(mpg ~ wt + hp, mtcars, 'lm', trControl = caret::trainControl('none'){})"
WORKFLOW = "parsnip::fit(workflows::workflow({}, parsnip::linear_reg()), mtcars)"
RECIPE = "recipes::recipe(mpg ~ wt + hp, mtcars)"


def test_pipeline_that_makes_dummies(models_r, check):
    cars = models_r.eval("mtcars")
    dummies = make_column_transformer(
        (OneHotEncoder(drop="first"), ["cyl"]), remainder="passthrough"
    )
    right, wrong = (
        make_pipeline(dummies, last).fit(cars[["cyl", "wt"]], cars.mpg)
        for last in (LinearRegression(), Ridge())
    )
    in_r = models_r.eval("lm(mpg ~ wt + factor(cyl), mtcars)")
    check(in_r, right, wrong, "coefficients", "coefficients")


def test_coefficients_of_scaled_features_are_not_held_to_others(models_r):
    cars = models_r.eval("mtcars")
    scaled = make_pipeline(StandardScaler(), LinearRegression()).fit(cars[["wt"]], cars.mpg)
    assert [*form_of(scaled).fields] == ["preprocessed_coefficients"]


def test_best_of_a_search(models_r, check):
    cars = models_r.eval("mtcars")
    right, wrong = (
        GridSearchCV(Ridge(), {"alpha": alphas}).fit(cars[["wt"]], cars.mpg)
        for alphas in ([0, 1e4], [1e4])
    )
    check(models_r.eval("lm(mpg ~ wt, mtcars)"), right, wrong, "coefficients", "coefficients")


def test_a_pipeline_is_shown_as_it_was_fitted_then(shown):
    python = shown("""
        from sklearn.impute import SimpleImputer
        from sklearn.linear_model import LinearRegression
        from sklearn.pipeline import make_pipeline
        pipeline = make_pipeline(SimpleImputer(), LinearRegression())
        for slope in (2, 3):
            print(pipeline.fit([[0], [1]], [1, 1 + slope]))
    """)
    first, second = (fit.fields["coefficients"] for fit in python.values("print"))
    assert_parity([first, second], [[1, 2], [1, 3]])


@pytest.mark.heavy
@pytest.mark.parametrize(
    "code",
    [
        TRAIN.format(""),
        "parsnip::fit(parsnip::linear_reg(), mpg ~ wt + hp, mtcars)",
        WORKFLOW.format(RECIPE),
    ],
)
def test_fits_in_r(heavy_r, check, code):
    cars, in_r = heavy_r.eval("mtcars"), heavy_r.eval(code)
    right, wrong = (fit.fit(cars[["wt", "hp"]], cars.mpg) for fit in (LinearRegression(), Ridge()))
    check(in_r, right, wrong, "coefficients", "coefficients")
    assert form_of(in_r).outcome == "mpg"


@pytest.mark.heavy
@pytest.mark.parametrize(
    "code",
    [TRAIN.format(", preProcess = 'scale'"), WORKFLOW.format(f"recipes::step_scale({RECIPE}, wt)")],
)
def test_preprocessed_fits_in_r(heavy_r, code):
    assert {"coefficients", "std_errors"}.isdisjoint(form_of(heavy_r.eval(code)).fields)


@pytest.mark.heavy
def test_confusion_matrix(heavy_r):
    in_r = form_of(heavy_r.eval("caret::confusionMatrix(factor(mtcars$am), factor(mtcars$vs))"))
    table, overall, _ = in_r.children
    assert compare(table, heavy_r.eval("unclass(table(mtcars$am, mtcars$vs))"))
    assert overall.vector.values[0] == heavy_r.eval("mean(mtcars$am == mtcars$vs)")
