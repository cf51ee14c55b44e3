"""The controls and readouts. Each panel owns some elements of `index.html`."""

from ...engine.kernel import Array
from ...engine.state import State
from ..app import App


class Panel:
    FRAMES_PER_REFRESH = 8

    def __init__(self, app: App) -> None:
        self.app = app
        self.connect()

    def other[P: Panel](self, kind: type[P]) -> P:
        return next(panel for panel in self.app.panels if isinstance(panel, kind))

    def connect(self) -> None:
        """Once: listen to the controls."""

    def leaving(self) -> None:
        """The simulation is about to be edited, or edited work is about to be replaced."""

    def opened(self) -> None:
        """Another simulation is on stage, or an edited one."""

    def changed(self) -> None:
        """A setting, the selection or the set of bodies has changed."""

    def before_picture(self) -> None:
        """In every frame. Keep it cheap."""

    def refresh(self) -> None:
        """After a picture: update the readouts."""

    def watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        """The run has passed these waypoints."""
