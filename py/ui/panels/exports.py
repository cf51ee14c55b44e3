"""Takes the run out of the page: as a table, a picture or a script."""

from ...engine import BadInput, RunStopped, Simulation, exports
from ...engine.analysis.work import Work
from ...engine.scenario.files import LARGEST_FILE_BYTES
from .. import dom, formats
from ..downloads import download, download_canvas
from ..jobs import SLICE_SECONDS, Job, work_through
from ..picture import sky_canvas
from . import Panel

SAMPLES = 200  # unless the user says otherwise
MOST_ROWS = LARGEST_FILE_BYTES // 200
MARKUP = """
<details id="export"><summary>Export <small>CSV, picture, video, Python script</small></summary>
  <div class="stack">
    <p>The trajectory has every body’s position and velocity, from the start or the last change.</p>
    <div class="fields">
      <label class="field"><span id="export-until-label"></span>
        <input id="export-until" autocomplete="off" placeholder="now" aria-describedby="export-fault"></label>
      <label class="field"><span id="export-every-label"></span>
        <input id="export-every" autocomplete="off" placeholder="automatic" aria-describedby="export-fault"></label>
    </div>
    <div class="fields">
      <button id="export-trajectory" class="soft">Trajectory, CSV</button>
      <button id="export-script" class="soft">Python script</button>
    </div>
    <div class="fields">
      <button id="export-picture" class="soft">Picture, PNG</button>
      <button id="export-video" class="soft">Record a video</button>
    </div>
    <progress id="export-progress" aria-label="Progress" hidden></progress>
    <p id="export-result" class="status" role="status"></p>
    <p id="export-fault" class="status warn" role="alert"></p>
  </div>
</details>"""


def report(result: str = "", fault: str = "", field: str = "") -> None:
    for each in ("export-until", "export-every"):
        dom.mark_fault(each, "export-fault", fault * (each == field))
    dom.show("export-result", result)
    dom.show("export-fault", formats.capitalised(fault))


class Exports(Panel):
    def connect(self) -> None:
        dom.add("share", MARKUP)
        self._job = Job()
        dom.on_click("export-trajectory", self._start_or_stop)
        dom.on_click("export-picture", lambda: Job().start(self._save_picture))
        dom.on_click("export-script", lambda: self._save(exports.script(self.app.simulation), ".py"))

    def opened(self) -> None:
        self._job.cancel()
        unit = self.app.simulation.scenario.units.time_name
        dom.show("export-until-label", formats.labelled("Up to", unit))
        dom.show("export-every-label", formats.labelled("Every", unit))
        report()

    def _save(self, text: str, ending: str, remark: str = "") -> None:
        report(f"Saved {download(text, self.app.simulation.scenario.title, ending)}.", remark)

    async def _save_picture(self) -> None:
        camera, scenario = self.app.scene.camera, self.app.simulation.scenario
        bar, _ = formats.scale_bar(camera.scale, scenario.units)
        length = dom.element("scale").innerHTML.replace("<sup>", "^").replace("</sup>", "")
        canvas = sky_canvas(camera.box, dom.element("title").textContent, dom.element("time").textContent, bar, length)
        report(f"Saved {await download_canvas(canvas, scenario.title)}.")

    def _start_or_stop(self) -> None:
        if self._job.running:
            self._job.cancel()
            return
        simulation, field = self.app.simulation, "export-until"
        run = Simulation(simulation.setup(), simulation.backend, dust=False)  # the one on stage goes on
        start = run.time
        try:
            until = _typed(field, "The end", simulation.time)
            if until == start:
                raise BadInput("No time has passed yet. Play first, or type the time to go up to.")
            field = "export-every"
            every = _typed(field, "The interval", abs(until - start) / min(SAMPLES, self._most_times - 1))
            if 0 < every < (shortest := abs(until - start) / (self._most_times - 1)) / 1.001:
                raise BadInput(f"That is over the limit of {MOST_ROWS:,} rows. Use {1.1 * shortest:.2g} or more.")
            times = exports.sample_times(start, until, every).tolist()
        except BadInput as error:
            report(fault=str(error), field=field)
        else:
            self._job.start(lambda: self._save_trajectory(run, times))

    @property
    def _most_times(self) -> int:
        return MOST_ROWS // max(1, len(self.app.simulation.scenario.bodies))

    async def _save_trajectory(self, run: Simulation, times: list[float]) -> None:
        lines, remark = list[str](), ""
        report()
        self._show_progress(0.0)
        try:
            await work_through(self._sampled(run, times, lines), self._show_progress)
        except RunStopped as reason:
            remark = f"It ends early. {reason}"
        finally:
            self._show_progress(None)
        self._save("".join(lines), ".csv", remark)

    def _sampled(self, run: Simulation, times: list[float], lines: list[str]) -> Work[None]:
        for k, time in enumerate(times):
            while not run.advance_towards(time, SLICE_SECONDS):
                yield k / len(times)
            lines.append(exports.present_csv(run, with_header=not k))
            yield k / len(times)

    def _show_progress(self, share: float | None) -> None:
        dom.put("export-progress", hidden=share is None, value=share or 0)
        dom.show("export-trajectory", "Trajectory, CSV" if share is None else "Stop")


def _typed(field: str, what: str, default: float) -> float:
    text = dom.element(field).value.strip()
    return formats.typed_number(text, what) if text else default
