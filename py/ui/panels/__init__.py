"""The controls and readouts. Each panel owns some elements of `index.html`."""

from ...engine.kernel import Array
from ...engine.state import State
from ..app import App


class Panel:
    def __init__(self, app: App) -> None:
        self.app = app
        self.connect()

    def connect(self) -> None:
        """Once: listen to the controls."""

    def opened(self) -> None:
        """Another simulation is on stage."""

    def changed(self) -> None:
        """A setting, the selection or the set of bodies has changed."""

    def framed(self) -> None:
        """After every picture. Keep it cheap."""

    def refresh(self) -> None:
        """Some ten times a second while anything moves."""

    def watch(self, state: State, times: Array, position: Array, velocity: Array) -> None:
        """The run has passed these waypoints."""
