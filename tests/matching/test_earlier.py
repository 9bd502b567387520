"""Which pairs of one data set are held to on another."""

from sketches import traced

from pyport.comparison.result import Verdict
from pyport.matching.candidates.earlier import Earlier, place_of
from pyport.matching.stages import match_traces

R = """
share = {}
for k in (1, 2):
    show(Fitted('test result', {{'expected': sqrt(x) * k * share}}, statistic=sum(y) * k, p_value=0.3171 / k))
"""
PORT = """
off = {}
for k in (1, 2):
    show(sum(y) * k * off, 'statistic'); show(0.3171 / k, 'p')
counts = array([sqrt(x[0]), sqrt(x[1]) * 2, 91.3, 17.9])
"""


def on_other_data(r, port):
    first = traced(R.format(1))
    pairs = match_traces(first, traced(PORT.format(1), "a.py")).pairs
    assert any(pair.sides.python.variable == "counts" for pair in pairs)
    earlier = Earlier(pairs, frozenset(place_of(step, first) for step in first.observations))
    findings = match_traces(traced(r), traced(port, "a.py"), earlier=earlier).findings
    return {finding.verdict for finding in findings if finding.r and finding.is_result}


def test_a_detail_that_a_cell_of_the_ports_only_happened_to_equal_is_let_go():
    assert on_other_data(R.format(1.1), PORT.format(1)) == {Verdict.OK}


def test_what_r_shows_is_not():
    assert Verdict.DIFFER in on_other_data(R.format(1), PORT.format(1.1))
