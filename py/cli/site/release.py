"""Ties the files of one build together, so that no cache can mix them with those of another.

The page asks for each file as `path?v=digest`. An import map in `index.html` holds those addresses.
"""

import hashlib
import json
import re

from .archives import Files

PAGE, SIZES, WORKER = "index.html", "runtime/sizes.json", "service-worker.js"
WORKER_SOURCE = "assets/start/service-worker.js"
START = '<script src="assets/start.js" defer></script>'


def with_sizes(files: Files) -> Files:
    """For the progress bar. It also changes with any other file, so a page that is out of date notices at once."""
    sizes = {name: len(data) for name, data in files.items() if name.startswith("runtime/")}
    return files | {SIZES: json.dumps({"release": _digest(b"".join(files.values())), "sizes": sizes}).encode()}


def stamped(files: Files) -> Files:
    files = dict(files)
    worker, page = files.pop(WORKER_SOURCE), files.pop(PAGE).decode()
    digests = {name: _digest(data) for name, data in files.items()}
    imports = {f"./{name}": f"./{name}?v={digest}" for name, digest in digests.items()}
    page = page.replace(START, f'<script type="importmap">{json.dumps({"imports": imports})}</script>\n{START}')
    page = re.sub(r'(?<=href="|.src=")assets/[^"]+', lambda name: f"{name[0]}?v={digests[name[0]]}", page)
    # A worker's scope is its own folder, so it goes beside the page.
    return files | {
        WORKER: f"const DIGESTS = {json.dumps(digests, indent=1)};\n\n".encode() + worker,
        PAGE: page.encode(),
    }


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:16]
