"""The editor, and the ways in which code enters and leaves it. Nothing here runs any."""

from collections.abc import Callable
from typing import Any

import js
from perihel_page import loadModule
from pyodide.ffi import JsException, create_proxy, to_js

from ...engine import BadInput
from ...engine.analysis.own_code.program import LONGEST_SOURCE, check_length
from ...engine.table import Table
from .. import dom, formats
from ..downloads import download
from ..jobs import Job
from ..storage import WebStore
from ..uploads import file_chooser, text_of
from .drafts import PREFIX, TEMPLATES, Draft, Drafts

MARKUP = f"""
<div class="row">
  <span class="grow"><select id="code-draft" class="bare" aria-label="Which code to edit"></select></span>
  <button id="code-open" class="quiet">Open</button>
  <button id="code-download" class="quiet">{dom.icon("save")}Download</button>
</div>
<p id="code-foreign" class="status warn" hidden>This code came in a link or file. It runs only if you press Run: read it
  first.</p>
<div id="code-editor"></div>
<small id="code-keys">Ctrl+Enter runs. Tab indents; to leave the editor, press Esc and then Tab.</small>
<p id="code-text-fault" class="status warn" role="alert"></p>"""
LABELS = {"aria-label": "Python code", "aria-describedby": "code-keys", "tabindex": "0"}
NOT_KEPT = "This browser’s storage is blocked or full, so your code is not kept. Use Download."


class Texts:
    """`edited` is called after each keystroke, `replaced` when another text takes the editor, and `run` by its key."""

    def __init__(self, edited: Callable[[], object], replaced: Callable[[], object], run: Callable[[], object]) -> None:
        self._edited, self._replaced, self._run = edited, replaced, run
        self._drafts, self._loading, self._reading = Drafts(WebStore("localStorage")), Job(), Job()
        self._editor: Any = None
        dom.on_change("code-draft", self._choose)
        dom.on_click("code-open", file_chooser(self._chosen, ".py,.txt"))
        dom.on_click("code-download", lambda: download(self.draft.text, self.draft.title.removesuffix(".py"), ".py"))
        dom.on_click("code-reset", self._start_again)
        dom.listen("own-code", "drop", self._dropped, capture=True)
        dom.listen(js.window, "storage", self._changed_in_another_tab)
        self._show("step")

    def load_editor(self) -> None:
        if not (self._editor or self._loading.running):
            self._loading.start(self._load_editor)

    async def _load_editor(self) -> None:
        try:
            module = await loadModule("assets/code-editor.js")
        except JsException as error:
            dom.show("code-text-fault", f"{error.message}. Reload the page to try again.")
            return
        callbacks = create_proxy(self._typed), create_proxy(self._run)
        self._editor = module.CodeEditor.new(dom.element("code-editor"), to_js(LABELS), *callbacks)
        self._fill_editor()

    @property
    def is_shown(self) -> bool:
        return bool(self._editor)

    def mark(self, line: int) -> None:
        if self._editor:
            self._editor.mark(line)

    def go_to(self, line: int) -> None:
        self._editor.goTo(line)

    # Links and files

    def inputs(self) -> dict[str, Any]:
        untouched = self._key in TEMPLATES and self.draft.text == self.draft.original
        return {"template": self._key} if untouched else {"code": self.draft.text}

    def take_inputs(self, inputs: dict[str, Any], title: str) -> None:
        given = Table(inputs, "view, lab", ["code", "template"])
        if "code" in given:
            self._receive(f"From {title[:40] or 'a link or file'}", given.text("code"))
        elif "template" in given:
            self._choose(given.choice("template", TEMPLATES))

    def _receive(self, title: str, text: str) -> None:
        check_length(text)
        self._choose(self._drafts.receive(title, text))

    def _chosen(self, file: Any) -> None:
        self._reading.start(lambda: self._read(file))

    def _dropped(self, event: Any) -> None:
        files = list(event.dataTransfer.files)
        if len(files) == 1 and files[0].name.lower().endswith(".py"):
            event.preventDefault()
            event.stopPropagation()  # the page would take it for a setup
            js.document.documentElement.classList.remove("dropping")
            self._chosen(files[0])

    async def _read(self, file: Any) -> None:
        try:
            self._receive(file.name[:40], await text_of(file, LONGEST_SOURCE))
        except BadInput as error:
            dom.show("code-text-fault", str(error))

    # The text in the editor

    def _choose(self, key: str) -> None:
        self._show(key)
        self._replaced()

    def _show(self, key: str) -> None:
        drafts = self._drafts.all()
        self._key = key if key in drafts else "step"  # another tab may have dropped it
        self.draft, self._discarded = drafts[self._key], ""
        dom.show("code-draft", formats.options({known: draft.title for known, draft in drafts.items()}))
        dom.put("code-draft", value=self._key)
        dom.put("code-foreign", hidden=self._key in TEMPLATES)
        dom.show("code-text-fault", "")
        self._label_reset()
        self._fill_editor()

    def _fill_editor(self) -> None:
        if self._editor:
            self._editor.open(self.draft.text)

    def _typed(self, text: str) -> None:
        self._keep(self.draft._replace(text=text))
        self._edited()

    def _keep(self, draft: Draft, discarded: str = "") -> None:
        self.draft, self._discarded = draft, discarded
        dom.show("code-text-fault", "" if self._drafts.write(self._key, draft) else NOT_KEPT)
        self._label_reset()

    def _label_reset(self) -> None:
        dom.show("code-reset", "Bring my edits back" if self._discarded else "Start again")
        dom.put("code-reset", disabled=not self._discarded and self.draft.text == self.draft.original)

    def _start_again(self) -> None:
        draft = self.draft
        self._keep(draft._replace(text=self._discarded or draft.original), "" if self._discarded else draft.text)
        self._fill_editor()
        self._replaced()

    def _changed_in_another_tab(self, event: Any) -> None:
        """Or the next keystroke here would undo all that was typed there."""
        if event.key == PREFIX + self._key:
            self._choose(self._key)
