"""How much noise a value is allowed, given how far it moved when the rounding changed."""

from dataclasses import replace

import pytest
from sketches import matched, traced, verdicts

from pyport.experiments.rounding import could_be_noise, is_about_zero, with_measured_noise

SHAPES = [
    "v = {}",
    "v = array([1.5, {}])",
    "v = DataFrame({{'n': [1], 'a': [{}]}})",
    "v = {{'a': 'text', 'b': [{}, [1.5]]}}",
    "v = Fitted(n_obs=6, details={{'more': 1.5}}, slope={})",
    "v = {} * 1j",
    "v = {}; show(round(v, 12), 'Total'); v = 1",
]


def agrees(program, r, reruns, python):
    trace = with_measured_noise(
        traced(program.format(r)), [traced(program.format(v)) for v in reruns]
    )
    return "differ" not in verdicts(trace, program.format(python))


@pytest.mark.parametrize("program", SHAPES)
def test_a_value_with_digits_gets_16_times_its_movement(program):
    reruns = [1.23e-5 - 1e-9, 1.23e-5 + 0.5e-9]
    assert agrees(program, 1.23e-5, reruns, 1.23e-5 + 15.9e-9)
    assert not agrees(program, 1.23e-5, reruns, 1.23e-5 + 16.1e-9)


@pytest.mark.parametrize(
    ("program", "r", "rerun", "limit"),
    [
        ("v = {}", 3.9e-12, 4.9e-12, 100e-12),  # it moves by a quarter of itself: all noise
        ("v = {}", 4.1e-12, 5.1e-12, 16e-12),
        ("v = {}", 1.23e-3, 1.23e-3 + 0.9e-7, 1e-7),  # a ten-millionth of 1 is the most
        ("k = 500.5; v = {} + 0 * k", 1.23e-3, 1.24e-3, 500.5e-7),  # or of what it came from
        ("k = [[500.5], 'a']; v = {} + 0 * k[0][0]", 1.23e-3, 1.24e-3, 500.5e-7),
        ("k = 500.5; v = {}", 1.23e-3, 1.23e-3 + 0.9e-7, 1e-7),
        ("k = 1e9; v = {} + 0 * k", 1.23, 1.2309, 1e-3),
        ("v = {}", 0.123, 0.123 + 1.1e-7, 0.123e-8),  # it moved further, so something tipped over
        ("v = {}", 0.123, 0.123, 0.123e-8),
        ("v = {}", 0.123, "nan", 0.123e-8),
        ("v = {}", 0.123, "'none'", 0.123e-8),
        ("v = {}", 0.123, "[0.123 + 1e-8]", 0.123e-8),
        ("v = {}", 0.123, "None", 0.123e-8),
        ("v = {}", 1.23e-12, 0, 123e-12),
    ],
)
def test_the_most_that_noise_excuses(program, r, rerun, limit):
    assert agrees(program, r, [rerun], r + 0.995 * limit)
    assert not agrees(program, r, [rerun], r + 1.005 * limit)


@pytest.mark.parametrize(
    ("value", "limit"),
    [(0.0, 6.25e-12), (63 * 2.0**-42, 6.25e-12), (65 * 2.0**-43, 0), (2.0**-35, 0), (1.23e-13, 0)],
)
def test_last_bits_that_did_not_move_share_in_their_neighbours_noise(value, limit):
    program, r, rerun = "v = array({})", [1.1e-12, value], [2.1e-12, value]
    assert agrees(program, r, [rerun], [1.1e-12, value + 0.995 * limit])
    assert not agrees(program, r, [rerun], [1.1e-12, value + 1.005 * limit + 1e-15])


def test_last_bits_that_did_move_keep_their_own_noise():
    program, r, rerun = "v = array({})", [1.1e-12, 2.0**-40], [2.1e-12, 2.0**-40 + 1e-15]
    assert agrees(program, r, [rerun], [1.1e-12, 2.0**-40 + 99.5e-15])
    assert not agrees(program, r, [rerun], [1.1e-12, 2.0**-40 + 100.5e-15])


@pytest.mark.parametrize(
    ("program", "r", "rerun"),
    [
        ("a = {}; v = 1.23e-9", 1.1e-9, 2.1e-9),
        ("v = {}; v = 1.23e-9", 1.1e-9, 2.1e-9),
        ("for a in {}: show(a * 1, 'v')", "[1.1e-9, 1.23e-9]", "[2.1e-9, 1.23e-9]"),
        ("v = [{}, [1.23e-9]]", [1.1e-9], "[2.1e-9], [2.1e-9]"),
        ("{}v = 1.23e-9", "", "v = 2.1e-9; "),
        ("{}v = 1.23e-9", "", "w = 2.1e-9 #"),
    ],
)
def test_the_movement_of_another_value_is_no_noise(program, r, rerun):
    trace = with_measured_noise(traced(program.format(r)), [traced(program.format(rerun))])
    assert "differ" in verdicts(trace, program.format(r).replace("1.23e-9", "1.24e-9"))


@pytest.mark.parametrize("steps", ["v = 1.23e-9 * k", "j = k * 1; v = 1.23e-9 * j"])
def test_the_movement_of_other_draws_is_no_noise(steps):
    first, rerun = (traced(f"k = drawn({k}); {steps}") for k in (1.5, 2.5))
    assert not with_measured_noise(first, [rerun]).observations[-1].value.vector.noise


def test_what_was_computed_from_the_same_draws_has_its_noise():
    assert agrees("k = drawn(1.5); v = {} * k", 1.1e-12, [2.1e-12], 3.1e-12)


def test_a_models_details_have_their_own_noise():
    program = "f = Fitted(n_obs=6.5, details={{'a': {}, 'b': 1.23e-9}})"
    trace = with_measured_noise(traced(program.format(1.1e-12)), [traced(program.format(2.1e-12))])
    noise = [float(part.vector.noise) for part in trace[0].value.details.values()]
    assert noise == pytest.approx([100e-12, 0], abs=1e-20)


@pytest.mark.parametrize(
    ("r", "python", "is_doubtful", "is_zero"),
    [
        ("v = 0.0", "v = 0.9e-7", True, True),
        ("v = 0.0", "v = 1.1e-7", False, True),
        ("v = 1e-9", "v = 1.11e-9", True, True),
        ("v = 1e-9", "v = 1.09e-9", True, False),
        ("k = 1e9; v = k * 0", "v = 0.9e-3", True, True),
        ("k = 1e9; v = k * 0", "v = 1.1e-3", False, True),
        ("v = 1", "v = 2", False, True),
        ("v = 1.5", "v = 1.5", False, False),
    ],
)
def test_what_is_worth_running_again_for(r, python, is_doubtful, is_zero):
    findings = [found for found in matched(r, python).findings if found.name == "v"]
    assert bool(could_be_noise(findings, traced(r))) is is_doubtful
    assert is_about_zero(findings[0]) is is_zero


def test_what_was_shown_rounded_is_still_judged_as_it_was_before():
    program = "v = {}; show(round(v, 1), 'Total'); v = 1"
    assert not agrees(program, 1.23, [1.23], 1.24)
    assert agrees(program, 1.1e-9, [2.1e-9], 5.1e-9)


def test_each_turn_of_a_loop_has_its_own_noise():
    program = "for a in {}: show(a * 1, 'v')"
    assert not agrees(program, [1.23e-9, 2.7e-9], [[1.23e-9, 2.7e-9]], [1.24e-9, 2.7e-9])


def test_a_variable_is_known_by_its_name_if_the_rerun_took_another_road():
    trace = with_measured_noise(traced("v = 1.1e-9"), [traced("v = 9.5; v = 2.1e-9")])
    assert verdicts(trace, "v = 5.1e-9") == "ok"


def test_a_large_number_beside_it_in_what_is_shown_gives_no_more_room():
    trace, rerun = (
        traced(f"a = {v}; show(array([500.5, a]), 'v'); a = 1") for v in (1.23, 1.2300001)
    )
    shown = replace(trace[2], reads=())
    trace = replace(trace, observations=(*trace.observations[:2], shown, trace[3]))
    assert with_measured_noise(trace, [rerun])[2].value.vector.noise.max() <= 1e-7
