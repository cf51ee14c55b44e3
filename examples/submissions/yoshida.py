"""Yoshida's fourth-order method: three leapfrog steps, the middle one backwards."""

OUTER = 1 / (2 - 2 ** (1 / 3))


def step(x, v, h, acceleration):
    for weight in (OUTER, 1 - 2 * OUTER, OUTER):
        x = x + weight * h / 2 * v
        v = v + weight * h * acceleration(x)
        x = x + weight * h / 2 * v
    return x, v
