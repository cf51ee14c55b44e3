"""What the integrator laboratory shows, worked out without the browser."""
