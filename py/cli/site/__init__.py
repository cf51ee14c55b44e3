"""Builds the static site, and serves it on this machine."""

from .build import build_single_file, build_site
from .errors import BuildError
from .server import serve_site

__all__ = ["BuildError", "build_single_file", "build_site", "serve_site"]
