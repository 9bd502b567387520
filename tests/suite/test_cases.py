import pytest

from pyport.recording.names import unused_recordings
from pyport.report.wording import details
from pyport.suite import runner
from pyport.suite.case import Case
from pyport.suite.cases import CASES


@pytest.mark.parametrize("case", CASES, ids=lambda case: case.name)
def test_case_agrees_with_live_r_and_its_recording_has_not_drifted(case, verifier):
    (row,) = runner.run_cases([case], verifier).rows
    assert row.verdict == "ok", "\n".join(details(row))
    assert row.against("R") or row.against("published")


@pytest.fixture(scope="module")
def verifier():
    with runner.suite_pool(None, "verify") as pool:
        yield pool


def test_no_recording_is_left_over():
    assert unused_recordings(runner.RECORDINGS, [runner.recording_of(case) for case in CASES]) == []


def test_case_that_compares_nothing_is_an_error(r):
    assert runner.run_case(Case("empty", "", lambda r: iter(())), r).verdict == "error"
