"""What a method keeps exactly."""

from ...engine.analysis.laboratory import World
from ...engine.integrators import GENERAL
from ...engine.settings import SMALLEST
from ...engine.table import Table
from .. import dom, formats
from ..comparing.findings import MEASUREMENTS, Finding
from ..comparing.lineup import METHODS, usual_step
from ..controls import fault_line, field, heading_menu, menu
from ..figures import show_plot
from .bench import Bench, Inputs

GENERAL_METHODS = {name: METHODS[name] for name in GENERAL}
LONGEST_TRIAL_STEP = 100  # on the oscillator and the trial pair, whose periods are about 6


class StructureBench(Bench):
    MARKUP = f"""
    <div><h2>{heading_menu("structure-measure", "Measurement", {k: m.title for k, m in MEASUREMENTS.items()})}</h2>
      <p id="structure-about"></p></div>
    <figure id="structure-result"><h3 id="structure-verdict"></h3><div id="structure-figure"></div>
      <dl id="structure-facts" class="facts"></dl></figure>
    <div class="stack">
      {menu("structure-method", "Method", GENERAL_METHODS)}
      <div class="fields">{field("structure-step", "Step h")}{field("structure-steps", "Steps")}</div>
      {fault_line("structure")}
      <progress id="structure-progress" aria-label="Progress"></progress>
      <button id="structure-run" class="soft"></button>
    </div>"""
    NUMBERS = {"step": "The step", "steps": "The number of steps"}  # noqa: RUF012
    MENUS = "measure", "method"

    def connect(self) -> None:
        self.finding: Finding | None = None
        dom.on_click("structure-run", lambda: self.stop() if self.job.running else self.begin_again())

    def read(self, given: Table, world: World) -> Inputs:
        name = given.choice("measure", MEASUREMENTS, "reversal")
        usual = MEASUREMENTS[name]
        longest = LONGEST_TRIAL_STEP if usual.step else 1 / SMALLEST
        return {
            "measure": name,
            "method": given.choice("method", GENERAL_METHODS, "verlet"),
            "step": given.number("step", usual.step or usual_step(world), above=0, least=1e-20, most=longest),
            "steps": given.whole("steps", usual.steps, least=1, most=usual.most_steps),
        }

    def change(self, key: str, value: object) -> None:
        if key == "measure":  # each has its own scale
            self.forget("step", "steps")
        super().change(key, value)

    def stop(self) -> None:
        super().stop()
        self.finding = None

    def begin(self, world: World) -> None:
        values, chosen = self.values, MEASUREMENTS[self.values["measure"]]
        dom.show("structure-about", chosen.about)
        dom.element("structure-steps").parentElement.hidden = chosen.most_steps == 1
        if chosen.step:
            dom.show("structure-step-label", "Step h")  # it has no unit
        self.measure(chosen.run(world, values["method"], values["step"], values["steps"]), self._found)

    def _found(self, finding: Finding) -> None:
        self.finding = finding
        self.show_marks(list(finding.marks))

    def draw(self, width: float) -> None:
        finding, busy = self.finding, self.job.running
        dom.show("structure-run", "Stop" if busy else "Measure again")
        dom.put("structure-progress", hidden=not busy)
        dom.put("structure-result", hidden=not finding)
        if finding:
            dom.show("structure-verdict", finding.verdict)
            dom.show("structure-facts", formats.facts(finding.facts))
            show_plot("structure-figure", finding.plot(width))
