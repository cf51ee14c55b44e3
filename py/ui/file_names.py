"""Names for files that every system accepts."""

import re

LONGEST = 60
DEVICES = r"con|prn|aux|nul|com\d|lpt\d"  # Windows keeps these names for itself


def file_name(title: str, ending: str) -> str:
    stem = "-".join(re.findall(r"[^\W_]+", title.lower()))[:LONGEST].strip("-")
    if not stem or re.fullmatch(DEVICES, stem):
        stem = f"perihel-{stem}".strip("-")
    return stem + ending
