"""Links, files, tables, exports and homework, as they go in and out of the page."""

import csv
import io
import runpy
from pathlib import Path

import numpy as np
import pytest
from PIL import Image

from bench.browser import visit
from perihel.engine import load, loads
from perihel.engine.homework import measured, read_homework, right_answer
from tests.e2e.pilot import Pilot, body, setup
from tests.unit.test_horizons import table

TABLE = "My pair\nName;Mass;X;Y;Z;VX;VY;VZ\n=Star;1;0;0;0;0;0;0\n\n<b>Moon</b>;0,001;1,5;0;0;0;5,1;0\n"
DROP = """([name, text, megabytes]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text, new Uint8Array(1e6 * megabytes)], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


def share(ui):
    ui.click("#open-tools")
    ui.click("#tab-share")


def saved(ui, button):
    with ui.expect_download() as download:
        ui.click(button)
    return Path(download.value.path())


def rows(path):
    return list(csv.reader(io.StringIO(path.read_text(encoding="utf-8-sig"))))


def choose(ui, button, text, name):
    with ui.expect_file_chooser() as chooser:
        ui.click(button)
    chooser.value.set_files({"name": name, "mimeType": "text/plain", "buffer": text.encode()})


def names(ui):
    return [each["name"] for each in ui.state()["bodies"]]


@pytest.mark.works("tab-share", "copy-link", "link")
def test_a_link_gives_the_same_bits_in_another_browser_and_in_python(ui, new_page):
    ui.load("solar-system")
    ui.inside("app.edit(lambda s: s.add_body('Hole', mass=3, position=[9, 1, 0], velocity=[-9, 0, 0]), 'Hole')")
    ui.advance_to(1.25)
    share(ui)
    ui.click("#copy-link")
    ui.click("#link")
    link = ui.input_value("#link")
    other = Pilot(new_page())
    visit(other.page, link)
    other.settle()
    assert (other.state()["time"], other.state()["bodies"]) == (1.25, ui.state()["bodies"])
    assert other.text_content("#card-name") == "Hole"
    script = load(link)
    script.advance_to(1.25)
    assert script.summary()["bodies"] == ui.state()["bodies"]

    other.evaluate("hash => location.hash = hash", link.partition("#")[2][:-40])
    other.wait_for_selector("#notice:has-text('cut off')")
    assert other.state()["bodies"] == ui.state()["bodies"]


def test_a_setup_too_large_for_a_link_is_offered_as_a_file(ui):
    points = np.random.default_rng(1).normal(size=(400, 2, 3)).tolist()
    ui.load(setup(*(body(f"b{k}", 1, r, v) for k, (r, v) in enumerate(points))))
    share(ui)
    ui.click("#copy-link")
    assert "too large for a link" in ui.text_content("#share-fault")
    assert ui.evaluate("document.activeElement.id") == "save-file"


@pytest.mark.works("save-file", "open-file", "gallery-open-file")
def test_a_saved_run_goes_on_with_the_same_bits(ui):
    ui.load("solar-system")
    ui.advance_to(0.31)
    share(ui)
    text = saved(ui, "#save-file").read_text(encoding="utf-8")
    ui.load("empty")
    choose(ui, "#open-file", text, "run.toml")
    ui.wait_for_function("perihel.state().time === 0.31")
    ui.advance_to(0.7)
    unbroken = load("solar-system")
    unbroken.advance_to(0.7)
    assert ui.state()["bodies"] == unbroken.summary()["bodies"]
    assert ui.inside("app.simulation.dust_positions.tolist()") == unbroken.dust_positions.tolist()

    ui.click("#open-gallery")
    choose(ui, "#gallery-open-file", text.replace("format = 1", "format = 2"), "new.toml")
    ui.wait_for_selector("#gallery-fault:has-text('new.toml: this is format 2')")
    assert ui.state()["time"] == 0.7


@pytest.mark.works("import", "import-text", "import-units", "import-new", "import-add")
def test_a_dropped_table_asks_for_its_units_and_its_names_stay_text(ui):
    ui.load("figure-eight")
    ui.evaluate(DROP, ["huge.csv", TABLE, 51])
    ui.wait_for_selector("#notice:has-text('huge.csv: the file is over the limit of 50 MB')")
    ui.evaluate(DROP, ["pair.csv", TABLE, 0])
    ui.wait_for_selector("#import-fault:has-text('units')")
    ui.pick("#import-units", ui.text_content("#import-units [value=astro]"))
    ui.click("#import-new")
    assert ui.state()["bodies"] == loads(TABLE, units="astro").summary()["bodies"]
    assert "<b>Moon</b>" in ui.locator("#selected option").all_text_contents()

    ui.click("#import > summary")
    ui.section("import", "share")
    ui.enter("#import-text", "name,mass,a,e\nComet,0,three,0.5")
    ui.click("#import-add")
    assert "Line 2, column 3" in ui.text_content("#import-fault") and len(names(ui)) == 2
    ui.fill("#import-text", "name,mass,a,e\nComet,0,3,0.5")
    ui.click("#import-add")
    assert names(ui) == ["=Star", "<b>Moon</b>", "Comet"]


def test_a_horizons_body_is_added_at_its_own_date(ui):
    ui.load("solar-system")
    ui.section("import", "share")
    ui.fill("#import-text", table())
    ui.select_option("#import-units", "")
    ui.click("#import-add")
    ui.wait_for_function("perihel.state().bodies.length === 11")
    assert ui.text_content("#title") == "Solar system" and ui.state()["time"] == pytest.approx(10 / 365.25)


@pytest.mark.works("export", "export-until", "export-every", "export-trajectory", "export-script")
def test_the_trajectory_and_the_script_repeat_the_run(ui):
    ui.load(loads(TABLE, units="astro").to_toml())
    ui.section("export", "share")
    ui.click("#export-trajectory")
    assert ui.get_attribute("#export-until", "aria-invalid") == "true"
    ui.advance_to(0.4)
    ui.enter("#export-until", "1")
    ui.enter("#export-every", "0,25")
    header, *lines = rows(saved(ui, "#export-trajectory"))
    expected = loads(TABLE, units="astro").sample([0, 0.25, 0.5, 0.75, 1])
    assert header[:4] == ["time (yr)", "name", "mass (solar masses)", "x (au)"] and lines[0][1] == "'=Star"
    assert [[float(cell) for cell in line[3:6]] for line in lines] == expected.positions.reshape(-1, 3).tolist()
    assert ui.state()["time"] == 0.4
    repeated = runpy.run_path(str(saved(ui, "#export-script")))["simulation"]
    assert repeated.summary()["bodies"] == ui.state()["bodies"]


@pytest.mark.works("export-picture", "export-video")
def test_a_picture_and_a_clip(ui):
    ui.load("figure-eight")
    ui.frames(30)
    ui.section("export", "share")
    picture = np.asarray(Image.open(saved(ui, "#export-picture")).convert("L"))
    assert all(part.max() > 200 for part in (picture[:48], picture[48:-48], picture[-48:]))  # title, sky, time
    ui.click("#export-video")
    ui.frames(45)
    assert saved(ui, "#export-video").read_bytes()[:4] == b"\x1a\x45\xdf\xa3"  # WebM


@pytest.mark.works("plot-export")
def test_plots_export_their_numbers_and_their_picture(ui):
    ui.load("black-holes")
    ui.frames(40)
    ui.section("measurements")
    assert ui.locator("#measurements .plot").count() == ui.locator("#measurements [name=csv]:visible").count() == 3
    header, *lines = rows(saved(ui, "#live-plot + * [name=csv]"))
    assert header == ["series", "time (s)", "separation (km)"]
    assert next(float(line[2]) for line in lines if line[0] == "This run") == pytest.approx(2000, rel=1e-2)
    header, *lines = rows(saved(ui, "#energy-plot + * [name=csv]"))
    assert header == ["time (s)", "relative energy error"] and 0 < float(lines[-1][1]) < 1e-6
    picture = np.asarray(Image.open(saved(ui, "#live-plot + * [name=png]")).convert("RGB")).astype(int)
    assert (abs(picture - (0xFF, 0x94, 0x66)).max(axis=-1) < 10).sum() > 500  # the second series


@pytest.mark.works(
    *("homework", "homework-task", "homework-form", "homework-more", "homework-fewer", "homework-copy"),
    *("homework-save", "homework-link", "identifier", "personalise", "task-run"),
)
def test_homework_goes_from_the_form_to_a_student_and_to_the_grader(ui):
    ui.load(loads(TABLE, units="astro").to_toml())
    ui.section("homework", "share")
    ui.enter("#homework-task", "Find <i>it</i>.")
    ui.click("#homework-more")
    ui.click("#homework-fewer")
    ui.select_option("#homework-vary [name=quantity]", "speed")
    ui.select_option("#homework-ask [name=quantity]", "period")
    for name, text in {"low": "5", "high": "4", "time": "0,5"}.items():
        ui.fill(f"#homework-form [name={name}]", text)
    ui.click("#homework-copy")
    assert ui.text_content("#homework-fault").startswith("“To, au/yr” must be above 5")
    ui.fill("#homework-form [name=high]", "6")
    file = saved(ui, "#homework-save")
    ui.click("#homework-copy")
    ui.click("#homework-link")
    link = ui.input_value("#homework-link")
    scenario = load(link).scenario
    assert read_homework(scenario) == read_homework(loads(file.read_text(encoding="utf-8")).scenario)

    ui.click("#close-tools")
    ui.evaluate("hash => location.hash = hash", link.partition("#")[2])
    ui.fill("#identifier", " Ada  L ")
    ui.press("#identifier", "End")
    ui.click("#personalise")
    ui.settle()
    assert ui.text_content("#task-text") == "Find <i>it</i>."
    assert ui.facts("#task-givens") == read_homework(scenario).givens("adal")
    ui.click("#task-run")
    ui.settle()
    handed_in = loads(saved(ui, "#save-file").read_text(encoding="utf-8"))
    assert measured(handed_in, read_homework(scenario).ask) == right_answer(scenario, "adal")
    assert ui.inside("app.simulation.scenario.homework['identifier']") == "Ada  L"
