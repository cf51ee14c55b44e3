"""The instruments of the integrator laboratory."""
