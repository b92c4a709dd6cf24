#!/usr/bin/env python3
"""Times `escpipe extract` from a .warc.gz: against `igzip -dc`, Node.js and Python.

First run `npm install` in tests/peers. Use a Python that has lxml.
"""

import sys
import tempfile
from pathlib import Path

import timing
from archives import ArchiveOfPages

# Enough that start-up and the last block are a small part of the time.
PLAIN_SIZE = 200 * timing.MIB


def main() -> None:
    arguments = timing.argument_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as name:
        pages = ArchiveOfPages(arguments.corpus, PLAIN_SIZE, Path(name, "in.warc.gz"))
        archive = pages.path
        extractors: dict[str, timing.Command] = {
            "-j 1": [arguments.escpipe, "extract", "-j1", archive],
            "Node.js": ["node", timing.ROOT / "tests/peers/extract.js", archive],
            "Python": [sys.executable, Path(__file__).with_name("extract_peer.py"), archive],
        }
        pages.check(extractors)
        inflate: timing.Command = ["igzip", "-dc", archive]
        times = timing.best_times({"igzip -dc": inflate, **extractors}, arguments.rounds)

    for ours, theirs, floor in [
        ("-j 1", "igzip -dc", 0.4),
        ("-j 1", "Node.js", 1),
        ("-j 1", "Python", 1),
    ]:
        title = f"extract {ours} against {theirs}"
        timing.print_ratio(title, pages.size, times[ours], times[theirs], floor)


if __name__ == "__main__":
    main()
