"""How far a scenario's energy may stray in 400 frames."""

USUAL = 1e-5
# These lessons are there to show a method's error.
LESSONS = {
    "kepler-lab": 2.5e-5,  # the published 2.46282e-5
    "eccentric-pair": 5.4e-2,  # Verlet at pericentre
    "oscillator": 0.15**2 / 4 + 1e-12,  # Verlet keeps p² + (1 − h²/4) q²
    "adaptive-steps": 3.44e-3 + 7 * 1.76e-4,  # the peak at pericentre, and the drift of seven orbits
}
