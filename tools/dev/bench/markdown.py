#!/usr/bin/env python3
"""html-markdown beside html-text and npm's turndown.

One thread, in memory, one call for each page.
"""

import argparse
import subprocess
from pathlib import Path

from pages import escpipe_lap
from timing import ROOT, print_ratio


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of pages in UTF-8")
    parser.add_argument("--library", type=Path, default=ROOT / "build/lib/libescpipe.so")
    parser.add_argument("--earlier", type=Path, help="a libescpipe.so to take html-text from")
    parser.add_argument("--rounds", type=int, default=30, help="runs of each; the best counts")
    arguments = parser.parse_args()

    paths = sorted(arguments.pages.iterdir())
    pages = [path.read_bytes() for path in paths]
    laps = [
        escpipe_lap(arguments.library, "html-markdown", pages),
        escpipe_lap(arguments.earlier or arguments.library, "html-text", pages),
    ]
    rounds = [[lap() for lap in laps] for _ in range(arguments.rounds)]
    markdown, text = (min(times) for times in zip(*rounds, strict=True))
    size = sum(map(len, pages))
    print_ratio("html-markdown against html-text", size, markdown, text, 0.4)

    # One run is long enough to be steady.
    turndown = float(subprocess.check_output(["node", ROOT / "tests/peers/turndown.js", *paths]))
    print_ratio("html-markdown against turndown", size, markdown, turndown, 1)


if __name__ == "__main__":
    main()
