"""Normalise what two libraries may choose freely in a fit, before results are paired."""

from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import Tolerance
from pyport.matching.canonical.convergence import with_slack
from pyport.matching.canonical.methods import with_methods_handed_on
from pyport.matching.canonical.orientation import with_clusters_of, with_same_signs
from pyport.matching.canonical.p_values import with_p_value_errors
from pyport.matching.canonical.pairs import agreeing_fits
from pyport.matching.canonical.robust import with_robust_errors_apart
from pyport.matching.canonical.rounded import with_rounded_tables_of_fits
from pyport.matching.canonical.terms import without_own_terms
from pyport.matching.canonical.tidy_tests import with_tests_of_tables
from pyport.trace.model import Trace


def canonical(traces: Sides[Trace], tolerance: Tolerance) -> Sides[Trace]:
    r, python = traces.map(with_tests_of_tables).map(with_rounded_tables_of_fits)
    r, python = with_same_signs(with_methods_handed_on(r), python)
    python = with_p_value_errors(with_clusters_of(python, r))
    r, python = with_robust_errors_apart(r, python)
    pairs = agreeing_fits(r, python, tolerance)
    if tolerance.to_convergence:
        r = with_slack(r, python, pairs)
    return Sides(*without_own_terms(r, python, pairs))
