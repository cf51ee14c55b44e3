"""The scenario's one live plot. It is on the sky, or under Measurements while the drawer is open."""

import js
import numpy as np
from pyodide.ffi import to_js

from ...engine.analysis.inspiral import chirp
from ...engine.kernel import Array
from ...engine.state import State
from .. import dom
from ..charts import InspiralChart, belt_chart
from ..figures import show_plot
from ..jobs import Job, work_through
from . import Panel

SOUND_RATE, SOUND_SPEED = 32000, 4  # the waves themselves are too deep for most loudspeakers
BELT_EVERY = 10  # refreshes; the histogram changes slowly


class Live(Panel):
    def connect(self) -> None:
        self._job, self._audio = Job(), None
        dom.on_click("hear", self._hear)
        dom.on_click("turn-with-jupiter", self._turn_with_jupiter)

    def opened(self) -> None:
        self._job.cancel()
        simulation = self.app.simulation
        self._kind = simulation.scenario.view.plot
        self._inspiral = InspiralChart(simulation) if self._kind == "inspiral" else None
        dom.put("hear", hidden=not (self._inspiral and simulation.scenario.units.has_scale))
        dom.put("turn-with-jupiter", hidden=self._kind != "belt" or "Jupiter" not in simulation.names)
        dom.show("live-title", "Separation, and the chirp" if self._inspiral else "Kirkwood gaps in the asteroid belt")
        show_plot("live-second", None)

    def changed(self) -> None:
        home = "live-card" if dom.element("tools").hidden else "live-slot"
        if dom.element("live").parentElement.id != home:
            dom.element(home).append(dom.element("live"))
        has_plot = bool(self._inspiral or (self._kind == "belt" and self.app.simulation.state.grains))
        dom.put("live", hidden=not has_plot)
        dom.put(
            "live-card", hidden=not has_plot or self.app.scene.selected is not None, className=f"panel {self._kind}"
        )
        dom.put("turn-with-jupiter", ariaPressed=str(self.app.scene.turns_with == "Jupiter").lower())
        dom.put("families", hidden=self._kind != "belt" or self.app.scene.turns_with != "Jupiter")
        self._refreshes = 0

    def watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        if self._inspiral:
            self._inspiral.watch(state, times, position, velocity)

    def refresh(self) -> None:
        if self._inspiral:
            self._inspiral.catch_up()
        if not dom.is_visible("live"):
            self._refreshes = 0
            return
        if self._refreshes % BELT_EVERY == 0:
            self._width = dom.element("live").clientWidth
        width = self._width
        if not width:  # there is no room for the card
            self._refreshes = 0
            return
        if self._inspiral:
            show_plot("live-plot", self._inspiral.separation(width))
            show_plot("live-second", self._inspiral.strain(width))
        elif self._refreshes % BELT_EVERY == 0 or not self.app.playing:
            show_plot("live-plot", belt_chart(self.app.simulation, width))
        self._refreshes += 1

    def _turn_with_jupiter(self) -> None:
        scene = self.app.scene
        scene.turn_with(None if scene.turns_with == "Jupiter" else "Jupiter")
        scene.camera.go_home()
        if scene.turns_with:
            scene.camera.turn, scene.camera.tilt, scene.camera.zoom = np.pi / 2, 0.0, 0.68  # from above, Jupiter on top
        self.app.changed()

    def _hear(self) -> None:
        self._audio = self._audio or js.AudioContext.new()  # a browser allows this only in a click
        self._job.start(self._play_chirp)

    async def _play_chirp(self) -> None:
        simulation, audio = self.app.simulation, self._audio
        assert audio is not None
        rate = SOUND_RATE / SOUND_SPEED * simulation.scenario.units.time_s
        wave = await work_through(chirp(simulation, rate), lambda _: None)
        if not wave.any():
            return
        fade = np.minimum(1.0, np.minimum(np.arange(len(wave)) / 2000, np.arange(len(wave))[::-1] / 40))  # no clicks
        source, samples = audio.createBufferSource(), (0.6 * fade * wave / abs(wave).max()).astype(np.float32)
        source.buffer = audio.createBuffer(1, len(samples), SOUND_RATE)
        source.buffer.copyToChannel(to_js(samples), 0)
        source.connect(audio.destination)
        source.start()
