"""The few ways in which the page touches the document."""

import functools
from collections.abc import Callable
from typing import Any

import js
from pyodide.ffi import create_proxy

from .formats import Markup, capitalised


@functools.cache
def element(name: str) -> Any:
    return js.document.getElementById(name)


def add(parent: str, markup: str) -> None:
    """A panel's own elements, at the end of a tab."""
    element(parent).insertAdjacentHTML("beforeend", markup)


def icon(name: str) -> str:
    return f'<svg class="icon" aria-hidden="true"><use href="#i-{name}"/></svg>'


def listen(target: Any, event: str, handler: Callable[[Any], object], capture: bool = False) -> None:
    """For as long as the page lives. `target` is an id or an object."""

    def handle(happening: Any) -> None:
        handler(happening)  # a result would reach JavaScript as a proxy that nobody destroys

    (element(target) if isinstance(target, str) else target).addEventListener(event, create_proxy(handle), capture)


def on_click(name: str, action: Callable[[], object]) -> None:
    listen(name, "click", lambda _: action())


def on_change(name: str, action: Callable[[Any], object]) -> None:
    """`action` gets a switch's state, or any other control's value."""
    listen(name, "change", lambda e: action(e.target.checked if e.target.type == "checkbox" else e.target.value))


def on_submit(name: str, action: Callable[[], object]) -> None:
    def submit(event: Any) -> None:
        event.preventDefault()
        action()

    listen(name, "submit", submit)


def put(name: str, **properties: Any) -> None:
    """Set only what differs, so that the browser has no needless layout to do."""
    target = element(name)
    for key, value in properties.items():
        if getattr(target, key) != value:
            setattr(target, key, value)


_shown: dict[str, str] = {}


def show(name: str, content: str) -> None:
    """Text stays text; only `Markup` is read as HTML."""
    if _shown.get(name) != content:
        _shown[name] = content
        setattr(element(name), "innerHTML" if isinstance(content, Markup) else "textContent", str(content))


def choose(group: str, value: str) -> None:
    element(group).querySelector(f'[value="{value}"]').checked = True


def is_visible(name: str) -> bool:
    return not element(name).closest("[hidden], details:not([open])")  # asking the browser would force a layout


def reveal(name: str) -> None:
    element(name).scrollIntoView(block="nearest")


def mark_fault(field: str, message_place: str, message: str = "") -> None:
    """Show what is wrong beside the field, or with no message take the mark away."""
    element(field).setAttribute("aria-invalid", "true" if message else "false")
    show(message_place, capitalised(message))
