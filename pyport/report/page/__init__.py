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
from pyport.report.model import Report, overall_status
from pyport.report.page import plots
from pyport.report.page.code import Programs

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_SIGNS = dict(zip(Mark, "≠→≈?=", strict=True))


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
    return environment.get_template("page.html").render(
        pairs=[(report, Programs(report, f"p{at}")) for at, report in enumerate(reports, 1)],
        status=overall_status(reports),
        differs=(differs := any(report.rows_with(*DIFFERING) for report in reports)),
        headline=_headline(reports, differs),
        figures={caption: plots.data_uri(figure) for caption, figure in (figures or {}).items()},
        style=Markup(style),
        script=Markup(script),
        script_digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _headline(reports: list[Report], differs: bool) -> str:
    status = overall_status(reports)
    if status == 2 and len(reports) == 1:
        return "The comparison could not be made"
    if differs:
        return "Python differs from R"
    if status:
        return "The comparison is incomplete"
    accepted = sum(len(report.total.known) for report in reports)
    exception = f", but for {count_of(accepted, 'accepted difference')}" * bool(accepted)
    return f"Python agrees with R{exception}"
