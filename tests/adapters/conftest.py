import planting
import pytest

from pyport import R, compare

# Beyond those that the migration cases load.
ADAPTED = ["betareg", "caret", "lfe", "marginaleffects", "margins", "modelsummary", "parsnip"]
ADAPTED += ["recipes", "stargazer", "texreg", "workflows", "xtable"]


@pytest.fixture(scope="session")
def models_r():
    with R(packages=planting.LIGHT_PACKAGES) as r:
        yield r


@pytest.fixture(scope="session")
def heavy_r():
    with R(packages=[*planting.packages(), *ADAPTED]) as r:
        yield r


@pytest.fixture
def check():
    """The faithful port must agree in these fields, and the mistaken one differ in `wrong`."""

    def run(in_r, faithful, mistaken, fields, wrong):
        result = compare(faithful, in_r, to_convergence=True)
        assert result.ok, str(result)
        for field in fields.split():
            # A tolerance for a path that was never compared is an error.
            compare(faithful, in_r, to_convergence=True, tolerances={field: {"strict_na": False}})
            assert not any(part.startswith(f".{field} ") for part in result.uncompared)
        differences = compare(mistaken, in_r, to_convergence=True).differences
        assert f".{wrong}" in [found.path for found in differences]

    return run
