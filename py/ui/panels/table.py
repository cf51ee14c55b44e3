"""Every panel of the page."""

from ..integrator_lab import INSTRUMENTS as INTEGRATOR_LAB
from ..three_body_lab.chaos import Chaos
from ..three_body_lab.exact import Exact
from ..three_body_lab.lagrange import Lagrange
from . import Panel
from .address import Address
from .bodies import Bodies
from .calm import Calm
from .camera_pad import CameraPad
from .card import Card
from .clip import Clip
from .cycles import Cycles
from .drawer import Drawer
from .editor import Editor
from .editor_body import BodyForm
from .editor_system import SystemForm
from .embed_form import EmbedForm
from .embedded import Embedded
from .exports import Exports
from .gallery import Gallery
from .go_to import GoTo
from .handles import Handles
from .health import Health
from .help import Help
from .homework_form import HomeworkForm
from .instrument import Laboratories
from .keeper import Keeper
from .licences import Licences
from .live import Live
from .manual import Manual
from .messages import Messages
from .method import Method
from .my_work import MyWork
from .offline import Offline
from .opener import Opener
from .own_code import OwnCode
from .pericentre import Pericentre
from .physics import Physics
from .presentation import Presentation
from .share import Share
from .slides import Slides
from .stability import Stability
from .task import Task
from .transport import Transport
from .validation import Validation
from .view import View

PANELS: list[type[Panel]] = [
    *(Gallery, Transport, Health, Card, Live, Drawer),
    *(View, GoTo, Method, Physics, Pericentre, Cycles, Bodies, Validation),
    *(Editor, BodyForm, SystemForm, Handles),
    *(Task, Share, Exports, Clip, Opener, HomeworkForm, Keeper, MyWork),
    *(Address, EmbedForm, Embedded, Messages),
    *(Offline, Licences, Slides, Presentation),
    *INTEGRATOR_LAB,
    *(Chaos, Exact, Lagrange),
    OwnCode,
    Stability,
    *(CameraPad, Calm, Manual, Help),
    Laboratories,
]
