"""Serves a built site to this machine only."""

import contextlib
import functools
from collections.abc import Callable
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from .errors import BuildError


class Handler(SimpleHTTPRequestHandler):
    # Windows' registry often has these wrong, and a browser refuses a module of the wrong type.
    extensions_map = {".html": "text/html", ".js": "text/javascript", ".css": "text/css"}  # noqa: RUF012

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # a reload after a rebuild must not mix old and new files
        super().end_headers()

    def handle(self) -> None:
        with contextlib.suppress(ConnectionError):  # a tab was closed while it loaded
            super().handle()

    def log_message(self, format: str, *args: object) -> None:
        pass


def serve_site(folder: Path, port: int, ready: Callable[[str], None]) -> None:
    """Call `ready` with the address, then serve until interrupted. Port 0 picks a free one."""
    try:
        server = ThreadingHTTPServer(("127.0.0.1", port), functools.partial(Handler, directory=str(folder)))
    except (OSError, OverflowError) as error:
        reason = error.strerror if isinstance(error, OSError) else "Ports go from 0 to 65535"
        raise BuildError(f"Cannot serve on port {port}: {reason}. Choose another port.") from error
    with server:
        ready(f"http://127.0.0.1:{server.server_port}/")
        server.serve_forever()
