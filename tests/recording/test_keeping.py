"""What a recorder was told comes back, and only for the same questions and the same files.

These test the keeping of answers and not R's numbers, so the answers are plain text.
"""

import json
from contextlib import nullcontext
from pathlib import Path

import numpy as np
import pytest

from pyport.errors import RCrash, RecordingError, RTimeout
from pyport.recording import store
from pyport.recording.names import recording_path, unused_recordings
from pyport.recording.player import Player
from pyport.recording.portable import Anchors
from pyport.recording.recorder import Recorder
from pyport.sources.digests import digest_of
from pyport.values.tree import Node, record, text

PROVENANCE = {"R": "4.5.3", "collation": "C"}


def texts(**fields):
    return record({name: text([value]) for name, value in fields.items()})


def code(words):
    return texts(op="eval", code=words)


def file_in(folder):
    return store.RecordingFile("test", folder / "r.json", Anchors({"root": folder}), "the cure")


def recorder_in(folder, answer="yes", reads=(), provenance=PROVENANCE):
    def ask(request, released, timeout):
        assert "op" in request.fields()
        if isinstance(answer, Exception):
            raise answer
        files = texts(**{str(path): digest_of(str(path)) for path in reads})
        fields = answer.fields() if isinstance(answer, Node) else {"value": text([answer])}
        return record({**fields, "files": files}), f"{released} {timeout}"

    return Recorder(file_in(folder), ask, provenance)


def player_in(folder, live=None, collation="C"):
    return Player(file_in(folder), collation, live, 1e-8)


def answers(backend, *codes, completed=True):
    replies = [backend.ask(code(words), [], None)[0] for words in codes]
    backend.finish(completed)
    return [reply.fields()["value"].data[0] for reply in replies if "value" in reply.fields()]


def test_answers_come_back_in_order(tmp_path):
    recorder = recorder_in(tmp_path, "first")
    assert recorder.ask(code("a"), [7], 5)[1] == "[7] 5"
    for name in "bc":
        recorder.add(code(name), texts(value=f"{tmp_path}/{name}"))
    recorder.finish(True)
    assert answers(player_in(tmp_path), *"abc") == ["first", f"{tmp_path}/b", f"{tmp_path}/c"]
    player = player_in(tmp_path)
    assert (player.provenance, len(player.calls)) == (PROVENANCE, 3)
    player.ask(code("a"), [], None)
    further = [call.reply.plain()["value"] for call in player.further_calls()]
    assert further == [[f"{tmp_path}/b"], [f"{tmp_path}/c"]]
    assert player.further_calls() == []
    player.finish(True)


@pytest.mark.parametrize(
    ("codes", "words"),
    [
        ("ac", r"at call 2 \(`eval 'c'`\), the R code has changed"),
        ("ba", "at call 1"),
        ("abb", "call 3 .* is not in it"),
        ("a", "it holds 2 calls, and 1 were made"),
    ],
)
def test_other_calls_are_stale(codes, words, tmp_path):
    answers(recorder_in(tmp_path), "a", "b")
    for live in (None, recorder_in(tmp_path)):
        with pytest.raises(RecordingError, match=f"is stale: {words}.*the cure"):
            answers(player_in(tmp_path, live), *codes)


def test_catching_the_error_does_not_make_a_stale_recording_pass(tmp_path):
    answers(recorder_in(tmp_path), "a", "b")
    player = player_in(tmp_path)
    for words in "xb":
        with pytest.raises(RecordingError, match="at call 1"):
            player.ask(code(words), [], None)
    with pytest.raises(RecordingError, match="at call 1"):
        player.finish(True)
    player.finish(False)


def test_no_recording_is_an_error_once_r_is_needed(tmp_path):
    answers(recorder_in(tmp_path))
    assert not file_in(tmp_path).path.exists()
    player = player_in(tmp_path)
    assert answers(player) == player.calls == player.further_calls() == []
    with pytest.raises(RecordingError, match="There is no recording of test"):
        answers(player, "a")


def test_another_collation_is_stale(tmp_path):
    answers(recorder_in(tmp_path), "sort(x)")
    with pytest.raises(RecordingError, match="the collation has changed"):
        answers(player_in(tmp_path, collation="en_US"), "sort(x)")


def test_each_file_that_r_read_is_watched_where_the_project_is_now(tmp_path):
    (before := tmp_path / "before").mkdir()
    for name in ("a.csv", "b.csv"):
        (before / name).write_text("1\n")
    reads = sorted(before.iterdir())
    answers(recorder_in(before, f"{before}/a.csv", reads), f"read('{before}/a.csv')")
    now = before.rename(tmp_path / "now")
    assert answers(player_in(now), f"read('{now}/a.csv')") == [f"{now}/a.csv"]
    (now / "b.csv").write_text("2\n")
    with pytest.raises(RecordingError, match=r"now/b.csv, read by call 1 .*, has changed"):
        answers(player_in(now), f"read('{now}/a.csv')")


@pytest.mark.parametrize("other", ["/study2/d.csv", "/study.old/d.csv", "/old/study/d.csv"])
def test_only_the_projects_own_path_may_move(other):
    anchors = Anchors({"root": Path("/study"), "cwd": Path("/study/R"), "top": Path("/")})
    assert anchors.hide(f"{other} / 2") == f"{other} / 2"
    assert anchors.hide("/study/R/a.R, /study/d") == "${pyport:cwd}/a.R, ${pyport:root}/d"
    assert Anchors({}).hide(f"{other} XX(") == f"{other} XX("


def test_a_note_is_stale_when_its_subject_or_a_file_behind_it_changes(tmp_path):
    (source := tmp_path / "f.R").write_text("f <- mean\n")
    recorder, about = recorder_in(tmp_path, reads=[source]), texts(op="note", code="f")
    recorder.add(code("a"), texts(value="yes"))
    assert recorder.note(about, lambda: [recorder.ask(code("f(1)"), [], 3)[1]]) == ["[] 3"]
    recorder.finish(True)

    def replayed(request):
        player = player_in(tmp_path)
        player.ask(code("a"), [], None)
        lines = player.note(request, pytest.fail)
        player.finish(True)
        return lines

    assert replayed(about) == ["[] 3"]
    with pytest.raises(RecordingError, match="it was made for `f`"):
        replayed(texts(op="note", code="g"))
    source.write_text("f <- median\n")
    with pytest.raises(RecordingError, match=r"f\.R.*has changed"):
        replayed(about)


def test_a_script_is_known_by_its_name_and_code_and_its_lines_follow_comments(tmp_path):
    def script(words, folder="here"):
        fields = {"file": f"/{folder}/a.R", "code": words, "folder": folder, "sources": folder}
        return texts(op="script", **fields)

    (helper := tmp_path / "b.R").write_text("y <- 2\n")
    recorder = recorder_in(tmp_path, reads=[helper])
    recorder.ask(script("x <- 1"), [], None)
    recorder.finish(True)
    helper.write_text("# Why.\ny <- 2\n")
    player = player_in(tmp_path)
    player.ask(script("# Why.\nx <- 1", "there"), [], None)
    assert not {"folder", "sources"} & player.calls[0].request.fields().keys()
    assert player.moved_lines() == {str(helper): {1: 2}}
    assert player_in(tmp_path, recorder).moved_lines() == {}
    with pytest.raises(RecordingError, match=r"a\.R has changed"):
        player_in(tmp_path).ask(script("x <- 2"), [], None)


@pytest.mark.parametrize("loss", [RCrash, RTimeout])
def test_a_lost_r_is_lost_again(loss, tmp_path):
    def dying():
        return recorder_in(tmp_path, loss("R is gone"))

    for opened in (dying, lambda: player_in(tmp_path), lambda: player_in(tmp_path, dying())):
        backend = opened()
        with pytest.raises(loss, match="R is gone"):
            backend.ask(code("a"), [], None)
        backend.finish(True)
    answers(recorder_in(tmp_path), "a")
    with pytest.raises(RecordingError, match="drifted"):
        answers(player_in(tmp_path, dying()), "a")


def test_verifying_holds_r_to_every_answer(tmp_path):
    answers(recorder_in(tmp_path), "a")
    player = player_in(tmp_path, recorder_in(tmp_path, provenance={"R": "4.3.1"}))
    assert (player.ask(code("a"), [7], 5)[1], player.provenance) == ("[7] 5", {"R": "4.3.1"})
    for answer in ("no", texts(value="yes", warnings="NAs introduced")):
        with pytest.raises(RecordingError, match=r"drifted.*at call 1"):
            answers(player_in(tmp_path, recorder_in(tmp_path, answer)), "a")


@pytest.mark.parametrize(
    ("moved", "is_drift", "is_kept"),
    [(1e-7, True, False), (1e-10, False, False), (1e-14, False, True)],
)
def test_how_far_an_answer_may_move(moved, is_drift, is_kept, tmp_path):
    def answering(number):
        return recorder_in(tmp_path, record({"value": Node("double", np.array([number]))}))

    answers(answering(1.5), "a")
    with pytest.raises(RecordingError, match="drifted") if is_drift else nullcontext():
        answers(player_in(tmp_path, answering(1.5 + moved)), "a")
    answers(answering(1.5 + moved), "a")
    assert (answers(player_in(tmp_path), "a") == [1.5]) is is_kept


def test_verifying_a_script_holds_its_results_and_not_its_steps(tmp_path):
    def traced(variables, steps):
        return recorder_in(
            tmp_path, record({"value": texts(variables=variables, shown="", steps=steps)})
        )

    script, recorder = texts(op="script", file="a.R", code="x <- 1"), traced("1", "1")
    recorder.ask(script, [], None)
    recorder.finish(True)
    player_in(tmp_path, traced("1", "2")).ask(script, [], None)
    with pytest.raises(RecordingError, match="drifted"):
        player_in(tmp_path, traced("2", "1")).ask(script, [], None)


@pytest.mark.parametrize(
    ("codes", "answer", "completed", "is_replaced"),
    [
        ("ab", "yes", True, False),
        ("ab", "no", True, True),
        ("ac", "yes", True, True),
        ("a", "yes", True, True),
        ("abc", "yes", True, True),
        ("", "yes", True, True),
        ("a", "no", False, False),
        ("ab", "no", False, True),
        ("ab", record({"error": texts(message="oops")}), False, False),
        ("ab", record({"lost": texts(kind="RCrash")}), False, False),
    ],
)
def test_recording_again_replaces_what_has_changed(codes, answer, completed, is_replaced, tmp_path):
    answers(recorder_in(tmp_path), "a", "b")
    path = file_in(tmp_path).path
    path.write_text(marked := path.read_text() + "\n")
    answers(recorder_in(tmp_path, answer), *codes, completed=completed)
    assert (path.read_text() != marked) is is_replaced


def test_recording_again_keeps_up_with_files_and_with_r(tmp_path):
    for content in "12":
        (data := tmp_path / "d.csv").write_text(content)
        answers(recorder_in(tmp_path, reads=[data]), "a")
    assert answers(player_in(tmp_path), "a") == ["yes"]
    answers(recorder_in(tmp_path, reads=[data], provenance={"R": "4.6.0"}), "a")
    assert player_in(tmp_path).provenance == {"R": "4.6.0"}


@pytest.mark.parametrize("edit", [('"yes"', '"no"'), ('"checksum"', '"sum"'), ("{", "")])
def test_an_edited_recording_is_refused_until_it_is_recorded_again(edit, tmp_path):
    answers(recorder_in(tmp_path), "a")
    path = file_in(tmp_path).path
    path.write_text(path.read_text().replace(*edit))
    with pytest.raises(RecordingError, match=r"is damaged.*the cure"):
        player_in(tmp_path)
    answers(recorder_in(tmp_path), "a")
    path.write_text(path.read_text(), encoding="utf-8-sig")
    assert answers(player_in(tmp_path), "a") == ["yes"]


def test_a_newer_format_is_neither_read_nor_replaced(tmp_path):
    file_in(tmp_path).path.write_text(json.dumps({"pyport_recording": store.FORMAT + 1}))
    for use in (player_in, recorder_in):
        with pytest.raises(RecordingError, match="Upgrade pyport"):
            answers(use(tmp_path), "a")


def test_a_recording_that_cannot_be_read_or_written_is_an_error(tmp_path):
    file_in(tmp_path).path.mkdir()
    with pytest.raises(RecordingError, match="Cannot read"):
        player_in(tmp_path)
    with pytest.raises(RecordingError, match="Cannot write"):
        answers(recorder_in(tmp_path), "a")


def test_tests_never_share_a_recording(tmp_path):
    names = [("a/b", "t[1.5]"), ("a/b", "t[1,5]"), ("a/b?", "t[1.5]"), ("..", "\udc80" + "t" * 300)]
    paths = {recording_path(tmp_path, *name) for name in names}
    assert len(paths) == len(names)
    assert all(path.resolve().is_relative_to(tmp_path) and len(path.name) < 100 for path in paths)


def test_released_recordings_are_found_under_their_names():
    folder = Path(__file__).with_name("format_2") / "recordings"
    assert recording_path(folder, "scripts", "script.R").exists()
    assert recording_path(folder, "pytest/recorded", "[a]").parent.exists()
    assert store.load(recording_path(folder, "scripts", "script.R"), "").name == "script.R"


def test_only_pyports_own_files_are_ever_unused(tmp_path):
    used, unused, foreign = (recording_path(tmp_path, "a/b", name) for name in "xyz")
    for path in (used, unused, tmp_path / "copy.json"):
        store.save(path, store.Recording("test", {}, []))
    foreign.write_text("{}")
    assert unused_recordings(tmp_path, [used]) == [unused]
