"""Chaos, Exact solutions and Lagrange points, as a user works them."""

import csv
import math

import pytest

from perihel.engine import load
from perihel.engine.analysis.chaos import lyapunov
from perihel.engine.analysis.work import finish
from perihel.engine.scenario.library import built_in


def use(ui, instrument, scenario):
    ui.load(scenario)
    if ui.is_hidden("#tools"):
        ui.click("#open-tools")
    ui.click("#tab-three-body")
    ui.click(f"#three-body-instruments [value={instrument}]")


def press(ui, button):
    """For a button that starts the clock."""
    ui.click(button)
    ui.wait_for_function("document.getElementById('play').ariaLabel === 'Pause'")
    ui.inside("app.play(False)")


def fill(ui, **fields):
    for name, text in fields.items():
        ui.click(f"#{name.replace('_', '-')}")
        ui.fill(f"#{name.replace('_', '-')}", text)


def reopen_as_link(ui):
    link = ui.inside("app.simulation.to_link('', app.view())")
    ui.click("#close-tools")
    ui.load("empty")
    ui.load(link)


def saved_rows(ui, button):
    with ui.expect_download() as download:
        ui.click(button)
    return list(csv.reader(download.value.path().read_text(encoding="utf-8-sig").splitlines()))


@pytest.mark.works("tab-three-body", "three-body-instruments", "perturb", "chaos-stop")
@pytest.mark.works("chaos-offset", "chaos-interval", "chaos-duration")
def test_perturb_draws_the_twin_and_quotes_pythons_exponent(ui):
    use(ui, "chaos", "pythagorean")
    fill(ui, chaos_offset="0.1", chaos_interval="1", chaos_duration="55")
    ui.click("#perturb")
    assert "no close neighbour" in ui.text_content("#chaos-form-fault")
    fill(ui, chaos_offset="1e-9")
    press(ui, "#perturb")
    reopen_as_link(ui)
    ui.wait_for_selector("#chaos-progress", state="hidden")
    expected = finish(lyapunov(load("pythagorean"), 55, offset=1e-9, interval=1)).exponent
    facts = ui.facts("#chaos-facts")
    assert ui.text_content("#chaos-verdict") == "Chaotic"
    assert facts["Benettin’s exponent λ"].strip() == f"{expected:.3f} up to t = 55"
    assert float(facts["Prediction horizon, to δ = 0.01"]) == pytest.approx(math.log(1e7) / expected, rel=1e-3)
    assert "5 neighbouring starts" in facts
    assert float(saved_rows(ui, "#chaos-plot + div [name=csv]")[1][2]) == pytest.approx(1e-9)
    apart = "float(abs(app.scene.marks['chaos'][-1].points[:2] - app.simulation.state.position).max())"
    for time, least, most in [(10, 1e-10, 1e-6), (70, 0.01, 100)]:
        ui.advance_to(time)
        while not ui.inside("len(app.scene.marks['chaos'])"):
            ui.settle()
        assert least < ui.inside(apart) < most
    ui.click("#chaos-stop")
    assert ui.inside("'chaos' in app.scene.marks") is False


@pytest.mark.works("chaos-samples", "horizon", "horizon-exponent", "horizon-error", "horizon-tolerance", "horizon-find")
def test_the_control_is_not_chaotic_and_a_coarse_step_gives_no_exponent(ui):
    use(ui, "chaos", "empty")
    press(ui, "#chaos-samples [value=kepler]")
    ui.wait_for_selector("#chaos-verdict:text('No chaos seen')")
    ui.inside("app.configure(integrator='euler', step=0.05)")
    assert ui.is_hidden("#chaos-result")
    press(ui, "#perturb")
    ui.wait_for_selector("#chaos-verdict:text('Unresolved')")
    assert list(ui.facts("#chaos-facts")) == ["Largest energy error"]
    ui.click("#horizon > summary")
    fill(ui, horizon_exponent="1", horizon_error="1e-16", horizon_tolerance="0.01")
    ui.click("#horizon-find")
    assert "t = 32.2" in ui.text_content("#horizon-result")


@pytest.mark.works("exact-samples", "exact-shape", "exact-play", "exact-eccentricity", "exact-nudge")
@pytest.mark.works("exact-mass-a", "exact-mass-b", "exact-mass-c", "periodic", "periodic-orbit")
def test_exact_solutions_bear_out_their_theory(ui):
    use(ui, "exact-solutions", "empty")
    press(ui, "#exact-samples [value='Just unstable']")
    ui.wait_for_selector("#exact-verdict:text('The triangle breaks')")
    assert ui.text_content("#exact-reason") == "Routh’s criterion says that it is unstable."
    assert ui.is_visible("#exact-plot svg")
    fill(ui, exact_mass_a="1", exact_mass_b="2", exact_mass_c="x", exact_eccentricity="0.3", exact_nudge="1e-10")
    ui.click("#exact-play")
    assert ui.text_content("#exact-form-fault").startswith("Mass C must be a number")
    fill(ui, exact_mass_c="3")
    press(ui, "#exact-shape [value=line]")
    reopen_as_link(ui)
    ui.wait_for_selector("#exact-verdict:text('The line breaks')")
    assert ui.facts("#exact-facts")["Distance BC / AB"] == "1.280947928"
    assert [body["mass"] for body in ui.state()["bodies"]] == [1, 2, 3]
    ui.click("#periodic > summary")
    ui.pick("#periodic-orbit", "Butterfly I")
    ui.inside("app.play(False)")
    ui.wait_for_selector("#periodic-facts div")
    assert ui.facts("#periodic-facts")["Miss after one period"] == "2.9 × 10−10"


@pytest.mark.works("lagrange-first", "lagrange-second", "lagrange-turn", "lagrange-click", "points", "points-save")
def test_any_pair_has_its_points_and_a_click_launches_a_body(ui):
    use(ui, "lagrange-points", "solar-system")
    ui.pick("#lagrange-first", "Earth")
    ui.pick("#lagrange-first", "Sun")
    ui.pick("#lagrange-second", "Earth")
    ui.click("#lagrange-turn")
    assert "no Jacobi constant" in ui.text_content("#lagrange-words")
    ui.click("#points > summary")
    assert 1 - float(saved_rows(ui, "#points-save")[1][1]) == pytest.approx(0.01, abs=2e-5)  # 1.5 million km
    ui.click("#lagrange-click")
    (x, y, _), (earth_x, _, _) = ui.spot("Sun"), ui.spot("Earth")
    l4 = (x + earth_x) / 2, y - (earth_x - x) * math.sqrt(0.75)
    ui.mouse.click(*l4)
    ui.inside("app.play(False)")
    ui.advance_to(0.4)
    assert math.dist(ui.spot("Test body")[:2], l4) < 0.1 * (earth_x - x)


@pytest.mark.works("new-pair", "pair-mu", "pair-eccentricity", "pair-play", "launch", "launch-body")
@pytest.mark.works("launch-x", "launch-y", "launch-u", "launch-v")
def test_l4_of_an_elliptic_pair_stays_put(ui):
    use(ui, "lagrange-points", "empty")
    assert "needs a pair" in ui.text_content("#lagrange-words")
    ui.click("#new-pair > summary")
    fill(ui, pair_mu="0.01", pair_eccentricity="0.4")
    press(ui, "#pair-play")
    ui.click("#launch > summary")
    fill(ui, launch_x="0.49", launch_y=str(math.sqrt(0.75)), launch_u="0", launch_v="0")
    press(ui, "#launch-body")
    reopen_as_link(ui)
    place = ui.spot("Test body")[:2]
    ui.advance_to(ui.state()["time"] + 3)
    assert ui.spot("Test body")[:2] == pytest.approx(place, abs=0.01)


@pytest.mark.works("lagrange-presets", "section", "section-x", "section-rate", "section-c", "section-start")
def test_a_click_in_the_section_starts_an_orbit_with_its_jacobi_constant(ui):
    use(ui, "lagrange-points", "empty")
    press(ui, "#lagrange-presets [value=tadpole]")
    assert ui.facts("#lagrange-facts")["Jacobi constant of Test body"] == "2.99923606"
    assert ui.inside("app.scene.marks['lagrange-points'][0].filled")
    ui.click("#section > summary")
    fill(ui, section_x="-1", section_rate="0", section_c="3.1")
    ui.click("#section-start")
    assert ui.text_content("#section-form-fault").startswith("No orbit with C = 3.1")
    box = ui.wait_for_selector("#section-plot:has(svg)").bounding_box()  # the picture itself is being replaced
    ui.click("#section-plot", position={"x": 0.7 * box["width"], "y": 0.45 * box["height"]})
    ui.inside("app.play(False)")
    x = float(ui.input_value("#section-x"))
    assert 0.4 < x < 0.6
    assert ui.facts("#lagrange-facts")["Jacobi constant of Test body"] == "3.10000000"
    reopen_as_link(ui)
    ui.wait_for_selector("#section-plot path[style*=accent][d^=M]")
    own = [float(row[1]) for row in saved_rows(ui, "#section-plot + div [name=csv]") if row[0] == "Test body"]
    assert own and min(own) - 0.05 < x < max(own) + 0.05


def test_a_ring_marks_the_latest_crossing_of_the_body_on_the_sky(ui):
    ui.load("l1-passage")
    assert ui.locator("#section-plot circle").count() == 0
    ui.inside("bool(app.go_to(8))")
    ui.wait_for_selector("#section-plot circle")


def test_an_exercise_can_bring_its_own_method(ui):
    lab = 'instrument = "chaos"\nperturb = true\nintegrator = "verlet"\nstep = 0.01\nduration = 20'
    ui.load(f"{built_in('pythagorean')}\n[view.lab]\n{lab}")
    ui.wait_for_selector("#chaos-verdict:text('Unresolved')")
    assert ui.inside("[app.simulation.method.integrator, app.simulation.method.step]") == ["verlet", 0.01]
