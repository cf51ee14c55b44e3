"""The page. `pyproject.toml` lists the modules that must do without the browser."""
