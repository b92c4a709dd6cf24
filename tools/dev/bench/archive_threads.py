#!/usr/bin/env python3
"""Times threads on one .warc.gz, against `igzip -dc`, and estimates how far they would scale."""

import gzip
import subprocess
import sys
import tempfile
from pathlib import Path

import timing
from archives import response

# Enough that start-up and the last block are a small part of the time.
PLAIN_SIZE = 500 * timing.MIB


def print_estimate(serial_seconds: float, all_seconds: float) -> None:
    share = serial_seconds / all_seconds
    gains = ", ".join(f"{1 / (share + (1 - share) / n):.1f} on {n}" for n in (2, 4, 8, 16, 32))
    print(f"serial share of extract: {share:.1%}; by Amdahl's law, times one thread: {gains}")


def main() -> None:
    arguments = timing.argument_parser(__doc__).parse_args()
    pages = [path.read_bytes() for path in sorted((arguments.corpus / "pages").iterdir())]
    records = [response(*page) for page in enumerate(pages)]
    with tempfile.TemporaryDirectory() as folder:
        plain = timing.repeat_to_size(b"".join(records), PLAIN_SIZE, Path(folder, "in.warc"))
        size = plain.stat().st_size
        copies = size // sum(map(len, records))
        archive = Path(folder, "in.warc.gz")
        archive.write_bytes(b"".join(gzip.compress(record, 6) for record in records) * copies)

        def extract(options: str, path: Path = archive) -> timing.Command:
            return [arguments.escpipe, "extract", *options.split(), path]

        jobs = {each: extract(each) for each in ("-j1", "-j2", "-f id -j2", "-f url -f main -j1")}
        for options, command in jobs.items():
            if subprocess.check_output(command).count(b"\n") != copies * len(pages):
                sys.exit(f"extract {options} did not write one line for each page")
        others: dict[str, timing.Command] = {
            "igzip -dc": ["igzip", "-dc", archive],
            # One thread at a time reads the file, copies its plain bytes and cuts them into
            # records. With a status that no record has, a plain archive costs little but the
            # last two.
            "reading": ["cat", archive],
            "cutting": extract("-j1 --status 599", plain),
        }
        times = timing.best_times(jobs | others, arguments.rounds)

    for ours, theirs, floor in [
        ("-j2", "-j1", 1.75),
        ("-f id -j2", "igzip -dc", 1.4),
        ("-f url -f main -j1", "igzip -dc", 0.35),
    ]:
        title = f"extract {ours} against {theirs}"
        timing.print_ratio(title, size, times[ours], times[theirs], floor)
    print_estimate(times["reading"] + times["cutting"], times["-j1"])


if __name__ == "__main__":
    main()
