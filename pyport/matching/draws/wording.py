"""How two requests differ, in words."""

from pyport.comparison.sides import Sides
from pyport.trace.draws import CALLS, SEED, SIZE, Disparity

_NAMES = {
    ("normal", "location"): "mean",
    ("normal", "scale"): "sd",
    ("uniform", "location"): "minimum",
    ("uniform", "scale"): "width",
    ("exponential", "scale"): "mean",
}
_COUNTED = {SIZE: "{:,} values", CALLS: "{:,} times", "n": "one of {:,}", "folds": "{} folds"}
_STRATA = ("no strata", "by quantile", "by class", "by other classes")


def described(law: str, disparity: Disparity) -> Sides[str]:
    def side(value: float | str) -> str:
        aspect = disparity.aspect
        if isinstance(value, str):
            return value if aspect == SEED else f"{aspect}: {value}"
        if aspect == "replace":
            return "with replacement" if value else "without replacement"
        if aspect == "strata":
            return _STRATA[int(value)]
        if aspect in _COUNTED:
            return _COUNTED[aspect].format(int(value))
        return f"{_NAMES.get((law, aspect), aspect)} {value:.7g}"

    return Sides(side(disparity.r), side(disparity.python))
