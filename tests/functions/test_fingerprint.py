from hypothesis import strategies as st

from pyport.functions.fingerprint import fingerprint


def counts(most):
    @st.composite
    def strategy(draw):
        return draw(st.integers(0, most))

    return st.lists(strategy())


def test_a_strategy_is_known_by_its_bounds_and_its_code():
    assert fingerprint(counts(5)) == fingerprint(counts(5)) != fingerprint(counts(6))
    assert fingerprint(st.integers(0, 50)) != fingerprint(st.integers(-50, 50))


def test_drawing_from_it_changes_nothing():
    used = counts(5)
    used.validate()
    assert not used.is_empty
    assert fingerprint(used) == fingerprint(counts(5))
