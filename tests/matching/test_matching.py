"""Matching is pure, so these build traces from small programs, with no R and no process."""

from dataclasses import dataclass, replace

import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st

from pyport.adapters.reading import observed_form
from pyport.comparison.result import DIFFERING, Verdict
from pyport.diagnosis.locating.roots import locate
from pyport.matching.stages import match_traces
from pyport.sources.site import Site, Syntax
from pyport.trace.kinds import Kind
from pyport.trace.model import Observation, Trace

DATA = {"x": [4.13, 5.67, 3.81, 7.29, 6.44, 9.02], "y": [1.37, 0.52, 2.96, 1.85, 3.41, 2.23]}
FUNCTIONS = {
    "mean": lambda a, b: np.mean(a * b),
    "sqrt": lambda a, b: np.sqrt(a + 2 * b),
    "log": lambda a, b: np.log(2 + a) * b,
    "sum": lambda a, b: np.sum(a) / (1 + b),
}


@dataclass(frozen=True)
class Line:
    name: str
    function: str
    reads: tuple[str, str]
    factor: float = 1.0  # anything else is a mistake


def traced(lines, shown, file, renamed=None, scope=""):
    """The data, then the lines, and then `shown` is printed with no labels."""
    observations, places, values = [], {}, {}

    def observe(kind, name, value, reads=(), calls=frozenset()):
        index, name = len(observations), (renamed or {}).get(name, name)
        site, syntax = Site(file, index + 1, index + 1), Syntax("", calls, calls)
        form, reads = observed_form(value), tuple(places[read] for read in reads)
        observations.append(Observation(index, site, kind, name, form, reads, syntax, scope=scope))
        return index

    for name, numbers in DATA.items():
        values[name] = np.array(numbers)
        places[name] = observe(Kind.ASSIGNED, name, values[name])
    for line in lines:
        value = FUNCTIONS[line.function](*(values[name] for name in line.reads)) * line.factor
        calls = frozenset([line.function])
        places[line.name] = observe(Kind.ASSIGNED, line.name, value, line.reads, calls)
        values[line.name] = value
    for name in shown:
        observe(Kind.SHOWN, name, values[name], [name])
    variables = {observations[at].name: at for at in places.values()}
    return Trace(tuple(observations), {} if scope else variables, variables if scope else {})


def verdicts(r, python):
    return {finding.verdict for finding in match_traces(r, python).findings}


@st.composite
def programs(draw):
    lines = []
    for number in range(draw(st.integers(1, 6))):
        names = st.sampled_from([*DATA, *(line.name for line in lines)])
        reads = draw(names), draw(names)
        lines.append(Line(f"v{number}", draw(st.sampled_from(sorted(FUNCTIONS))), reads))
    assume(len({(line.function, frozenset(line.reads)) for line in lines}) == len(lines))
    read = {name for line in lines for name in line.reads}
    return lines, [line.name for line in lines if line.name not in read]


def reordered(lines, random):
    """In any order in which each line comes after those that it reads."""
    done, rest = [], list(lines)
    while rest:
        known = {*DATA, *(line.name for line in done)}
        done.append(random.choice([line for line in rest if known.issuperset(line.reads)]))
        rest.remove(done[-1])
    return done


@given(programs(), st.data())
def test_names_order_and_main_never_change_the_verdict(program, data):
    lines, shown = program
    r = traced(lines, shown, "a.R")
    wrong = data.draw(st.sampled_from([None, *lines]))
    port = [replace(line, factor=1.07) if line is wrong else line for line in lines]
    names = [*DATA, *(line.name for line in lines)]
    renamed = dict(
        zip(names, ["ash", "birch", "cedar", "elm", "fir", "oak", "pine", "yew"], strict=False)
    )
    other_order = reordered(port, data.draw(st.randoms(use_true_random=False)))
    for python in (
        traced(port, shown, "a.py"),
        traced(port, shown, "a.py", renamed),
        traced(other_order, shown, "a.py"),
        traced(port, shown, "a.py", scope="main"),
        traced(other_order, shown, "a.py", renamed, "main"),
    ):
        found = verdicts(r, python)
        assert (not found.isdisjoint(DIFFERING)) == (wrong is not None)
        assert wrong or found - {Verdict.PYTHON_ONLY} == {Verdict.OK}


CHAIN = [Line("a", "sqrt", ("x", "y")), Line("b", "log", ("a", "y")), Line("c", "mean", ("b", "x"))]


def test_the_first_difference_is_the_step_whose_inputs_agree():
    port = [CHAIN[0], replace(CHAIN[1], factor=1.01), CHAIN[2]]
    python = traced(port, ["c"], "a.py", {"a": "root", "b": "scaled", "c": "total"})
    findings = locate(match_traces(traced(CHAIN, ["c"], "a.R"), python))
    (origin,) = [finding.origin for finding in findings if finding.origin]
    assert (origin.r.name, origin.python.name) == ("b", "scaled")


def test_having_held_the_right_number_does_not_excuse_showing_another():
    lines = [Line("a", "mean", ("x", "y")), Line("b", "mean", ("a", "x"))]
    assert Verdict.DIFFER in verdicts(traced(lines[:1], ["a"], "a.R"), traced(lines, ["b"], "a.py"))


def test_values_swapped_between_two_names_differ():
    lines = [Line("a", "mean", ("x", "y")), Line("b", "mean", ("x", "x"))]
    python = traced(lines, [], "a.py", {"a": "b", "b": "a"})
    assert Verdict.DIFFER in verdicts(traced(lines, [], "a.R"), python)
