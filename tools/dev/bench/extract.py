#!/usr/bin/env python3
"""Times `escpipe extract` from a .warc.gz: against `igzip -dc`, Node.js and Python.

First run `npm install` in tests/peers. Use a Python that has lxml.
"""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path

import timing
from archives import response

# Enough that start-up and the last block are a small part of the time.
PLAIN_SIZE = 200 * timing.MIB


def main() -> None:
    arguments = timing.argument_parser(__doc__).parse_args()
    pages = [path.read_bytes() for path in sorted((arguments.corpus / "pages").iterdir())]
    records = [response(*page) for page in enumerate(pages)]
    copies = PLAIN_SIZE // sum(map(len, records)) + 1
    with tempfile.TemporaryDirectory() as name:
        archive = Path(name, "in.warc.gz")
        archive.write_bytes(b"".join(gzip.compress(record, 6) for record in records) * copies)
        extractors: dict[str, timing.Command] = {
            "-j 1": [arguments.escpipe, "extract", "-j1", archive],
            "Node.js": ["node", timing.ROOT / "tests/peers/extract.js", archive],
            "Python": [sys.executable, Path(__file__).with_name("extract_peer.py"), archive],
        }
        for title, command in extractors.items():
            if subprocess.check_output(command).count(b"\n") != copies * len(pages):
                sys.exit(f"{title} did not write one line for each page")
        inflate: timing.Command = ["igzip", "-dc", archive]
        times = timing.best_times({"igzip -dc": inflate, **extractors}, arguments.rounds)

    size = copies * sum(map(len, records))
    for ours, theirs, floor in [
        ("-j 1", "igzip -dc", 0.4),
        ("-j 1", "Node.js", 1),
        ("-j 1", "Python", 1),
    ]:
        title = f"extract {ours} against {theirs}"
        timing.print_ratio(title, size, times[ours], times[theirs], floor)


if __name__ == "__main__":
    main()
