"""The units in which a field can be typed."""

import math

from ...engine.units import AU_KM, DAY_S, EARTH_GM_KM3_S2, SUN_GM_KM3_S2, SUN_KG, YEAR_S, Units

WIDEST = 9  # characters
JUPITER_GM_KM3_S2 = 126686531.9


def measures(quantity: str, units: Units) -> dict[str, float]:
    """Each unit's size in the scenario's own. The first is the usual one."""
    if not units.has_scale:
        return {"": 1.0}
    km, second, planetary = 1 / units.length_km, 1 / units.time_s, units.name == "astro"
    au, km_s = AU_KM / units.length_km, 1 / units.speed_km_s
    earths, jupiters = EARTH_GM_KM3_S2 / SUN_GM_KM3_S2, JUPITER_GM_KM3_S2 / SUN_GM_KM3_S2
    return {
        "length": {"au": au, "km": km} if planetary else {"km": km, "au": au},
        "radius": {"km": km},
        "speed": {"km/s": km_s, "au/year": au * units.time_s / YEAR_S, "c": units.light_speed},
        "mass": {"Suns": 1.0, "Jupiters": jupiters, "Earths": earths, "kg": 1 / SUN_KG},
        "period": {"days": DAY_S / units.time_s} if planetary else {"s": second},
    }[quantity]


def field_text(value: float) -> str:
    """A round number in full, as it was typed. Any other to as many digits as fit."""
    if not math.isfinite(value):
        return ""
    full = f"{value + 0.0:.14g}"
    short = next(text for digits in (6, 5, 4, 3, 2) if len(text := f"{value:.{digits}g}") <= WIDEST or digits == 2)
    return full if f"{value + 0.0:.11g}" == full else short
