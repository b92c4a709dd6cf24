#!/usr/bin/env python3
"""The whole command: its speed beside cat and igzip, its threads, and its memory."""

import gzip
import os
import shlex
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from timing import MIB, Command, argument_parser, best_times, print_ratio, repeat_to_size

SIZE = 500 * MIB
GIB = 1024 * MIB


def race(title: str, size: int, ours: Command, theirs: Command, floor: float, rounds: int) -> None:
    os.sync()
    times = best_times({"ours": ours, "theirs": theirs}, rounds)
    print_ratio(title, size, times["ours"], times["theirs"], floor)


def speed(escpipe: Path, corpus: Path, folder: Path, rounds: int) -> None:
    decode: Command = [escpipe, "html-decode | url-decode"]
    crawl = repeat_to_size((corpus / "crawl").read_bytes(), SIZE, folder / "text")
    size = crawl.stat().st_size
    race("crawl, against cat", size, [*decode, crawl], ["cat", crawl], 0.6, rounds)

    packed = folder / "text.gz"
    subprocess.run(["igzip", "-k", crawl, "-o", packed], check=True)
    race("crawl.gz, against igzip", size, [*decode, packed], ["igzip", "-dc", packed], 0.9, rounds)

    named = repeat_to_size((corpus / "named").read_bytes(), SIZE, folder / "text")
    recode: Command = [escpipe, "html-decode | html-encode", named]
    size = named.stat().st_size
    race("named, -j 2 against -j 1", size, [*recode, "-j2"], [*recode, "-j1"], 1.6, rounds)


def footprint(title: str, feeder: Command, ours: Command, piece: bytes, size: int) -> None:
    """Checks that the output is `size` bytes of `piece` over and over; prints time and memory."""
    start = time.perf_counter()
    script = f"{shlex.join(map(str, feeder))} | time -f %M {shlex.join(map(str, ours))}"
    pipes = subprocess.PIPE
    with subprocess.Popen(["sh", "-c", script], stdout=pipes, stderr=pipes) as process:
        assert process.stdout and process.stderr
        while chunk := process.stdout.read(len(piece)):
            size -= len(chunk)
            if chunk != piece:
                sys.exit(f"{title}: wrong output")
        report = process.stderr.read().decode()
    if process.returncode or size:
        sys.exit(f"{title}: {size} bytes are missing\n{report}")
    print(f"{title}: {int(report) / 1024:.1f} MiB resident, {time.perf_counter() - start:.2f} s")


def memory(escpipe: Path, folder: Path) -> None:
    decode: Command = [escpipe, "url-decode | html-decode"]
    count = MIB // 32
    lines = folder / "lines"
    lines.write_bytes(b"%26lt;p%3E caf&eacute; au lait.\n" * count * 16)
    piece = "<p> café au lait.\n".encode() * count
    footprint("5 GiB from a pipe", ["cat", *[lines] * 320], decode, piece, 5 * 1024 * len(piece))

    member = gzip.compress(bytes(32 * MIB))
    for gibibytes in (2, 20):
        bomb = folder / "zeros.gz"
        bomb.write_bytes(member * 32 * gibibytes)
        title = f"{gibibytes} GiB of zeros from gzip"
        footprint(title, ["cat", bomb], decode, bytes(MIB), gibibytes * GIB)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--only", choices=["speed", "memory"])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if options.only != "memory":
            speed(options.escpipe, options.corpus, Path(folder), options.rounds)
        if options.only != "speed":
            memory(options.escpipe, Path(folder))


if __name__ == "__main__":
    main()
