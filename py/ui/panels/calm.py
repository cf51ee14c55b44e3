"""For those who ask their device for less motion: the camera cuts instead of gliding, and mergers do not flash."""

import js
import numpy as np

from . import Panel

REDUCED_MOTION = js.matchMedia("(prefers-reduced-motion: reduce)")


class Calm(Panel):
    def before_picture(self) -> None:
        scene = self.app.scene
        if (scene.flashes or scene.camera.gliding) and REDUCED_MOTION.matches:
            scene.flashes.clear()
            if scene.camera.gliding:
                scene.camera.offset = np.zeros(3)
