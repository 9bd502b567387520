"""Compare an R script with a Python script, from their files to a report."""

from dataclasses import replace

from pyport.comparison.forms import Opaque
from pyport.comparison.tolerance import Tolerance
from pyport.errors import ConfigError, PyportError, RCrash, RError, RTimeout
from pyport.files import read_text
from pyport.recording.portable import file_digest
from pyport.report.model import COMPARED, Report
from pyport.runtime.process import STATE_LOST
from pyport.scripts.judge import Judge, Script
from pyport.scripts.pairing import check_map, pair_names
from pyport.scripts.python_side import read_python_source, run_python
from pyport.scripts.r_side import run_r
from pyport.settings import Pairing, ScriptPair, Settings


def compare_scripts(pair: ScriptPair, settings: Settings, show_output: bool) -> Report:
    """Whatever goes wrong comes back as the report's error, so that other pairs still run."""
    pairing = settings.pairing.extended(pair.pairing)
    report = Report(f"{pair.r} vs {pair.python}", "variable", settings.mode, strict=pairing.strict)
    try:
        report = _run_and_judge(report, pair, pairing, settings)
    except (RError, RTimeout, RCrash) as failure:
        return replace(report, error=f"{pair.r} failed: {failure}".replace(f" {STATE_LOST}", ""))
    except PyportError as failure:
        return replace(report, error=str(failure))
    return report if show_output else replace(report, output={})


def _run_and_judge(
    report: Report, pair: ScriptPair, pairing: Pairing, settings: Settings
) -> Report:
    if pair.r.suffix == ".py" or pair.python.suffix.lower() in (".r", ".rmd", ".qmd"):
        raise ConfigError("Give the R script first and the Python script second.")
    r_script = Script(pair.r.name, read_text(pair.r))
    source = read_python_source(pair.python)
    # One after the other: the Python script may read what the R script writes.
    r = run_r(pair, settings)
    variables, output = run_python(pair.python, settings.timeout)
    # Imported functions are not the script's results. Imported data may be.
    python = {
        name: form
        for name, form in variables.items()
        if source.flow.role(name) != "import" or not isinstance(form, Opaque)
    }
    check_map(pair.pairing, r.variables, python)
    pairs = pair_names(r.variables, python, pairing)
    pairs.python_only[:] = [n for n in pairs.python_only if source.flow.role(n) != "import"]
    tolerance = Tolerance().overridden({"rtol": settings.rtol, "atol": settings.atol})
    python_script = Script(pair.python.name, source.code)
    judge = Judge(r, r_script, python, source.flow, python_script, pairs, pairing, tolerance)
    hashes = {str(file): file_digest(str(file)) or "" for file in (pair.r, pair.python)}
    report = replace(
        report,
        rows=tuple(judge.rows()),
        provenance={**r.provenance, "seed": r.seed or "none", **hashes},
        output={r_script.name: r.output, python_script.name: output},
    )
    if not report.rows_with(*COMPARED):
        advice = (
            "Both scripts must leave top-level variables. Pair other names with --map R=PYTHON."
        )
        return replace(report, error=f"No variable could be compared. {advice}")
    if report.status == 0 and (
        idle := judge.unused_rules() & {*pair.pairing.tolerances, *pair.pairing.known}
    ):
        return replace(
            report, error=f"{min(idle)!r} has an option, but nothing of that name was compared."
        )
    return report
