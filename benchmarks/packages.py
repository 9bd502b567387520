"""`pyport package`: harvesting against R's own run, replay as calls grow, and `--jobs`."""

import contextlib
import subprocess
import tempfile
import tracemalloc
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from timing import PYPORT, best_of, duration, print_machine, print_table

from pyport import R
from pyport.functions.package import source
from pyport.functions.package.binding import Habits
from pyport.functions.package.worker import Plan, Worker
from pyport.settings import Settings
from pyport.system.child import scratch_folder

HARVESTED = ("e1071",)
SIZES = (1000, 4000)
FUNCTIONS = 8


@contextlib.contextmanager
def worker_for(
    package: str, module: str, home: Path
) -> Iterator[tuple[Worker, list[source.Piece]]]:
    settings = Settings(Path.cwd(), r=str(home))
    with scratch_folder() as scratch:
        plan = Plan(
            source.source_of(package, settings), module, settings, Path(scratch), examples=0
        )
        with contextlib.closing(Worker(replace(plan, seconds=300))) as worker:
            if plan.source.folder:
                library = source.install(plan.source, worker.interpreter.installation, plan.scratch)
                worker.plan = replace(worker.plan, library=str(library))
            pieces = source.pieces_of(
                worker.r.description().folder, worker.r.examples({}), plan.scratch
            )
            yield worker, [piece for piece in pieces if piece.kind == "example"]


def harvesting(package: str, home: Path) -> list[str]:
    """Both times include starting R and loading the package."""

    def harvest() -> tuple[list[source.Piece], int]:
        with worker_for(package, "math", home) as (worker, pieces):
            return pieces, sum(len(worker.harvest(piece).calls) for piece in pieces)

    measured = best_of(2, harvest)
    pieces, calls = measured.result
    with tempfile.TemporaryDirectory() as folder:
        for at, piece in enumerate(pieces):
            Path(folder, f"{at}.R").write_text(piece.code)
        code = f"library({package}); pdf(NULL); for (f in dir()) {{ set.seed(1); try(source(f)) }}"
        command = [home / "bin" / "Rscript", "-e", code]
        peer = best_of(
            2, lambda: subprocess.run(command, cwd=folder, capture_output=True, check=True)
        )
    work = f"harvesting {calls:,} calls from {len(pieces)} examples of {package}, against `Rscript`"
    ratio = f"{measured.seconds / peer.seconds:.2f} of its time"
    return [work, duration(measured.seconds), duration(peer.seconds), ratio]


def write_package(folder: Path, functions: int, calls: int) -> tuple[str, str]:
    names = [f"spread{at}" for at in range(functions)]
    files = {
        "small/DESCRIPTION": "Package: small\nVersion: 1.0\n",
        "small/NAMESPACE": f"export({', '.join(names)})\n",
        "small/R/small.R": "".join(
            f"{n} <- function(x, k = 1) k * (max(x) - min(x))\n" for n in names
        ),
        "pysmall.py": "".join(
            f"def {n}(x, k=1):\n    return k * (x.max() - x.min())\n" for n in names
        ),
    }
    for name in names:
        example = f"for (i in 1:{calls}) {name}(c(1.5, i, sqrt(i)), k = 2)"
        files[f"small/man/{name}.Rd"] = f"\\name{{{name}}}\\title{{x}}\\examples{{{example}}}\n"
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return str(folder / "small"), str(folder / "pysmall.py")


def replaying(folder: Path, home: Path) -> Iterator[list[str]]:
    """Each call is made in R again, made on the port, and judged."""
    costs = []
    for size in SIZES:
        with worker_for(*write_package(folder, 1, size), home) as (worker, (piece,)):
            calls = worker.harvest(piece).calls
            task = worker.binder.exports["spread0"], calls, {"spread0": Habits.of(calls)}
            timed = best_of(3, lambda task=task, worker=worker: worker.check(*task)[0])
            assert timed.result.counts.agreeing == size
            tracemalloc.start()
            worker.check(*task)
            costs.append((timed.seconds, tracemalloc.get_traced_memory()[1] / 1e6))
            tracemalloc.stop()
    (few, little), (many, much) = costs
    work = f"replaying {SIZES[1]:,} calls of a small function, against {SIZES[0]:,}"
    yield [
        work,
        duration(many),
        duration(few),
        f"{many / few:.1f}x, {SIZES[1] / many:,.0f} a second",
    ]
    yield [
        "the peak of memory for those",
        f"{much:.1f} MB",
        f"{little:.1f} MB",
        f"{much / little:.1f}x",
    ]


def spreading(folder: Path, home: Path) -> list[str]:
    command = [PYPORT, "package", *write_package(folder, FUNCTIONS, 2000), "--r", home, "--jobs"]
    one, two = (
        best_of(
            1,
            lambda n=n: subprocess.run([*command, n], cwd=folder, capture_output=True, check=True),
        ).seconds
        for n in "12"
    )
    work = f"{FUNCTIONS} functions with `--jobs 2`, against `--jobs 1`"
    return [work, duration(two), duration(one), f"{two / one:.2f} of its time"]


def main() -> None:
    with R(packages=HARVESTED) as r, tempfile.TemporaryDirectory() as folder:
        print_machine(r)
        home = Path(r.call("R.home"))
        rows = [harvesting(package, home) for package in HARVESTED]
        rows += [*replaying(Path(folder), home), spreading(Path(folder), home)]
    print_table(["Work", "pyport", "Peer", "Ratio"], rows)


if __name__ == "__main__":
    main()
