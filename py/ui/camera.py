"""An orthographic camera that looks at a followed point."""

import math

import numpy as np

from ..engine.kernel import Array

TURN_PER_PIXEL = 0.006  # radians
ZOOM_RANGE = 1e-7, 1e9
EDGE_ON = 0.15
GLIDE = 0.78  # of the way to the followed point that is left after each frame


class Camera:
    def __init__(self, span: float, turn: float, tilt: float, planar: bool) -> None:
        self.span, self.planar = span, planar
        self._home = (0.0, 0.0) if planar else (math.radians(turn), math.radians(tilt))
        self.box = 0.0, 0.0, 1.0, 1.0  # the free part of the sky: left, top, width, height
        self.followed = np.zeros(3)
        self.bearings, self.stretch = np.eye(3), 1.0  # the axes and the unit of length of a view that turns
        self.go_home()

    def go_home(self) -> None:
        (self.turn, self.tilt), self.zoom = self._home, 1.0
        self.offset, self.gliding, self.held = np.zeros(3), False, False

    @property
    def scale(self) -> float:
        """Pixels per unit of length."""
        return self.zoom * min(self.box[2] / 1.35, self.box[3]) / (self.span * self.stretch)

    @property
    def origin(self) -> tuple[float, float]:
        left, top, width, height = self.box
        return left + width / 2, top + height * 0.49

    @property
    def centre(self) -> Array:
        return self.followed + self.offset

    def axes(self) -> Array:
        """Rows that give pixels to the right, pixels down and pixels towards the viewer."""
        return self.own_axes() @ self.bearings / self.stretch

    def own_axes(self) -> Array:
        """The same for coordinates in the view's own frame."""
        c, s, scale = math.cos(self.turn), math.sin(self.turn), self.scale * self.stretch
        flat, lean = math.cos(self.tilt), math.sin(self.tilt)
        return scale * np.array([[c, -s, 0], [-s * flat, -c * flat, -lean], [-s * lean, -c * lean, flat]])

    def project(self, points: Array) -> Array:
        """(3, n) to screen x, y and depth. The centre comes off first, or moons would jitter."""
        return self.axes() @ (points - self.centre[:, None]) + np.array([*self.origin, 0.0])[:, None]

    def shift_for(self, across: float, down: float) -> Array:
        """The move that looks like this many pixels: parallel to the x-y plane, unless that is seen edge on."""
        axes, pixels = self.axes(), np.array([across, down])
        if abs(axes[2, 2]) < EDGE_ON * self.scale:
            return pixels @ axes[:2] / self.scale**2
        return np.append(np.linalg.solve(axes[:2, :2], pixels), 0.0)

    @property
    def own_offset(self) -> Array:
        return self.bearings @ self.offset / self.stretch

    def turn_to(self, bearings: Array, stretch: float) -> None:
        """The middle of the picture is carried round with the frame."""
        self.offset, self.bearings, self.stretch = stretch * self.own_offset @ bearings, bearings, stretch

    def drag(self, across: float, down: float) -> None:
        if self.planar:
            self.pan(across, down)
        else:
            self.turn += TURN_PER_PIXEL * across
            self.tilt = min(math.pi, max(0.0, self.tilt - TURN_PER_PIXEL * down))

    def pan(self, across: float, down: float) -> None:
        self.offset = self.offset - np.array([across, down, 0.0]) @ self.axes() / self.scale**2
        self.gliding = self.held = False

    def zoom_by(self, factor: float) -> None:
        self.zoom = min(ZOOM_RANGE[1], max(ZOOM_RANGE[0], self.zoom * factor))

    def glide_to(self, point: Array) -> None:
        """Follow another point, without a jump."""
        self.offset, self.followed, self.gliding, self.held = self.centre - point, point, True, False

    def hold_still(self, point: Array) -> None:
        """Follow another point, but glide there only once the clock runs: an edit must not move the picture."""
        self.held = self.held or self.gliding or not self.offset.any()
        self.offset, self.followed, self.gliding = self.centre - point, point, False

    def follow(self, point: Array, running: bool) -> None:
        self.followed = point
        if self.held and running:
            self.held, self.gliding = False, True
        if self.gliding:
            pixels = float(np.linalg.norm(self.offset)) * self.scale
            self.gliding = pixels > 0.5
            self.offset = self.offset * (min(GLIDE, 2000 / pixels) if self.gliding else 0.0)
