"""Runs the validation table in the user's browser."""

from .. import dom
from ..formats import Markup, markup
from ..jobs import Job, work_through
from . import Panel

HEAD = "<tr><th>Quantity</th><th>Expected</th><th>Measured</th><th>Tolerance</th><th>Result</th></tr>"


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
            rows = "".join(
                "<tr>"
                + "".join(f"<td>{markup(cell)}</td>" for cell in (r.quantity, r.expected, r.measured, r.tolerance))
                + f'<td class="status{"" if r.passed else " warn"}">{"Pass" if r.passed else "Miss"}</td></tr>'
                for r in results
            )
            caption = f"<caption>{markup(check.title)}<small>{markup(check.source)}</small></caption>"
            tables.append(f"<table>{caption}{HEAD}{rows}</table>")
            outcomes += [result.passed for result in results]
            dom.show("validation-table", Markup("".join(tables)))
        dom.put("validation-progress", value=1)
        self._show_state(f"{sum(outcomes)} of {len(outcomes)} pass", busy=False)
