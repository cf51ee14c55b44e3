"""The way to the first moving frame, against stock PyScript that only imports numpy:  python -m bench.startup"""

import functools
import gzip
import json
import shutil
import statistics
import tempfile
import threading
from http.server import ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import Browser, Page

from perihel.cli.site import build_site, runtime, server, tools

from .browser import START_TIMEOUT_MS, chromium, host

ROUNDS = 5
# Unpacking the wheel spares PyScript the start of micropip, which `packages = ["numpy"]` would add.
CONFIG = {
    "interpreter": "./node_modules/pyodide/pyodide.mjs",
    "files": {"./numpy.zip": "/lib/python3.14/site-packages/*"},
}
STOCK = f"""<!doctype html><script type="module" src="node_modules/@pyscript/core/dist/core.js"></script>
<script type="py" config='{json.dumps(CONFIG)}'>import js, numpy; js.arrived = js.performance.now()</script>"""
# It costs nothing while it waits: the clock stops after the first frame in which the bodies have moved.
WATCH = """const request = requestAnimationFrame;
window.requestAnimationFrame = (draw) => request((time) => {
  draw(time);
  if (window.arrived || !(window.perihel?.state().frame > 0)) return;
  window.arrived = performance.now();
  window.files = performance.getEntriesByType("resource").map((entry) => new URL(entry.name).pathname);
  document.getElementById("play").click();
})"""


def build_stock(folder: Path) -> None:
    """The versions that Perihel pins, as their makers ship them."""
    folder.mkdir()
    for name in runtime.PINS:
        shutil.copy(Path(__file__).parent.parent / name, folder)
    tools.install_packages(folder)
    tools.download_numpy(folder).rename(folder / "numpy.zip")
    (folder / "index.html").write_text(STOCK, encoding="utf-8")


def times(browser: Browser, folder: Path) -> None:
    """By turns, each with an empty cache. Processor time is the fairer figure on a busy machine."""
    with ThreadingHTTPServer(("127.0.0.1", 0), functools.partial(server.Handler, directory=str(folder))) as both:
        threading.Thread(target=both.serve_forever, daemon=True).start()
        addresses = [f"http://127.0.0.1:{both.server_port}/{name}/" for name in ("perihel", "stock")]
        rounds = [[_first_visit(browser, address) for address in addresses] for _ in range(ROUNDS)]
        both.shutdown()
    for column, clock in enumerate(("Wall-clock", "Main thread's processor")):
        ours, theirs = (statistics.median(pair[side][column] for pair in rounds) for side in (0, 1))
        print(f"{clock} time: Perihel {ours:.2f} s, stock PyScript {theirs:.2f} s, ratio {ours / theirs:.2f}")


def traffic(browser: Browser, site: Path) -> None:
    with host(site, sent := []) as url, browser.new_context() as context:
        _arrive(page := context.new_page(), url)
        early = {site / "index.html"} | {
            path for path in sent if any(name.endswith(path.name) for name in page.evaluate("files"))
        }
        page.evaluate("perihel.load('empty')")
        page.wait_for_function("document.getElementById('offline-state').textContent === 'Works offline'", timeout=0)
        print(f"Before the first frame: {_gzipped(early) / 1e6:.2f} MB gzipped")
        print(f"With all that is kept for use offline: {_gzipped(set(sent)) / 1e6:.2f} MB")
        page.close()
        sent.clear()
        _arrive(context.new_page(), url)
        print(f"On a second visit: {_gzipped(set(sent))} bytes, besides headers")


def _first_visit(browser: Browser, url: str) -> tuple[float, float]:
    with browser.new_context(service_workers="block") as context:
        devtools = context.new_cdp_session(page := context.new_page())
        devtools.send("Performance.enable", {"timeDomain": "threadTicks"})
        seconds = _arrive(page, url)
        metrics = {metric["name"]: metric["value"] for metric in devtools.send("Performance.getMetrics")["metrics"]}
        return seconds, metrics["ThreadTime"]


def _arrive(page: Page, url: str) -> float:
    if "/stock/" not in url:
        page.add_init_script(WATCH)
    page.goto(url)
    return page.wait_for_function("window.arrived", timeout=START_TIMEOUT_MS, polling=100).json_value() / 1000


def _gzipped(paths: set[Path]) -> int:
    return sum(len(gzip.compress(path.read_bytes(), 6)) for path in paths if path.is_file())


def main() -> None:
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        folder = Path(name)
        build_site(folder / "perihel")
        build_stock(folder / "stock")
        print(f"\nstart-up, in Chromium {browser.version}\n")
        times(browser, folder)
        traffic(browser, folder / "perihel")


if __name__ == "__main__":
    main()
