"""Replay the calls that `pyport package --save` wrote, in pytest and with no R."""

import contextlib
import json
import os
import sys
import tempfile
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from pyport.comparison.result import Verdict
from pyport.comparison.tolerance import Tolerance
from pyport.errors import DamagedData
from pyport.files import read_text
from pyport.functions.guard import Guarded, on_copies
from pyport.functions.outcomes import Ending, Outcome
from pyport.functions.package.binding import Binder, Habits, Manner, Unbound
from pyport.functions.package.calls import Call, Export, bytes_of, node_of
from pyport.functions.package.conventions import Conventions
from pyport.functions.package.conversion import result_form
from pyport.functions.package.invocation import Invoker
from pyport.functions.package.ports import Ports
from pyport.functions.package.replaying import Replayer, Trial, without_doubtful
from pyport.functions.package.reporting import r_call
from pyport.functions.package.saving import FORMAT, Saved
from pyport.functions.package.standard import standard_for
from pyport.runtime.worker import DIRECTIONS
from pyport.settings import Pairing, Settings, load_settings
from pyport.values.readable import from_json


class SavedCalls:
    """The calls in a file that `pyport package --save` wrote.

    Functions are paired when the tests run, under the project's settings of that day.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        try:
            self._data = data = json.loads(read_text(Path(path)))
            if data["format"] != FORMAT:
                raise ValueError(f"it has format {data['format']}")
            self._home = (Path(path).parent / data["home"]).resolve()
            self._value = cache(lambda at: bytes_of(from_json(data["values"][at])))
            self._calls: dict[str, list[dict[str, Any]]] = {}
            for entry in data["calls"]:
                self._calls.setdefault(entry["name"], []).append(entry)
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedData(f"{path} cannot be used ({error}). Save it again.") from None
        self.trials = cache(self._trials)

    def of(self, name: str) -> "list[SavedCall]":
        """The saved calls of one of R's functions, or one placeholder if it has none."""
        entries = self._calls.get(name, [])
        labels = ("variation" if own["is_variation"] else own["from"] for own in entries)
        calls = [SavedCall(self, name, at, f"{at + 1} {label}") for at, label in enumerate(labels)]
        return calls or [SavedCall(self, name, None, "no call")]

    def is_ported(self, name: str) -> bool:
        return bool(self._binder.ports_of(name))

    @cached_property
    def _settings(self) -> Settings:
        settings, given = load_settings(self._home), self._data
        pairing = settings.pairing.extended(settings.package_pairing)
        pairing = pairing.extended(Pairing(map=given["map"], tolerances=given["tolerances"]))
        return settings.overridden(pairing=pairing, rtol=given["rtol"], atol=given["atol"])

    @cached_property
    def _binder(self) -> Binder:
        data, settings = self._data, self._settings
        with contextlib.chdir(self._home):
            ports = Ports(data["module"], data["package"], settings.pairing.map, settings.root)
        exports = {own["name"]: Export(**own) for own in data["exports"]}
        binder = Binder(ports, exports, Conventions(settings.package))
        binder.habits = {n: Habits(frozenset(v), frozenset(w)) for n, v, w in data["habits"]}
        return binder

    def _call(self, entry: dict[str, Any]) -> Call:
        return Call(
            name=entry["name"],
            method=entry["method"],
            arguments={name: self._value(at) for name, at in entry["arguments"].items()},
            result=None if entry["result"] is None else self._value(entry["result"]),
            makers={name: self._call(own) for name, own in entry["makers"].items()},
            is_random=entry.get("is_random", False),
            is_variation=entry.get("is_variation", False),
        )

    def _trials(self, name: str) -> list[Trial | str]:
        """For each call, its trial or why it has none."""
        saved = [
            Saved(
                self._call(e),
                e["error"],
                (*(at if at is None else self._value(at) for at in e["rounded"]),),
            )
            for e in self._calls[name]
        ]
        others = {own.call: own.rounded or (own.call.result,) * len(DIRECTIONS) for own in saved}

        def rounded(calls: Sequence[Call], rounding: str) -> list[Outcome]:
            return [_outcome(others[call][DIRECTIONS.index(rounding)], "") for call in calls]

        binder, settings = self._binder, self._settings
        tolerance = Tolerance().overridden({"rtol": settings.rtol, "atol": settings.atol})
        standard = standard_for(name, [*binder.exports], settings.pairing, tolerance)
        pairs = [(own.call, _outcome(own.call.result, own.error)) for own in saved]
        invoker, module = Invoker(binder.ports.module.__name__, settings.root), binder.ports.module
        with contextlib.ExitStack() as stack:
            folder = stack.enter_context(tempfile.TemporaryDirectory(prefix="pyport-"))
            contain = on_copies(folder, bool(settings.rerun))
            port = Guarded(invoker, module, self._data["seconds"], contain, folder)
            stack.callback(port.close)
            replayer = Replayer(binder, port, replace(standard, assume_noise=True), rounded)
            replayer.learn(pairs)
            trials = {trial.call: trial for trial in without_doubtful(replayer(pairs))}
        return [trials.get(own.call) or self._why_untried(own.call) for own in saved]

    def _why_untried(self, call: Call) -> str:
        try:
            self._binder.bind(call, Manner())
        except Unbound as why:
            return str(why)
        return "the port had crashed or hung several times"


@dataclass(frozen=True)
class SavedCall:
    calls: SavedCalls
    name: str
    at: int | None
    label: str

    def __str__(self) -> str:
        return self.label

    def check(self) -> None:
        """Fails where the port differs. What cannot be checked is an expected failure."""
        __tracebackhide__ = True
        xfail = sys.modules["pytest"].xfail
        if not self.calls.is_ported(self.name):
            xfail(f"{self.name} is not ported")
        if self.at is None:
            return xfail(f"no call of {self.name} could be saved")
        if isinstance(trial := self.calls.trials(self.name)[self.at], str):
            return xfail(trial)
        finding, result = trial.judged.finding, trial.judged.result
        if finding.verdict is Verdict.DIFFER:
            lines = [f"R       {r_call(trial.call)}", f"Python  {trial.invocation.code()}"]
            lines += [line for difference in result.differences[:4] for line in difference.lines()]
            raise AssertionError("\n".join([f"{self.name}: {finding.name}", *lines]))
        if finding.note or not result.is_complete:
            xfail(finding.note or "; ".join(result.remarks()))
        return None


def _outcome(result: bytes | None, error: str) -> Outcome:
    if result is None:
        return Outcome(Ending.ERROR, message=error)
    return Outcome(Ending.VALUE, result_form(node_of(result)))
