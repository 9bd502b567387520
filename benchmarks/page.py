"""The page with 5,000 results in Chromium, against one with 50 in the same run."""

import shutil
import subprocess
import tempfile
from functools import partial
from pathlib import Path

from playwright.sync_api import Browser, sync_playwright
from timing import best_of, duration, print_table
from watching import PYPORT, variables

_DRAWN = "() => new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"


def costs(count: int, browser: Browser) -> dict[str, float]:
    """The last result differs, so that the page opens at the far end of both programs."""
    with tempfile.TemporaryDirectory() as folder:
        r_code, port = variables(count)
        Path(folder, "a.R").write_text(r_code)
        Path(folder, "a.py").write_text(f"{port.rstrip()} + 1")
        command = [PYPORT, "compare", "a.R", "a.py", "--search", "0", "--html", "a.html"]
        assert subprocess.run(command, cwd=folder, stdout=subprocess.DEVNULL).returncode == 1
        page = browser.new_page()

        def seconds_to(action: partial[object]) -> float:
            return best_of(5, lambda: (action(), page.evaluate(_DRAWN))).seconds

        opening = seconds_to(partial(page.goto, Path(folder, "a.html").as_uri()))
        page.locator(".pane").last.focus()
        return {
            "opening it": opening,
            "choosing another line": seconds_to(partial(page.keyboard.press, "ArrowUp")),
        }


def main() -> None:
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("chromium-browser")
        browser = playwright.chromium.launch(executable_path=program)
        large, small = costs(5000, browser), costs(50, browser)
    rows = [
        [work, duration(large[work]), duration(small[work]), f"{large[work] / small[work]:.1f}"]
        for work in large
    ]
    print_table(["Work", "5,000 results", "50 results", "Ratio"], rows)


if __name__ == "__main__":
    main()
