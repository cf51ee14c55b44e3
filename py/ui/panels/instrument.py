"""What every instrument of the two laboratories has in common."""

from typing import Any, ClassVar

from ...engine.analysis.work import Work
from .. import dom
from ..app import App
from ..jobs import Job, work_through
from ..marks import Mark
from . import Panel


class Instrument(Panel):
    """It is built on first use. After that it is told when a setup is `opened`, and all else only while `in_use`."""

    MARKUP: ClassVar[str]

    def __init__(self, app: App, name: str) -> None:
        self.name, self.job = name, Job()  # the name is also the id of its element
        self.in_use = False  # it stays so when the drawer closes, which on a phone is how to see the sky
        dom.add(name, self.MARKUP)
        super().__init__(app)

    def entered(self) -> None:
        """It has come into use."""

    def left(self) -> None:
        """Another instrument or another scenario has taken over: stop working."""
        self.job.cancel()

    def inputs(self) -> dict[str, Any]:
        """For `[view.lab]`: numbers, text, truth values and lists of them."""
        return {}

    def take_inputs(self, inputs: dict[str, Any]) -> None:
        """From a lesson, a file or a link, just after `entered`. Check them with a `Table`, which raises `BadInput`."""

    def show_marks(self, marks: list[Mark]) -> None:
        self.app.scene.marks[self.name] = marks

    async def measured[T](self, work: Work[T]) -> T:
        """In slices, with a bar whose id is `name-progress`."""
        return await work_through(work, lambda progress: dom.put(f"{self.name}-progress", value=progress))
