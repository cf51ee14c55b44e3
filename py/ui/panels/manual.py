"""Shows the manual's pages in the drawer."""

import re
from typing import Any

import js
from perihel_page import loadBytes
from pyodide.ffi import JsException

from .. import dom
from ..formats import Markup, markup
from ..jobs import Job
from . import Panel
from .drawer import Drawer
from .opener import Opener


async def article(page: str) -> Markup:
    """A page's text, fitted to lie beside the sky: one level down, and with addresses that work from here."""
    try:
        text = (await loadBytes(f"manual/{page}")).to_bytes().decode()
    except JsException as error:
        return Markup(f'<p class="status warn">{markup(error.message)}</p>')
    text = text.partition('<article class="prose">')[2].rpartition("</article>")[0]
    text = re.sub(r"<(/?)h([1-5])\b", lambda tag: f"<{tag[1]}h{int(tag[2]) + 1}", text)
    text = re.sub(r'href="([\w-]+\.html|(?=#))', lambda link: f'href="manual/{link[1] or page}', text)
    return Markup(re.sub(r'(href|src)="\.\./', r'\1="', text))


class Manual(Panel):
    def connect(self) -> None:
        self._contents, self._reading = Job(), Job()
        self._asked_for_contents = False
        dom.listen("tools", "click", self._follow_link)
        dom.on_click("manual-back", self._close)

    def opened(self) -> None:
        scenario = self.app.simulation.scenario
        dom.show("about-title", scenario.title)
        dom.show("about", scenario.text)

    def changed(self) -> None:
        if not self._asked_for_contents and dom.is_visible("manual"):
            self._asked_for_contents = True
            self._contents.start(self._show_contents)

    async def _show_contents(self) -> None:
        dom.show("manual-contents", await article("index.html"))

    def _follow_link(self, event: Any) -> None:
        link = event.target.closest('a[href^="manual/"], .prose a[href^="#"]')
        if not link:
            return
        event.preventDefault()
        address = link.getAttribute("href")
        if address.startswith("#"):
            self.other(Opener).open_text(address, "The experiment")
            self.app.play(True)
        else:
            page, _, anchor = address.removeprefix("manual/").partition("#")
            self._reading.start(lambda: self._read(page, anchor))

    async def _read(self, page: str, anchor: str) -> None:
        dom.show("manual-text", await article(page))
        dom.put("manual-reader", hidden=False)
        self.other(Drawer).show("manual")
        heading = js.document.getElementById(anchor) if anchor else dom.element("manual-text").firstElementChild
        heading.tabIndex = -1
        heading.scrollIntoView()
        heading.focus(preventScroll=True)

    def _close(self) -> None:
        dom.show("manual-text", "")  # a live embed stops with it
        dom.put("manual-reader", hidden=True)
        dom.element("manual").scrollTop = 0
        dom.element("tab-manual").focus()
