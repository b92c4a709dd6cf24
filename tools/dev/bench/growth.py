#!/usr/bin/env python3
"""Inputs made to be costly, at one and ten times a size: time and memory must keep in step."""

import argparse
import gzip
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import MIB, ROOT

# Writes an input of that many times the size into the working directory, and gives the arguments.
Case = Callable[[int], list[str]]

LONG = 60 * MIB
MAX_RECORD = 64 * MIB
# Tenfold, with room for noise. Quadratic would be a hundredfold.
MOST_SLOWDOWN = 25
# `time` counts in hundredths, so less than this is too coarse to divide by.
LEAST_SECONDS = 0.05


def memory_bound(threads: int, result_size: int) -> int:
    """What docs/dumps.md promises, where the longest record becomes `result_size` bytes."""
    return 64 * MIB * threads + 6 * MAX_RECORD + result_size


def write(name: str, data: bytes) -> str:
    Path(name).write_bytes(data)
    return name


def response(page: bytes, headers: bytes = b"") -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=windows-1252\r\n"
    block += b"Content-Encoding: gzip\r\n\r\n" + gzip.compress(page, 1)
    head = b"WARC/1.1\r\nWARC-Type: response\r\nContent-Type: application/http\r\n" + headers
    return head + b"Content-Length: %d\r\n\r\n%b\r\n\r\n" % (len(block), block)


def repeated_digests(times: int) -> list[str]:
    digests = b"WARC-Payload-Digest: sha1:%b\r\n" % (b"A" * 32) * 1000 * times
    record = response(b"%41" + b"a" * MIB * times, digests)
    return ["url-decode", "-F", "warc", write("digests", record)]


def many_arguments(times: int) -> list[str]:
    return ["url-decode", *[write("a", b"")] * 10_000 * times]


def columns_of_one_name(times: int) -> list[str]:
    rows = (b",".join([cell] * 100_000 * times) + b"\n" for cell in (b"a", b"%41"))
    return ["url-decode", "-F", "csv", "-f", "a", write("columns", b"".join(rows))]


def long_records(record: bytes, *args: str) -> Case:
    return lambda times: [*args, write("long", gzip.compress(record, 1) * times)]


def long_records_side_by_side(times: int) -> list[str]:
    line = gzip.compress(b"<" * LONG + b"\n", 1)
    return ["html-encode", "-l", "-O", "out", *(write(f"{n}.gz", line) for n in range(times))]


def page_of_metas(times: int) -> list[str]:
    meta = b"<meta charset=l1>"
    record = response(b"\xe9&lt;" + meta * (LONG // len(meta)))
    return ["html-decode", "-F", "warc", write("metas", record * times)]


def main_content_of(piece: bytes) -> Case:
    count = 10_000_000 // len(piece)
    return lambda times: ["html-text:main", write("page", piece * count * times)]


def cases(threads: int) -> dict[str, tuple[Case, int]]:
    """Each with the memory that it may take."""
    json_line = b'{"a":"%b"}\n' % (b" " * LONG)
    bound = partial(memory_bound, threads)
    return {
        "digests": (repeated_digests, bound(0)),
        "arguments": (many_arguments, bound(0)),
        "columns": (columns_of_one_name, bound(0)),
        "jsonl": (long_records(json_line, "url-encode", "-F", "jsonl"), bound(3 * LONG)),
        "lines": (long_records(b'"' * LONG + b"\n", "html-encode", "-l"), bound(6 * LONG)),
        "files": (long_records_side_by_side, bound(4 * LONG)),
        "metas": (page_of_metas, bound(LONG)),
        "main-nested": (main_content_of(b"<div class=box>word"), 64 * MIB),
        "main-paragraphs": (main_content_of(b"<p>A few words.</p>"), 64 * MIB),
        "main-text": (main_content_of(b"words without end "), 64 * MIB),
    }


def seconds_and_peak(command: list[str]) -> tuple[float, int]:
    """The seconds are the processor's, which other work on the machine hardly changes."""
    timed = ["time", "-f%U %S %M", "-ousage", *command]
    subprocess.run(timed, stdout=subprocess.DEVNULL, check=True)
    user, system, kibibytes = Path("usage").read_text().split()
    return max(float(user) + float(system), LEAST_SECONDS), int(kibibytes) * 1024


def measure(name: str, case: Case, command: list[str], bound: int) -> bool:
    (once, small), (tenfold, large) = (seconds_and_peak(command + case(n)) for n in (1, 10))
    met = tenfold / once <= MOST_SLOWDOWN and max(small, large) <= bound
    print(
        f"{name}: {once:.2f} s, then {tenfold / once:.1f} times that; {small // MIB} and "
        f"{large // MIB} MiB of at most {bound // MIB}; {'met' if met else 'MISSED'}",
        flush=True,
    )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", nargs="*", help="the cases to run; all by default")
    parser.add_argument("--escpipe", type=Path, default=ROOT / "build/bin/escpipe")
    parser.add_argument("--threads", type=int, default=8)
    options = parser.parse_args()
    command = [str(options.escpipe.resolve()), f"-j{options.threads}"]
    chosen = cases(options.threads)
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        results = [
            measure(name, case, command, bound)
            for name, (case, bound) in chosen.items()
            if name in (options.names or chosen)
        ]
    sys.exit(0 if results and all(results) else 1)


if __name__ == "__main__":
    main()
