"""The `perihel` command."""
