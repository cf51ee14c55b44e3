"""Every panel of the page."""

from . import Panel
from .bodies import Bodies
from .card import Card
from .drawer import Drawer
from .editor import Editor
from .editor_body import BodyForm
from .editor_system import SystemForm
from .gallery import Gallery
from .go_to import GoTo
from .handles import Handles
from .health import Health
from .licences import Licences
from .live import Live
from .method import Method
from .offline import Offline
from .pericentre import Pericentre
from .physics import Physics
from .presentation import Presentation
from .slides import Slides
from .transport import Transport
from .validation import Validation
from .view import View

PANELS: list[type[Panel]] = [
    *(Gallery, Transport, Health, Card, Live, Drawer),
    *(View, GoTo, Method, Physics, Pericentre, Bodies, Validation),
    *(Editor, BodyForm, SystemForm, Handles),
    *(Offline, Licences, Slides, Presentation),
]
