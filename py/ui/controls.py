"""The markup of the controls that several panels use. Labels are HTML, and must not hold a user's text."""

from .formats import markup, options


def field(name: str, label: str = "", **attributes: str) -> str:
    """Plain text, because a phone's number pad has no minus sign and no e. The label has the id `name-label`."""
    attributes = {"autocomplete": "off", "autocapitalize": "off", "spellcheck": "false", **attributes}
    listed = " ".join(f'{key.replace("_", "-")}="{markup(value)}"' for key, value in attributes.items())
    return f'<label class="field"><span id="{name}-label">{label}</span><input id="{name}" {listed}></label>'


def menu(name: str, label: str, choices: dict[str, str] | None = None) -> str:
    control = f'<select id="{name}">{options(choices or {})}</select>'
    return f'<label class="field" id="{name}-field"><span>{label}</span>{control}</label>'


def heading_menu(name: str, label: str, choices: dict[str, str]) -> str:
    return f'<div><select id="{name}" class="bare" aria-label="{label}">{options(choices)}</select></div>'


def chips(name: str, label: str, choices: dict[str, str]) -> str:
    buttons = "".join(f'<button class="soft" value="{value}">{text}</button>' for value, text in choices.items())
    return f'<fieldset id="{name}" class="plain chips" aria-label="{label}">{buttons}</fieldset>'


def fault_line(name: str) -> str:
    return f'<p id="{name}-fault" class="status warn" role="alert"></p>'
