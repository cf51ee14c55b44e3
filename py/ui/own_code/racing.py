"""A student's method as a guest in the race."""

import asyncio
from collections.abc import Callable

from ...engine import BadInput
from ...engine.analysis.laboratory import OutsideRacer, World
from ...engine.scenario.writer import content_of
from ..jobs import Job
from ..workers import WorkerError
from .paths import samples_from
from .runner import Runner

MOST_AHEAD = 60_000  # numbers that wait for the race to reach them
PATIENCE_SECONDS = 20  # the other racers wait for this one


class Guest(OutsideRacer):
    """Takes its steps in the worker, until the race stops it. `arrived` is called when there is news."""

    def __init__(
        self, runner: Runner, source: str, arrived: Callable[[], object], world: World, h: float, end: float
    ) -> None:
        super().__init__(world, "Your code")
        self._job, self._wanted, self._failure = Job(), asyncio.Event(), ""
        self._job.start(lambda: self._work(runner, source, arrived, h, end))

    def stop(self, reason: str) -> None:
        super().stop(reason)
        self._job.cancel()

    def _release(self, time: float) -> None:
        super()._release(time)
        self._wanted.set()

    async def _work(self, runner: Runner, source: str, arrived: Callable[[], object], h: float, end: float) -> None:
        try:
            await runner.ready()
            setup = content_of(self.world.scenario, grains=False)
            await asyncio.wait_for(runner.call("begin_race", source, setup, h, end), PATIENCE_SECONDS)
            while batch := await asyncio.wait_for(runner.call("more_race"), PATIENCE_SECONDS):
                self.feed(samples_from(batch))
                arrived()
                while self.queued * self.world.positions.size > MOST_AHEAD:
                    self._wanted.clear()
                    await self._wanted.wait()
        except (WorkerError, BadInput) as error:
            self._failure = str(error)
        except TimeoutError:
            self._failure = f"One step took over {PATIENCE_SECONDS} s."
        arrived()

    def _ask(self) -> None:
        """The steps before a fault count, so it stops only when they have been used."""
        self.stop(self._failure) if self._failure else super()._ask()
