"""Why a request for random numbers differs from R's."""

import math

from pyport.trace.draws import CALLS, SEED, SIZE, Disparity, Request

_PLAIN = {
    "strata": "The two do not keep the same classes in proportion.",
    "weights": "The two draw with different weights.",
    "folds": "The two make different numbers of folds.",
    SIZE: "The two draw different numbers of values.",
    CALLS: "The two draw different numbers of times.",
    SEED: "The generator is seeded again, so it repeats its values. Make one, and keep using it.",
}


def relation(disparity: Disparity) -> str:
    """How the port's value comes from R's: square, root, reciprocal, complement, or none."""
    r, python = disparity.r, disparity.python
    if isinstance(r, str) or isinstance(python, str):
        return ""
    known = {"square": (r * r, python), "root": (r, python * python), "reciprocal": (r * python, 1)}
    known["complement"] = (r + python, 1)
    return next((name for name, pair in known.items() if math.isclose(*pair, rel_tol=1e-6)), "")


def advice(request: Request) -> str:
    disparity = request.disparity
    assert disparity
    aspect, related = disparity.aspect, relation(disparity)
    if aspect == "replace":
        return f"R draws with{'' if disparity.r else 'out'} replacement, and the port does not."
    if aspect == "weights" and disparity.python == "none":
        return "R draws with weights, which the port leaves out."
    if aspect == "n" and disparity.python == float(disparity.r) - 1:
        return "The port has one value fewer to draw from. In numpy the upper bound is excluded."
    if aspect == "n":
        return "The two draw from different numbers of values."
    if request.law == "uniform":
        return "The two have different ranges. numpy takes both ends, and scipy a width."
    if aspect in ("scale", "sdlog") and related == "square":
        return "The port gives a variance where a standard deviation is wanted."
    if aspect == "scale" and related == "reciprocal":
        return "One gives a rate where the other gives a scale, which is 1 / rate."
    return _PLAIN.get(aspect, f"The two draw from different {request.law} distributions.")
