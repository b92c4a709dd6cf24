import os


def command_path() -> str:
    """A wheel has the command in the package, and an installed tree has a link to it there."""
    return os.path.join(os.path.dirname(__file__), "bin", "escpipe")
