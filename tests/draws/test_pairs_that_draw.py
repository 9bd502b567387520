"""The pairs in pairs.toml, as a user would compare them."""

import tomllib
from pathlib import Path

import pytest

PAIRS = tomllib.loads(Path(__file__).with_name("pairs.toml").read_text())
HEAD = "import numpy as np\nrng = np.random.default_rng(1)\n"
# For each commit: these with their mistakes, and those without.
LIGHT = {"dice"}
LIGHT_IF_FAITHFUL = {"distributions", "matrix_as_loop", "shuffle_cut_at_the_other_end"}


def each(names, light):
    marked = [pytest.param(n, marks=() if n in light else pytest.mark.heavy) for n in names]
    return pytest.mark.parametrize("name", marked)


@pytest.fixture
def compare(pair, analysts_r):
    def run(name, python, *options):
        r = f"set.seed(1)\n{PAIRS[name]['r']}\n"
        return pair(r, python, "--r", analysts_r, *options)

    return run


@each(PAIRS, LIGHT | LIGHT_IF_FAITHFUL)
def test_a_faithful_port_agrees_or_is_unchecked_with_the_reason(name, compare):
    run, reason = compare(name, HEAD + PAIRS[name]["python"]), PAIRS[name].get("unchecked")
    assert run.status == (3 if reason else 0), run.text
    assert (reason or "AGREE, given R's draws") in run.text


@each([name for name in PAIRS if "mistakes" in PAIRS[name]], LIGHT)
def test_each_mistake_differs_and_a_request_is_located_and_fixed(name, compare):
    code = HEAD + PAIRS[name]["python"]
    for number, (old, new, said, *fix) in enumerate(PAIRS[name]["mistakes"]):
        options = "--mode", "replay" if number else "record", "--search", len(fix)
        run = compare(name, code.replace(old, new), *options)
        assert run.status == 1, run.text
        assert said in run.text
        if said != "DIFFER":
            first = run.json["first_difference"]
            assert first["python_location"]["line"] == code[: code.index(old)].count("\n") + 1
            assert first["cause"]["id"] == "other-request"
        added = [line for line in run.text.splitlines() if line.startswith("  + ")]
        assert all(text in "".join(added) for text in fix), run.text
