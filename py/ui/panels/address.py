"""The address that links and embeds lead to. A page on a disk has none, and asks for one."""

import js

from ...engine import BadInput
from .. import dom, surroundings
from ..embedding import hosted_address
from ..storage import WebStore
from . import Panel

KEY = "perihel hosted address"
MARKUP = """
<div id="address-form" class="stack">
  <label class="field"><span>Address of a hosted Perihel</span>
    <input id="address" inputmode="url" autocomplete="off" spellcheck="false" placeholder="https://"
      aria-describedby="address-note address-fault"></label>
  <p id="address-note">This copy is on your computer alone. Links and embeds lead to the address that you give.</p>
  <p id="address-fault" class="status warn" role="alert"></p>
</div>"""


def page_address() -> str:
    """Empty if the page is on a disk and no sound address has been given. The path of a file is private."""
    typed = dom.element("address").value
    try:
        return hosted_address(typed) if typed.strip() or not surroundings.HOSTED else surroundings.OWN_ADDRESS
    except BadInput:
        return ""


def ask_for_address() -> None:
    _check(needed=True)
    dom.element("address").focus()


def _check(needed: bool) -> None:
    typed = dom.element("address").value
    try:
        dom.put("address", value=hosted_address(typed) if needed or typed.strip() else "")
    except BadInput as error:
        dom.mark_fault("address", "address-fault", str(error))
    else:
        dom.mark_fault("address", "address-fault")


class Address(Panel):
    def connect(self) -> None:
        dom.element("copy-link").parentElement.insertAdjacentHTML("beforebegin", MARKUP)
        private = not surroundings.HOSTED or js.location.hostname in ("localhost", "127.0.0.1")
        self._store = WebStore("localStorage")
        dom.put("address-form", hidden=not private)
        dom.put("address", value=(private and self._store.get(KEY)) or "")
        dom.on_change("address", self._entered)
        # If the message went only on leaving the field, Copy link would move away from under the press.
        dom.listen("address", "input", lambda _: dom.mark_fault("address", "address-fault"))

    def _entered(self, _: str) -> None:
        _check(needed=False)
        self._store.put(KEY, dom.element("address").value if page_address() else "")
        self.app.changed()
