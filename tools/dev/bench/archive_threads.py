#!/usr/bin/env python3
"""Times threads on one .warc.gz, against `igzip -dc`, and estimates how far they would scale."""

import os
import tempfile
from pathlib import Path

import timing
from archives import ArchiveOfPages

# Enough that start-up and the last block are a small part of the time.
PLAIN_SIZE = 500 * timing.MIB


def print_estimate(serial_seconds: float, all_seconds: float) -> None:
    share = serial_seconds / all_seconds
    gains = ", ".join(f"{1 / (share + (1 - share) / n):.1f} on {n}" for n in (2, 4, 8, 16, 32))
    print(f"serial share of extract: {share:.1%}; by Amdahl's law, times one thread: {gains}")


def main() -> None:
    arguments = timing.argument_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        pages = ArchiveOfPages(arguments.corpus, PLAIN_SIZE, Path(folder, "in.warc.gz"))
        archive = pages.path
        plain = timing.repeat_to_size(b"".join(pages.records), pages.size, Path(folder, "in.warc"))

        def extract(options: str, path: Path = archive) -> timing.Command:
            return [arguments.escpipe, "extract", *options.split(), path]

        jobs = {each: extract(each) for each in ("-j1", "-j2", "-f id -j2", "-f url -f main -j1")}
        pages.check(jobs)
        others: dict[str, timing.Command] = {
            "igzip -dc": ["igzip", "-dc", archive],
            # Two cores that share a host with others may not be worth two.
            "two at once": ["sh", "-c", '"$@" & "$@" && wait $!', "sh", *extract("-j1")],
            # One thread at a time reads the file, copies its plain bytes and cuts them into
            # records. With a status that no record has, a plain archive costs little but the
            # last two.
            "reading": ["cat", archive],
            "cutting": extract("-j1 --status 599", plain),
        }
        os.sync()
        times = timing.best_times(jobs | others, arguments.rounds)

    for ours, theirs, floor in [
        ("-j2", "-j1", 1.75),
        ("-f id -j2", "igzip -dc", 1.4),
        ("-f url -f main -j1", "igzip -dc", 0.35),
    ]:
        title = f"extract {ours} against {theirs}"
        timing.print_ratio(title, pages.size, times[ours], times[theirs], floor)
    print(f"two processes of -j1 at once: {2 * times['-j1'] / times['two at once']:.2f} times one")
    print_estimate(times["reading"] + times["cutting"], times["-j1"])


if __name__ == "__main__":
    main()
