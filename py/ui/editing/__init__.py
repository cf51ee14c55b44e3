"""The editor's logic, which needs no browser."""
