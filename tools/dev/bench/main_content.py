#!/usr/bin/env python3
"""html-text:main beside trafilatura.

One thread, in memory, one call for each page, in the processor's time.
"""

import argparse
import time
from pathlib import Path

from pages import escpipe_lap
from timing import ROOT, best_times, print_ratio
from trafilatura import extract


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of pages in UTF-8")
    parser.add_argument("--library", type=Path, default=ROOT / "build/lib/libescpipe.so")
    parser.add_argument("--rounds", type=int, default=5, help="runs of each; the best counts")
    arguments = parser.parse_args()

    pages = [path.read_bytes() for path in sorted(arguments.pages.iterdir())]
    texts = [page.decode() for page in pages]
    contenders = {
        "escpipe": escpipe_lap(arguments.library, "html-text:main", pages),
        "trafilatura": lambda: [extract(text) for text in texts],
    }
    best = best_times(contenders, arguments.rounds, time.thread_time)
    size = sum(map(len, pages))
    print_ratio(
        "html-text:main against trafilatura", size, best["escpipe"], best["trafilatura"], 100
    )


if __name__ == "__main__":
    main()
