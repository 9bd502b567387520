"""Many figures in one run of each program. The cases in the text files here are model-written.

A case starts with `## name` and its R code. Each port follows under `# ok`, `# unchecked` or
`# differ`, which may go on after a colon with words that the report must have.
"""

import re
from contextlib import chdir
from dataclasses import dataclass
from pathlib import Path

from pyport.comparison.figures.pairing import partners
from pyport.comparison.figures.panels import compare_figures
from pyport.comparison.paths import Path as Place
from pyport.comparison.sides import Sides
from pyport.comparison.tolerance import Tolerance
from pyport.matching.stages import match_traces
from pyport.running import files_for, running
from pyport.settings import Script, ScriptPair, Settings
from pyport.sources.project import with_folders
from pyport.trace.kinds import Kind
from pyport.trace.model import Trace

HERE = Path(__file__).parent
R_START = """suppressPackageStartupMessages(library(ggplot2))
d <- read.csv("shops.csv"); d$day <- as.Date(d$day)
m <- aggregate(sales ~ region, d, mean); m$se <- aggregate(sales ~ region, d, sd)$sales / 4
g <- aggregate(sales ~ region + kind, d, sum); wide <- xtabs(sales ~ kind + region, d)
"""
PYTHON_START = """import matplotlib.pyplot as plt, numpy as np, pandas as pd, seaborn as sns
d = pd.read_csv("shops.csv", parse_dates=["day"])
m = d.groupby("region", as_index=False).agg(sales=("sales", "mean"), se=("sales", "sem"))
g = d.groupby(["region", "kind"], as_index=False).sales.sum()
wide = g.pivot(index="region", columns="kind", values="sales")
regions = [*m.region]
"""


@dataclass(frozen=True)
class Port:
    name: str
    r: str
    python: str
    verdict: str
    words: str

    def __str__(self):
        return f"{self.name}: {self.verdict} {self.words}".strip()


def ports_in(name):
    found = []
    for case in re.split(r"(?m)^## ", (HERE / name).read_text())[1:]:
        first, *rest = re.split(r"(?m)^# ", case)
        title, _, r = first.partition("\n")
        for port in rest:
            heading, _, python = port.partition("\n")
            verdict, _, words = heading.partition(": ")
            found.append(Port(title, r.strip(), python.strip(), verdict, words))
    return found


def _unmatched(*_, **__):
    return match_traces(Trace((), {}), Trace((), {}))


def traced(folder, r_code, python_code, r_home):
    (folder / "shops.csv").write_bytes((HERE / "shops.csv").read_bytes())
    (folder / "a.R").write_text(r_code)
    (folder / "a.py").write_text(python_code)
    with chdir(folder):
        pair = with_folders(ScriptPair(Script((Path("a.R"),)), Script((Path("a.py"),))))
        own = Settings(folder, r=r_home, rerun=False)
        with files_for(pair, own) as files, running(pair, own, _unmatched, files) as run:
            return Sides(run.r, run.python)


def _joined(start, codes, end):
    """The program, and the lines of each part."""
    text, lines = start, []
    for code in codes:
        first = text.count("\n") + 1
        text += f"{code}\n{end}"
        lines.append(range(first, text.count("\n") + 1))
    return text, lines


def figures_of(ports, folder, r_home, python_start=""):
    """For each port, R's figures and its own."""
    r_codes = [*dict.fromkeys(port.r for port in ports)]
    r_text, r_lines = _joined(R_START, r_codes, "graphics.off()\n")
    # Under one title, two ports that draw the same would be taken for one figure.
    ends = (
        f"\n[f.axes[0].set_xlabel({at}) for f in map(plt.figure, plt.get_fignums())]"
        for at in range(len(ports))
    )
    codes = [port.python + end for port, end in zip(ports, ends, strict=True)]
    text, lines = _joined(PYTHON_START + python_start, codes, "plt.show()\n")
    r, python = traced(folder, r_text, text, r_home)
    assert not r.troubles + python.troubles

    def within(trace, own):
        return [o.value for o in trace.of_kind(Kind.DRAWN) if o.site.line in own]

    return {
        port: Sides(within(r, r_lines[r_codes.index(port.r)]), within(python, own))
        for port, own in zip(ports, lines, strict=True)
    }


def check(port, figures):
    assert len(figures.r) == 1
    mapped = {(0, at) for at in range(len(figures.python))}
    partner = partners(figures, mapped, Tolerance(to_convergence=True)).get(0)
    assert partner or port.verdict == "unchecked"
    if not partner:
        return
    result = compare_figures(
        Sides(figures.r[0], partner.figure), Place("f"), Tolerance(to_convergence=True)
    )
    verdict = (
        "differ"
        if result.differences
        else "ok"
        if result.ok and result.is_complete
        else "unchecked"
    )
    assert (verdict, port.words in str(result)) == (port.verdict, True), f"{port.python}\n{result}"
