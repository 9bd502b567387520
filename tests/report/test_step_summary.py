"""GitHub shows a step's summary only if it is under 1 MiB, and other commands write to it too."""

from dataclasses import replace

import pytest

from pyport.pipeline import compare_scripts
from pyport.report import markdown
from pyport.report.writing import write_report
from pyport.settings import Script, ScriptPair, Settings

MIB = 1024 * 1024


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    """A long one that agrees, and then a long one that has failed."""
    folder = tmp_path_factory.mktemp("summary")
    code = "\n".join(f"größe_{n} = {n}.25 ** 0.5" for n in range(40))
    scripts = [Script((folder / name,)) for name in ("a.R", "a.py")]
    for script in scripts:
        script.files[0].write_text(code)
    agreeing = compare_scripts(ScriptPair(*scripts), Settings(folder))
    assert agreeing.status == 0
    return [replace(agreeing, title="good"), replace(agreeing, title="bad", error="It stopped.")]


@pytest.fixture
def summary(tmp_path, monkeypatch):
    monkeypatch.setenv("GITHUB_STEP_SUMMARY", str(tmp_path / "summary"))
    monkeypatch.chdir(tmp_path)
    return tmp_path / "summary"


def test_reports_are_added_to_what_is_there(reports, summary):
    summary.write_text("Built in 3 s")
    inode, whole = summary.stat().st_ino, markdown.render(reports)
    for path in (summary, summary.relative_to(summary.parent)):
        write_report("markdown", path, reports)
    assert summary.read_text() == "\n\n".join(["Built in 3 s", whole, whole])
    assert summary.stat().st_ino == inode


def test_another_file_is_replaced(reports, summary):
    other = summary.with_name("other.md")
    other.write_text(markdown.render(reports[:1]))
    write_report("markdown", other, reports)
    assert other.read_text() == markdown.render(reports)


def test_what_is_there_counts_and_a_failure_is_kept_longest(reports, summary):
    before = "é" * ((MIB - len(markdown.render(reports).encode()) * 4 // 5) // 2)
    summary.write_text(before)
    write_report("markdown", summary, reports)
    assert summary.stat().st_size < MIB
    good, bad = summary.read_text().removeprefix(before).split("## bad")
    assert "Cut here" in good
    assert f"## bad{bad}".startswith(markdown.render(reports[1:]))
    assert "cut to fit" in bad


def test_any_room_holds_whole_lines(reports):
    whole = markdown.render(reports)
    for room in range(0, len(whole.encode()), 53):
        cut = markdown.render_within(reports, room)
        assert len(cut.encode()) <= room
        assert not cut or "cut to fit" in cut
        assert all(line.startswith("*") for line in {*cut.split("\n")} - {*whole.split("\n")})


def test_a_full_summary_is_left_alone(reports, summary, capsys):
    summary.write_text("x" * (MIB - 10))
    write_report("markdown", summary, reports)
    assert summary.stat().st_size == MIB - 10
    assert "summary is full" in capsys.readouterr().err
