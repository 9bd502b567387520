"""Python calls that look like R's and are not. The cases are model-written."""

import shutil
from pathlib import Path

import pytest
from planting import entry_points, planted

IDIOMS = sorted(Path(__file__).parent.glob("idioms/*"))
# Of the causes that show in the numbers, these are the ones that hold.
CAUSES = {"model_aic": "aic-parameters", "robust_outlier_score": "mad-constant"}


@pytest.mark.parametrize(
    "source",
    [
        pytest.param(s, id=s.name, marks=[pytest.mark.heavy] * (at % 28 > 0))
        for at, s in enumerate(IDIOMS)
    ],
)
def test_mistake_is_fixed_and_no_wrong_cause_is_named(source, cli, tmp_path, analysts_r):
    shutil.copytree(source, tmp_path, dirs_exist_ok=True)
    *scripts, (mistake,) = entry_points(source)
    assert cli("compare", *scripts, "--r", analysts_r, "--mode", "record").status == 0
    planted(tmp_path / scripts[1], mistake)
    run = cli("compare", *scripts, "--mode", "replay")
    assert run.status == 1
    assert (run.json["first_difference"]["cause"] or {}).get("id") == CAUSES.get(source.name)
    # The budget is in seconds, and a test must not depend on the machine's speed.
    run = cli("compare", *scripts, "--mode", "replay", "--fix", "--search", "120")
    assert (run.status, len(run.json["diffs"])) == (0, 1), run.text
