"""Keep R's answers, in record and verify mode."""

from collections.abc import Callable, Sequence

from pyport.errors import RCrash, RecordingError, RTimeout
from pyport.recording import store
from pyport.recording.changes import INPUT_RTOL, reply_change, request_change
from pyport.recording.environment import digests_of
from pyport.recording.store import Call, Recording, RecordingFile
from pyport.sources.digests import change_of, is_made
from pyport.values.tree import NULL, Node, record, text

Ask = Callable[[Node, Sequence[int], float | None], tuple[Node, str]]


class Recorder:
    """Asks R and keeps its answers. Nothing is written before `finish`."""

    def __init__(self, file: RecordingFile, ask: Ask, provenance: dict[str, str]) -> None:
        self.provenance = provenance
        self.calls: list[Call] = []
        self._file = file
        self._ask = ask

    def ask(
        self, request: Node, released: Sequence[int], timeout: float | None
    ) -> tuple[Node, str]:
        try:
            reply, output = self._ask(request, released, timeout)
        except (RCrash, RTimeout) as loss:
            lost = record({"kind": text([type(loss).__name__]), "message": text([str(loss)])})
            self._keep(request, {"lost": lost})
            raise
        self._keep(request, reply.fields())
        return reply, output

    def add(self, request: Node, reply: Node) -> None:
        """What another R answered, which read the same files."""
        self._keep(request, reply.fields())

    def note(self, request: Node, make: Callable[[], list[str]]) -> list[str]:
        """The calls that `make` makes are dropped, and the files that they read are kept."""
        before = len(self.calls)
        lines = make()
        files = {
            path: digest for call in self.calls[before:] for path, digest in call.files.items()
        }
        variables = {k: v for call in self.calls[before:] for k, v in call.variables.items()}
        noted = record({"value": text(lines)})
        self.calls[before:] = [Call(self._file.anchors.request(request), files, noted, variables)]
        return lines

    def _keep(self, request: Node, reply: dict[str, Node]) -> None:
        anchors = self._file.anchors
        digests = reply.pop("files", NULL).plain()
        files = {anchors.hide(path): digest for path, (digest,) in digests.items()}
        is_script = request.fields()["op"].data == ["script"]
        variables = digests_of(reply.pop("variables", NULL).data, anchors, is_script)
        kept = record(reply).map_text(anchors.hide)
        self.calls.append(Call(anchors.request(request), files, kept, variables))

    def finish(self, completed: bool) -> None:
        """A file is left alone if it already says all this, so that nothing churns in git.

        Nor does a test that stopped early replace one: what it would have asked is unknown.
        """
        for call in self.calls:
            # One that the port has written over is an output after all.
            for mark in [mark for mark, digest in call.files.items() if is_made(digest)]:
                if change_of(self._file.anchors.restore(mark), call.files[mark]):
                    del call.files[mark]
        earlier, calls = self._earlier(), self.calls
        if earlier is None and not calls and not self._file.path.exists():
            return
        if earlier and (self._repeats(earlier) or (not completed and self._is_cut_short(earlier))):
            return
        store.save(self._file.path, Recording(self._file.name, self.provenance, calls))

    def _repeats(self, earlier: Recording) -> bool:
        return (
            earlier.provenance == self.provenance
            and len(self.calls) == len(earlier.calls)
            and all(map(_same_call, self.calls, earlier.calls))
        )

    def _is_cut_short(self, earlier: Recording) -> bool:
        """A test that fails on R's last answer has all that the fixed port will need."""
        is_lost = any({"lost", "error"} & call.reply.fields().keys() for call in self.calls)
        return is_lost or len(self.calls) < len(earlier.calls)

    def _earlier(self) -> Recording | None:
        try:
            return store.load(self._file.path, self._file.command)
        except store.NewerFormat:
            raise
        except RecordingError:
            return None

    def close(self) -> None:
        """The R behind it belongs to the whole run."""


def _same_call(now: Call, then: Call) -> bool:
    return not (
        (now.files, now.variables) != (then.files, then.variables)
        or request_change(now.request, then.request)
        or reply_change(now.reply, then.reply, INPUT_RTOL)
    )
