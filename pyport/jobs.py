"""Compare a project's pairs, several at a time, with the verdicts and effects of one at a time.

Every pair but the first runs as a draft, on copies. In their order, each draft's changes are then
made, unless an earlier pair has changed what it looked at. Then it is run again, for real.
"""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import as_completed
from dataclasses import replace

from pyport import progress
from pyport.report.model import Report
from pyport.settings import ScriptPair
from pyport.sources.project import lists_folders
from pyport.system.child import scratch_folder
from pyport.system.host import host
from pyport.system.paths import relative
from pyport.system.pool import pool_task, worker_pool
from pyport.trace.workspace import apply

# It takes a pair, and as `draft` a folder for its copies.
Compare = Callable[..., Report]


def compare_pairs(compare: Compare, pairs: Sequence[ScriptPair], jobs: int) -> list[Report]:
    """`compare` goes to other processes, so it must be fit to pickle."""
    if jobs > 1 and host.can_supervise():
        with scratch_folder() as scratch:
            return _settled(compare, pairs, _at_once(compare, pairs, jobs, scratch))
    if jobs > 1:
        progress.announce("running one pair at a time: this system cannot keep their files apart")
    reports = []
    for pair in pairs:
        reports.append(compare(pair))
        progress.advance()
    return reports


def _at_once(
    compare: Compare, pairs: Sequence[ScriptPair], jobs: int, scratch: str
) -> list[Report]:
    progress.doing(f"running {jobs} at a time")
    with worker_pool(jobs) as pool:
        drafts = [None, *[scratch] * (len(pairs) - 1)]
        futures = [pool.submit(_work, compare, *own) for own in zip(pairs, drafts, strict=True)]
        for _ in as_completed(futures):
            progress.advance()
        return [future.result() for future in futures]


def _work(compare: Compare, pair: ScriptPair, draft: str | None) -> Report:
    with pool_task():
        return compare(pair, draft=draft)


def _settled(compare: Compare, pairs: Sequence[ScriptPair], reports: list[Report]) -> list[Report]:
    changed = {*reports[0].effects.changed}
    for at, pair in enumerate(pairs[1:], 1):
        if why := _why_not_kept(pair, reports[at], changed):
            progress.announce(f"running {reports[at].title} again on its own")
            report = compare(pair)
            note = f"It was run again, with no other pair running: {why}."
            reports[at] = replace(report, notes=(*report.notes, note))
        for changes in reports[at].effects.pending:
            apply(changes)
        changed |= reports[at].effects.changed
    return reports


def _why_not_kept(pair: ScriptPair, draft: Report, changed: set[str]) -> str | None:
    """`changed` are the paths that the pairs before it have changed."""
    effects = draft.effects
    if effects.obstacle:
        return f"it uses {effects.obstacle}"
    if not draft.rows:
        return "it failed beside the others"
    # Two pairs may both make the folder for their outputs.
    folders = {*filter(os.path.isdir, changed)} - (effects.missed - effects.changed)
    if shared := changed & (effects.sought | draft.inputs) - folders:
        return f"another pair changes {relative(min(shared))}"
    # Python lists these for its imports.
    usual = () if lists_folders(pair) else (str(pair.python.home), str(pair.python.folder))
    if listed := {*map(os.path.dirname, changed)} & effects.listed - {*usual}:
        return f"it lists {relative(min(listed))}/, which another pair changes"
    return None
