"""Play, step, reset and speed; the clock and the scale bar."""

import math

from .. import dom, formats
from . import Panel


class Transport(Panel):
    FRAMES_PER_REFRESH = 4

    def connect(self) -> None:
        app = self.app
        dom.on_click("play", app.play_or_pause)
        dom.on_click("single-step", app.single_step)
        dom.on_click("reset", app.reset)
        dom.on_click("notice", app.notice.clear)
        for name in ("single-step", "reset"):  # after a click with the mouse, Space should play, not press it again
            dom.listen(name, "click", lambda event: event.detail and event.currentTarget.blur())
        dom.listen("speed", "input", lambda event: self._set_speed(int(event.target.value)))
        self._scale = 0.0

    def _set_speed(self, notch: int) -> None:
        self.app.player.speed = 2.0**notch
        self.app.changed()

    def opened(self) -> None:
        self._scale = 0.0

    def changed(self) -> None:
        moving, speed = self.app.moving, self.app.player.speed
        dom.put("play", ariaLabel="Pause" if moving else "Play")
        dom.element("play-icon").setAttribute("href", "#i-pause" if moving else "#i-play")
        words = f"{speed:.0f}×" if speed >= 1 else f"1/{1 / speed:.0f}×"
        dom.show("speed-text", words)
        dom.put("speed", value=str(round(math.log2(speed))), ariaValueText=words)

    def refresh(self) -> None:
        app = self.app
        scenario, state = app.simulation.scenario, app.simulation.state
        stepping = not app.playing and app.player.steps_per_frame == 1.0 and scenario.epoch is None
        finest = min(app.player.frame_time, float(state.pace), float(state.next_step) if stepping else math.inf)
        dom.show("time", formats.clock(app.simulation.time, scenario, finest))
        if self._scale != app.scene.camera.scale:
            self._scale = app.scene.camera.scale
            width, label = formats.scale_bar(self._scale, scenario.units)
            dom.show("scale", label)
            dom.element("scale").style.width = f"{width:.1f}px"
