"""A Chromium, and the plainest host that the site must work on. Shared by the benchmarks and the browser tests."""

import contextlib
import functools
import shutil
import threading
from collections.abc import Iterator
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Browser, Page, sync_playwright

SUB_PATH = "/courses/physics/"
TYPES = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}
START_TIMEOUT_MS = 120_000


class PlainHandler(SimpleHTTPRequestHandler):
    def __init__(self, *arguments: Any, sent: list[Path], **options: Any) -> None:
        self.sent = sent
        super().__init__(*arguments, **options)

    def copyfile(self, source: Any, outputfile: Any) -> None:
        self.sent.append(Path(getattr(source, "name", "")))
        super().copyfile(source, outputfile)

    def translate_path(self, path: str) -> str:
        return super().translate_path(path.removeprefix(SUB_PATH)) if path.startswith(SUB_PATH) else ""

    def guess_type(self, path: object) -> str:
        return TYPES.get(Path(str(path)).suffix, "application/octet-stream")

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a page was closed while it loaded
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


@contextlib.contextmanager
def host(folder: Path, sent: list[Path] | None = None) -> Iterator[str]:
    """Serve the folder under a sub-path, with no special headers and three known types. Yields its address.

    `sent` collects the files whose contents went out.
    """
    handler = functools.partial(PlainHandler, directory=str(folder), sent=[] if sent is None else sent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{SUB_PATH}"
        finally:
            server.shutdown()


@contextlib.contextmanager
def chromium() -> Iterator[Browser]:
    """The Chromium on PATH, or else Playwright's own."""
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=path) as browser:
        yield browser


def wait_for_start(page: Page) -> str:
    """Wait until the page is "ready" or has "failed", and return which."""
    root = page.locator("html:not([data-state=loading])")
    return str(root.get_attribute("data-state", timeout=START_TIMEOUT_MS))


def visit(page: Page, url: str) -> None:
    """Open the site and wait until it is ready."""
    page.goto(url)
    if wait_for_start(page) != "ready":
        raise RuntimeError(page.text_content("#blurb"))
