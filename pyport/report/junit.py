"""A report as JUnit XML."""

from xml.etree import ElementTree

from pyport.comparison.result import Verdict, printable
from pyport.report.model import Report, Row
from pyport.report.wording import (
    VERDICTS,
    details,
    first_difference,
    measure,
    pairing,
    why_unchecked,
)


def render(reports: list[Report]) -> str:
    suites = ElementTree.Element("testsuites")
    suites.extend(map(_suite, reports))
    ElementTree.indent(suites)
    return ElementTree.tostring(suites, encoding="unicode", xml_declaration=False) + "\n"


def _suite(report: Report) -> ElementTree.Element:
    suite = ElementTree.Element("testsuite", name=printable(report.title))
    rows = report.listed_rows
    # A run that compared nothing must not read as a suite without failures.
    if report.status == 2 and not report.rows_with(Verdict.ERROR):
        rows.append(Row("run", Verdict.ERROR, note=report.error or report.conclusion()))
    is_told = False
    for row in rows:
        names = {"classname": printable(report.title), "name": printable(row.name)}
        case = ElementTree.SubElement(suite, "testcase", names)
        if row.verdict is Verdict.OK and not report.fails(row):
            outcome = ElementTree.SubElement(case, "system-out")
        else:
            tag = "failure" if report.fails(row) else "skipped"
            tag = "error" if row.verdict is Verdict.ERROR else tag
            message = row.cause.text if row.cause else VERDICTS[row.verdict]
            message = f"not checked: {why_unchecked(row)}" if row.is_unchecked else message
            outcome = ElementTree.SubElement(case, tag, message=printable(message))
        lines = [measure(row.result) if row.results else "", pairing(row), *details(row)]
        if report.first_difference and row.verdict is Verdict.DIFFER and not is_told:
            lines, is_told = [*lines, *first_difference(report.first_difference)], True
        outcome.text = "\n".join(map(printable, filter(None, lines)))
    suite.set("tests", str(len(rows)))
    for count, tag in (("failures", "failure"), ("errors", "error"), ("skipped", "skipped")):
        suite.set(count, str(len(suite.findall(f"testcase/{tag}"))))
    return suite
