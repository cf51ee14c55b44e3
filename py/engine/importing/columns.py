"""What the heading of a column means: a quantity, and perhaps its unit."""

import math
import re
from typing import NamedTuple

from ..units import AU_KM, DAY_S, EARTH_GM_KM3_S2, SUN_GM_KM3_S2, SUN_KG, YEAR_S, Units

DIMENSIONS = {
    **dict.fromkeys(["name", "around", "notes"], "text"),
    "mass": "mass",
    **dict.fromkeys(["x", "y", "z", "radius", "a", "q"], "length"),
    **dict.fromkeys(["vx", "vy", "vz"], "speed"),
    "e": "number",
    **dict.fromkeys(["i", "node", "argperi", "mean_anomaly", "true_anomaly"], "angle"),
    "time_after_pericentre": "time",
}
OTHER_NAMES = {
    "name": "body object",
    "around": "parent primary",
    "notes": "note remark remarks comment comments description",
    "mass": "m",
    "a": "semimajoraxis",
    "e": "ecc eccentricity",
    "i": "inc incl inclination",
    "node": "ascendingnode longitudeofascendingnode",
    "argperi": "argumentofpericentre argumentofperiapsis argumentofperihelion",
}
KEYS = {key.replace("_", ""): key for key in DIMENSIONS}
KEYS |= {name: key for key, names in OTHER_NAMES.items() for name in names.split()}


def _spelt(sizes: dict[str, float]) -> dict[str, float]:
    return {name: size for names, size in sizes.items() for name in names.split()}


KM = _spelt({"m": 1e-3, "km": 1.0, "1000km": 1e3, "au": AU_KM})
SECONDS = _spelt({"s sec seconds": 1.0, "h hours": 3600.0, "d day days": DAY_S, "yr year years": YEAR_S})
SIZES = {  # in solar masses, km, seconds and degrees
    "mass": _spelt(
        {
            "msun m☉ solarmass solarmasses": 1.0,
            "mearth m⊕ earthmass earthmasses": EARTH_GM_KM3_S2 / SUN_GM_KM3_S2,
            "kg": 1 / SUN_KG,
        }
    ),
    "length": KM,
    "time": SECONDS,
    "speed": {
        f"{length}{per}{time}": km / seconds
        for length, km in KM.items()
        for time, seconds in SECONDS.items()
        for per in ("/", "", "per")
    },
    "angle": _spelt({"deg degrees °": 1.0, "rad radians": 180 / math.pi}),
}
EXAMPLES = {
    "mass": "kg, Earth masses or solar masses",
    "length": "m, km or au",
    "time": "s, days or years",
    "speed": "m/s, km/s, au/day or au/yr",
    "angle": "deg or rad",
}


class Column(NamedTuple):
    key: str
    unit: str  # as written

    @property
    def dimension(self) -> str:
        return DIMENSIONS[self.key]

    @property
    def needs_scale(self) -> bool:
        return self.dimension in ("mass", "length", "speed", "time")

    @property
    def size(self) -> float | None:
        """None if the unit is unknown."""
        return SIZES.get(self.dimension, {}).get(_squeezed(self.unit))

    def factor(self, units: Units) -> float:
        """Takes the column's numbers to `units`."""
        own = {"length": units.length_km, "speed": units.speed_km_s, "time": units.time_s}
        return self.size / own.get(self.dimension, 1.0) if self.size else 1.0


def read_heading(heading: str) -> Column | None:
    """As in "x", "X (km)", "x [km]", "x / km", "x in km" or "vx_km_s"."""
    heading = heading.lstrip("# ")
    if key := KEYS.get(_squeezed(heading)):
        return Column(key, "")
    for gap in reversed(list(re.finditer(r" in |[(\[/_ ]", heading[:60]))):
        if key := KEYS.get(_squeezed(heading[: gap.start()])):
            unit = heading[gap.start() :].strip("()[]/_ ").removeprefix("in ")
            return Column(key, unit)
    return None


def _squeezed(text: str) -> str:
    return re.sub(r"[\s_-]", "", text).casefold()
