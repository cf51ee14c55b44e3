"""Firefox and WebKit give the bits of CPython: hosted, embedded and from a file. tests/e2e does so for Chromium."""

import json

import pytest

from bench.browser import host
from bench.webdriver import BROWSERS
from perihel.cli.site import build_site
from perihel.cli.site.single_file import NAME
from perihel.engine import load
from tests.e2e.course import course_page

# Both come from within Selenium's driver for WebKit.
pytestmark = pytest.mark.filterwarnings("ignore:setting remote_server_addr", "ignore:Implicitly cleaning up <HTTPError")

RUNS = {"pythagorean": 40.0, "solar-system": 2.0, "black-holes": 1.0, "star-cluster": 0.05}
# As text, since a driver may round the numbers that it passes on.
BY_SCRIPT = """async ([name, time]) => {
  await perihel.load(name);
  await perihel.advanceTo(time);
  return JSON.stringify(perihel.state());
}"""
BY_MESSAGE = """async ([name, time]) => {
  await ask("load", name);
  return JSON.stringify((await ask("advanceTo", time)).state);
}"""
WORKER = """async (source) => {
  const { loadPyodide } = await import("bundle://site/assets/start/interpreter.js");
  return (await loadPyodide()).runPythonAsync(source);
}"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    build_site(folder := tmp_path_factory.mktemp("site"))
    return folder


@pytest.fixture(scope="module", params=BROWSERS)
def tab(request):
    with BROWSERS[request.param]() as tab:
        yield tab


def check_bits(tab, run):
    for name, time in RUNS.items():
        state, reference = json.loads(tab.evaluate(run, [name, time])), load(name)
        reference.advance_to(time)
        assert (state["backend"], state["bodies"]) == ("compiled", reference.summary()["bodies"])


def check_play(tab):
    tab.evaluate("() => perihel.load('figure-eight')")
    tab.driver.find_element("id", "play").click()
    tab.wait_for("return perihel.state().time > 0")
    tab.driver.find_element("id", "play").click()


def test_hosted(tab, site):
    with host(site) as url:
        tab.visit(f"{url}?paused=1")
        check_bits(tab, BY_SCRIPT)
        check_play(tab)
        tab.wait_for("return document.getElementById('offline-state').textContent === 'Works offline'")
    tab.visit(f"{url}?paused=1&scenario=pythagorean")  # the host is gone
    assert tab.evaluate("() => perihel.state().bodies.length") == 3


@pytest.mark.parametrize("sandbox", ["", 'sandbox="allow-scripts"'], ids=["plain", "sandboxed"])
def test_embedded_in_another_site(tab, site, tmp_path, sandbox):
    with host(site) as url, host(tmp_path) as course:
        frame = f'<iframe {sandbox} width="320" height="420" src="{url}?embed=1&paused=1&wait=1"></iframe>'
        (tmp_path / "index.html").write_text(course_page(frame), encoding="utf-8")
        tab.driver.get(course.replace("127.0.0.1", "localhost"))
        tab.driver.switch_to.frame(0)
        tab.wait_for("return document.getElementById('poster')").click()
        tab.driver.switch_to.default_content()
        assert tab.evaluate("() => ready")["perihel"] == "ready"
        check_bits(tab, BY_MESSAGE)


def test_from_a_file(tab, site):
    tab.visit(f"{(site / NAME).as_uri()}?paused=1")
    check_bits(tab, BY_SCRIPT)
    check_play(tab)
    call = "worker = Worker(); answer = await worker.call('numpy:hypot', [3, 4]); worker.terminate(); answer"
    assert tab.evaluate(WORKER, f"from perihel.ui.workers import Worker; {call}") == 5
