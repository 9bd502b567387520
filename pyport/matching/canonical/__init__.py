"""Settle what two libraries may choose freely in a fit, before results are paired.

`adapters/equivalences` says what that is. This stage finds the values that it reaches.
"""

from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import Tolerance
from pyport.matching.canonical.convergence import with_slack
from pyport.matching.canonical.handing_on import (
    with_methods_handed_on,
    with_p_value_errors,
    with_rounded_tables_of_fits,
    with_tests_of_tables,
)
from pyport.matching.canonical.orientation import with_same_clusters, with_same_signs
from pyport.matching.canonical.pairs import agreeing_fits
from pyport.matching.canonical.robust import with_robust_errors_apart
from pyport.matching.canonical.terms import without_own_terms
from pyport.trace.model import Trace


def canonical(traces: Sides[Trace], tolerance: Tolerance) -> Sides[Trace]:
    r, python = traces.map(with_tests_of_tables).map(with_rounded_tables_of_fits)
    traces = Sides(with_methods_handed_on(r), with_p_value_errors(python))
    traces = with_robust_errors_apart(with_same_clusters(with_same_signs(traces)))
    pairs = agreeing_fits(traces, tolerance)
    return without_own_terms(
        with_slack(traces, pairs) if tolerance.to_convergence else traces, pairs
    )
