"""Measurements on a simulation. None of them changes it."""
