"""Files and links give back the run that made them."""

import base64
import zlib
from pathlib import Path

import numpy as np
import pytest

from perihel.engine import SCENARIOS, BadInput, RunStopped, Simulation, load, loads

SAMPLES = Path(__file__).parent / "samples"


def assert_same(first, second):
    assert first.summary() == second.summary()
    assert np.array_equal(first.dust_positions, second.dust_positions)
    assert np.array_equal(first.dust_velocities, second.dust_velocities)


def vectors(simulation):
    return simulation.summary()["bodies"]


def with_a_comet(name):
    simulation = load(name)
    simulation.advance_to(7.3 * float(simulation.state.pace))
    simulation.add_body("Comet", mass=1e-9, position=[7.0, 11.0], velocity=[0.01, -0.02])
    return simulation


@pytest.mark.parametrize("edited", [False, True])
@pytest.mark.parametrize("name", SCENARIOS)
def test_a_saved_run_resumes_with_the_same_bits(name, edited, tmp_path):
    simulation = with_a_comet(name) if edited else load(name)
    pace = float(simulation.state.pace)
    simulation.advance_to(simulation.time + 31.37 * pace)
    simulation.save(tmp_path / "run.toml")
    resumed = load(tmp_path / "run.toml")
    assert_same(resumed, simulation)
    later = simulation.time + 50.1 * pace
    simulation.advance_to(later)
    for _ in range(2):
        resumed.advance_to(later)
        assert_same(resumed, simulation)
        resumed.reset()
    again = loads(resumed.to_toml())
    again.advance_to(later)
    assert_same(again, simulation)


def test_saving_at_any_moment_round_a_merger():
    simulation = load("black-holes", dust=False)
    simulation.advance_to(5.0)
    merger, end = simulation.events[0]["time"], simulation.summary()
    for offset in (-1e-5, -1e-7, -1e-9, 0.0, 1e-9, 1e-3):
        simulation.advance_to(merger + offset)
        resumed = loads(simulation.to_toml())
        assert resumed.summary() == simulation.summary()
        resumed.advance_to(5.0)
        assert resumed.summary() == end


def test_settings_changed_in_mid_run_are_saved():
    simulation = load("solar-system")
    simulation.advance_to(0.1)
    simulation.configure(integrator="blanes-moan4", relativity=False)
    simulation.advance_to(0.2)
    resumed, linked = loads(simulation.to_toml()), load(simulation.to_link())
    for each in (simulation, resumed, linked):
        each.advance_to(0.5)
    assert_same(resumed, simulation)
    assert vectors(linked) == vectors(simulation)


def test_a_stopped_run_can_be_saved_and_stays_stopped():
    simulation = Simulation()
    for side in (-1, 1):
        simulation.add_body(mass=1, position=[side, 0], velocity=[0, 0])
    with pytest.raises(RunStopped):
        simulation.advance_to(5)
    with pytest.raises(RunStopped, match="collide"):
        loads(simulation.to_toml()).advance_to(5)


def test_a_change_by_hand_to_a_saved_file_counts():
    simulation = load("figure-eight")
    simulation.advance_to(1.003)
    text = simulation.to_toml()
    heavier = loads(text.replace("mass = 1.0", "mass = 1.5", 1))
    assert (heavier.masses[0], heavier.time, heavier.energy_error) == (1.5, 1.003, 0)
    assert heavier.positions.tolist() == simulation.positions.tolist()
    assert loads(text.replace("Figure-eight", "Mine")).steps == simulation.steps


def test_a_law_that_has_lapsed_stays_wanted():
    simulation = load("solar-system")
    simulation.add_body("Hole", mass=10, kind="black-hole", position=[40, 0, 0], velocity=[0, 1, 0])
    for opened in (loads(simulation.to_toml()), load(simulation.to_link())):
        assert "Relativity is off" in opened.warnings[0]
        opened.remove_body("Hole")
        assert opened.state.relativity


@pytest.mark.parametrize("name", SCENARIOS)
def test_every_scenario_with_a_body_added_fits_a_link(name):
    simulation = with_a_comet(name)
    link = simulation.to_link("https://example.org/perihel/")
    linked, later = load(link), simulation.time + 20.5 * float(simulation.state.pace)
    assert len(link) < 8000
    assert linked.dust_count == simulation.dust_count
    for each in (simulation, linked):
        each.advance_to(later)
    assert vectors(linked) == vectors(simulation)


def test_ten_bodies_fit_in_2000_characters():
    simulation = load("solar-system")
    simulation.advance_to(1.0)
    simulation.change_body("Mars", mass=1e-6)
    assert len(simulation.to_link("https://example.org/courses/physics/perihel/")) < 1900


def test_linked_trojans_stay_with_jupiter():
    simulation = load("solar-system-detailed")
    simulation.advance_to(3.0)
    simulation.remove_body("Sedna")
    misses = np.linalg.norm(load(simulation.to_link()).dust_positions - simulation.dust_positions, axis=1)
    assert np.median(misses) < 0.02  # au; the recipe leaves out the planets' pull


def test_too_large_for_a_link():
    simulation, draw = Simulation(), np.random.default_rng(1)
    for _ in range(500):
        simulation.add_body(mass=1, position=draw.random(3), velocity=draw.random(3))
    with pytest.raises(BadInput, match="Save it as a file"):
        simulation.to_link()


def test_a_link_cut_off_anywhere_says_so_and_one_that_is_wrapped_opens():
    link = load("figure-eight").to_link("https://example.org/")
    for end in range(link.index("=") + 1, len(link) - 1, 7):
        with pytest.raises(BadInput, match="cut off"):
            load(link[:end])
    assert load(f"{link[:70]}\n{link[70:]}).").names == ["A", "B", "C"]


def link_of(data):
    return "#setup=" + base64.urlsafe_b64encode(zlib.compress(data)).decode()


def test_a_newer_format_and_a_huge_link_are_refused():
    with pytest.raises(BadInput, match="newer Perihel"):
        load(link_of(b'{"format": 2, "galaxies": []}'))
    with pytest.raises(BadInput, match="50 MB"):
        load(link_of(b" " * 50_000_001))


def test_a_failed_save_leaves_the_old_file(tmp_path, monkeypatch):
    path = tmp_path / "run.toml"
    path.write_text("old")

    def write_half(self, content):
        self.write_text("half")
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", write_half)
    with pytest.raises(BadInput, match="No space left"):
        load("figure-eight").save(path)
    assert [(each.name, each.read_text()) for each in tmp_path.iterdir()] == [("run.toml", "old")]


def test_odd_text_survives():
    simulation, name = Simulation(), "\"é\\'''🪐 [[body]] #"
    simulation.add_body(name, mass=1, position=[0, 0], velocity=[0, 0])
    assert loads(simulation.to_toml()).names == load(simulation.to_link()).names == [name]


@pytest.mark.parametrize("sample", ["format-1.toml", "format-1.link"])
def test_stored_samples_still_open_whole(sample):
    """Both hold Lagrange's triangle with a massless comet, which must go on turning rigidly at ω = √1.03."""
    simulation = loads((SAMPLES / sample).read_text(encoding="utf-8"))
    assert (simulation.names, simulation.dust_count) == (["A", "B", "C", "Comet"], 12)
    assert (simulation.steps > 0) == sample.endswith("toml")
    simulation.advance_to(3.0)
    side, angle = simulation.positions[1] - simulation.positions[0], 3.0 * 1.03**0.5
    assert side == pytest.approx([np.cos(angle), np.sin(angle), 0], abs=1e-10)
