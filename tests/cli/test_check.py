from pathlib import Path

from pyport import ports
from pyport.suite.cases import CASES


def test_replay_needs_no_r_and_shows_all_three_references(cli, no_r):
    cache = no_r()
    run = cli("check", "--mode", "replay", "--html", "r.html")
    assert (run.status, run.json["agree"], run.json["schema"]) == (0, True, 1), run.text
    assert list(run.rows) == [case.name for case in CASES]
    assert all(f"against {name}" in run.text for name in ("R", "statsmodels", "published"))
    assert Path("r.html").read_text().count("<img") >= 5
    assert list(cache.iterdir()) == []


def test_wrong_port_exits_1(cli, monkeypatch):
    right = ports.wtd_var
    monkeypatch.setattr(
        ports, "wtd_var", lambda *given, **named: right(*given, **named) * 1.0000001
    )
    run = cli("check", "--mode", "replay", "weighted-moments")
    assert (run.status, run.json["agree"]) == (1, False), run.text


def test_unknown_case_or_missing_recording_exits_2(cli):
    assert cli("check", "no-such-case").status == 2
    run = cli("check", CASES[0].name, "--mode", "replay", "--recordings", "elsewhere")
    assert run.status == 2
    assert "--mode record" in run.text


def test_list_names_every_case(cli):
    assert len(cli("check", "--list").text.splitlines()) == len(CASES)
