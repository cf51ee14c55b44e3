"""Packs every file of the site into one HTML file that needs no server."""

import base64
import json
import posixpath
import re

from .archives import Files, compress
from .release import PAGE, START

NAME = "perihel-offline.html"  # within a hosted site
UNPACKER = "assets/start/unpack.js"
ROOT = "bundle://site/"  # a scheme of our own, so that a missing file cannot reach a network
TYPES = {".svg": "image/svg+xml", ".woff2": "font/woff2"}
ONLY_FOR_HOSTS = re.compile(r'<link rel="(manifest|apple-touch-icon)".*\n')
RELATIVE_IMPORT = re.compile(r'\b(from ?|import ?\(?)"(\.\.?/[^"]+)"')


def single_file(files: Files) -> bytes:
    rest = dict(files)  # what is written into the markup is taken out of it

    def data_url(name: str) -> str:
        return f"data:{TYPES[posixpath.splitext(name)[1]]};base64,{_base64(rest.pop(name))}"

    def style(link: re.Match[str]) -> str:
        sheet = rest.pop(link[1]).decode()
        return (
            "<style>"
            + re.sub(r"url\((fonts/.*?)\)", lambda f: f"url({data_url('assets/' + f[1])})", sheet)
            + "</style>"
        )

    page = ONLY_FOR_HOSTS.sub("", rest.pop(PAGE).decode()).replace(START, "").rstrip().removesuffix("</html>")
    page = re.sub(r'(?<=<link rel="icon" href=")[^"]+', lambda icon: data_url(icon[0]), page)
    page = re.sub(r'<link rel="stylesheet" href="(.*?)">', style, page)
    scripts = [f"<script>{rest.pop(name).decode()}</script>" for name in (UNPACKER, "assets/start.js")]
    return "\n".join([page, *(_packed(name, data) for name, data in rest.items()), *scripts, "</html>\n"]).encode()


def _packed(name: str, data: bytes) -> str:
    if name.endswith(".js"):
        data = _anchored(name, data.decode()).encode()
    content = _base64(data if name.endswith(".bin") else compress(data))
    return f'<script type="text/plain" data-file="{ROOT}{name}">{content}</script>'


def _anchored(name: str, module: str) -> str:
    """A module that is loaded from a blob has no folder, so it is told where it lies."""

    def absolute(found: re.Match[str]) -> str:
        return f'{found[1]}"{ROOT}{posixpath.normpath(posixpath.join(posixpath.dirname(name), found[2]))}"'

    return RELATIVE_IMPORT.sub(absolute, module).replace("import.meta.url", json.dumps(ROOT + name))


def _base64(data: bytes) -> str:
    return base64.b64encode(data).decode()
