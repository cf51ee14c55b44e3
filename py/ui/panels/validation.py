"""Runs the validation table in the user's browser."""

from .. import dom
from ..formats import Markup, table
from ..jobs import Job, work_through
from . import Panel

HEADINGS = "Quantity", "Expected", "Measured", "Tolerance", "Result"
VERDICTS = {True: Markup('<span class="status">Pass</span>'), False: Markup('<span class="status warn">Miss</span>')}


class Validation(Panel):
    def connect(self) -> None:
        self._job = Job()
        dom.on_click("validate", self._start_or_stop)

    def _start_or_stop(self) -> None:
        if self._job.running:
            self._job.cancel()
            self._show_state("Stopped", busy=False)
        else:
            self._job.start(self._validate)

    def _show_state(self, words: str, busy: bool) -> None:
        dom.show("validation-state", words)
        dom.show("validate", "Stop" if busy else "Run the checks")

    async def _validate(self) -> None:
        from ...engine.analysis.validation import CHECKS  # the first frame need not wait for it

        tables: list[str] = []
        outcomes: list[bool] = []
        for check in CHECKS:
            self._show_state(check.title, busy=True)
            results = await work_through(
                check.run(),
                lambda progress: dom.put("validation-progress", value=(len(tables) + progress) / len(CHECKS)),
            )
            rows = ((r.quantity, r.expected, r.measured, r.tolerance, VERDICTS[r.passed]) for r in results)
            tables.append(table(HEADINGS, rows, check.title, check.source))
            outcomes += [result.passed for result in results]
            dom.show("validation-table", Markup("".join(tables)))
        dom.put("validation-progress", value=1)
        self._show_state(f"{sum(outcomes)} of {len(outcomes)} pass", busy=False)
