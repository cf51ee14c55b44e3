"""The parts of the "Stability map" instrument, which are imported when it is first used."""
