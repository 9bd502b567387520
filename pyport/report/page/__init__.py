"""Reports as one self-contained page."""

import base64
import hashlib
from collections.abc import Mapping
from importlib import resources
from typing import TYPE_CHECKING

import jinja2
from markupsafe import Markup

from pyport.comparison.result import ALL_DIGITS, DIFFERING, count_of, printable
from pyport.report import evidence_tables, wording
from pyport.report.marks import MARKS, Mark
from pyport.report.model import Report, Status, worst
from pyport.report.page import plots, summary
from pyport.report.page.code import Programs

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SIGNS = dict(zip(Mark, "≠→≈✎-∅?=", strict=True))


def render(reports: list[Report], figures: "Mapping[str, Figure] | None" = None) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__name__, "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=lambda value: printable(value) if type(value) is str else value,
    )
    environment.globals |= {
        "wording": wording,
        "plots": plots,
        "summary": summary,
        "sections": evidence_tables.sections,
        "count_of": count_of,
        "all_digits": ALL_DIGITS,
        "marks": MARKS,
        "signs": _SIGNS,
    }
    style, script = (
        resources.files(__name__).joinpath(name).read_text(encoding="utf-8")
        for name in ("page.css", "page.js")
    )
    differs = any(report.rows_with(*DIFFERING) for report in reports)
    verdict = Status.DIFFER if differs else worst(report.verdict for report in reports)
    return environment.get_template("page.html").render(
        pairs=[(report, Programs(report, f"p{at}")) for at, report in enumerate(reports, 1)],
        verdict=int(verdict),
        is_qualified=any(summary.gaps(r) or r.is_loose or r.total.known for r in reports),
        headline=summary.headline(reports, verdict),
        figures={caption: plots.data_uri(figure) for caption, figure in (figures or {}).items()},
        style=Markup(style),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
