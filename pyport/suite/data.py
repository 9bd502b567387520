"""The tutorial's simulated data, as R draws it. `python -m pyport.suite.data` writes it anew."""

from pathlib import Path

import numpy as np
import pandas as pd

import pyport
from pyport.suite.case import FIXTURES, R_REFERENCE


def line() -> pd.DataFrame:
    """`x`, `noise`, `y` and the weights `w`."""
    return _read("line")


def cosine() -> pd.DataFrame:
    """`x`, `noise` and `y`."""
    return _read("cosine")


def _read(name: str) -> pd.DataFrame:
    # The parser of some versions of pandas can miss the last bit, and numpy's cannot.
    return pd.DataFrame(np.genfromtxt(FIXTURES / f"{name}.csv", delimiter=",", names=True))


def regenerate(r: "pyport.R", folder: Path) -> None:
    r.source(R_REFERENCE / "tutorial_data.R")
    for name, frame in r.call("tutorial_data").items():
        # pandas writes the shortest digits that read back as the same double.
        frame.to_csv(folder / f"{name}.csv", index=False, lineterminator="\n")


if __name__ == "__main__":
    with pyport.R() as session:
        regenerate(session, FIXTURES)
    print(f"Wrote line.csv and cosine.csv in {FIXTURES}")
