"""The page starts on a plain host, shows its progress, and says why when it cannot start."""

import gzip
import io
import zipfile
from pathlib import Path

import pytest

import perihel.web
from bench.browser import host, visit, wait_for_start

RECORD_PROGRESS = """
window.seen = [];
new MutationObserver((changes) => {
  const bar = document.getElementById("loading");
  if (document.documentElement?.dataset.state === "loading" && changes.some(({ target }) => target === bar)) {
    seen.push([bar.position, document.getElementById("blurb").textContent]);
  }
}).observe(document, { subtree: true, attributeFilter: ["value"] });
"""
BLOCK_STORAGE = """
const refuse = () => { throw new DOMException("Storage is blocked", "SecurityError"); };
for (const name of ["indexedDB", "localStorage", "sessionStorage", "caches", "BroadcastChannel"]) {
  Object.defineProperty(window, name, { get: refuse });
}
"""


@pytest.fixture
def failure(problems):
    """failure(page, url) expects the start to fail, and returns what the page says."""

    def reason(page, url):
        page.goto(url)
        assert wait_for_start(page) == "failed"
        assert page.is_visible("#blurb")
        words = page.text_content("#blurb")
        page.context.close()
        problems.clear()
        return words

    return reason


def test_progress_climbs_to_the_end(new_page, site_url):
    page = new_page()
    page.add_init_script(RECORD_PROGRESS)
    visit(page, site_url)
    positions, words = zip(*page.evaluate("seen"), strict=True)
    assert list(positions) == sorted(positions)
    assert (positions[0], positions[-1]) == (0, 1)
    assert len(set(positions)) > 5
    assert (words[0], words[-1]) == ("Loading…", "Starting Python…")


def test_every_request_is_for_a_file_of_the_site_and_made_once(new_page, site_url, site_folder):
    page = new_page()
    urls = []
    page.on("request", lambda request: urls.append(request.url.partition("?v=")[0]))
    visit(page, site_url + "index.html")
    files = {site_url + path.relative_to(site_folder).as_posix() for path in site_folder.rglob("*")}
    assert site_url + "runtime/numpy.bin" in urls
    assert {url for url in urls if not url.startswith(("blob:", "data:"))} <= files
    assert len(urls) == len(set(urls))


def test_starts_where_storage_is_blocked(new_page, site_url):
    page = new_page()
    page.add_init_script(BLOCK_STORAGE)
    visit(page, site_url)


def test_starts_without_its_font(new_page, site_url, problems):
    page = new_page()
    page.route("**/*.woff2", lambda route: route.abort())
    visit(page, site_url)
    assert any(".woff2" in problem for problem in problems)
    problems[:] = [problem for problem in problems if ".woff2" not in problem and "ERR_FAILED" not in problem]


@pytest.mark.parametrize(
    "path", ["runtime/pyodide.bin", "runtime/kernels.wasm", "runtime/pyscript-error.js", "assets/painter/index.js"]
)
def test_a_missing_file_is_named(new_page, site_url, failure, path):
    page = new_page()
    page.route(f"{site_url}{path}*", lambda route: route.fulfill(status=404))
    assert f"{path} did not load" in failure(page, site_url)


def test_a_download_that_is_cut_short_is_named(new_page, site_url, site_folder, failure):
    page = new_page()
    half = (site_folder / "runtime/stdlib.bin").read_bytes()[:100_000]
    page.route("**/stdlib.bin*", lambda route: route.fulfill(body=half))
    assert "runtime/stdlib.bin did not load" in failure(page, site_url)


@pytest.mark.parametrize(
    ("script", "reason"),
    [("delete window.WebAssembly", "WebAssembly is missing"), ("WebAssembly.validate = () => false", "SIMD")],
)
def test_a_browser_that_lacks_something_is_told_what(new_page, site_url, failure, script, reason):
    page = new_page()
    page.add_init_script(script)
    assert reason in failure(page, site_url)


def test_a_python_exception_is_shown_as_text(new_page, site_url, failure):
    with zipfile.ZipFile(program := io.BytesIO(), "w") as archive:
        archive.writestr("perihel/ui/main.py", "def start():\n    raise ValueError('no <b>sky</b>')")
    page = new_page()
    page.add_init_script("delete Crypto.prototype.subtle")  # as on plain http, where no digest is checked
    page.route("**/perihel.bin*", lambda route: route.fulfill(body=gzip.compress(program.getvalue())))
    assert failure(page, site_url).endswith("ValueError: no <b>sky</b>")


def test_opened_as_a_file_it_asks_for_a_server(new_page, site_folder, failure):
    assert "needs a web server" in failure(new_page(), (site_folder / "index.html").as_uri())


def test_the_unbuilt_page_says_how_to_build(new_page, failure):
    with host(Path(perihel.web.__path__[0])) as url:
        assert "perihel build" in failure(new_page(), url)
