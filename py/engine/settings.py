"""What a file or a caller may choose about a run, and the method that follows from it."""

import dataclasses
import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from .errors import BadInput
from .forces.radiation import MODELS
from .integrators import INTEGRATORS
from .table import LARGEST, Table

STEP_RULES = {"fixed": "Fixed", "dynamical": "Dynamical time", "symmetric": "Time-symmetric"}
PACINGS = ("exact", "smooth")
SMALLEST = 1 / LARGEST
RADIATION_ETA = 0.01


@dataclass(frozen=True)
class Method:
    integrator: str
    adapt: str
    step: float  # with adaptation, the longest step; infinite if the bodies decide
    eta: float
    flybys: bool
    stretch: float = 2.0  # smooth pacing may lengthen the step by this factor


@dataclass(frozen=True)
class Settings:
    """None leaves a choice to Perihel."""

    integrator: str | None = None
    step: float | None = None
    adapt: str | None = None
    eta: float | None = None
    softening: float = 0.0
    relativity: bool = False
    radiation: bool = False
    radiation_model: str = MODELS[0]
    dust: bool = True
    pace: float | None = None  # the time that one frame shows at speed 1, and the dust's longest step
    pacing: str = "exact"
    tuning: tuple[Method, ...] = field(default=(), repr=False)  # what suits this scenario; the first is its default

    def changed(self, changes: Mapping[str, Any]) -> Settings:
        table = Table(changes, "", KEYS)
        table.flag("dust")
        current = {key: getattr(self, key) for key in KEYS}
        if "step" in table.content:
            current["adapt"] = None  # a step is used as given, unless adaptation comes with it
        return dataclasses.replace(read_settings(Table(current | table.content, "", KEYS)), tuning=self.tuning)

    def moves_bodies_like(self, other: Settings) -> bool:
        return dataclasses.replace(self, dust=other.dust, pacing=other.pacing) == other

    def method(self) -> Method:
        adapts = self.adapt not in (None, "fixed")
        tuned = [tuned.integrator for tuned in self.tuning if not (adapts and INTEGRATORS[tuned.integrator].fixed_only)]
        suited = self._suited(
            self.integrator or (tuned[0] if tuned else "yoshida4" if self.radiation else "blanes-moan6")
        )
        integrator = INTEGRATORS[suited.integrator]
        adapt = self.adapt or ("fixed" if self.step else suited.adapt)
        step = self.step or suited.step
        if integrator.fixed_only and adapt != "fixed":
            raise BadInput(f"{integrator.title} needs a fixed step")
        if adapt == "fixed" and math.isinf(step) and not integrator.fixed_only:
            raise BadInput("a fixed step needs a length: give 'step'")
        return dataclasses.replace(suited, adapt=adapt, step=step, eta=self.eta or suited.eta)

    def fallback(self) -> Method | None:
        """The general method that takes over from one that Perihel chose. Its steps are no longer than that one's."""
        method = self.method()
        if self.integrator or INTEGRATORS[method.integrator].general:
            return None
        general = dataclasses.replace(self, tuning=(), adapt=self.adapt if self.step else None).method()
        return dataclasses.replace(general, step=method.step)

    def _suited(self, name: str) -> Method:
        integrator, eta = INTEGRATORS[name], INTEGRATORS[name].safe_eta
        if own := [method for method in self.tuning if method.integrator == name]:
            return own[0]
        if integrator.fixed_only:
            return Method(name, "fixed", math.inf, eta, flybys=False)
        nearest = next((method for method in self.tuning if INTEGRATORS[method.integrator].general), None)
        if nearest is None or not integrator.general:
            usual_with_radiation = self.radiation and self.integrator is None
            return Method(name, "symmetric", math.inf, RADIATION_ETA if usual_with_radiation else eta, flybys=True)
        ratio = eta / INTEGRATORS[nearest.integrator].safe_eta
        return dataclasses.replace(nearest, integrator=name, step=nearest.step * ratio, eta=nearest.eta * ratio)


KEYS = [part.name for part in dataclasses.fields(Settings) if part.name != "tuning"]


def read_settings(table: Table) -> Settings:
    tunings = table.table("tuning", INTEGRATORS)
    return Settings(
        integrator=table.choice("integrator", INTEGRATORS, None),
        step=table.number("step", None, above=0, least=SMALLEST),
        adapt=table.choice("adapt", STEP_RULES, None),
        eta=table.number("eta", None, above=0, least=1e-9, most=1),
        softening=table.number("softening", 0.0, least=0),
        relativity=table.flag("relativity"),
        radiation=table.flag("radiation"),
        radiation_model=table.choice("radiation_model", MODELS, MODELS[0]),
        dust=table.content.get("dust") is not False
        and not table.flag("dust_off"),  # in a file, `dust` holds the clouds
        pace=table.number("pace", None, above=0, least=SMALLEST),
        pacing=table.choice("pacing", PACINGS, "exact"),
        tuning=tuple(_read_tuning(name, tunings) for name in tunings.content),
    )


def _read_tuning(name: str, tunings: Table) -> Method:
    table = tunings.table(name, ["adapt", "step", "eta", "flybys", "stretch"])
    return Method(
        name,
        adapt=table.choice("adapt", STEP_RULES, "fixed"),
        step=table.number("step", above=0, least=SMALLEST),
        eta=table.number("eta", INTEGRATORS[name].safe_eta, above=0, least=1e-9, most=1),
        flybys=table.flag("flybys"),
        stretch=table.number("stretch", Method.stretch, least=1),
    )
