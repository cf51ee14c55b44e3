"""Homework: quantities that vary with a student's identifier, and one that is asked for. It is data, never code."""

import dataclasses
import hashlib
import math
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

from .assembly import LAWS
from .errors import BadInput
from .exports import unit_names
from .integrators import INTEGRATORS
from .scenario import editing
from .scenario.model import Body, Scenario
from .settings import Settings
from .simulation import Simulation
from .table import Table
from .units import Units

POSITION, VELOCITY = ("x", "y", "z"), ("vx", "vy", "vz")
MOTION = {
    **{key: f"{key} position" for key in POSITION},
    **{key: f"{key[1]} velocity" for key in VELOCITY},
    "speed": "speed",
}
VARIABLES = {"mass": "mass", **MOTION}
QUESTIONS = {**MOTION, "distance": "distance", "a": "semi-major axis", "e": "eccentricity", "period": "orbital period"}
ORBITAL = ("a", "e", "period")
DIMENSIONS = {"mass": "mass", "period": "time", "e": "number"}
DIMENSIONS |= dict.fromkeys([*POSITION, "distance", "a"], "length") | dict.fromkeys([*VELOCITY, "speed"], "speed")
MOST_VARIABLES = 20


@dataclass(frozen=True)
class Variable:
    body: str
    quantity: str
    low: float
    high: float

    def value(self, identifier: str) -> float:
        """One of 1,000 to 10,000 short decimals. Set homework depends on every detail here, so none may change."""
        low, high = Fraction(repr(self.low)), Fraction(repr(self.high))
        width = high - low
        step = Fraction(10) ** ((Decimal(width.numerator) / width.denominator).adjusted() - 3)
        first, last = math.ceil(low / step), math.floor(high / step)
        seed = "\n".join([normalised(identifier), self.body, self.quantity, repr(self.low), repr(self.high)])
        draw = int.from_bytes(hashlib.sha256(seed.encode(errors="replace")).digest(), "big")
        return float((first + draw % (last - first + 1)) * step)


@dataclass(frozen=True)
class Question:
    quantity: str
    body: str
    time: float
    other: str | None = None  # what it is measured from, or orbits
    tolerance: float = 0.01
    relative: bool = True

    def accepts(self, answer: float, right: float) -> bool:
        return abs(answer - right) <= self.tolerance * (abs(right) if self.relative else 1.0)


@dataclass(frozen=True)
class Homework:
    task: str
    vary: tuple[Variable, ...]
    ask: Question
    units: Units
    identifier: str = ""  # of the student whose values the setup has already

    def content(self) -> dict[str, Any]:
        """The `[homework]` table."""
        ask = {key: value for key, value in vars(self.ask).items() if value is not None}
        return {"task": self.task, "vary": [dict(vars(each)) for each in self.vary], "ask": ask}

    def givens(self, identifier: str) -> dict[str, str]:
        """A student's own values, such as {"Speed of Comet": "7.312 au/yr"}."""
        normalised(identifier)
        return {
            f"{_capital(each.quantity)} of {each.body}": self._amount(each.value(identifier), each.quantity)
            for each in self.vary
        }

    def question(self, scenario: Scenario) -> str:
        ask, unit = self.ask, unit_of(self.ask.quantity, scenario.units).replace("1000", "units of 1000")
        link = "from" if ask.quantity == "distance" else "about" if ask.quantity in ORBITAL else "relative to"
        what = f"the {QUESTIONS[ask.quantity]} of {ask.body}" + (f" {link} {ask.other}" if ask.other else "")
        margin = f"{100 * ask.tolerance:.6g}%" if ask.relative else self._amount(ask.tolerance, ask.quantity)
        when = self._amount(ask.time, "period")
        return f"What is {what} at t = {when}? Answer {f'in {unit}, ' if unit else ''}to within {margin}."

    def _amount(self, value: float, quantity: str) -> str:
        unit = unit_of(quantity, self.units).replace("1000", "× 1000")
        return f"{repr(value).removesuffix('.0')} {unit}".strip()


def _capital(quantity: str) -> str:
    words = VARIABLES[quantity]
    return words if quantity in POSITION + VELOCITY else words.capitalize()


def unit_of(quantity: str, units: Units) -> str:
    """Empty for a pure number, and in a world without a scale."""
    return unit_names(units).get(DIMENSIONS[quantity], "") if units.has_scale else ""


def normalised(identifier: str) -> str:
    """Without case, spaces or invisible marks, and with one spelling of each letter."""
    folded = unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", identifier).casefold())
    kept = "".join(letter for letter in folded if not letter.isspace() and unicodedata.category(letter) != "Cf")
    if not kept:
        raise BadInput("the identifier is empty")
    return kept


def read_homework(scenario: Scenario) -> Homework | None:
    if not scenario.homework:
        return None
    table = Table(scenario.homework, "homework", ["task", "vary", "ask", "identifier"])
    contents = table.items("vary", "written as [[homework.vary]]")
    if len(contents) > MOST_VARIABLES:
        table.refuse(f"at most {MOST_VARIABLES} quantities can vary")
    vary: list[Variable] = []
    for number, content in enumerate(contents, 1):
        each = Table(content, table.inside(f"vary {number}"), ["body", "quantity", "low", "high"])
        vary.append(_read_variable(each, scenario, vary))
    if "ask" not in table:
        table.refuse("'ask' is missing: say what is asked for under [homework.ask]")
    ask = _read_question(table.table("ask", [part.name for part in dataclasses.fields(Question)]), scenario)
    if "identifier" in table:
        normalised(table.text("identifier"))
    return Homework(table.text("task", "").strip(), tuple(vary), ask, scenario.units, table.text("identifier", ""))


def _body_in(table: Table, key: str, scenario: Scenario) -> Body:
    return editing.roster_of(scenario).named(table, key, table.text(key))


def _read_variable(table: Table, scenario: Scenario, earlier: Sequence[Variable]) -> Variable:
    body, quantity = _body_in(table, "body", scenario), table.choice("quantity", VARIABLES)
    low = table.number("low", least=0) if quantity in ("mass", "speed") else table.number("low")
    high = table.number("high", above=low)
    others = {each.quantity for each in earlier if each.body == body.name}
    if quantity in others:
        table.refuse(f"the {VARIABLES[quantity]} of {body.name} varies twice")
    if "speed" in (both := others | {quantity}) and both & set(VELOCITY):
        table.refuse(f"vary either the speed of {body.name} or components of its velocity, not both")
    if DIMENSIONS[quantity] == "speed":
        if body.pinned:
            table.refuse(f"{body.name} is pinned, so its velocity cannot vary")
        if quantity == "speed" and not any(body.velocity):
            table.refuse(f"{body.name} is at rest, so a speed has no direction; vary vx, vy or vz")
        if max(-low, high) >= scenario.units.light_speed:
            table.refuse(f"the range must stay below the speed of light, {scenario.units.light_speed:g}")
    return Variable(body.name, quantity, low, high)


def _read_question(table: Table, scenario: Scenario) -> Question:
    quantity, body = table.choice("quantity", QUESTIONS), _body_in(table, "body", scenario).name
    other = _body_in(table, "other", scenario).name if "other" in table else None
    if other == body or (quantity == "distance" and other is None):
        table.refuse(f"'other' must name a second body, from which {body} is measured")
    relative = table.flag("relative", Question.relative)
    tolerance = table.number("tolerance", Question.tolerance if relative else None, above=0)
    if tolerance is None:
        table.refuse("'tolerance' is missing")
    if relative and tolerance >= 1:
        table.refuse(f"a relative 'tolerance' must be below 1: for {tolerance:g}% write {tolerance / 100:g}")
    return Question(quantity, body, table.number("time"), other, tolerance, relative)


def homework_of(scenario: Scenario) -> Homework:
    homework = read_homework(scenario)
    if homework is None:
        raise BadInput("this setup has no homework; use a homework link, or a file with a [homework] table")
    if homework.identifier:
        raise BadInput("this is one student's setup; use the homework link or file that was handed out")
    return homework


def personalised(scenario: Scenario, identifier: str) -> Scenario:
    """One student's setup, with no homework left in it."""
    vary = homework_of(scenario).vary
    normalised(identifier)
    for name in dict.fromkeys(each.body for each in vary):
        values = {each.quantity: each.value(identifier) for each in vary if each.body == name}
        scenario = editing.with_changed_body(scenario, name, _changes(editing.named(scenario, name), values))
    return dataclasses.replace(
        scenario, settings=_adapting(scenario.settings), waiting=tuple(LAWS), homework={}, run=None
    )


def _changes(body: Body, values: dict[str, float]) -> dict[str, Any]:
    position = [values.get(key, old) for key, old in zip(POSITION, body.position, strict=True)]
    velocity = [values.get(key, old) for key, old in zip(VELOCITY, body.velocity, strict=True)]
    if "speed" in values:
        speed = _length(velocity)
        velocity = [values["speed"] * (part / speed) for part in velocity]
    return {"position": position, "velocity": velocity} | ({"mass": values["mass"]} if "mass" in values else {})


def _adapting(settings: Settings) -> Settings:
    """A step that was tuned for the original may not suit a student's values, so it becomes the longest step."""
    if settings.step is not None:
        return settings
    tuning = []
    for method in settings.tuning:
        if not INTEGRATORS[method.integrator].fixed_only:
            fixed = method.adapt == "fixed"
            tuning.append(dataclasses.replace(method, adapt="symmetric", flybys=True) if fixed else method)
        elif method.integrator == settings.integrator:  # chosen by name. Otherwise it gives way to one that can adapt
            tuning.append(method)
    return dataclasses.replace(
        settings, tuning=tuple(tuning), adapt=None if settings.adapt == "fixed" else settings.adapt
    )


def _length(vector: Sequence[float]) -> float:
    """`math.hypot` has changed its last bit between releases of Python."""
    return math.sqrt(math.fsum(part * part for part in vector))


def right_answer(scenario: Scenario, identifier: str) -> float:
    """Raises `BadInput` if this student's run has no such quantity, and `RunStopped` if it cannot get there."""
    ask = homework_of(scenario).ask
    simulation = Simulation(personalised(scenario, identifier), dust=False)
    simulation.advance_to(ask.time)
    return measured(simulation, ask)


def measured(simulation: Simulation, ask: Question) -> float:
    """The quantity as it is now."""
    names = simulation.names
    for name in filter(None, (ask.body, ask.other)):
        if name not in names:
            raise BadInput(f"{name} has merged with another body by t = {simulation.time:g}")
    if ask.quantity in ORBITAL:
        orbit = simulation.orbit(ask.body, ask.other)
        value = float(getattr(orbit.elements, ask.quantity)) if orbit else math.nan
        if not math.isfinite(value):
            raise BadInput(f"{ask.body} has no {QUESTIONS[ask.quantity]}: it is not on a closed orbit")
        return value
    vectors = simulation.positions if DIMENSIONS[ask.quantity] == "length" else simulation.velocities
    vector = (vectors[names.index(ask.body)] - (vectors[names.index(ask.other)] if ask.other else 0.0)).tolist()
    return _length(vector) if ask.quantity in ("speed", "distance") else vector["xyz".index(ask.quantity[-1])]
