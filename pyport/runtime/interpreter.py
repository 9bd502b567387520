"""A live R that takes requests, and starts again after it has been lost."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pyport.errors import DamagedData, RCrash, RTimeout, SetupError
from pyport.runtime.choose import Choice, plan
from pyport.runtime.needs import Needs
from pyport.runtime.process import STATE_LOST, Launch, WorkerProcess
from pyport.system.host import host
from pyport.values import wire
from pyport.values.tree import NULL, Node, integers, record, text

_START_SECONDS = 120


class Interpreter:
    def __init__(self, choice: Choice, needs: Needs, collation: str, launch: Launch) -> None:
        self._plan = plan(choice, needs)
        self.installation = self._plan.carry_out()
        self.provenance: dict[str, str] = {}
        self._collation, self._launch = collation, launch
        self._worker: WorkerProcess | None = None
        self._used = False
        self._running_worker()

    def ask(
        self, request: Node, released: Sequence[int], timeout: float | None
    ) -> tuple[Node, str]:
        """R's reply and what it printed. `released` are handles that R may now forget.

        If files are watched, the reply has `files`: a digest for each path that it depends on.
        And `variables` names those of the environment that it read.
        """
        reply, output = self._exchange(request, released, timeout)
        return self._with_files(reply), output

    def _exchange(
        self, request: Node, released: Sequence[int], timeout: float | None
    ) -> tuple[Node, str]:
        chunks = _envelope(request, released)
        worker = self._running_worker()
        self._used = True
        reply, output = worker.exchange(chunks, timeout)
        return wire.decode(memoryview(reply)), output

    def _with_files(self, reply: Node) -> Node:
        worker = self._worker
        if not (worker and worker.accesses):
            return reply
        fields = reply.fields()
        # Where the system reports nothing, R's own functions have noted most paths.
        for path in () if host.can_supervise() else fields.get("files", NULL).data:
            worker.accesses.hear("open", "", path, os.O_RDONLY)
        asked = fields.pop("asked", NULL).fields()
        found = worker.accesses.take(*(asked.get(n, NULL).data for n in ("missed", "replaced")))
        digests = record({path: text([digest]) for path, digest in found.items()})
        return record({**fields, "files": digests, "variables": asked.get("variables", NULL)})

    def reset(self, folder: Path, fresh: bool = False) -> None:
        """Return to the state of a new R that works in `folder`."""
        moved, self._launch = folder != self._launch.folder, replace(self._launch, folder=folder)
        if fresh:
            self.close()
        if self._worker and self._worker.running and (self._used or moved):
            request = record({"op": text(["reset"]), "folder": text([str(folder)])})
            try:
                reply = self._exchange(request, (), _START_SECONDS)[0]
            except (RCrash, RTimeout, DamagedData):
                reply = NULL
            if reply.fields().get("value", NULL).elements() != [1]:
                self.close()
            elif accesses := self._worker.accesses:
                accesses.root = folder
                accesses.forget()
        self._running_worker()
        self._used = False

    def close(self) -> None:
        if self._worker:
            self._worker.stop()

    def _running_worker(self) -> WorkerProcess:
        if self._worker and self._worker.running:
            return self._worker
        launch = self._launch
        self._worker = WorkerProcess(self.installation, launch)
        request = {
            "op": text(["start"]),
            "packages": text(self._plan.needs.names),
            "collation": text([self._collation]),
            "watch_files": Node("logical", integers([launch.project is not None]).data),
            "for_script": Node("logical", integers([launch.for_script]).data),
        }
        try:
            answer, _ = self._worker.exchange(_envelope(record(request), ()), _START_SECONDS)
        except (RCrash, RTimeout) as failure:
            why = (
                f"R stopped as it started, with {launch.profile}. Fix that file, or list the "
                "packages that it loads under `packages`."
                if launch.profile
                else f"{self.installation.program} could not be started through rpy2. Run "
                "`pyport doctor`, or choose another R with --r."
            )
            raise SetupError(f"{why} {failure}".replace(STATE_LOST, "")) from None
        reply = wire.decode(memoryview(answer)).fields()
        if "value" not in reply:
            self.close()
            raise SetupError((reply.get("refusal") or reply["error"].fields()["message"]).data[0])
        if accesses := self._worker.accesses:
            # What R looked at as it started is no input, but for a script's start-up files.
            (accesses.forget_foreign if launch.for_script else accesses.forget)()
        self.provenance.clear()
        self.provenance |= {name: value for name, (value,) in reply["value"].plain().items()}
        return self._worker


def _envelope(request: Node, released: Sequence[int]) -> list[wire.Chunk]:
    """Most requests release nothing, and go bare."""
    return wire.encode(
        request.with_attributes({"released": integers(released)} if released else {})
    )
