"""`--accept`: record in the settings why results or functions are not ported."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from pyport.comparison.result import Verdict, count_of
from pyport.errors import ConfigError
from pyport.files import read_text, replace_whole
from pyport.report.model import Report
from pyport.settings import ScriptPair, Settings
from pyport.system.paths import relative


def accept(report: Report, pair: ScriptPair | None, settings: Settings, reason: str) -> Report:
    """Record everything unchecked as not ported, and return the updated report."""
    keys = [*dict.fromkeys(row.key for row in report.rows if row.key and row.is_unchecked)]
    # On other data, the rows are not those of the user's own.
    if report.error or report.own_coverage or not keys:
        return report
    if not any(row.is_counted and row.result.values_compared for row in report.rows):
        error = (
            f"Nothing was accepted, since none of R's {report.noun}s was compared. Port one first."
        )
        return replace(report, error=error)
    try:
        file = _record(settings, pair, dict.fromkeys(keys, reason))
    except ConfigError as failure:
        return replace(report, error=str(failure))
    rows = (
        replace(row, verdict=Verdict.ACCEPTED, acceptance=reason)
        if row.key in keys and row.is_unchecked
        else row
        for row in report.rows
    )
    note = f"Recorded {count_of(len(keys), report.noun)} as not ported, in {file}."
    return replace(report, rows=tuple(rows), notes=(*report.notes, note))


def _record(settings: Settings, pair: ScriptPair | None, reasons: Mapping[str, str]) -> Path:
    """Write the reasons to pyproject.toml, under the pair if it is listed. Return the file."""
    file = settings.root / "pyproject.toml"
    before = file.read_bytes() if file.exists() else b""
    try:
        document = tomlkit.parse(read_text(file) if before else "")
        tool = document.setdefault("tool", tomlkit.table(is_super_table=True))
        table: Any = tool.setdefault("pyport", tomlkit.table(is_super_table=True))
        listed = zip(table.get("pairs", ()), settings.pairs, strict=True)
        table = next((entry for entry, own in listed if pair and _is_same(own, pair)), table)
        is_inline = isinstance(table, tomlkit.items.InlineTable)
        table.setdefault("not_ported", tomlkit.inline_table() if is_inline else tomlkit.table())
        table["not_ported"].update(reasons)
        text = tomlkit.dumps(document).replace("\n", "\r\n" if b"\r\n" in before else "\n")
        replace_whole(file.resolve(), text.encode(), keep_mode=bool(before))
    except (OSError, TOMLKitError) as error:
        raise ConfigError(f"Cannot record what is accepted in {file}: {error}.") from None
    return Path(relative(file))


def _is_same(listed: ScriptPair, pair: ScriptPair) -> bool:
    sides = (listed.r, pair.r), (listed.python, pair.python)
    return all((a.paths, a.args) == (b.paths, b.args) for a, b in sides)
