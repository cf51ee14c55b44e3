"""The system's own Firefox and WebKit, which Playwright cannot drive. WebKit needs a display, such as `xvfb-run`'s."""

import contextlib
import json
import shutil
from collections.abc import Iterator
from typing import Any

from selenium import webdriver
from selenium.webdriver.remote.webdriver import WebDriver
from selenium.webdriver.support.wait import WebDriverWait

PATIENCE_SECONDS = 180
STATE = "return document.documentElement?.dataset.state"


class Tab:
    """With those methods of Playwright's `Page` that the benchmarks use."""

    def __init__(self, driver: WebDriver) -> None:
        self.driver = driver
        self.version = driver.capabilities["browserVersion"]
        driver.set_script_timeout(PATIENCE_SECONDS)

    def evaluate(self, function: str, argument: Any = None) -> Any:
        """In the page itself. Arrays from the driver's own realm would slow the page's JavaScript many times over."""
        return self.driver.execute_script("return window.eval(arguments[0])", f"({function})({json.dumps(argument)})")

    def add_script_tag(self, content: str) -> None:
        self.evaluate("(text) => { document.head.appendChild(document.createElement('script')).text = text }", content)

    def wait_for(self, script: str) -> Any:
        return WebDriverWait(self.driver, PATIENCE_SECONDS).until(lambda driver: driver.execute_script(script))

    def visit(self, url: str) -> None:
        self.driver.get(url)
        self.wait_for(f"{STATE} !== 'loading'")
        if self.driver.execute_script(STATE) != "ready":
            raise RuntimeError(self.evaluate("() => document.body.innerText"))


@contextlib.contextmanager
def firefox() -> Iterator[Tab]:
    options = webdriver.FirefoxOptions()
    options.binary_location = _find("firefox-esr", "firefox")
    options.add_argument("--headless")
    with webdriver.Firefox(options, webdriver.FirefoxService(_find("geckodriver"))) as driver:
        yield Tab(driver)


@contextlib.contextmanager
def webkit() -> Iterator[Tab]:
    with webdriver.WebKitGTK(service=webdriver.WebKitGTKService(_find("WebKitWebDriver"))) as driver:
        yield Tab(driver)


BROWSERS = {"Firefox": firefox, "WebKitGTK": webkit}


def _find(*names: str) -> str:
    if path := next(filter(None, map(shutil.which, names)), None):
        return path
    raise FileNotFoundError(f"{names[-1]} is not on PATH. docs/hosting.md says where to get it.")
