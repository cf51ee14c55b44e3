"""The race follows the clock of the sky: play, pause, step and reset work on it too."""

import contextlib
import math
from collections.abc import Callable
from time import perf_counter

from ...engine import BadInput, Simulation
from ...engine.analysis.laboratory import Entry, OutsideRacer, Race, World, evaluations_per_step
from ...engine.analysis.laboratory.race import MOST_RACERS, end_after
from ...engine.analysis.laboratory.racers import Racer
from ...engine.table import Table
from .. import dom, formats
from ..comparing import lineup, standings
from ..comparing.tracks import Tracks
from ..controls import fault_line, field, heading_menu, menu
from ..figures import show_plot
from ..plots import Plot
from .bench import Bench, Inputs, field_rows
from .lineup_form import LineupForm, lineup_markup
from .orbit_form import ORBIT_MARKUP, OrbitForm

type MakeRacer = Callable[[World, float, float], OutsideRacer]  # from the world, the step and the end

COMPARISONS = {"step": "Equal step", "cost": "Equal cost"}
FIELDS = field_rows(
    *(field("race-step", "Step h"), field("race-eta", "η"), field("race-duration", "Duration")),
    menu("race-compare", "Compare at", COMPARISONS),
)
USUAL_FRAMES = 1200
PLAYING_SECONDS, CATCHING_UP_SECONDS = 0.008, 0.05  # of work in one frame
SECONDS_PER_PLOT = 0.4  # while the racers catch up, plotting must not take their time
FRAMES_PER_READING = 3
SIDE_BY_SIDE = 460  # pixels that two plots need


class RaceBench(Bench):
    MARKUP = f"""
    <div><h2 id="race-verdict"></h2><p id="race-about"></p></div>
    <figure id="race-result">{heading_menu("race-plot", "What to plot", standings.PLOTS)}
      <div class="plots">
        <figure id="race-left"><div id="race-opening"></div></figure>
        <figure id="race-right"><div id="race-whole"></div></figure></div>
      <div id="race-table"></div>
    </figure>
    <div class="stack">
      {FIELDS}
      {fault_line("race")}
      <progress id="race-progress" aria-label="The racers are catching up with the clock" hidden></progress>
      <div class="fields"><button id="race-run" class="primary"></button>
        <button id="race-clear" class="soft">Clear the race</button></div>
      <div id="race-warnings"></div>
    </div>
    <details id="race-lineup"><summary>Methods <small id="race-lineup-state"></small></summary>
      {lineup_markup("race")}
      <div id="race-guest" class="row"><span id="race-guest-name" class="grow"></span>
        <button id="race-dismiss" class="quiet" aria-label="Remove your method">{dom.icon("close")}</button></div>
    </details>
    {ORBIT_MARKUP}"""
    NUMBERS = {"step": "The step", "eta": "η", "duration": "The duration"}  # noqa: RUF012
    MENUS, OTHER_KEYS = ("plot", "compare"), ("racers",)

    def connect(self) -> None:
        self.race: Race | None = None
        self.names: list[str] = []
        self._lineup, self._orbit = LineupForm(self), OrbitForm(self, self._restage)
        self._clock = self._plotted = -math.inf
        dom.on_click("race-run", lambda: self.attempt("race-run", self._run))
        dom.on_click("race-clear", self._clear)
        dom.on_click("race-dismiss", self._dismiss)

    def arrived(self) -> None:
        self._wanted = False  # looking at the tab must not put racers on the sky
        self._guest: tuple[MakeRacer, int] | None = None

    # Inputs

    def read(self, given: Table, world: World) -> Inputs:
        usual_duration = formats.rounded(USUAL_FRAMES * float(world.state.pace), 2)
        values: Inputs = lineup.read_lineup(given, world) | {
            "duration": given.number("duration", usual_duration, above=0),
            "compare": given.choice("compare", COMPARISONS, "step"),
            "plot": given.choice("plot", standings.PLOTS, "energy"),
        }
        end_after(world, values["duration"])
        lineup.entries(values, world)
        return values

    def inputs(self) -> Inputs:
        return super().inputs() if self.values and self._wanted else {}

    def take(self, changes: Inputs, place: str = "") -> None:
        super().take(changes, place)
        super().take(self.values)  # the defaults count as given, so that an edit of the bodies leaves the step alone
        self._wanted = self._wanted or bool(place)

    def change(self, key: str, value: object) -> None:
        if key == "plot":
            self.keep(key, value)
            return
        world = self.world()
        leads = bool(self.values) and self._is_on_stage(lineup.entries(self.values, world)[0], world)
        self.take({key: value})
        if leads and not self._is_on_stage(first := lineup.entries(self.values, world)[0], world):
            self._put_on_stage(first)

    def _is_on_stage(self, entry: Entry, world: World) -> bool:
        """In a lesson, the body on the sky and its readouts are the first racer's."""
        method = self.app.simulation.method
        staged = method.integrator, method.step if method.adapt == "fixed" else method.eta, method.adapt
        return (world.is_kepler or world.is_oscillator) and staged == (entry.method, entry.step, entry.adapt)

    def _put_on_stage(self, entry: Entry) -> None:
        app, time, playing = self.app, self.app.simulation.time, self.app.playing
        sizes = {"step": entry.step} if entry.adapt == "fixed" else {"step": None, "eta": entry.step}
        app.reset()
        with contextlib.suppress(BadInput):  # the racer's lane says why the method does not suit
            app.configure(integrator=entry.method, adapt=entry.adapt, **sizes)
        app.go_to(time, then_play=playing)

    def _restage(self, pair: Simulation) -> None:
        guest, playing = self._guest, self.app.playing
        self.app.open(pair, None, self.app.setup.edited)
        self._guest = guest
        self.app.play(playing)

    def invite(self, make: MakeRacer, evaluations: int = 1) -> None:
        """Start with a guest in the last lane. `evaluations` is the cost of one of its steps.

        `make(world, h, end)` is called at every start, and gives an `OutsideRacer`. Feed that until it is `stopped`.
        """
        self._guest = make, evaluations
        self.attempt("race-run", self._start)

    def _dismiss(self) -> None:
        self._guest = None
        self.begin_again()
        dom.element("race-lineup").firstElementChild.focus()

    # Running

    def _run(self) -> None:
        if self.race and self.race.time < self.race.end:
            self.app.go_to(self.race.end)
        else:
            self._start()

    def _start(self) -> None:
        self.take({})
        self._wanted = True
        self.app.reset()
        self.app.play(True)

    def _clear(self) -> None:
        self.arrived()
        self.begin_again()
        self.app.play(False)
        dom.element("race-run").focus()

    def stop(self) -> None:
        for lane in self.race.lanes if self.race else []:
            lane.racer.stop("The race was left.")  # whoever feeds a guest looks for this
        self.race = None
        self._orbit.show(None)

    def begin(self, world: World) -> None:
        self._lineup.show()
        self._orbit.show(world)
        if not self._wanted:
            return
        values = self.values
        entrants: list[Entry | Racer] = [*lineup.entries(values, world)]
        self.names = lineup.names(values["racers"])
        if self._guest:
            guest = self._guest_racer(world, *self._guest)
            entrants, self.names = [*entrants[: MOST_RACERS - 1], guest], [*self.names[: MOST_RACERS - 1], guest.title]
        self._tracks = Tracks(world, len(entrants))
        self.race, self._clock = Race(world, entrants, values["duration"], self._tracks.take), self.app.simulation.time

    def _guest_racer(self, world: World, make: MakeRacer, evaluations: int) -> OutsideRacer:
        values = self.values
        first_cost = evaluations_per_step(values["racers"][0].split()[0], world)
        step = values["step"] * (evaluations / first_cost if values["compare"] == "cost" else 1)
        return make(world, step, end_after(world, values["duration"]))

    def before_picture(self) -> None:
        app, time = self.app, self.app.simulation.time
        if (race := self.race) and time < min(self._clock, race.time) and not app.journey.running:
            self.begin_again()  # the clock went back
        super().before_picture()
        if not (race := self.race):
            return
        before = race.time
        if app.playing and self._clock < race.end <= time:
            app.go_to(race.end)
        self._clock = max(time, self._clock) if app.journey.running else time
        self._follow(race, time)
        self._read_in_turn(race)
        if self._is_behind(race):
            app.stage.redraw()
            if perf_counter() - self._plotted > SECONDS_PER_PLOT:
                self.draw_again()
        elif race.time != before:
            self.draw_again()
        self.show_marks(self._tracks.marks(race, self.names))

    def _follow(self, race: Race, time: float) -> None:
        deadline = perf_counter() + (PLAYING_SECONDS if self.app.playing else CATCHING_UP_SECONDS)
        for _ in race.run(time):
            if race.waiting or perf_counter() > deadline:
                break

    def _read_in_turn(self, race: Race) -> None:
        """While it plays, no one frame pays for the errors of all lanes."""
        eager, (turn, pause) = not self.app.playing, divmod(self.app.stage.frame, FRAMES_PER_READING)
        if eager != race.lanes[0].eager:
            self.draw_again()
        for lane in race.lanes:
            lane.eager = eager
        if not pause:
            race.lanes[turn % len(race.lanes)].read()

    def _is_behind(self, race: Race, by: float = 0.0) -> bool:
        return race.time + by < min(self.app.simulation.time, race.end)

    # Showing

    def draw(self, width: float) -> None:
        race, racers = self.race, self.values.get("racers", [])
        dom.put("race-result", hidden=not race)
        dom.put("race-clear", hidden=not race)
        dom.put("race-guest", hidden=not (race and self._guest))
        dom.show("race-lineup-state", ", ".join(self.names if race else lineup.names(racers)))
        dom.show(
            "race-run", "Start the race" if not race else "Run to the end" if race.time < race.end else "Run again"
        )
        lag = 10 * self.app.player.frame_time * self.app.playing
        dom.put("race-progress", hidden=not (race and self._is_behind(race, lag)), value=race.progress if race else 0)
        if race:
            self._draw_race(race, self.values["plot"], width)
            self._plotted = perf_counter()
        else:
            dom.show("race-verdict", "Race methods on this setup")
            dom.show("race-about", "Up to four start together, and are laid over the sky.")
            dom.show("race-warnings", "")

    def _draw_race(self, race: Race, kind: str, width: float) -> None:
        names, by_orbit, quantity = self.names, standings.is_by_orbit(race), standings.quantity_in(kind)
        beside = by_orbit and width >= SIDE_BY_SIDE * Plot.zoom
        left, right = (0.4 * width, 0.6 * width - 10) if beside else (width, width)
        dom.put("race-left", hidden=not by_orbit)
        for place, pixels in ("race-left", left), ("race-right", right):
            dom.element(place).style.width = f"{pixels}px"
        opening = standings.plot_of(race, names, kind, "opening", left, named=not beside) if by_orbit else None
        show_plot("race-opening", opening)
        show_plot("race-whole", standings.plot_of(race, names, kind, "orbits" if by_orbit else "whole", right))
        dom.show("race-table", standings.table_of(race, names, quantity))
        dom.show("race-verdict", standings.verdict(race, names, quantity))
        lesson = "" if dom.element("blurb").offsetParent else race.world.scenario.text  # a phone's sky has no room
        dom.show("race-about", lesson or f"Positions are measured against {race.reference.title}.")
        dom.show("race-guest-name", names[-1])
        dom.show("race-warnings", formats.warnings(standings.warnings_of(race, names, quantity)))
