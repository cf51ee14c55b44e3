"""Leapfrog that hands back the first body alone."""


def step(x, v, h, acceleration):
    x = x + h / 2 * v
    v = v + h * acceleration(x)
    x = x + h / 2 * v
    return x[0], v[0]
