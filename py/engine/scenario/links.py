"""A setup as the fragment of a URL: the keys of a file as JSON, compressed, in base64."""

import base64
import contextlib
import json
import re
import zlib
from typing import Any

from ..errors import BadInput
from .files import LARGEST_FILE_BYTES

PREFIX = "setup="
LONGEST = 30_000  # characters. Browsers take more, but mail and course pages may not
# What the compressor knows beforehand. Stored links depend on every byte of it, so it must never change.
VOCABULARY = (
    b'{"format":1,"units":"nbody","units":"compact","units":"astro","title":"Solar system","text":"","epoch":2459800'
    b'.5,"time":,"integrator":"verlet","softening":,"relativity":true,"radiation":true,"pace":0.0056,"waiting":[""tu'
    b'ning":{"blanes-moan6":{"adapt":"symmetric","step":,"eta":0.05,"flybys":true,"stretch":2.0},"yoshida4":{"adapt"'
    b':"fixed","flybys":false,"view":{"span":,"turn":,"tilt":,"follow":"Sun","orbits":true,"select":"","until":,"tra'
    b'il":,"plane":"the ecliptic"},"homework":{"task":"","tolerance":,"dust":[{"count":,"inner":,"outer":,"spread":"'
    b'radius","gaps":[[,"largest_e":,"seed":0,"around":["Sun"],"colour":"#ffcf9e","haze":0.1}],"table":"asteroids" M'
    b'ercury Venus Earth Jupiter Saturn Uranus Neptune "kind":"black-hole","kind":"star","kind":"planet","size":,"pi'
    b'nned":true,"body":[{"name":"Sun","mass":1.0,"position":[0.0,0.0,0.0],"velocity":[0.0,0.0,0.0],"radius":,"look"'
    b':"Sun"},{"name":"'
)
CUT_OFF = "The link is cut off or damaged. Ask for it again, and check that all of it was copied."


def to_fragment(content: dict[str, Any]) -> str:
    packer = zlib.compressobj(9, strategy=zlib.Z_FILTERED, zdict=VOCABULARY)
    packed = packer.compress(json.dumps(content, separators=(",", ":"), allow_nan=False).encode()) + packer.flush()
    fragment = PREFIX + base64.urlsafe_b64encode(packed).decode().rstrip("=")
    if len(fragment) > LONGEST:
        raise BadInput(
            f"This setup is too large for a link: it needs {len(fragment):,} characters, and a link may have "
            f"{LONGEST:,}. Save it as a file instead."
        )
    return fragment


def is_link(text: str) -> bool:
    """A whole address, or only its fragment."""
    return re.match(rf"\s*((https?|file):[^#\s]*#|#)?{PREFIX}", text) is not None


def read_link(link: str) -> dict[str, Any]:
    text = re.sub(r"\s|%20|%0[AD]", "", link.partition(PREFIX)[2])  # mail programs break long lines
    text = re.split(r"[^\w-]", text, maxsplit=1, flags=re.ASCII)[0]
    unpacker, unpacked, content = zlib.decompressobj(zdict=VOCABULARY), b"", None
    with contextlib.suppress(ValueError, zlib.error, RecursionError):
        unpacked = unpacker.decompress(base64.urlsafe_b64decode(text + "=="), LARGEST_FILE_BYTES + 1)
        content = json.loads(unpacked) if unpacker.eof else None
    if len(unpacked) > LARGEST_FILE_BYTES:
        raise BadInput(f"The link unpacks to more than the limit of {LARGEST_FILE_BYTES // 10**6} MB.")
    if not isinstance(content, dict):
        raise BadInput(CUT_OFF)
    return content
