"""Leapfrog, with gravity that pushes."""


def step(x, v, h, acceleration):
    x = x + h / 2 * v
    v = v - h * acceleration(x)
    return x + h / 2 * v, v
