"""Looks at the page as the tests need to."""

import base64
import io
import json

import numpy as np
from PIL import Image

EVALUATE = """async (source) => {
  const python = await (await import("./assets/start/interpreter.js")).loadPyodide();
  return python.runPython(`import json; from perihel.ui.main import app; json.dumps(${source})`);
}"""
LABORATORIES = "next(panel for panel in app.panels if type(panel).__name__ == 'Laboratories')"
# Frames follow each other at once, and only every 50th waits for the display.
UNPACED = """const { port1, port2 } = new MessageChannel(), due = [];
  port1.onmessage = () => due.shift()(performance.now());
  let calls = 0;
  const paced = requestAnimationFrame;
  window.requestAnimationFrame = (next) => (++calls % 50 ? (due.push(next), port2.postMessage(0)) : paced(next));"""


def body(name, mass, position, velocity, **more):
    keys = {"name": name, "mass": mass, "position": position, "velocity": velocity, **more}
    return "[[body]]\n" + "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items())


def setup(*bodies, units="nbody", **settings):
    keys = {"format": 1, "units": units, **settings}
    return "".join(f"{key} = {json.dumps(value)}\n" for key, value in keys.items()) + "".join(bodies)


class Pilot:
    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def load(self, source):
        self.page.evaluate("source => perihel.load(source)", source)
        self.settle()

    def frames(self, count):
        self.page.evaluate("count => perihel.frames(count)", count)

    def advance_to(self, time):
        self.page.evaluate("time => perihel.advanceTo(time)", time)
        self.settle()

    def refusal(self, call, argument):
        """The message with which a promise is rejected."""
        return self.page.evaluate(f"x => perihel.{call}(x).then(() => null, (error) => error.message)", argument)

    def state(self):
        return self.page.evaluate("perihel.state()")

    def inside(self, expression):
        """A Python expression, evaluated in the page with `app` at hand."""
        return json.loads(self.page.evaluate(EVALUATE, expression))

    def settle(self):
        """Wait until the picture is up to date and the camera at rest."""
        while True:
            self.page.evaluate("new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)))")
            if self.inside("app.scene.settled and not app.journey.running"):
                return

    def picture(self, canvas="#sky"):
        self.settle()
        return self.pixels(canvas)

    def pixels(self, canvas="#sky"):
        url = self.page.eval_on_selector(canvas, "canvas => canvas.toDataURL()")
        return np.asarray(Image.open(io.BytesIO(base64.b64decode(url.split(",")[1]))).convert("RGB")).astype(int)

    def spot(self, name):
        """Where a body is drawn, and its radius."""
        self.settle()
        x, y, _, radius = self.inside(f"app.scene.spots[app.scene.cast.places[{name!r}], :4].tolist()")
        return x, y, radius

    def section(self, name, tab="settings"):
        """Open the drawer at one section, with real clicks."""
        if self.page.is_hidden("#tools"):
            self.page.click("#open-tools")
        self.page.click(f"#tab-{tab}")
        if not self.page.eval_on_selector(f"#{name}", "details => details.open"):
            self.page.click(f"#{name} > summary")
        self.settle()

    def pick(self, select, label):
        """Choose from a menu by keyboard."""
        labels = self.page.locator(f"{select} option").all_text_contents()
        moves = labels.index(label) - self.page.eval_on_selector(select, "menu => menu.selectedIndex")
        self.page.click(select)
        for _ in range(abs(moves)):
            self.page.keyboard.press("ArrowDown" if moves > 0 else "ArrowUp")
        self.page.keyboard.press("Enter")
        self.settle()

    def enter(self, field, text):
        self.page.click(field)
        self.page.keyboard.press("Control+A")
        self.page.keyboard.press("Backspace")
        self.page.keyboard.type(text)
        self.page.keyboard.press("Enter")
        self.settle()

    def facts(self, selector):
        self.settle()
        pairs = self.page.eval_on_selector_all(
            f"{selector} > div", "rows => rows.map((row) => [...row.children].map((c) => c.textContent))"
        )
        return dict(pairs)


def difference(first, second):
    """How many pixels visibly differ."""
    return int((abs(first - second).max(axis=-1) > 20).sum())
