"""A pair's eccentricity and masses, and what its numbers would be at a real size."""

import dataclasses
import functools
import math
from collections.abc import Callable

import numpy as np

from ...engine import Simulation
from ...engine.analysis.laboratory import World, physical_scale, reshaped
from ...engine.analysis.laboratory.lessons import can_be_reshaped, eccentricity
from .. import dom, formats
from ..comparing.tracks import rest_point, true_path
from ..controls import fault_line, field
from ..formats import typed_number, with_unit
from .bench import Bench

SHAPE = {"pair-e": "Eccentricity", "pair-central": "Central mass", "pair-orbiting": "Orbiting mass"}
SIZE = {"scale-mass": "Unit of mass, Suns", "scale-length": "Unit of length, au"}
MARGIN = 1.6  # of the view, round the orbit

ORBIT_MARKUP = f"""
<details id="pair"><summary>Orbit <small id="pair-state"></small></summary><div class="stack">
  <p>A change starts the pair anew, from its farthest point.</p>
  <div class="fields">{"".join(field(*named) for named in SHAPE.items())}</div>{fault_line("pair")}
</div></details>
<details id="real-size"><summary>Physical units</summary><div class="stack">
  <p>With G = 1, one run stands for every size. Choose a mass M and a length R, and the other units follow.</p>
  <div class="fields">{"".join(field(*named) for named in SIZE.items())}</div>{fault_line("real-size")}
  <dl id="real-size-facts" class="facts"></dl>
</div></details>"""


class OrbitForm:
    def __init__(self, bench: Bench, replace: Callable[[Simulation], object]) -> None:
        self.bench, self._replace, self._period = bench, replace, math.inf
        for name in SHAPE:
            dom.on_change(name, functools.partial(self._attempt, name, self._reshape, "pair"))
        for name in SIZE:
            dom.put(name, value="1")
            dom.on_change(name, functools.partial(self._attempt, name, self._show_size, "real-size"))

    def _attempt(self, control: str, action: Callable[[], None], section: str, _: str) -> None:
        self.bench.attempt(control, action, section)

    def show(self, world: World | None) -> None:
        is_pair = world is not None and can_be_reshaped(world)
        dom.put("pair", hidden=not is_pair)
        dom.put("real-size", hidden=not (world and is_pair) or world.scenario.units.has_scale)
        if world and is_pair:
            shape = round(eccentricity(world), 12), *world.masses[[world.centre, world.body]]
            for name, value in zip(SHAPE, shape, strict=True):
                dom.put(name, value=f"{value:.12g}")
            dom.show("pair-state", f"e = {shape[0]:.6g}, period {world.period:.4g}")
            self._period = world.period
            self.bench.attempt("scale-mass", self._show_size, "real-size")

    def _reshape(self) -> None:
        app = self.bench.app
        e, central, orbiting = _typed(SHAPE)
        pair = reshaped(app.simulation, e, (central, orbiting))
        world = World(pair)
        path = true_path(world)[:, 0] + rest_point(world, world.time)
        middle, span = (path.max(axis=0) + path.min(axis=0)) / 2, MARGIN * float(np.ptp(path, axis=0).max())
        pan = tuple((middle - rest_point(world, world.time)).tolist())
        view = dataclasses.replace(app.view(), span=span, pan=pan, follow=None)
        self._replace(Simulation(dataclasses.replace(pair.scenario, view=view), pair.backend))

    def _show_size(self) -> None:
        scale = physical_scale(*_typed(SIZE))
        facts: dict[str, str] = {
            "Unit of time, T₀ = √(R³/GM)": with_unit(scale.time_days, "days", 5),
            "Period of this orbit": with_unit(self._period * scale.time_days, "days", 5),
            "Unit of speed": with_unit(scale.speed_km_s, "km/s", 5),
            "Unit of energy per mass": with_unit(scale.energy_km2_s2, "km²/s²", 5),
            "Unit of angular momentum per mass": with_unit(scale.angular_momentum_km2_s, "km²/s", 5),
        }
        dom.show("real-size-facts", formats.facts(facts))


def _typed(fields: dict[str, str]) -> list[float]:
    return [typed_number(dom.element(name).value, words) for name, words in fields.items()]
