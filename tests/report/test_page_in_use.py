"""The page's layout, keys, paper and accessibility, in each browser and at each size."""

import io
import sys
from collections import Counter
from pathlib import Path

import pypdf
import pytest
from windows import Chromium, Firefox

pytestmark = pytest.mark.browser

SIZES = {"desktop": (1920, 950), "laptop": (1366, 657), "half": (683, 657), "phone": (360, 640)}
CHOSEN = ".line[aria-selected]"
each_size = pytest.mark.parametrize(
    "size",
    [
        pytest.param(size, id=name, marks=[pytest.mark.heavy] * (name in ("desktop", "half")))
        for name, size in SIZES.items()
    ],
)


@pytest.fixture(
    scope="module", params=["Chromium", pytest.param("Firefox", marks=pytest.mark.heavy)]
)
def window(request):
    opened = (
        Firefox() if request.param == "Firefox" else Chromium(request.getfixturevalue("browser"))
    )
    yield opened
    opened.close()


@pytest.fixture
def pages(study, qualified):
    return [study.folder / "r.html", qualified / "within.html", qualified / "beyond.html"]


@each_size
def test_the_verdict_the_line_both_values_and_the_fix_need_no_scrolling(window, study, size):
    window.open(study.folder / "r.html", *size)
    sides = [
        f".first .sides > :nth-child({n}) {part}" for n in (1, 2) for part in (".value", "pre")
    ]
    assert window.hidden("h1", ".counts", *sides, ".removed", ".added") == []
    assert window.run("() => scrollY") == 0


@each_size
def test_what_was_not_checked_needs_no_scrolling(window, study, qualified, size):
    """In a narrow window, a difference comes first, and the counts say what is left."""
    window.open(qualified / "within.html", *size)
    assert window.hidden("h1", ".counts", ".gaps li") == []
    window.open(study.folder / "r.html", *size)
    assert window.hidden(".gaps li" if size[0] > 700 else ".counts .unchecked") == []


@each_size
def test_nothing_is_wider_than_the_window_and_the_counts_add_up(window, pages, size):
    for page, total in zip(pages, (10, 6, 6), strict=True):
        window.open(page, *size)
        assert window.run("() => document.documentElement.scrollWidth") <= size[0]
        in_bar = Counter()
        for text in window.texts(".counts > span"):
            in_bar[text.split()[0].rstrip(":")] += int(text.split()[-1])
        rows = [row for row in window.texts(".results tbody tr") if "not counted" not in row]
        assert in_bar == Counter(row.split()[0] for row in rows if not row.startswith("only in"))
        assert in_bar.total() == total
        assert f"of R's {total} results" in window.texts("header")[0]


@each_size
def test_the_chosen_line_is_in_view(window, study, size):
    window.open(study.folder / "r.html", *size)
    for control in ("[data-go=next]", "[data-go=first]", "#p1-r0-2", "#p1-python0-19", ".first a"):
        window.click(control)
        assert window.hidden(CHOSEN) == [], control


@each_size
def test_it_works_from_the_keyboard(window, study, size):
    window.open(study.folder / "r.html", *size)
    for _ in range(30):
        window.press("Tab")
        if window.run("() => document.activeElement.dataset.language") == "Python":
            break
    for key, start in [
        ("ArrowUp", "average = "),
        ("ArrowLeft", "average <- "),
        ("n", "spread <- "),
        ("n", "scores <- "),
        ("ArrowRight", "scores = "),
        ("p", "spread = "),
        ("End", 'print("Correlation'),
        ("Home", "import numpy"),
    ]:
        window.press(key)
        assert window.texts(f"{CHOSEN} code")[0].startswith(start)
        assert window.hidden(CHOSEN) == [], key


@each_size
def test_back_returns_to_the_row(window, study, size):
    """The second time, it returns to an address that itself names a line."""
    window.open(study.folder / "r.html", *size)
    links = [f".results a[href='#p1-r0-{number}']" for number in (18, 11)]
    for link in links:
        window.click(link)
        assert window.hidden(CHOSEN, link) == [link]
    for link in reversed(links):
        window.back()
        assert window.hidden(link) == []
        assert window.run("link => document.activeElement.matches(link)", link)


def test_a_table_of_11_columns_prints_on_a4_with_no_number_split(window, qualified):
    window.open(qualified / "beyond.html", *SIZES["laptop"])
    sheets = pypdf.PdfReader(io.BytesIO(window.printed())).pages
    assert float(sheets[0].mediabox.width) == pytest.approx(595, abs=2)
    text = " ".join(sheet.extract_text() for sheet in sheets)
    cells = [123456.789 + 700 * column + 70 * row for column in range(11) for row in range(3)]
    numbers = [f"{cell / divisor:.7g}" for cell in cells for divisor in (7, 7.1)]
    assert [number for number in numbers if number not in text] == []
    assert text.count("4857773003") == 3  # once in each band of columns
    assert "Signature" in text


@pytest.mark.heavy
@each_size
def test_axe_finds_no_violation(window, pages, size):
    axe = Path(sys.prefix, "axe/node_modules/axe-core/axe.min.js").read_text()
    check = f"""async () => {{
        {axe};
        const {{ violations, passes }} = await window.axe.run();
        const found = violations.flatMap(v => v.nodes.map(n => `${{v.id}}: ${{n.target}}`));
        return [found, passes.length];
    }}"""
    for page in pages:
        window.open(page, *size)
        violations, passes = window.run(check)
        assert violations == []
        assert passes
