"""Meant to be Yoshida's method, but every substep opens with the force from the start of the step."""

OUTER = 1 / (2 - 2 ** (1 / 3))


def step(x, v, h, acceleration):
    a = acceleration(x)
    for weight in (OUTER, 1 - 2 * OUTER, OUTER):
        v = v + weight * h / 2 * a
        x = x + weight * h * v
        v = v + weight * h / 2 * acceleration(x)
    return x, v
