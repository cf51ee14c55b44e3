class BuildError(Exception):
    """The site cannot be built or served. The message is written for the user."""
