"""What the cases share: tolerances, published values and real data."""

from decimal import Decimal
from typing import Any

import pandas as pd

from pyport import R
from pyport.suite.case import Check

EXACT = {"exact": True}
CLOSED_FORM = {"rtol": 1e-10}
EACH_REPLICATE = {"rtol": 0, "atol": 1e-9}


def published_line(coefficients: Any, intercept: str, slope: str) -> Check:
    """Hold a line to every digit that the tutorial prints: half a unit in the last place."""
    printed = {"intercept": Decimal(intercept), "slope": Decimal(slope)}
    tolerances = {
        name: {"rtol": 0, "atol": 0.5 * 10.0 ** int(value.as_tuple().exponent)}
        for name, value in printed.items()
    }
    return Check(
        "published",
        dict(zip(printed, coefficients, strict=True)),
        {name: float(value) for name, value in printed.items()},
        {"tolerances": tolerances},
    )


def dataset(r: R, name: str) -> pd.DataFrame:
    """A data frame that ships with R, without its row names."""
    return r.call("getExportedValue", "datasets", name).reset_index(drop=True)


def iris(r: R) -> tuple[pd.DataFrame, pd.Series]:
    flowers = dataset(r, "iris")
    return flowers.drop(columns="Species"), flowers["Species"]
