"""The three sets of units, and the constants behind them."""

import math
from dataclasses import dataclass

# JPL DE440 (Park et al. 2021). Masses are ratios of GM, because G alone is known only to 2e-5.
SUN_GM_KM3_S2 = 132712440041.279419
EARTH_GM_KM3_S2 = 398600.43550702266
AU_KM = 149597870.7
LIGHT_SPEED_KM_S = 299792.458
DAY_S = 86400.0
YEAR_DAYS = 365.25  # the Julian year
YEAR_S = YEAR_DAYS * DAY_S
SUN_KG = SUN_GM_KM3_S2 * 1e9 / 6.67430e-11  # CODATA 2018


@dataclass(frozen=True)
class Units:
    """Where there is a scale, the unit of mass is the Sun's."""

    name: str
    description: str
    time_name: str
    pace: float  # the time that one frame shows when nothing in the world suggests another
    G: float = 1.0
    light_speed: float = math.inf
    length_km: float = math.nan
    time_s: float = math.nan

    @property
    def has_scale(self) -> bool:
        return math.isfinite(self.length_km)

    @property
    def speed_km_s(self) -> float:
        return self.length_km / self.time_s


def _scaled(name: str, description: str, time_name: str, pace: float, length_km: float, time_s: float) -> Units:
    G = SUN_GM_KM3_S2 * (time_s * time_s) / (length_km * length_km * length_km)
    return Units(name, description, time_name, pace, G, LIGHT_SPEED_KM_S * time_s / length_km, length_km, time_s)


UNITS = {
    units.name: units
    for units in [
        Units("nbody", "G = 1", "", pace=0.012),
        _scaled("astro", "au, solar masses, Julian years", "years", pace=5.6e-3, length_km=AU_KM, time_s=YEAR_S),
        _scaled("compact", "1000 km, solar masses, seconds", "s", pace=1.664e-3, length_km=1000.0, time_s=1.0),
    ]
}
