"""Links from the controls and readouts to the parts of the manual that explain them."""

from .. import dom
from . import Panel

# For each section or instrument: the words of a link, and its page and heading.
TOPICS = {
    "view": {"Controls": "page#controls", "Dust": "model#dust"},
    "method": {
        "Integrators": "model#integrators",
        "Step control": "model#step-control",
        "Pacing": "page#pacing-and-the-throttle",
    },
    "physics": {"Relativity": "model#relativity", "Gravitational waves": "model#radiation"},
    "measurements": {"Energy error": "model#the-ledger", "Throttle λ": "page#pacing-and-the-throttle"},
    "bodies": {"Orbital elements": "model#orbital-elements", "Mergers": "model#mergers"},
    "edit": {"Editing": "editing", "Orbital elements": "model#orbital-elements"},
    "race": {"The race": "integrators#race", "Lessons": "integrators#lessons", "Exercises": "exercises"},
    "convergence": {"Convergence": "integrators#convergence"},
    "structure": {"The measurements": "integrators#structure", "Symplectic methods": "model#why-the-energy-stays"},
    "step-by-step": {"Step by step": "integrators#step-by-step", "Kicks and drifts": "start"},
    "own-code": {"Writing your own": "own-code"},
    "chaos": {"Chaos and the verdict": "three-body#chaos"},
    "exact-solutions": {"Exact solutions": "three-body#exact-solutions"},
    "lagrange-points": {"The restricted problem": "three-body#lagrange-points"},
    "stability": {"Stability maps": "stability"},
    "embed": {"Course pages": "embedding"},
    "offline": {"Offline use": "hosting"},
    "export": {"Exports": "sharing#exports"},
    "import": {"Tables": "importing"},
    "homework": {"Homework": "homework"},
    "share": {"Links, files and your work": "sharing"},
    "validation": {"The table": "validation"},
    "credits": {"Sources of the data": "data"},
}


def _link(words: str, target: str) -> str:
    page, _, heading = target.partition("#")
    return f'<a href="manual/{page}.html{heading and "#at-"}{heading}">{dom.icon("manual")}{words}</a>'


class Help(Panel):
    """Comes after the panels that it explains."""

    def connect(self) -> None:
        for place, topics in TOPICS.items():
            dom.add(place, f'<p class="help">{"".join(_link(*topic) for topic in topics.items())}</p>')
