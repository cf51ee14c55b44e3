"""Calm systems of any size, as the text of a scenario file."""

import random

STEP = 1e-3


def planets(bodies: int, grains: int = 0, radius: float = 0.0, **settings: str | float | bool) -> str:
    """A unit mass, and light planets on nearly circular orbits that do not cross. Dust takes every step."""
    draw = random.Random(bodies)
    lines = ["format = 1", 'units = "nbody"', f"pace = {STEP}"]
    lines += [
        f"{key} = {str(value).lower() if isinstance(value, bool) else repr(value)}" for key, value in settings.items()
    ]
    lines += ["[[body]]", "mass = 1", "position = [0, 0, 0]", "velocity = [0, 0, 0]", f"radius = {radius}"]
    for k in range(1, bodies):
        angles = ", ".join(f"{name} = {draw.uniform(0, 360)}" for name in ("node", "mean_anomaly"))
        orbit = f'around = "Body 1", a = {1 + 0.25 * k}, e = 0.01, i = {draw.uniform(0, 5)}, {angles}'
        lines += ["[[body]]", "mass = 1e-9", f"radius = {radius / 10}", f"orbit = {{ {orbit} }}"]
    if grains:
        lines += ["[[dust]]", f"count = {grains}", "inner = 1.1", "outer = 4", "i = 5"]
    return "\n".join(lines)
