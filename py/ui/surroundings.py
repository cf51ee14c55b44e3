"""Where the page finds itself: on a host or a disk, alone or in someone else's page."""

from urllib.parse import parse_qsl

import js

SINGLE_FILE = "perihel-offline.html"

QUERY = dict(parse_qsl(js.location.search.removeprefix("?"), keep_blank_values=True))
EMBEDDED = QUERY.get("embed") == "1"
FRAMED = js.window != js.window.parent
PACKED = hasattr(js, "unpackSite")  # this is the single file
HOSTED = js.location.protocol in ("http:", "https:")
OWN_ADDRESS = f"{js.location.protocol}//{js.location.host}{js.location.pathname}"  # private, unless HOSTED
