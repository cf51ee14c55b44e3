"""The licences of all that is shipped. They are shown in the page, since the single file has no folder to link to."""

import re

from perihel_page import loadBytes
from pyodide.ffi import JsException

from .. import dom, formats
from ..jobs import Job
from . import Panel

MARKUP = """
<details id="licences"><summary>Licences</summary>
  <div class="stack">
    <label class="row">Text <select id="licence"></select></label>
    <textarea id="licence-text" readonly rows="14" wrap="off" aria-label="The licence’s text"></textarea>
  </div>
</details>"""
INDEX = "README.txt"


class Licences(Panel):
    def connect(self) -> None:
        self._job = Job()
        dom.add("manual", MARKUP)
        dom.listen("licences", "toggle", lambda _: self._show(dom.element("licence").value or INDEX))
        dom.on_change("licence", self._show)

    def _show(self, name: str) -> None:
        self._job.start(lambda: self._read(name))

    async def _read(self, name: str) -> None:
        try:
            text = (await loadBytes(f"licences/{name}")).to_bytes().decode()
        except JsException as error:
            text = error.message
        else:
            if name == INDEX:
                names = {file: file for file in re.findall(r"[\w-]+\.txt", text)}
                dom.show("licence", formats.options({INDEX: "Overview"} | names))
        dom.put("licence-text", value=text, scrollTop=0)
