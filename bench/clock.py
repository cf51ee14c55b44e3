"""Times a script in the page, so that another program on the same core does not count."""

import functools
from typing import Any

from playwright.sync_api import CDPSession, Page

LOAD = """async (setup) => {
  await perihel.load(setup);
  await new Promise((done) => setTimeout(done, 80));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));  // the new scene has been drawn by then
}"""
ADVANCE = """async (time) => {
  const start = performance.now();
  await perihel.advanceTo(time);
  return performance.now() - start;
}"""


def timed(page: Page, script: str, argument: Any) -> float:
    """Seconds: what the script gives in milliseconds, or the CPU time of the page's thread if that is less."""
    before = _thread_seconds(page)
    milliseconds = page.evaluate(script, argument)
    return min(milliseconds / 1e3, _thread_seconds(page) - before)


def time_run(page: Page, setup: str, until: float) -> float:
    page.evaluate(LOAD, setup)
    return timed(page, ADVANCE, until)


def _thread_seconds(page: Page) -> float:
    metrics = _session(page).send("Performance.getMetrics")["metrics"]
    return next(metric["value"] for metric in metrics if metric["name"] == "ThreadTime")


@functools.cache
def _session(page: Page) -> CDPSession:
    session = page.context.new_cdp_session(page)
    session.send("Performance.enable")
    return session
