"""Numbers, quantities and dates as people read and type them."""

import datetime
import html
import math
import re
from collections.abc import Iterable

from ..engine import BadInput
from ..engine.scenario.model import Scenario
from ..engine.units import AU_KM, DAY_S, EARTH_GM_KM3_S2, SUN_GM_KM3_S2, SUN_KG, YEAR_S, Units

JULIAN_DATE_OF_2000 = 2451544.5  # midnight before 1 January
DAYS_IN_400_YEARS = 146097  # after which the calendar repeats
MONTHS = ["Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec"]


class Markup(str):
    """Text that is HTML already. Any other is escaped on its way into the page."""


def markup(text: str) -> Markup:
    return text if isinstance(text, Markup) else Markup(html.escape(text))


def capitalised(words: str) -> str:
    """As the start of a sentence. A symbol keeps its case: η must not become Η, nor a become A."""
    return words[0].upper() + words[1:] if re.match(r"[a-z]{2}|a (?!must)", words) else words


def labelled(words: str, unit: str) -> str:
    return f"{words}, {unit}" if unit else words


def rounded(value: float, digits: int) -> float:
    return float(f"{value:.{digits}g}")


def number(value: float, digits: int = 3) -> Markup:
    if not math.isfinite(value):
        return Markup("–" if math.isnan(value) else "∞")
    if value == 0:
        return Markup("0")
    mantissa, power = f"{value:.{digits - 1}e}".split("e")
    if -3 <= int(power) < 7:
        text = f"{value:,.{max(0, digits - 1 - int(power))}f}"
    else:
        text = f"{mantissa} × 10<sup>{int(power)}</sup>"
    return Markup(text.replace("-", "−"))


def with_unit(value: float, unit: str, digits: int = 3) -> Markup:
    return Markup(f"{number(value, digits)} <small>{unit}</small>" if unit else number(value, digits))


def length_unit(value: float, units: Units) -> tuple[float, str]:
    """A unit that suits the length, and its size in the scenario's."""
    if not units.has_scale:
        return 1.0, ""
    return (
        (AU_KM / units.length_km, "au") if abs(value) * units.length_km > 0.03 * AU_KM else (1 / units.length_km, "km")
    )


def length(value: float, units: Units) -> Markup:
    size, name = length_unit(value, units)
    return with_unit(value / size, name)


def speed(value: float, units: Units) -> Markup:
    return with_unit(value * units.speed_km_s, "km/s") if units.has_scale else number(value)


def duration(value: float, units: Units) -> Markup:
    if not units.has_scale:
        return number(value, 4)
    seconds = value * units.time_s
    choices = [
        (YEAR_S, 1.5, "years"),
        (DAY_S, 1.0, "days"),
        (3600.0, 1.0, "hours"),
        (60.0, 2.0, "min"),
        (1.0, 0.1, "s"),
    ]
    size, name = next(((size, name) for size, least, name in choices if abs(seconds) >= least * size), (1e-3, "ms"))
    return with_unit(seconds / size, name, 4)


def mass(value: float, units: Units) -> Markup:
    earths = value * SUN_GM_KM3_S2 / EARTH_GM_KM3_S2
    if not units.has_scale or value == 0:
        return number(value, 4)
    if value >= 0.01:
        return with_unit(value, "Suns", 4)
    return with_unit(earths, "Earths", 4) if earths >= 0.001 else with_unit(value * SUN_KG, "kg")


def angle(radians: float) -> str:
    degrees = math.degrees(radians)
    size, mark = next(
        ((size, mark) for size, mark in [(1, "°"), (1 / 60, "′")] if abs(degrees) >= size), (1 / 3600, "″")
    )
    return Markup(f"{number(degrees / size, 4)}{mark}")


def scale_bar(pixels_per_unit: float, units: Units, longest: float = 130.0) -> tuple[float, Markup]:
    """The bar's width in pixels, and its label."""
    size, name = length_unit(longest / pixels_per_unit, units)
    most = longest / pixels_per_unit / size
    power = 10.0 ** math.floor(math.log10(most))
    value = power * max(step for step in (1, 2, 5) if step * power <= most * (1 + 1e-9))
    return value * size * pixels_per_unit, Markup(f"{number(value, 1)} {name}".strip())


def clock(time: float, scenario: Scenario, finest: float) -> str:
    """A date if the scenario has an epoch, or else the time, to about the precision `finest`."""
    units = scenario.units
    if scenario.epoch is None or abs(time) * units.time_s > 1e6 * YEAR_S:
        decimals = min(12, max(0, math.ceil(-math.log10(finest) - 0.5)))
        shown = f"{time:,.{decimals}f}" if abs(time) < 1e12 else f"{time:.6e}"
        return f"t = {shown} {units.time_name}".replace("-", "−").strip()
    minutes = round((scenario.epoch - JULIAN_DATE_OF_2000 + time * units.time_s / DAY_S) * 1440)
    cycles, minutes = divmod(minutes, DAYS_IN_400_YEARS * 1440)
    moment = datetime.datetime(2000, 1, 1) + datetime.timedelta(minutes=minutes)
    year = moment.year + 400 * cycles
    date = f"{moment.day} {MONTHS[moment.month - 1]} {year if year > 0 else f'{1 - year} BC'}"
    return date + (moment.strftime(", %H:%M") if finest * units.time_s < DAY_S / 10 else "")


def time_of_date(text: str, scenario: Scenario) -> float:
    """`text` is year-month-day, as a date field gives it."""
    assert scenario.epoch is not None
    if not re.fullmatch(r"\d+-\d\d-\d\d", text):
        raise BadInput("Enter a whole date: the day, the month and the year.")
    year, month, day = map(int, text.split("-"))
    cycles, year = divmod(year - 2000, 400)
    days = (datetime.date(2000 + year, month, day) - datetime.date(2000, 1, 1)).days + cycles * DAYS_IN_400_YEARS
    return (days + JULIAN_DATE_OF_2000 - scenario.epoch) * DAY_S / scenario.units.time_s


def typed_number(text: str, what: str) -> float:
    """Takes 1e-3, a true minus sign and a decimal comma."""
    cleaned = "".join(text.split()).replace("−", "-")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", cleaned):
        whole, decimal = cleaned.replace(",", ""), cleaned.replace(",", ".")
        raise BadInput(f"{what}: {cleaned} could mean {whole} or {decimal}. Type one of those.")
    if not re.fullmatch(r"[-+]?(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d+)?", cleaned):
        raise BadInput(f"{what} must be a number, such as 2.5 or 1e-3" + (f", not “{text[:30]}”." if cleaned else "."))
    return float(cleaned.replace(",", "."))


def facts(rows: dict[str, str]) -> Markup:
    return Markup(
        "".join(f"<div><dt>{markup(name)}</dt><dd>{markup(value)}</dd></div>" for name, value in rows.items())
    )


def table(headings: Iterable[str], rows: Iterable[Iterable[str]], title: str = "", note: str = "") -> Markup:
    def line(tag: str, cells: Iterable[str]) -> str:
        return f"<tr>{''.join(f'<{tag}>{markup(cell)}</{tag}>' for cell in cells)}</tr>"

    caption = f"<caption>{markup(title)}<small>{markup(note)}</small></caption>" if title else ""
    body = "".join(line("td", row) for row in rows)
    return Markup(f"<table>{caption}<thead>{line('th', headings)}</thead><tbody>{body}</tbody></table>")


def warnings(sentences: Iterable[str]) -> Markup:
    return Markup("".join(f'<p class="status warn">{markup(words)}</p>' for words in sentences))


def options(choices: dict[str, str]) -> Markup:
    return Markup(
        "".join(f'<option value="{markup(value)}">{markup(text)}</option>' for value, text in choices.items())
    )
