import numpy as np
import pandas as pd
import pytest

from pyport.suite.case import R_REFERENCE
from pyport.suite.data import line as read_line


@pytest.fixture
def reference(r):
    """R with the R side of every port loaded."""
    for path in sorted(R_REFERENCE.glob("*.R")):
        r.source(path)
    return r


@pytest.fixture
def line():
    """The tutorial's x, y and w."""
    return tuple(read_line()[["x", "y", "w"]].to_numpy().T)


@pytest.fixture(scope="session")
def mixed():
    """A column of every kind that a formula can meet."""
    draw, n = np.random.default_rng(0), 240
    sizes = ["small", "medium", "large", "huge", "vast"]
    frame = pd.DataFrame(
        {
            "y": draw.normal(5, 1, n),
            "x": draw.normal(size=n),
            "z.1": draw.uniform(1, 3, n),
            "text": draw.choice(["b", "A", "ç"], n),
            "f": pd.Categorical(draw.choice(["u", "v"], n), ["v", "unused", "u"]),
            "size": pd.Categorical(draw.choice(sizes, n), sizes, ordered=True),
            "flag": draw.random(n) > 0.5,
            "my var": draw.choice([1, 2, 100000], n),
            "dose": draw.choice([0.0001, 0.5, 1 / 3, 100000], n),
            "lambda": pd.array(draw.integers(1, 9, n), dtype="Int64"),
        }
    )
    frame.loc[:4, "x"] = np.nan
    frame.loc[7, "text"] = None
    frame.loc[9, "lambda"] = pd.NA
    return frame
