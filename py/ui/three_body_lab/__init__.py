"""The instruments of the three-body laboratory."""
