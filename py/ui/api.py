"""`window.perihel`, through which a course page scripts the simulator."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import create_proxy

from ..engine import BadInput, RunStopped, Simulation
from ..engine.scenario.files import decoded
from ..engine.scenario.reader import read_scenario
from ..engine.table import argument
from .app import App, start_built_in

Action = Callable[[Any], asyncio.Future[Any] | None]


def state_of(app: App) -> dict[str, Any]:
    simulation = app.simulation
    page = {"throttle": app.throttle.value, "frame": app.stage.frame, "backend": simulation.backend}
    return simulation.summary() | page | {"dust": simulation.dust_count}


def actions(app: App) -> dict[str, Action]:
    def load(source: Any) -> None:
        text, backend = argument("scenario", source).text("scenario"), app.simulation.backend
        if "=" in text or "\n" in text.strip():
            simulation, name = Simulation(read_scenario(decoded(text.encode(), "the setup")), backend), None
        else:
            simulation, name = start_built_in(text.strip(), backend=backend), text.strip().casefold()
        app.stage.abandon_frames()
        app.open(simulation, name)

    return {
        "load": load,
        "advanceTo": lambda time: app.go_to(argument("time", time).number("time"), watched=False),
        "frames": lambda count: app.stage.play_frames(argument("frames", count).whole("frames")),
    }


def publish(app: App) -> None:
    api = js.Object.new()
    api.state = create_proxy(lambda: js.JSON.parse(json.dumps(state_of(app))), roundtrip=False)
    for name, action in actions(app).items():
        setattr(api, name, create_proxy(_promising(app, action), roundtrip=False))
    js.window.perihel = api


def carry_out(app: App, action: Action, value: Any, report: Callable[[str], object]) -> None:
    """When the action has ended, `report` gets what went wrong, or an empty text."""

    def ended(done: asyncio.Future[Any]) -> None:
        report("Another action took over." if done.cancelled() else str(done.exception() or done.result() or ""))

    try:
        pending = action(value)
    except (BadInput, RunStopped) as error:
        app.notice.warn(str(error))
        report(str(error))
    else:
        pending.add_done_callback(ended) if pending else report("")


def _promising(app: App, action: Action) -> Callable[[Any], Any]:
    """A true promise, which is rejected with a plain message."""

    def call(value: Any = None, *_: Any) -> Any:
        settled = js.Promise.withResolvers()
        carry_out(app, action, value, lambda fault: settled.reject(js.Error.new(fault)) if fault else settled.resolve())
        return settled.promise

    return call
