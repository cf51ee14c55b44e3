"""What is drawn, and from where."""

import dataclasses
import functools

import js

from .. import dom, formats
from ..cast import Cast
from ..scene import Layers
from . import Panel

LAYERS = {layer.name.replace("_", "-"): layer.name for layer in dataclasses.fields(Layers)}


def offer_bodies(select: str, cast: Cast, nobody: str, chosen: str | None) -> None:
    dom.show(select, formats.options({"": nobody} | {name: name for name in cast.in_file_order}))
    dom.put(select, value=cast.living(chosen) or "")


class View(Panel):
    def connect(self) -> None:
        app = self.app
        for switch, layer in LAYERS.items():
            dom.on_change(switch, functools.partial(self._set_layer, layer))
        dom.on_change("dust", lambda on: app.configure(dust=on))
        dom.on_change("follow", lambda name: app.follow(name or None))
        dom.on_change("turn-with", self._turn)
        dom.on_change("turn-about", self._turn)
        dom.on_change("theme", self._set_theme)

    def _set_layer(self, layer: str, on: bool) -> None:
        setattr(self.app.scene.layers, layer, on)
        self.app.changed()

    def _turn(self, _: str) -> None:
        body, about = (dom.element(menu).value or None for menu in ("turn-with", "turn-about"))
        self.app.scene.turn_with(body, None if about == body else about)
        self.app.changed()

    def _set_theme(self, theme: str) -> None:
        js.document.documentElement.dataset.theme = theme
        self.app.stage.fit(force=True)
        self.app.changed()

    def changed(self) -> None:
        simulation, scene = self.app.simulation, self.app.scene
        for switch, layer in LAYERS.items():
            dom.put(switch, checked=getattr(self.app.scene.layers, layer))
        has_dust = bool(simulation.scenario.clouds)
        dom.put("dust", checked=has_dust and simulation.settings.dust, disabled=not has_dust)
        offer_bodies(
            "follow", scene.cast, "The pinned body" if simulation.state.has_pins else "Barycentre", scene.followed
        )
        offer_bodies("turn-with", scene.cast, "Nothing", scene.turns_with)
        offer_bodies("turn-about", scene.cast, "What it orbits", scene.turns_about)
        dom.put("turn-about-row", hidden=scene.turns_with is None)
