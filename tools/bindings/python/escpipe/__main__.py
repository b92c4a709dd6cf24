"""Runs the command that comes with the package."""

import os
import sys

from ._command import command_path


def main() -> None:
    os.execv(command_path(), ["escpipe", *sys.argv[1:]])


if __name__ == "__main__":
    main()
