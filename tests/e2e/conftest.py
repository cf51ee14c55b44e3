"""The built site in Chromium. Whatever a page logs, throws, fails to load or asks of another origin fails the test."""

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any
from urllib.parse import urljoin

import pytest
from playwright.sync_api import Browser, Page, Request

from bench.browser import chromium, host, visit
from perihel.cli.site import build_site
from tests.e2e.pilot import Pilot

DESKTOP = {"width": 1280, "height": 800}


@pytest.fixture(scope="session")
def site_folder(tmp_path_factory: pytest.TempPathFactory) -> Path:
    folder = tmp_path_factory.mktemp("site")
    build_site(folder)
    return folder


@pytest.fixture(scope="session")
def site_url(site_folder: Path) -> Iterator[str]:
    with host(site_folder) as url:
        yield url


@pytest.fixture(scope="session")
def browser() -> Iterator[Browser]:
    with chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def problems() -> list[str]:
    """What has gone wrong in any page during this test. A test that expects something checks it and clears it."""
    return []


@pytest.fixture(scope="session")
def new_page(browser: Browser, site_url: str, problems: list[str]) -> Callable[..., Page]:
    """new_page(**context_options) gives a blank, watched page, for a test that must act before the site loads.

    `may_ask` lists the addresses under which it may ask for files, if that is not the site's origin alone.
    """

    def new(may_ask: tuple[str, ...] = (urljoin(site_url, "/"),), **context_options: Any) -> Page:
        def check(request: Request) -> None:
            if not request.url.startswith((*may_ask, "blob:", "data:")):
                problems.append(f"outside request: {request.url}")

        def failed(request: Request) -> None:
            if request.failure != "net::ERR_ABORTED":  # as when a preview is closed while it loads
                problems.append(f"failed request: {request.url}")

        context = browser.new_context(**{"viewport": DESKTOP, **context_options})
        context.on("console", lambda message: problems.append(f"console.{message.type}: {message.text}"))
        context.on("weberror", lambda event: problems.append(f"page error: {event.error}"))
        context.on("requestfailed", failed)
        context.on("request", check)
        return context.new_page()

    return new


@pytest.fixture(scope="session")
def open_page(new_page: Callable[..., Page], site_url: str) -> Callable[..., Page]:
    """open_page("scenario=empty&paused=1", **context_options) gives a ready page.

    One that a test opens is closed after it. One that a module's or session's fixture opens is that fixture's to close.
    """

    def open_(query: str = "", **context_options: Any) -> Page:
        page = new_page(**context_options)
        visit(page, f"{site_url}?{query.removeprefix('?')}" if query else site_url)
        return page

    return open_


@pytest.fixture(scope="module")
def page(open_page: Callable[..., Page]) -> Iterator[Page]:
    """A file's tests share one, since a start takes seconds. Files do not, since they run in no fixed order."""
    page = open_page("paused=1")  # left running, it would take a core from every other test
    yield page
    page.context.close()


@pytest.fixture(autouse=True)
def _tidy(browser: Browser, problems: list[str]) -> Iterator[None]:
    kept = browser.contexts  # fixtures of wider scope have been set up by now
    yield
    for context in browser.contexts:
        if context not in kept:
            context.close()
    problems.clear()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item: pytest.Function) -> Iterator[None]:
    """A hook, because a fixture could only report an error after the test had passed."""
    browser, problems = (item.funcargs[name] for name in ("browser", "problems"))
    try:
        yield
    except Exception as error:
        for problem in problems:  # often the cause
            error.add_note(problem)
        raise
    for context in browser.contexts:
        for page in context.pages:
            page.evaluate("0")  # Playwright delivers events only during a call
    if problems:
        pytest.fail("\n".join(problems), pytrace=False)


LISTEN = """() => {
  window.worked = new Set();
  if (window.listening) return;
  window.listening = true;
  for (const kind of ["pointerdown", "keydown"])
    addEventListener(kind, (event) => {
      for (const part of event.isTrusted ? event.composedPath() : []) worked.add(part.id || part.classList?.value);
    }, true);
}"""

TIDY = """() => {
  document.getElementById("gallery").close();
  document.getElementById("close-tools").click();
  document.querySelector("#theme [value=dark]").click();
  for (const details of document.querySelectorAll("details")) details.open = false;
  for (const id of ["trails", "velocity-arrows", "force-arrows"]) {
    const toggle = document.getElementById(id);
    if (toggle.checked !== (id === "trails")) toggle.click();
  }
  Object.assign(document.getElementById("backend"), { value: "compiled" }).dispatchEvent(new Event("change"));
  document.activeElement.blur();
}"""


@pytest.fixture
def ui(page: Page, request: pytest.FixtureRequest) -> Iterator[Pilot]:
    """The shared page, tidied. A test marked `works` must give each control that it names a real click or key."""
    page.evaluate(TIDY)
    page.evaluate(LISTEN)
    yield Pilot(page)
    page.evaluate("perihel.load('empty')")  # paused
    claimed = {name for mark in request.node.iter_markers("works") for name in mark.args}
    assert claimed <= set(page.evaluate("[...worked]"))
