"""Turns the Markdown in `docs/` into pages that stand alone, and that the Manual tab shows too.

Besides links to other pages, a page may link to a scenario's file. That becomes a link which opens the scenario, with
the link's title as the keys of `[view.lab]`. Alone in a block quote, it becomes a live embed.
"""

import dataclasses
import html
import re
import tomllib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markdown_it.token import Token
from mdit_py_plugins.anchors import anchors_plugin
from mdit_py_plugins.anchors.index import slugify
from mdit_py_plugins.dollarmath import dollarmath_plugin

from ...engine import load
from ...ui.embedding import embed_query, iframe
from .archives import Files

ANCHOR = "at-"  # keeps a heading's id apart from the ids of the page around it
PAGE = """<!doctype html>
<html lang="en" class="manual-page">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{title} · Perihel</title>
<link rel="icon" href="../assets/icon.svg">
<link rel="stylesheet" href="../assets/style.css">
<link rel="stylesheet" href="../assets/manual.css">
<nav><a class="wordmark" href="../">Perihel</a> <a href="index.html">Contents</a></nav>
<main><article class="prose">
{content}</article></main>
</html>
"""
QUOTED_LINK = re.compile(r'<blockquote>\s*<p><a href="\.\./(#[^"]+)">([^<]+)</a></p>\s*</blockquote>')


def manual_files(web: Path) -> Files:
    sources = {path.stem: path for path in sorted((web / "docs").glob("*.md"))}
    sources["data"] = web / "scenarios/data/README.md"
    return {f"manual/{name}.html": _page(path.read_text(encoding="utf-8")).encode() for name, path in sources.items()}


def _page(text: str) -> str:
    markdown = MarkdownIt("commonmark").enable("table")
    markdown.use(anchors_plugin, max_level=4, slug_func=lambda title: ANCHOR + slugify(title))
    markdown.use(dollarmath_plugin, renderer=_equation, allow_space=False)
    markdown.add_render_rule("link_open", _link)
    content = QUOTED_LINK.sub(_embed, markdown.render(text))
    # What is too wide for a phone scrolls by itself, and the keyboard must be able to reach it.
    content = content.replace("<table>", '<div class="wide" tabindex="0"><table>').replace("</table>", "</table></div>")
    content = re.sub(r'<(pre|div class="math block")>', r'<\1 tabindex="0">', content)
    content = re.sub(r"<a>(.*?)</a>", r"\1", content, flags=re.DOTALL)
    return PAGE.format(title=html.escape(text.partition("\n")[0].removeprefix("# ")), content=content)


def _equation(latex: str, options: dict[str, Any]) -> str:
    return convert(latex, display="block" if options["display_mode"] else "inline")


def _link(_renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    target = str(tokens[index].attrs["href"])
    path, _hash, anchor = target.replace("../scenarios/data/README.md", "data.md").partition("#")
    if target.startswith("https://"):
        return f'<a href="{html.escape(target)}" target="_blank" rel="noreferrer">'
    if scenario := re.fullmatch(r"\.\./scenarios/([\w-]+)\.toml", path):
        return f'<a href="../{_experiment(scenario[1], str(tokens[index].attrs.get("title", "")))}">'
    if re.fullmatch(r"([\w-]+\.md)?", path):
        return f'<a href="{path.replace(".md", ".html")}{anchor and "#" + ANCHOR}{anchor}">'
    return "<a>"  # a file of the repository that the site does not have


def _experiment(name: str, keys: str) -> str:
    simulation = load(name)
    view = simulation.scenario.view
    return simulation.to_link("", dataclasses.replace(view, lab=tomllib.loads(f"lab = {{{keys}}}")["lab"] or view.lab))


def _embed(link: re.Match[str]) -> str:
    title = html.unescape(link[2])
    return iframe("../" + embed_query(["play", "clock"], "dark", "wait", title) + link[1], title)
