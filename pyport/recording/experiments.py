"""R's answers in further runs of a script, each under the name of its experiment."""

from pyport.errors import NotRecorded
from pyport.recording.player import Player
from pyport.recording.recorder import Recorder
from pyport.values.tree import Node, record, text


class Experiments:
    """They may be made in any order, and a replay need not ask for all of them."""

    def __init__(self, recording: Recorder | Player | None, request: Node) -> None:
        """`request` is that of the first run."""
        self._recording, self._request = recording, request
        calls = recording.further_calls() if isinstance(recording, Player) else []
        self._replies = {call.request.fields()["experiment"].data[0]: call.reply for call in calls}

    def reply(self, name: str) -> Node:
        if name not in self._replies:
            raise NotRecorded("it is not in the recording")
        return self._replies[name]

    def keep(self, name: str, reply: Node) -> None:
        if isinstance(self._recording, Recorder):
            self._replies[name] = reply

    def finish(self) -> None:
        """In the order of their names, so that nothing churns in git."""
        same = {name: self._request.fields()[name] for name in ("op", "code", "file")}
        for name in sorted(self._replies):
            if isinstance(self._recording, Recorder):
                self._recording.add(
                    record({**same, "experiment": text([name])}), self._replies[name]
                )
