"""Starts the page."""

from urllib.parse import parse_qsl

import js

from ..engine import SCENARIOS, BadInput
from .api import publish
from .app import App, start_built_in
from .gestures import Gestures
from .panels.table import PANELS

app: App  # for the browser's console and the tests


def start() -> None:
    global app
    query = dict(parse_qsl(js.location.search.removeprefix("?")))
    name, complaint = query.get("scenario", SCENARIOS[0]).casefold(), ""
    try:
        simulation = start_built_in(name, backend=query.get("backend"))
    except BadInput as error:
        name, complaint = SCENARIOS[0], f"The address has an {error}"
        simulation = start_built_in(name)
    js.document.documentElement.dataset.state = "ready"  # the sky has no size before this
    app = App(simulation, name)
    app.panels = [panel(app) for panel in PANELS]
    for panel in app.panels:
        panel.opened()
    Gestures(app, embedded=query.get("embed") == "1")
    publish(app)
    app.play(query.get("paused") != "1")
    if complaint:
        app.notice.warn(complaint)
