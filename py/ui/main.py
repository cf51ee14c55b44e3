"""Starts the page."""

import js

from ..engine import SCENARIOS, BadInput, Simulation
from . import dom, lecture
from .api import publish
from .app import App, start_built_in
from .gestures import Gestures
from .panels.calm import REDUCED_MOTION
from .panels.keeper import Keeper
from .panels.opener import Opener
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
    for kind in PANELS:
        app.panels.append(kind(app))
    for panel in app.panels:
        panel.opened()
    Gestures(app, embedded=EMBEDDED)
    publish(app)
    app.changed()
    pressed = EMBEDDED and QUERY.get("wait") == "1"  # the reader has asked for this motion
    playing = QUERY.get("paused") != "1" and (pressed or not REDUCED_MOTION.matches)
    if not (_brought_back(app) and (app.journey.running or app.simulation.scenario.homework)):
        app.play(playing)
    elif EMBEDDED and app.journey.running:
        app.go_to(app.simulation.scenario.view.until or 0.0, then_play=playing)
    if complaint:
        app.notice.warn(complaint)


def _brought_back(app: App) -> bool:
    """This tab's work, or the link in its address. A bad link leaves the work as it was."""
    keeper, opener = app.panels[0].other(Keeper), app.panels[0].other(Opener)
    try:
        return keeper.resume() or opener.open_address() or _resume_behind_notice(app, keeper)
    except BadInput as error:
        app.notice.warn(str(error))
        return False


def _resume_behind_notice(app: App, keeper: Keeper) -> bool:
    complaint = dom.element("notice").textContent
    resumed = keeper.resume(whatever_the_link=True)
    if complaint:
        app.notice.warn(complaint)
    return resumed


def _first_sky(scenario: str | None, backend: str | None) -> tuple[Simulation, str | None]:
    if lecture.TITLES and not scenario:
        return lecture.start_setup(0, backend), None
    name = (scenario or SCENARIOS[0]).casefold()
    return start_built_in(name, backend=backend), name
