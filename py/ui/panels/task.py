"""A homework as the student sees it: the task, their own numbers, and the question."""

import dataclasses

from ...engine import BadInput, Simulation
from ...engine.homework import Homework, personalised, read_homework
from ...engine.scenario.model import Scenario
from .. import dom, formats
from . import Panel
from .drawer import Drawer

MARKUP = """
<div id="task" class="stack" hidden>
  <h2>Homework</h2>
  <p id="task-text"></p>
  <form id="task-form" class="entry">
    <label class="field"><span>Your identifier</span>
      <input id="identifier" autocomplete="off" autocapitalize="off" spellcheck="false" aria-describedby="task-fault">
    </label>
    <button id="personalise" class="soft">Get my setup</button>
  </form>
  <p id="task-fault" class="status warn" role="alert"></p>
  <dl id="task-givens" class="facts"></dl>
  <p id="task-question"></p>
  <button id="task-run" class="soft">Run to that time</button>
</div>"""
ASK_FIRST = "The sky shows an example. Enter your identifier to get your own numbers and the question."


class Task(Panel):
    def connect(self) -> None:
        dom.add("share", MARKUP)
        self._as_set: Scenario | None = None  # before any student's numbers went in
        self._original: Scenario | None = None
        self._homework: Homework | None = None
        self._is_new = False
        dom.on_submit("task-form", self._personalise)
        dom.on_click("task-run", lambda: self._homework and self.app.go_to(self._homework.ask.time))

    def opened(self) -> None:
        if self._original is self.app.setup.original:  # an edit leaves the task as it was given
            return
        scenario = self._original = self.app.setup.original
        try:
            homework = self._homework = read_homework(scenario)
        except BadInput as error:
            homework = self._homework = None
            self.app.notice.warn(str(error))
        dom.put("task", hidden=homework is None)
        self._as_set = scenario if homework and not homework.identifier else None
        if homework is None:
            return
        student, self._is_new = homework.identifier, True
        dom.show("task-text", homework.task)
        dom.show("task-givens", formats.facts(homework.givens(student) if student else {}))
        dom.show("task-question", homework.question(scenario) if student else ASK_FIRST)
        dom.put("task-run", hidden=not student)
        dom.put("identifier", value=student)
        dom.mark_fault("identifier", "task-fault")

    def changed(self) -> None:
        if self._is_new:
            self._is_new = False
            self.other(Drawer).show("share")
            dom.element("share").scrollTop = 0

    def _personalise(self) -> None:
        as_set, student = self._as_set, dom.element("identifier").value.strip()
        try:
            if as_set is None:
                raise BadInput("This setup is one student’s already. For another, open the homework link again.")
            own = dataclasses.replace(personalised(as_set, student), homework=as_set.homework | {"identifier": student})
            self.app.open(Simulation(own, self.app.simulation.backend), None)
        except BadInput as error:
            dom.mark_fault("identifier", "task-fault", str(error))
        self._as_set = as_set
