"""The title, and the gallery of scenarios that it opens."""

import asyncio
import dataclasses
from typing import Any

import js
import numpy as np
from perihel_page import memory, painter

from ...engine.scenario.library import SHELVES, heading
from .. import dom
from ..app import start_built_in
from ..formats import Markup, markup
from ..jobs import Job, work_through
from ..marks import ACCENT, Dots, Line, Mark
from ..scene import Scene
from . import Panel

WIDE = ("solar-system", "solar-system-detailed", "galaxies", "trappist-1")
STAGES = {"empty": "Planetary", "empty-compact": "Compact", "empty-nbody": "G = 1"}  # these share one tile
ZOOMS = {"solar-system": 2.1, "solar-system-detailed": 1.1, "pythagorean": 1.6, "three-suns": 1.2}
SKY_HELP = "N selects the next body. Tools, Settings, Bodies and events has the scene as a table."
PICTURE_FRAMES = 420  # a tile shows its scenario this far into a real run, or once its trails have their length


class Gallery(Panel):
    def connect(self) -> None:
        self._job, self._shelf = Job(), ""
        self._painted: dict[str, tuple[int, int]] = {}
        for shelf in SHELVES:
            dom.add("shelf", f'<label><input type="radio" name="shelf" value="{shelf}">{shelf}</label>')
        dom.on_change("shelf", self._show)
        dom.on_click("open-gallery", self._open)
        dom.on_click("close-gallery", lambda: dom.element("gallery").close())
        dom.listen("tiles", "click", self._choose)
        dom.listen("gallery", "close", lambda _: self._job.cancel())

    def opened(self) -> None:
        scenario = self.app.simulation.scenario
        title = scenario.title or "Your setup"
        dom.show("title", title)
        dom.put("edited", hidden=not self.app.setup.edited)
        dom.show("blurb", scenario.text)
        dom.element("blurb").classList.toggle("needed", not scenario.bodies)  # an empty stage must say what to do
        dom.put("sky", ariaLabel=f"{title}. {SKY_HELP}")
        js.document.title = f"{title} · Perihel"

    def _open(self) -> None:
        dom.element("gallery").showModal()
        dom.element("gallery").focus()
        self._show(next((shelf for shelf, names in SHELVES.items() if self.app.name in names), next(iter(SHELVES))))

    def _show(self, shelf: str) -> None:
        dom.choose("shelf", shelf)
        dom.show("gallery-fault", "")
        dom.put("tiles", hidden=shelf not in SHELVES)
        if shelf not in SHELVES:
            self._job.cancel()
            return
        if shelf != self._shelf:
            self._shelf, self._painted = shelf, {}
            dom.show("tiles", Markup("".join(_tile(name) for name in SHELVES[shelf] if name not in list(STAGES)[1:])))
        for tile in dom.element("tiles").querySelectorAll("[data-scenario]"):
            tile.ariaCurrent = "true" if tile.dataset.scenario == self.app.name else "false"
        self._job.start(self._paint_pictures)

    def _choose(self, event: Any) -> None:
        if tile := event.target.closest("[data-scenario]"):
            app, name = self.app, tile.dataset.scenario
            dom.element("gallery").close()
            app.open(start_built_in(name, backend=app.simulation.backend, **app.choices.get(name, {})), name)
            app.play(True)
            dom.element("sky").focus(js.JSON.parse('{"focusVisible": false}'))

    async def _paint_pictures(self) -> None:
        for canvas in dom.element("tiles").querySelectorAll("canvas"):
            name, size = canvas.dataset.picture, (canvas.clientWidth, canvas.clientHeight)
            if self._painted.get(name) == size:
                continue
            await asyncio.sleep(0.01)
            simulation = start_built_in(name)
            scene = Scene(simulation, dataclasses.replace(simulation.scenario.view, labels=False))
            scene.catch_up()
            time = max(PICTURE_FRAMES * float(simulation.state.pace), simulation.scenario.view.trail or 0.0)
            while not simulation.advance_towards(time, 0.02, scene.watch, every_step=scene.shows_loops):
                await asyncio.sleep(0)
            if simulation.scenario.view.lab.get("instrument") == "race":
                from ..comparing.tracks import lesson_picture

                scene.marks["race"] = await work_through(lesson_picture(simulation), lambda _: None)
            if name in STAGES:
                scene.marks["stage"] = _vacant_orbits(scene.camera.span)
            scene.camera.box = 0, 0, *size
            scene.camera.zoom_by(ZOOMS.get(name, 1.0))
            sky = painter.Sky.new(canvas, memory)
            sky.dress(scene.look_of_everything())
            sky.paint(scene.frame(0.0, haze=True))
            self._painted[name] = size


def _vacant_orbits(span: float) -> list[Mark]:
    angles = np.linspace(0, 2 * np.pi, 65)
    circle = span * np.array([np.cos(angles), np.sin(angles)])
    orbits = [Line(radius * circle, width=1.0, opacity=0.4) for radius in (0.2, 0.36, 0.55)]
    return [*orbits, Dots(np.zeros((2, 1)), ACCENT, radius=4.0, hollow=True)]


def _tile(name: str) -> str:
    title, summary = map(markup, heading(name))
    picture, words = f'<canvas data-picture="{name}"></canvas>', f"<b>{title}</b><small>{summary}</small>"
    if name in STAGES:
        scales = "".join(f'<button data-scenario="{stage}">{scale}</button>' for stage, scale in STAGES.items())
        return f'<div class="tile">{picture}<span>{words}<span class="fields">{scales}</span></span></div>'
    return (
        f'<button class="tile{" wide" * (name in WIDE)}" data-scenario="{name}">{picture}<span>{words}</span></button>'
    )
