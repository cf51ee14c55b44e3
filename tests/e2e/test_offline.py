"""The hosted site without a network, and across updates."""

import os
import shutil
import time

import pytest

from bench.browser import host, visit, wait_for_start
from perihel.cli.site import build_site
from perihel.cli.site.single_file import NAME
from tests.e2e.pilot import body, setup

UPDATE = """async () => {
  const registration = await (await navigator.serviceWorker.getRegistration()).update();
  const worker = registration.installing ?? registration.waiting ?? registration.active;
  while (!["activated", "redundant"].includes(worker.state)) await new Promise((done) => (worker.onstatechange = done));
  return worker.state;
}"""


def wait_until_kept(page):
    page.wait_for_function("document.getElementById('offline-state').textContent === 'Works offline'")


def touch(folder, seconds):
    """A host tells versions apart by their dates, in whole seconds."""
    for path in folder.rglob("*"):
        os.utime(path, (time.time() + seconds,) * 2)


@pytest.fixture(scope="module")
def next_release(tmp_path_factory):
    setups, folder = tmp_path_factory.mktemp("setups"), tmp_path_factory.mktemp("next")
    (setups / "a.toml").write_text(setup(body("A", 1.0, [0, 0], [0, 0]), title="The next release"))
    build_site(folder, setups=setups)
    return folder


def test_one_visit_is_enough_and_updates_come_whole(new_page, site_folder, next_release, tmp_path, problems):
    site = shutil.copytree(site_folder, tmp_path / "site")
    touch(site, -1e7)  # so old that the browser's own cache does not ask again
    with host(tmp_path, sent := []) as root:
        page, url = new_page(may_ask=(root,)), root + "site/?paused=1"
        visit(page, url)
        wait_until_kept(page)
        assert site / NAME not in sent
        assert sent.count(site / "runtime/pyodide.bin") == 1
        devtools = page.context.new_cdp_session(page)
        faults = devtools.send("Page.getInstallabilityErrors")["installabilityErrors"]
        assert {fault["errorId"] for fault in faults} <= {"in-incognito"}
        neighbours = [f"perihel {root} 1", f"perihel {root} 2", f"perihel {root}site/b/ 1"]
        page.evaluate("async (names) => { for (const name of names) await caches.open(name); }", neighbours)

        # Half an upload: all is new but the program. It is not stored, and the page refuses to run it.
        shutil.copytree(next_release, site, dirs_exist_ok=True)
        shutil.copy(site_folder / "runtime/perihel.bin", site / "runtime")
        touch(site, -100)
        assert page.evaluate(UPDATE) == "redundant"
        page.reload()
        assert wait_for_start(page) == "failed"
        assert "perihel.bin did not load: it has changed" in page.text_content("#blurb")

        shutil.copy(next_release / "runtime/perihel.bin", site / "runtime")
        sent.clear()
        assert page.evaluate(UPDATE) == "activated"
        assert {path.name for path in sent} <= {"service-worker.js", "index.html", "perihel.bin", "sizes.json"}
        assert set(neighbours) < set(page.evaluate("caches.keys()"))

    devtools.send("Network.clearBrowserCache")
    visit(page, url + "&backend=compiled")  # the host is gone
    assert page.text_content("#title") == "The next release"
    wait_until_kept(page)
    expected = "perihel.bin did not load", f"failed request: {root}"
    problems[:] = [words for words in problems if not any(part in words for part in expected)]


@pytest.mark.works("tab-share", "offline", "offline-file")
def test_the_site_offers_the_single_file(ui, site_folder):
    ui.section("offline", tab="share")
    with ui.expect_download() as download:
        ui.click("#offline-file")
    assert download.value.path().read_bytes() == (site_folder / NAME).read_bytes()


@pytest.mark.works("licences", "licence", "licence-text")
def test_the_licences_can_be_read(ui):
    ui.section("licences", tab="manual")
    ui.wait_for_selector("#licence option", state="attached")
    ui.pick("#licence", "pyodide.txt")
    ui.click("#licence-text")
    ui.wait_for_function("document.getElementById('licence-text').value.includes('Mozilla Public License')")
