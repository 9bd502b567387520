"""A browser's window, with the same few actions in Chromium and in Firefox.

Playwright drives only its own build of Firefox, so Selenium drives the one that people have.
"""

import base64
import shutil
import sys
from pathlib import Path

SETTLED = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
A4_CM = 21.0, 29.7


class Window:
    """`run` takes a JavaScript function of one argument, and gives what that returns."""

    def texts(self, selector):
        return self.run("s => [...document.querySelectorAll(s)].map(e => e.innerText)", selector)

    def hidden(self, *selectors):
        """Those whose first match is outside the window or behind something, at any corner."""
        are_hidden = """selectors => selectors.filter(selector => {
            const element = document.querySelector(selector);
            const { left, right, top, bottom } = element.getClientRects()[0];
            const corners = [[left + 3, top + 3], [right - 3, bottom - 3]];
            return corners.some(corner => !element.contains(document.elementFromPoint(...corner)));
        })"""
        self.settle()
        return self.run(are_hidden, [*selectors])

    def settle(self):
        self.run(f"() => {SETTLED}")

    def click(self, selector):
        """With the mouse, once it has been scrolled to."""
        self.run("s => document.querySelector(s).scrollIntoView({ block: 'center' })", selector)
        self.settle()
        self._click(selector)


class Chromium(Window):
    def __init__(self, browser):
        self._page = browser.new_page()

    def open(self, file, width, height):
        self._page.goto("about:blank")
        self._page.set_viewport_size({"width": width, "height": height})
        self._page.goto(file.as_uri())

    def run(self, function, argument=None):
        return self._page.evaluate(function, argument)

    def _click(self, selector):
        self._page.locator(selector).first.click()

    def press(self, key):
        self._page.keyboard.press(key)

    def back(self):
        self._page.go_back()

    def printed(self):
        return self._page.pdf(format="A4")

    def close(self):
        self._page.close()


class Firefox(Window):
    def __init__(self):
        from selenium import webdriver

        options = webdriver.FirefoxOptions()
        options.binary_location = shutil.which("firefox-esr") or shutil.which("firefox")
        options.add_argument("-headless")
        options.enable_bidi = True  # a window cannot be as narrow as a phone, but a viewport can
        driver = Path(sys.prefix, "gecko", "bin", "geckodriver")
        assert driver.exists(), "run `make browsers`"
        self._driver = webdriver.Firefox(options, webdriver.FirefoxService(str(driver)))

    def open(self, file, width, height):
        driver = self._driver
        driver.get("about:blank")
        size = {"width": width, "height": height}
        driver.browsing_context.set_viewport(context=driver.current_window_handle, viewport=size)
        driver.get(file.as_uri())

    def run(self, function, argument=None):
        return self._driver.execute_script(f"return ({function})(arguments[0])", argument)

    def _click(self, selector):
        self._driver.find_element("css selector", selector).click()

    def press(self, key):
        from selenium.webdriver import ActionChains, Keys

        named = getattr(Keys, key.upper().removeprefix("ARROW"), key)
        ActionChains(self._driver, duration=0).send_keys(named).perform()

    def back(self):
        self._driver.back()

    def printed(self):
        from selenium.webdriver.common.print_page_options import PrintOptions

        options = PrintOptions()
        options.page_width, options.page_height = A4_CM
        options.shrink_to_fit = False
        return base64.b64decode(self._driver.print_page(options))

    def close(self):
        self._driver.quit()
