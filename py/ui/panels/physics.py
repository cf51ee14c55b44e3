"""The switches for relativity and for gravitational waves."""

import functools

from ...engine.laws import why_no_radiation, why_no_relativity
from .. import dom, formats
from . import Panel

LAWS = {
    "relativity": (why_no_relativity, "The first correction to Newton near the dominant mass. It turns every ellipse."),
    "radiation": (why_no_radiation, "The two heaviest bodies lose energy, and spiral in."),
}
MODEL_TITLES = {"2.5pn": "2.5PN reaction", "peters": "Peters drag (circles only)"}


class Physics(Panel):
    def connect(self) -> None:
        dom.show("radiation-model", formats.options(MODEL_TITLES))
        dom.on_change("radiation-model", lambda model: self.app.configure(radiation_model=model))
        for law in LAWS:
            dom.on_change(law, functools.partial(self._switch, law))

    def _switch(self, law: str, on: bool) -> None:
        self.app.configure(**{law: on})
        if law == "relativity" and (self.app.setup.original.settings.relativity or self.app.name in self.app.choices):
            self.app.choices[self.app.name] = {law: on}

    def changed(self) -> None:
        settings, state = self.app.simulation.settings, self.app.simulation.state
        for law, (why_not, meaning) in LAWS.items():
            reason, wanted = why_not(state), getattr(settings, law)
            dom.put(law, checked=wanted and not reason, disabled=bool(reason))
            returns = " It comes back on when it can." if wanted else ""
            dom.show(f"{law}-note", f"Not on offer: {reason.split(';')[0]}.{returns}" if reason else meaning)
        dom.put("radiation-model", value=settings.radiation_model)
        dom.put("radiation-model-row", hidden=not state.radiation)
        acting = [name for name, on in [("relativity", state.relativity), ("waves", state.radiation)] if on]
        dom.show("physics-state", f"{' and '.join(acting).capitalize()} on" if acting else "Newton alone")
