"""Where the page finds itself: on a host or a disk, alone or in someone else's page."""

from urllib.parse import parse_qsl

import js

SINGLE_FILE = "perihel-offline.html"

QUERY = dict(parse_qsl(js.location.search.removeprefix("?"), keep_blank_values=True))
EMBEDDED = QUERY.get("embed") == "1"
PACKED = hasattr(js, "unpackSite")  # this is the single file
