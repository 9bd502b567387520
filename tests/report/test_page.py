"""The page, in Chromium. The numbers are those that R prints for tests/report/study."""

import re
import statistics
from pathlib import Path

import pytest

pytestmark = pytest.mark.browser

HOSTILE = "</script><img src=x onerror=alert(1)>"


@pytest.fixture
def page(study, visit):
    return visit(study.folder / "r.html")


def line(page, language, number):
    return page.locator(f"[data-language={language}] .line").nth(number - 1)


def marks(page, language):
    signs = page.locator(f"[data-language={language}] .line i + i")
    return signs.evaluate_all("signs => signs.map(sign => sign.title)")


def chosen(page):
    """The code of the chosen line, and of its counterpart."""
    return [
        page.locator(f".line{which} code").all_inner_texts()
        for which in ("[aria-selected]", ".counterpart")
    ]


def is_in_view(page, selector):
    """Whether it is what is drawn at its own middle, so that no pane hides it."""
    return page.locator(selector).evaluate(
        """element => {
            const box = element.getBoundingClientRect();
            const drawn = document.elementFromPoint(box.x + box.width / 2, box.y + box.height / 2);
            return element.contains(drawn);
        }"""
    )


def fits_its_width(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_it_opens_at_the_verdict_and_the_first_difference_with_its_fix(page):
    assert page.locator("h1").inner_text() == "Python differs from R"
    assert (
        "3 differ, 1 has a known difference, and 1 was not checked"
        in page.locator("header").inner_text()
    )
    assert chosen(page) == [
        ['spread = np.std(visits["level"].to_numpy())'],
        ["spread <- sd(visits$level)"],
    ]
    assert "10.27432" in page.locator(".first").first.inner_text()
    assert "ddof=1" in page.locator(".added").inner_text()
    assert line(page, "R", 2).locator(".text").inner_text() == '"visits.csv"'


def test_a_result_has_one_state_in_the_table_and_on_its_line(page):
    row = page.locator(".results tr", has=page.get_by_text("scores", exact=True))
    line(page, "Python", 9).click()
    assert row.locator("td").first.inner_text() == "differs"
    assert page.locator(".chosen .badge").inner_text() == "differs"


def test_the_headline_has_all_that_qualifies_an_agreement(qualified, visit):
    page = visit(qualified / "within.html")
    assert page.locator("h1").inner_text() == (
        "Python agrees with R at a looser tolerance, but for 2 known differences, "
        "1 of 6 results accepted and 2 of 6 results ignored"
    )
    assert page.locator(".counts > span").all_inner_texts() == [
        "agrees only at a looser tolerance: 1",
        "known: 2",
        "accepted: 1",
        "ignored: 2",
    ]
    gaps = page.locator(".gaps").inner_text()
    assert "a diagnostic" in gaps
    assert "Neither was run on other data" in gaps
    part = page.locator(".results tr", has=page.get_by_text("part", exact=True)).inner_text()
    assert part.startswith("known")
    assert "exact" not in part


def test_keys_are_shown_whole(qualified, visit):
    page = visit(qualified / "within.html")
    ids = ["4857773001", "4857773002", "4857773003"]
    assert (
        page.locator(".difference", has_text="divisor").locator(".wide tbody th").all_inner_texts()
        == ids
    )
    accepted = page.locator(".difference", has_text="rounded").locator("tbody tr").all_inner_texts()
    assert sorted(map(str.split, accepted)) == [
        ["north", "2.718282", "2.7"],
        ["south", "7.389056", "7.4"],
    ]
    line(page, "R", 2).click()
    for values in page.locator(".chosen .sides > div").all_inner_texts():
        assert re.findall(r"4\.?857\S+", values) == ids


def test_an_exceeded_bound_keeps_its_reason_and_its_approver(qualified, visit):
    page = visit(qualified / "beyond.html")
    for place in (".change", ".results", ".evidence"):
        text = page.locator(f"{place} :is(p, tr)", has_text="a new divisor").inner_text()
        assert "exceed" in text.lower()
        assert "the auditor" in text


def test_the_two_numbers_are_named_and_of_one_turn(cli, visit):
    Path("a.R").write_text(
        "for (n in c(7, 12, 19)) {\n"
        "  x <- sqrt(1:n)\n"
        "  fit <- c(centre = mean(x), spread = sd(x))\n"
        "  print(fit)\n"
        "}\n"
    )
    Path("a.py").write_text(
        "import numpy as np\n"
        "for n in (7, 12, 19):\n"
        "    x = np.sqrt(np.arange(1, n + 1))\n"
        "    fit = {'centre': x.mean(), 'spread': x.std()}\n"
        "    print(fit)\n"
    )
    assert cli("compare", "a.R", "a.py", "--html", "r.html").status == 1
    page = visit("r.html")
    first = page.locator(".first").first
    heading = first.locator("p").first.inner_text()
    assert "spread" in heading
    n = (7, 12, 19)[int(re.search(r"in turn (\d)", heading)[1]) - 1]
    x = [k**0.5 for k in range(1, n + 1)]
    shown = [*map(float, first.locator(".value").all_inner_texts())]
    assert shown == pytest.approx([statistics.stdev(x), statistics.pstdev(x)], rel=1e-6)
    assert "differs" in page.locator(".line[aria-selected]").get_attribute("class")


def test_no_line_is_blamed_that_the_table_says_agrees(page):
    def targets(selector):
        return {*page.locator(selector).evaluate_all("all => all.map(link => link.hash)")}

    blamed, agreeing = targets(".first a"), targets(".results tr:has(td.agrees) a")
    assert blamed
    assert agreeing
    assert blamed.isdisjoint(agreeing)


def test_each_line_has_its_mark(page):
    in_r, in_python = marks(page, "R"), marks(page, "Python")
    assert in_r[:8] == ["", *["agrees"] * 3, "differs", "follows", "agrees", "known"]
    assert in_python[6:11] == ["agrees", "differs", "follows", "agrees", "known"]
    assert in_python[12:16] == ["differs"] * 4
    never_run, not_ported = in_r[15], in_r[17]
    assert never_run == not_ported == "unchecked"


def test_choosing_a_line_shows_its_counterpart_and_both_values(page):
    line(page, "R", 8).click()
    assert chosen(page)[1] == ['middle = visits["dose"].quantile(0.3)']
    assert page.locator(".chosen pre").all_inner_texts() == ["38.1736", "38.6144"]
    line(page, "R", 18).click()
    assert chosen(page)[1] == []
    assert "no counterpart" in page.locator(".chosen").inner_text()


def test_tables_differ_by_key_with_their_cells_marked(page):
    rows = page.locator(".difference", has_text="clinics").locator(".cells tbody tr")
    marked = rows.evaluate_all(
        "rows => rows.map(row => [row.cells[0].textContent, ...[...row.cells].slice(1).map("
        "cell => cell.className == 'differs')])"
    )
    assert marked == [
        ["Eastholm", False, True],
        ["Northgate", False, True],
        ["Southmere", True, True],
        ["Westwold only in R", True, True],
    ]
    assert rows.nth(2).locator("td").first.inner_text().split() == [
        "R",
        "130.076",
        "Python",
        "131.0835",
    ]


def test_only_long_vectors_and_coefficients_are_plotted(page):
    plots = page.locator(".difference").evaluate_all(
        "parts => parts.map(part => [part.querySelector('code').textContent,"
        "part.querySelectorAll('img').length, part.querySelectorAll('svg').length])"
    )
    assert {name: counts for name, *counts in plots if any(counts)} == {
        "scores": [1, 0],
        "fit": [0, 3],
    }
    assert page.locator("img").evaluate("image => image.naturalWidth") > 0
    assert page.locator("img").get_attribute("alt").startswith("scores: ")


def test_paper_gets_every_line_and_the_first_difference(study, visit):
    page = visit(study.folder / "r.html", width=700)
    line(page, "R", 2).click()
    page.get_by_role("searchbox").fill("spread")
    page.emulate_media(media="print")
    assert page.locator(".pane").evaluate_all(
        "all => all.every(p => p.scrollHeight <= p.offsetHeight)"
    )
    assert page.locator(".added").is_visible()
    assert page.get_by_text("Signature").is_visible()
    assert page.locator(".results code", has_text="centred").is_visible()
    assert page.locator("button:visible").count() == 0
    assert fits_its_width(page)


def test_it_can_be_read_with_scripts_off(study, visit):
    page = visit(study.folder / "r.html", java_script_enabled=False)
    assert page.locator(".added").is_visible()
    assert page.locator(".line.differs").count() > 0


def test_a_project_has_an_index_and_users_text_stays_text(cli, visit):
    name = "<i>b & ü"
    Path("a.R").write_text("x <- sqrt(2)")
    Path("a.py").write_text("x = 2 ** 0.5")
    Path(f"{name}.R").write_text(f"# {HOSTILE}\nv <- setNames(sqrt(2:3), c('{HOSTILE}', 'b'))")
    Path("b.py").write_text(f"v = {{'{HOSTILE}': 1.5, 'b': 3 ** 0.5}}")
    listed = [("a.R", "a.py"), (f"{name}.R", "b.py"), ("absent.R", "a.py")]
    Path("pyproject.toml").write_text(
        "".join(f'[[tool.pyport.pairs]]\nr = "{r}"\npython = "{port}"\n' for r, port in listed)
    )
    assert cli("compare", "--html", "r.html").status == 2
    page = visit("r.html", width=360)
    assert page.locator(".index .badge").all_inner_texts() == ["AGREE", "DIFFER", "NO VERDICT"]
    page.locator(".index").get_by_text("b.py:1").click()
    assert is_in_view(page, "#p2 .line[aria-selected]")
    page.locator("#p2 .line").nth(1).click()
    assert page.locator("#p2 h2").inner_text() == f"{name}.R vs b.py"
    assert page.locator("#p2 .cells tbody th").first.inner_text() == HOSTILE
    assert page.locator("#p2 .comment").inner_text() == f"# {HOSTILE}"
    assert page.locator("img").count() == 0
    assert fits_its_width(page)


@pytest.mark.parametrize("count", [400, pytest.param(5000, marks=pytest.mark.heavy)])
def test_a_long_program_opens_at_its_last_line_and_draws_only_what_is_near(cli, visit, count):
    Path("a.R").write_text("".join(f"v{n} <- sqrt({n}.5)\n" for n in range(count)))
    port = "".join(f"v{n} = {n}.5 ** 0.5\n" for n in range(count - 1))
    Path("a.py").write_text(f"{port}v{count - 1} = 1.25 ** 0.5")
    assert cli("compare", "a.R", "a.py", "--html", "r.html").status == 1
    page = visit("r.html")
    page.evaluate(
        "async () => { for (let n = 0; n < 5; n++) await new Promise(requestAnimationFrame) }"
    )
    page.locator(".panes").scroll_into_view_if_needed()
    assert is_in_view(page, ".line[aria-selected]")
    assert is_in_view(page, ".line.counterpart")
    drawn = "all => all.filter(one => one.checkVisibility({contentVisibilityAuto: true})).length"
    assert page.locator(".line, .results tr").evaluate_all(drawn) < 1000
    page.get_by_role("searchbox").fill("differ")
    assert page.locator(".results tbody tr:not([hidden]) code").all_text_contents() == [
        f"v{count - 1}"
    ]


def test_three_references_and_notes_leave_room_for_the_names(cli, visit):
    assert (
        cli(
            "check", "--mode", "replay", "lm-weighted", "lm-zero-weights", "--html", "r.html"
        ).status
        == 0
    )
    page = visit("r.html", width=800)
    lines = page.locator(".name code").evaluate_all(
        "all => all.map(one => one.getClientRects().length)"
    )
    assert lines == [1, 1]
    assert fits_its_width(page)
