#!/usr/bin/env python3
"""Times `escpipe extract` from a .warc.gz: against `igzip -dc`, and on two threads against one."""

import gzip
import re
import tempfile
from pathlib import Path

import timing
from archives import response

# Enough that start-up and the last block are a small part of the time.
PLAIN_SIZE = 200 * timing.MIB


def main() -> None:
    arguments = timing.argument_parser(__doc__).parse_args()
    pages = re.split(rb"(?i)(?<=</html>)", (arguments.corpus / "crawl").read_bytes())
    records = [response(*page) for page in enumerate(pages)]
    copies = PLAIN_SIZE // sum(map(len, records)) + 1
    size = copies * sum(map(len, records))
    with tempfile.TemporaryDirectory() as name:
        archive = Path(name, "in.warc.gz")
        archive.write_bytes(b"".join(gzip.compress(record, 6) for record in records) * copies)
        extract = [arguments.escpipe, "extract", archive]
        times = timing.best_times(
            {
                "igzip": ["igzip", "-dc", archive],
                "one": [*extract, "-j1"],
                "two": [*extract, "-j2"],
            },
            arguments.rounds,
        )
    timing.print_ratio("extract against igzip -dc", size, times["one"], times["igzip"], 0.4)
    timing.print_ratio("extract, two threads against one", size, times["two"], times["one"], 1.7)


if __name__ == "__main__":
    main()
