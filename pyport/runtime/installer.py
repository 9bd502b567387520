"""Solve and install one R environment with py-rattler. Runs as a script, in a child process.

It reports to its parent in JSON lines: a plan, a step for each package, and then the outcome.
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any

import rattler
from rattler.exceptions import SolverError

_CHANNEL = "conda-forge"


def _report(*event: Any) -> None:
    os.write(int(sys.argv[2]), json.dumps(event).encode() + b"\n")


class _Progress:
    """rattler calls many `on_...` methods. One matters, and the rest return a token it ignores."""

    def on_transaction_operation_complete(self, operation: int) -> None:
        _report("step")

    def __getattr__(self, name: str) -> Any:
        return lambda *details: 0


async def _install(version: str, packages: list[str], prefix: str, cache: str) -> tuple[str, str]:
    gateway = rattler.Gateway(cache_dir=Path(cache, "index"))

    async def solve(names: list[str]) -> Any:
        specs = [f"r-base {version}.*", "rpy2", *(f"r-{name.lower()}" for name in names)]
        machine = rattler.VirtualPackage.detect()
        try:
            return await rattler.solve([_CHANNEL], specs, gateway, virtual_packages=machine)
        except SolverError:
            return None

    records = await solve(packages)
    if records is None:
        if await solve([]) is None:
            return "unknown version", version
        culprits = [name for name in packages if await solve([name]) is None]
        return "unknown packages", ", ".join(culprits or packages)
    _report("plan", len(records), sum(record.size or 0 for record in records))
    progress: Any = _Progress()
    await rattler.install(records, prefix, cache_dir=Path(cache, "packages"), reporter=progress)
    return "done", ""


if __name__ == "__main__":
    try:
        _report(*asyncio.run(_install(**json.loads(sys.argv[1]))))
    except Exception as error:
        _report("failed", str(error)[-2000:])
    # rattler's threads can crash an interpreter that is shutting down.
    os._exit(0)
