"""Brings data in: a TOML file, a link, a table of bodies or JPL Horizons output."""

from .adding import time_of_import, with_imported
from .formats import NeedsUnits, kind_of, read_any

__all__ = ["NeedsUnits", "kind_of", "read_any", "time_of_import", "with_imported"]
