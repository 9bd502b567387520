"""All of `pyport package`: harvest R's calls, check each function on them, and report."""

import contextlib
import multiprocessing.util
import os
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

from pyport import progress
from pyport.comparison.result import UNCHECKED, Verdict, count_of
from pyport.errors import ConfigError
from pyport.functions.package import source
from pyport.functions.package.binding import Habits
from pyport.functions.package.calls import MOST_CALL_BYTES, Call
from pyport.functions.package.r_side import Description, Harvest
from pyport.functions.package.saving import Saved
from pyport.functions.package.source import Piece
from pyport.functions.package.standard import standard_for
from pyport.functions.package.worker import Plan, Worker
from pyport.report.evidence import Criteria, Evidence, versions_of
from pyport.report.packages import FunctionRow, PackageReport
from pyport.settings import Pairing
from pyport.system.host import host

_LEFT_OUT = {
    "large": f"of over {MOST_CALL_BYTES // 1_000_000} MB",
    "surplus": "beyond 5,000 of one function in one example or file",
    "unevaluated": "whose arguments have no value outside the function",
}
_MOST_NAMED = 5

# The worker of a process of the pool.
_workers: list[Worker] = []


@dataclass(frozen=True)
class Found:
    report: PackageReport
    description: Description
    habits: Mapping[str, Habits]
    saved: Mapping[str, Sequence[Saved]]


def check_package(plan: Plan, title: str, asked: Pairing, pool: Executor | None) -> Found:
    """Check every export. All in `asked`, the user's options for this package, must apply."""
    if plan.settings.rerun is False or not (host.can_supervise() or plan.settings.rerun):
        raise ConfigError(
            "The package's examples must be run, which --no-rerun forbids."
            if plan.settings.rerun is False
            else "This system cannot keep the package's examples to copies of your files. "
            "--rerun runs them all the same, in a scratch folder."
        )
    with contextlib.closing(Worker(plan)) as worker:
        if plan.source.folder:
            progress.doing(f"installing {plan.source.name}")
            library = source.install(plan.source, worker.interpreter.installation, plan.scratch)
            plan = worker.plan = replace(plan, library=str(library))

        def each(method: str, tasks: Sequence[tuple[Any, ...]]) -> Iterator[Any]:
            if pool:
                return pool.map(_work, *zip(*((plan, method, task) for task in tasks), strict=True))
            return (getattr(worker, method)(*task) for task in tasks)

        description = worker.r.description()
        chosen = _chosen(worker, asked)
        unbuilt = source.unbuilt_pages(plan.source.folder) if plan.source.folder else {}
        home = plan.source.folder or description.folder
        pieces = source.pieces_of(home, worker.r.examples(unbuilt), plan.scratch)
        if plan.settings.pairing.only:
            names = {n for name in chosen for n in (name, description.exports[name].generic) if n}
            pieces = [p for p in pieces if any(name in p.code + p.helpers for name in names)]
        progress.announce(f"running {_kinds_of(pieces)} of {plan.source.name}, on copies")
        harvests = [*_shown(each("harvest", [(p,) for p in pieces]), [p.name for p in pieces])]
        calls = _by_function(harvests)
        habits = {name: Habits.of(c for c in own if c.result) for name, own in calls.items()}
        tasks = [(description.exports[name], calls.get(name, []), habits) for name in chosen]
        checked = dict(zip(chosen, _shown(each("check", tasks), chosen), strict=True))
        provenance = dict(worker.interpreter.provenance)
        module = worker.binder.ports.module.__name__.partition(".")[0]
    pairing, reached = plan.settings.pairing, _reached(harvests)
    rows = [
        _accounted(checked[name][0], pairing, reached.get(name))
        if name in checked
        else FunctionRow(name, Verdict.IGNORED, r_name=name)
        for name in description.exports
    ]
    evidence = Evidence(
        r_packages={plan.source.name: description.version},
        python_packages=versions_of([module]),
        criteria=Criteria(plan.tolerance, pairing, is_noise_measured=True),
    )
    report = PackageReport(
        title,
        "function",
        "live",
        tuple(rows),
        provenance,
        complete=pairing.complete is not False,
        notes=tuple(_notes(pieces, harvests, sum(map(len, calls.values())))),
        evidence=evidence,
        troubles={
            p.name: own.trouble for p, own in zip(pieces, harvests, strict=True) if own.trouble
        },
    )
    return Found(report, description, habits, {name: own[1] for name, own in checked.items()})


def _work(plan: Plan, method: str, task: tuple[Any, ...]) -> Any:
    if not _workers:
        _workers.append(Worker(plan))
        # Or the process would wait for its port's for ever, as it ends.
        multiprocessing.util.Finalize(None, _workers[0].close, exitpriority=0)
    try:
        return getattr(_workers[0], method)(*task)
    except SystemExit:
        _workers[0].close()
        os._exit(1)  # the pool would take it for the task's error, and hand out the next


def _shown(results: Iterator[Any], names: Sequence[str]) -> Iterator[Any]:
    for at, name in enumerate(names, 1):
        progress.doing(f"{name}, {at:,} of {len(names):,}")
        yield next(results)


def _chosen(worker: Worker, asked: Pairing) -> list[str]:
    """The functions to check. A mistake in the settings is refused before anything is run."""
    plan, binder = worker.plan, worker.binder
    exports, pairing = [*binder.exports], plan.settings.pairing

    def matches(name: str, patterns: Iterable[str]) -> bool:
        return any(name == pattern or fnmatchcase(name, pattern) for pattern in patterns)

    if not exports:
        raise ConfigError(f"{plan.source.name} exports no function. Check its NAMESPACE.")
    for name in (*asked.map, *asked.only):
        if not any(matches(own, [name]) for own in exports):
            raise ConfigError(f"{plan.source.name} exports no {name}. Check its spelling.")
    binder.conventions.check([*binder.exports.values()])
    chosen = [
        n for n in exports if matches(n, pairing.only or ["*"]) and not matches(n, pairing.ignore)
    ]
    for name in chosen:
        binder.ports_of(name)
        if pairing.known or pairing.tolerances:
            standard_for(name, exports, pairing, plan.tolerance)
    return chosen


def _by_function(harvests: Sequence[Harvest]) -> dict[str, list[Call]]:
    """Group the distinct calls by function, storing each distinct value once."""
    found, values = dict[str, dict[object, Call]](), dict[bytes, bytes]()
    for call in (call for harvest in harvests for call in harvest.calls):
        own = found.setdefault(call.name, {})
        if call.key not in own or (call.is_direct and not own[call.key].is_direct):
            shared = {name: values.setdefault(v, v) for name, v in call.arguments.items()}
            call = replace(call, arguments=shared)
            own[call.key] = call
    return {name: [*own.values()] for name, own in found.items()}


def _reached(harvests: Sequence[Harvest]) -> dict[str, tuple[int, int]]:
    places, sizes = dict[str, frozenset[int]](), {}
    for name, (own, sizes[name]) in (
        item for harvest in harvests for item in harvest.reached.items()
    ):
        places[name] = places.get(name, frozenset()) | own
    return {name: (len(own), sizes[name]) for name, own in places.items()}


def _accounted(row: FunctionRow, pairing: Pairing, reached: tuple[int, int] | None) -> FunctionRow:
    """Add the harvest's coverage and any acceptance to a row. A difference is never accepted."""
    row = replace(row, reached=reached) if row.verdict is Verdict.R_ONLY else row
    if row.verdict not in UNCHECKED or not all(known.is_bounded for known in row.result.known):
        return row
    if reason := pairing.not_ported.get(row.name):
        return replace(row, verdict=Verdict.ACCEPTED, key=row.name, acceptance=reason)
    return replace(row, key=row.name)


def _kinds_of(pieces: Sequence[Piece]) -> str:
    counts = Counter(piece.kind for piece in pieces)
    parts = [count_of(count, kind) for kind, count in counts.items()] or ["no examples"]
    return " and ".join(filter(None, [", ".join(parts[:-1]), parts[-1]]))


def _notes(pieces: Sequence[Piece], harvests: Sequence[Harvest], calls: int) -> Iterator[str]:
    def some(names: Sequence[str]) -> str:
        return ", ".join(names[:_MOST_NAMED]) + ", ..." * (len(names) > _MOST_NAMED)

    yield f"{count_of(calls, 'distinct call')} came from {_kinds_of(pieces)}."
    if failed := [piece.name for piece, own in zip(pieces, harvests, strict=True) if own.trouble]:
        yield f"{len(failed):,} of those failed in part or ran out of time: {some(failed)}"
    left_out = sum((harvest.left_out for harvest in harvests), Counter[tuple[str, str]]())
    for why, words in _LEFT_OUT.items():
        if own := {name: count for (reason, name), count in left_out.items() if reason == why}:
            yield f"Left out: {count_of(sum(own.values()), 'call')} {words}, to {some([*own])}"
