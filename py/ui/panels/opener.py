"""Every way in: a file that is chosen or dropped, text that is pasted, and a link in the address."""

from collections.abc import Callable
from typing import Any

import js

from ...engine import BadInput, Simulation
from ...engine.importing import NeedsUnits, read_any, time_of_import, with_imported
from ...engine.scenario.files import LARGEST_FILE_BYTES, decoded
from ...engine.scenario.links import is_link
from ...engine.units import UNITS
from .. import dom, formats
from ..jobs import Job
from ..uploads import file_chooser, text_of
from . import Panel
from .drawer import Drawer
from .keeper import Keeper

Complaint = Callable[[str], object]

UNIT_CHOICES = {"": "As the table says"} | {name: units.description for name, units in UNITS.items()}
MARKUP = f"""
<details id="import"><summary>Import a table <small>CSV, or JPL Horizons</small></summary>
  <p>Columns: name, mass, x, y, z, vx, vy, vz, or orbital elements. You can also drop a file on the page.</p>
  <textarea id="import-text" rows="5" wrap="off" spellcheck="false" aria-label="The table"
    aria-describedby="import-fault" placeholder="name,mass,x,y,z,vx,vy,vz&#10;Sun,1,0,0,0,0,0,0"></textarea>
  <div class="fields"><label class="field"><span>Units</span>
    <select id="import-units" aria-describedby="import-fault">{formats.options(UNIT_CHOICES)}</select></label></div>
  <div class="fields">
    <button id="import-new" class="soft">Open as a new sky</button>
    <button id="import-add" class="soft">Add to this sky</button>
  </div>
  <p id="import-fault" class="status warn" role="alert"></p>
</details>"""


class Opener(Panel):
    def connect(self) -> None:
        dom.add("share", MARKUP)
        self._job, choose = Job(), file_chooser(self._chosen)
        for button in ("open-file", "gallery-open-file"):
            dom.on_click(button, choose)
        dom.on_click("import-new", lambda: self._import(self._as_new_sky))
        dom.on_click("import-add", lambda: self._import(self._into_this_sky))
        for event in ("dragover", "dragleave", "drop"):
            dom.listen(js.document, event, self._drag)
        dom.listen(js.document, "paste", self._paste)
        dom.listen(js.window, "hashchange", lambda _: self.open_address())

    def open_address(self) -> bool:
        """Says whether the address held a link that could be opened."""
        opened = is_link(js.location.hash) and self._open(js.location.hash, "The link", self.app.notice.warn)
        if opened:
            self.other(Keeper).link_opened()
        return opened

    def open_text(self, text: str, place: str, units: str | None = None) -> None:
        """Raises `BadInput`, with nothing changed."""
        scenario = read_any(decoded(text.encode(errors="replace"), place), place, units)
        simulation = Simulation(scenario, self.app.simulation.backend)
        self.app.stage.abandon_frames()
        self.app.open(simulation, None)
        dom.element("gallery").close()

    def _open(self, text: str, place: str, complain: Complaint) -> bool:
        try:
            self.open_text(text, place)
        except NeedsUnits:
            self._ask_for_units(text)
        except BadInput as error:
            complain(str(error))
        else:
            return True
        return False

    def _complain(self, words: str) -> None:
        """Where the user is looking."""
        if dom.element("gallery").open:
            dom.show("gallery-fault", words)
        elif dom.is_visible("share"):
            dom.show("share-result", "")
            dom.show("share-fault", words)
            dom.reveal("share-fault")
        else:
            self.app.notice.warn(words)

    # Files and the clipboard

    def _chosen(self, file: Any) -> None:
        self._job.start(lambda: self._read(file))

    async def _read(self, file: Any) -> None:
        try:
            text = await text_of(file, LARGEST_FILE_BYTES)
        except BadInput as error:
            self._complain(str(error))
        else:
            self._open(text, file.name, self._complain)

    def _drag(self, event: Any) -> None:
        if not (event.dataTransfer and "Files" in list(event.dataTransfer.types)):
            return
        event.preventDefault()  # or the browser leaves the page for the file
        js.document.documentElement.classList.toggle("dropping", event.type == "dragover")
        files = list(event.dataTransfer.files) if event.type == "drop" else []
        if len(files) > 1:
            self._complain("Drop one file at a time.")
        elif files:
            self._chosen(files[0])

    def _paste(self, event: Any) -> None:
        in_field = js.document.activeElement.matches("textarea:not([readonly]), input:not([type]), [type=date]")
        if not in_field and (text := event.clipboardData.getData("text/plain")).strip():
            event.preventDefault()
            self._open(text, "The pasted text", self._complain)

    # The text box

    def _ask_for_units(self, text: str) -> None:
        dom.element("gallery").close()
        self.other(Drawer).open("share", "import")
        dom.put("import-text", value=text)
        dom.put("import-units", value="")
        self._mark("import-units", "This table does not say its units. Choose them, and open it.")
        dom.element("import-units").focus()

    def _import(self, action: Callable[[str, str | None], None]) -> None:
        text = dom.element("import-text").value
        try:
            if not text.strip():
                raise BadInput("Paste a table here first.")
            action(text, dom.element("import-units").value or None)
        except NeedsUnits:
            self._ask_for_units(text)
        except BadInput as error:
            self._mark("import-text", str(error))
        else:
            self._mark("import-text", "")

    def _as_new_sky(self, text: str, units: str | None) -> None:
        self.open_text(text, "The table", units)

    def _into_this_sky(self, text: str, units: str | None) -> None:
        own = self.app.simulation.scenario.units
        if units and units != own.name:
            raise BadInput(f"This sky has other units: {own.description}. Open the table as a new sky.")
        time = time_of_import(self.app.simulation, text)
        if time == self.app.simulation.time:
            self.app.edit(lambda simulation: with_imported(simulation, text), None)
        else:  # the table's date may be far off, and the page must not freeze on the way
            self.app.go_to(time).add_done_callback(lambda _: self._add_if_at(time))

    def _add_if_at(self, time: float) -> None:
        if time == self.app.simulation.time:
            self._import(self._into_this_sky)

    def _mark(self, field: str, words: str) -> None:
        for each in ("import-text", "import-units"):
            dom.mark_fault(each, "import-fault")
        dom.mark_fault(field, "import-fault", words)
        dom.reveal("import-fault")
