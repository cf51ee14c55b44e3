"""Hands the sky to someone: as a link, or as a file."""

from ...engine import BadInput
from ...engine.scenario.files import encoded
from .. import dom
from ..by_hand import copy_from
from ..downloads import download
from ..kept import at_this_moment
from . import Panel
from .address import ask_for_address, page_address

MARKUP = f"""
<div><h2>Hand this sky to someone</h2>
  <p>The link holds the whole setup, and gives the same numbers on every device.</p></div>
<div class="stack">
  <button id="copy-link" class="primary">Copy link</button>
  <textarea id="link" readonly rows="3" aria-label="The link" hidden></textarea>
  <div class="fields">
    <button id="save-file" class="soft">{dom.icon("save")}Save file</button>
    <button id="open-file" class="soft">Open file</button>
  </div>
  <p id="share-result" class="status" role="status"></p>
  <p id="share-fault" class="status warn" role="alert"></p>
</div>"""


def hand_out(link: str, field: str) -> str:
    """Show a link and copy it. Returns the words to say."""
    dom.put(field, hidden=False, value=link)
    words = "The link is on the clipboard." if copy_from(field) else "The link is selected: copy it from there."
    if link.startswith("#"):
        ask_for_address()
        return f"{words} Without an address it opens only when pasted into Perihel."
    return words


class Share(Panel):
    def connect(self) -> None:
        dom.add("share", MARKUP)
        dom.on_click("copy-link", self._copy_link)
        dom.on_click("save-file", self._save)
        self._made_for = self.app.revision, ""

    def opened(self) -> None:
        self._say()

    def changed(self) -> None:
        if self._made_for != (self.app.revision, page_address()):  # the link on show is out of date
            self._say()

    def _say(self, result: str = "", fault: str = "", with_link: bool = False) -> None:
        self._made_for = self.app.revision, page_address()
        dom.put("link", hidden=not with_link)
        dom.show("share-result", result)
        dom.show("share-fault", fault)

    def _copy_link(self) -> None:
        simulation = self.app.simulation
        try:
            link = simulation.to_link(page_address(), at_this_moment(simulation, self.app.view()).view)
        except BadInput as error:
            self._say(fault=str(error))
            dom.element("save-file").focus()
        else:
            self._say(hand_out(link, "link"), with_link=True)

    def _save(self) -> None:
        simulation = self.app.simulation
        try:
            name = download(encoded(simulation.to_toml(self.app.view())), simulation.scenario.title, ".toml")
        except BadInput as error:
            self._say(fault=f"Not saved: {error}.")
        else:
            self._say(f"Saved {name}.")
