"""Starts the page."""

import js

from ..engine import SCENARIOS, BadInput, Simulation
from . import lecture
from .api import publish
from .app import App, start_built_in
from .gestures import Gestures
from .panels.table import PANELS
from .surroundings import EMBEDDED, QUERY

app: App  # for the browser's console and the tests


def start() -> None:
    global app
    complaint = ""
    try:
        simulation, name = _first_sky(QUERY.get("scenario"), QUERY.get("backend") or None)
    except BadInput as error:
        (simulation, name), complaint = _first_sky(None, None), f"The address has an {error}"
    js.document.documentElement.dataset.state = "ready"  # the sky has no size before this
    app = App(simulation, name)
    app.panels = [panel(app) for panel in PANELS]
    for panel in app.panels:
        panel.opened()
    Gestures(app, embedded=EMBEDDED)
    publish(app)
    app.play(QUERY.get("paused") != "1")
    if complaint:
        app.notice.warn(complaint)


def _first_sky(scenario: str | None, backend: str | None) -> tuple[Simulation, str | None]:
    if lecture.TITLES and not scenario:
        return lecture.start_setup(0, backend), None
    name = (scenario or SCENARIOS[0]).casefold()
    return start_built_in(name, backend=backend), name
