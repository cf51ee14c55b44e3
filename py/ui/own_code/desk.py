"""Runs what is in the editor when the user says so, and shows what comes of it."""

import functools
from typing import TYPE_CHECKING, Any, cast

from ...engine import BadInput
from ...engine.analysis.own_code import Card
from .. import dom, formats
from ..figures import show_plot
from ..jobs import Job
from ..panels.instrument import Instrument
from ..panels.laboratories import Laboratories
from ..workers import WorkerError
from . import report, texts
from .racing import Guest
from .runner import Runner, line_and_cause
from .watching import Watch

if TYPE_CHECKING:
    from ..integrator_lab.race import RaceBench

MARKUP = f"""
<div><h2>Write an integrator or a force law</h2>
  <p>An integrator gets a report card, and can join the race. A force law moves the bodies on the sky.</p></div>
<div class="stack">{texts.MARKUP}
  <div id="code-controls" class="fields">
    <button id="code-run" class="primary">Run</button>
    <button id="code-stop" class="soft" disabled>Stop</button>
    <button id="code-reset" class="soft"></button>
  </div>
  <progress id="code-progress" aria-label="Your code is running" hidden></progress>
  <p id="code-status" role="status"></p>
  <p id="code-fault" class="status warn" role="alert"></p>
  <button id="code-line" class="soft" hidden></button>
</div>
<div id="code-result" class="stack" hidden>
  <div class="row"><h3 id="code-heading"></h3><button id="code-race" class="soft">Join the race</button></div>
  <div id="code-notes"></div>
  <dl id="code-facts" class="facts"></dl>
</div>
<div id="code-printed" class="stack" hidden><h3 id="code-output-title">Printed</h3>
  <pre id="code-output" tabindex="0" role="group" aria-labelledby="code-output-title"></pre></div>
<figure id="code-figure" hidden><h3 id="code-plot-title"></h3><div id="code-plot"></div></figure>"""
MOST_PRINTED = 20_000  # characters
NEWTON_ALONE = "Your code feels Newton’s law alone. Switch off relativity and radiation for a fair race."


class Desk(Instrument):
    MARKUP = MARKUP

    def connect(self) -> None:
        self._runner, self._warming = Runner(self._print), Job()
        self._card: Card | None = None
        self._watch: Watch | None = None
        self._source: str | None = None  # what the user last asked to run
        self._printed, self._line, self._warm = "", 0, False
        self.texts = texts.Texts(self._edited, self._clear, self._run)
        dom.on_click("code-run", self._run)
        dom.on_click("code-stop", self._stop_by_hand)
        dom.on_click("code-race", self._race)
        dom.on_click("code-line", lambda: self.texts.go_to(self._line))

    def entered(self) -> None:
        self.texts.load_editor()

    def inputs(self) -> dict[str, Any]:
        return self.texts.inputs()

    def take_inputs(self, inputs: dict[str, Any]) -> None:
        self.texts.take_inputs(inputs, self.app.simulation.scenario.title)

    def _edited(self) -> None:
        if not self._warm:  # Python can start while the student types
            self._warm = True
            self._warming.start(self._runner.ready).add_done_callback(lambda task: task.exception())
        if self._card or self._watch:
            self.app.stage.redraw()

    # Running

    def _run(self) -> None:
        if self.texts.is_shown:
            self._clear()
            self._source = source = self.texts.draft.text
            self.job.start(lambda: self._work(source)).add_done_callback(lambda _: self.app.stage.redraw())

    async def _work(self, source: str) -> None:
        try:
            dom.show("code-status", "Starting Python…")
            await self._runner.ready()
            dom.show("code-status", "Running…")
            if await self._runner.call("run", source, on_message=self._take_card) == "force":
                await self._follow_force_law()
        except WorkerError as error:
            self._fail(*line_and_cause(error))
        except BadInput as error:
            self._fail(0, str(error))
        else:
            assert self._card
            self._fail(self._card.line, self._card.fault) if self._card.fault else self._reveal("The card is ready.")

    def _take_card(self, fields: dict[str, Any]) -> None:
        self._card = Card(**fields)
        self.app.stage.redraw()

    async def _follow_force_law(self) -> None:
        self._watch = Watch(self.app)
        self.app.reset()
        self.app.play(True)
        self._reveal("The dots and their lines follow your law. The bodies go on under Newton’s.")
        while True:
            await self._watch.follow(self._runner)
            self._watch = Watch(self.app)

    def _race(self) -> None:
        assert self._card and self._source
        source, app = self._source, self.app
        self._printed = ""
        make = functools.partial(Guest, self._runner, source, app.stage.redraw)
        race = cast("RaceBench", self.other(Laboratories).open("race"))
        race.invite(make, max(1, round(self._card.evaluations or 1)))
        dom.element("race-run").focus(preventScroll=True)
        dom.element("integrators").scrollTop = 0
        if app.simulation.state.relativity or app.simulation.state.radiation:
            app.notice.warn(NEWTON_ALONE)

    def left(self) -> None:
        self._drop_work()

    def _drop_work(self) -> None:
        if self.job.running:
            dom.show("code-status", "Stopped.")
        self.job.cancel()
        self._watch = None

    def _stop_by_hand(self) -> None:
        if self._watch:
            self.app.play(False)  # the orbits stay to be looked at
        self.job.cancel()
        dom.show("code-status", "Stopped. Your code is as you left it.")
        dom.element("code-run").focus()

    # Showing

    def _clear(self) -> None:
        self._drop_work()
        self._card = self._source = None
        self._printed = ""
        self._show_fault(0, "")
        self.app.stage.redraw()

    def _print(self, text: str) -> None:
        if len(self._printed) <= MOST_PRINTED:
            self._printed += text
            if len(self._printed) > MOST_PRINTED:
                self._printed = (
                    f"{self._printed[:MOST_PRINTED]}\n[Only the first {MOST_PRINTED:,} characters are shown.]"
                )
            self.app.stage.redraw()

    def _fail(self, line: int, cause: str) -> None:
        self._show_fault(line, formats.capitalised(cause))
        self._reveal("")

    def _show_fault(self, line: int, cause: str) -> None:
        self._line = line if self._source == self.texts.draft.text else 0  # or the lines may have moved
        dom.show("code-status", "")
        dom.show("code-fault", f"Line {line}: {cause}" if line else cause)
        dom.show("code-line", f"Go to line {line}")
        dom.put("code-line", hidden=not self._line)
        self.texts.mark(self._line)

    def _reveal(self, status: str) -> None:
        dom.show("code-status", status)
        self.refresh()
        if not dom.element("code-editor").matches(":focus-within"):
            dom.reveal("code-result" if status else "code-fault")

    def before_picture(self) -> None:
        self.show_marks(self._watch.marks() if self._watch else [])

    def refresh(self) -> None:
        if not dom.is_visible(self.name):
            return
        card, watch, running = self._card, self._watch, self.job.running
        dom.put("code-stop", disabled=not running)
        progress = watch.progress if watch else card.progress if card else 0.0
        dom.put("code-progress", hidden=not running or progress is None, value=progress or 0)
        dom.put("code-printed", hidden=not self._printed)
        dom.show("code-output", self._printed)
        dom.put("code-race", hidden=not (card and card.order is not None and not running))
        earlier = "" if self._source == self.texts.draft.text else ", before your latest edit"
        width, plot = dom.element(self.name).clientWidth, None
        if card and card.evaluations is not None:
            self._show_result(f"Report card{earlier}", card.notes, report.facts_of(card), "Error on an ellipse")
            plot = report.plot_of(card, width)
        elif watch:
            self._show_result(f"Under your law{earlier}", watch.notes, watch.facts(), "Energy error")
            plot = watch.plot(width)
        else:
            dom.put("code-result", hidden=True)
        dom.put("code-figure", hidden=not plot)
        show_plot("code-plot", plot)

    def _show_result(self, heading: str, notes: list[str], facts: str, plot_title: str) -> None:
        dom.put("code-result", hidden=False)
        dom.show("code-heading", heading)
        dom.show("code-notes", formats.warnings(notes))
        dom.show("code-facts", facts)
        dom.show("code-plot-title", plot_title)
