"""Every panel of the page."""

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
from .keeper import Keeper
from .laboratories import Laboratories
from .licences import Licences
from .live import Live
from .manual import Manual
from .messages import Messages
from .method import Method
from .my_work import MyWork
from .offline import Offline
from .opener import Opener
from .pericentre import Pericentre
from .physics import Physics
from .presentation import Presentation
from .share import Share
from .slides import Slides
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
    *(Laboratories, CameraPad, Calm, Manual, Help),
]
