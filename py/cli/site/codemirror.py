"""Bundles the parts of CodeMirror that `assets/code-editor.js` uses into one module."""

from pathlib import Path

from . import tools
from .archives import Files

EXPORTS = """
export { defaultKeymap, history, historyKeymap, indentWithTab } from "@codemirror/commands";
export { pythonLanguage } from "@codemirror/lang-python";
export { bracketMatching, indentOnInput, indentUnit, syntaxHighlighting } from "@codemirror/language";
export { EditorState, StateEffect, StateField } from "@codemirror/state";
export { Decoration, EditorView, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
export { classHighlighter } from "@lezer/highlight";
"""


def bundle(folder: Path) -> Files:
    """The folder is one that `install_packages` has filled. The bundle stays out of runtime/, which start-up loads."""
    (folder / "exports.js").write_text(EXPORTS, encoding="utf-8")
    tools.bundle(folder, "exports.js", "codemirror.js")
    return {"assets/codemirror.js": (folder / "codemirror.js").read_bytes()}
