"""The integrator, its step, the pacing and the back end."""

import functools
import math
from typing import Any

import numpy as np

from ...engine import INTEGRATORS
from ...engine.backends import BACKENDS
from ...engine.settings import STEP_RULES
from .. import dom, formats
from ..forms import Fault
from . import Panel

NUMBERS = {"step": "The step", "eta": "η"}


class Method(Panel):
    def connect(self) -> None:
        dom.show("integrator", formats.options({name: method.title for name, method in INTEGRATORS.items()}))
        dom.show("adapt", formats.options(STEP_RULES))
        dom.show("backend", formats.options(BACKENDS))
        for name in ("integrator", "adapt", "pacing", "backend", *NUMBERS):
            dom.on_change(name, functools.partial(self._set, name))
        self._fault = Fault()

    def _set(self, name: str, text: str) -> None:
        self._fault.attempt(name, "method-fault", lambda: self.app.configure(**self._changes(name, text)))
        if self._fault.control:
            self.changed()

    def _changes(self, name: str, text: str) -> dict[str, Any]:
        simulation, state = self.app.simulation, self.app.simulation.state
        if name in NUMBERS:
            value = formats.typed_number(text, NUMBERS[name]) if text.strip() else None
            keeps_its_rule = name == "step" and value is not None and simulation.settings.adapt
            return {name: value, "adapt": simulation.settings.adapt} if keeps_its_rule else {name: value}
        if name == "adapt" and text == "fixed" and simulation.method.adapt != "fixed":
            return {"step": float(f"{np.clip(state.next_step, state.pace / 1000, state.pace):.2g}")}
        if name == "adapt" and simulation.method.adapt == "fixed":
            return {"adapt": text, "step": None}
        return {name: text}

    def opened(self) -> None:
        self._fault.clear()

    def changed(self) -> None:
        simulation = self.app.simulation
        method, settings, unit = simulation.method, simulation.settings, simulation.scenario.units.time_name
        fixed = method.adapt == "fixed"
        dom.show("method-state", f"{INTEGRATORS[method.integrator].title}, {STEP_RULES[method.adapt].lower()}")
        dom.put("integrator", value=method.integrator)
        dom.put("adapt", value=method.adapt)
        dom.put("backend", value=simulation.backend)
        dom.choose("pacing", settings.pacing)
        dom.show("step-label", formats.labelled("Step", unit))
        dom.put("eta-row", hidden=fixed)
        # With adaptation, the field shows a length only if the user gave it as the longest. Typing one fixes the step.
        in_use = {"step": f"{method.step:.6g}" if fixed else "adapts", "eta": f"{method.eta:.6g}"}
        if not fixed and settings.adapt and math.isfinite(method.step):
            dom.show("step-label", formats.labelled("Longest step", unit))
            in_use["step"] = f"{method.step:.6g}"
        for name, placeholder in in_use.items():
            dom.put(name, placeholder=placeholder)
            if name != self._fault.control and not dom.element(name).matches(":focus"):
                given = getattr(settings, name)
                dom.put(name, value="" if given is None else f"{given:.15g}")
