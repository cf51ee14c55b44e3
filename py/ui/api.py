"""`window.perihel`, through which a course page scripts the simulator."""

import asyncio
import json
from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import create_proxy

from ..engine import BadInput, RunStopped, Simulation
from ..engine.scenario.library import decoded
from ..engine.scenario.reader import read_scenario
from ..engine.table import Table
from .app import App, start_built_in


def publish(app: App) -> None:
    def state() -> Any:
        simulation = app.simulation
        page = {"throttle": app.throttle.value, "frame": app.stage.frame, "backend": simulation.backend}
        return js.JSON.parse(json.dumps(simulation.summary() | page | {"dust": simulation.dust_count}))

    def load(source: Any = None) -> None:
        text, backend = _argument("scenario", source).text("scenario"), app.simulation.backend
        if "=" in text or "\n" in text.strip():
            simulation, name = Simulation(read_scenario(decoded(text.encode(), "the setup")), backend), None
        else:
            simulation, name = start_built_in(text.strip(), backend=backend), text.strip().casefold()
        app.stage.abandon_frames()
        app.open(simulation, name)

    def advance_to(time: Any = None) -> asyncio.Future[Any]:
        return app.go_to(_argument("time", time).number("time"), watched=False)

    def frames(count: Any = None) -> asyncio.Future[Any]:
        return app.stage.play_frames(_argument("frames", count).whole("frames"))

    api = js.Object.new()
    api.state = create_proxy(state, roundtrip=False)
    for name, action in {"load": load, "advanceTo": advance_to, "frames": frames}.items():
        setattr(api, name, create_proxy(_promising(app, action), roundtrip=False))
    js.window.perihel = api


def _argument(name: str, value: Any) -> Table:
    return Table({name: value}, "", [name])


def _promising(app: App, action: Callable[[Any], asyncio.Future[Any] | None]) -> Callable[[Any], Any]:
    """A true promise, which is rejected with a plain message."""

    def call(argument: Any = None, *_: Any) -> Any:
        settled = js.Promise.withResolvers()

        def settle(done: asyncio.Future[Any]) -> None:
            failure = "Another action took over." if done.cancelled() else done.exception() or done.result()
            settled.reject(js.Error.new(str(failure))) if failure else settled.resolve()

        try:
            pending = action(argument)
        except (BadInput, RunStopped) as error:
            app.notice.warn(str(error))
            settled.reject(js.Error.new(str(error)))
        else:
            pending.add_done_callback(settle) if pending else settled.resolve()
        return settled.promise

    return call
