#!/usr/bin/env python3
"""Checks `extract`'s places and counts on real archives, with gzip and zstd as the readers.

Usage: archive_places.py ESCPIPE ARCHIVE...
"""

import gzip
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

FIELDS = ("-fid", "-foffset", "-flength")
ZSTD_DICTIONARY = b"\x5d\x2a\x4d\x18"


def unzstd(stored: bytes, *options: str | Path) -> bytes:
    return subprocess.check_output(["zstd", "-dcf", *options], input=stored)


def unpack(archive: Path, stored: bytes, folder: Path) -> bytes:
    """The plain bytes of `stored`, which is part of `archive`."""
    if archive.suffix != ".zst":
        return gzip.decompress(stored) if archive.suffix == ".gz" else stored
    whole = archive.read_bytes()
    if not whole.startswith(ZSTD_DICTIONARY):
        return unzstd(stored)
    dictionary = folder / "dictionary"
    dictionary.write_bytes(unzstd(whole[8 : 8 + int.from_bytes(whole[4:8], "little")]))
    return unzstd(stored, "-D", dictionary)


def records_in(plain: bytes) -> Iterator[bytes]:
    while plain:
        length = re.search(rb"(?ims)^content-length: *(\d+).*?\n\r?\n", plain)
        assert plain.startswith(b"WARC/") and length, "no record starts here"
        rest = plain[length.end() + int(length[1]) :].lstrip(b"\r\n")
        yield plain[: len(plain) - len(rest)]
        plain = rest


def check(escpipe: str, archive: Path, folder: Path) -> int:
    """Returns how many pages have a place."""
    stored = archive.read_bytes()
    records = list(records_in(unpack(archive, stored, folder)))
    stats = folder / "stats.json"
    command = [escpipe, "extract", str(archive), f"--stats-json={stats}", *FIELDS]
    outputs = {subprocess.check_output([*command, f"-j{threads}"]) for threads in (1, 2, 7)}
    assert len(outputs) == 1, "the lines depend on the threads"
    pages = [json.loads(line) for line in outputs.pop().splitlines()]

    counts = json.loads(stats.read_bytes())
    assert counts["records"]["pages"] == len(pages)
    assert len(pages) + sum(counts["left_out"].values()) == len(records), "records are uncounted"

    placed = [page for page in pages if page["offset"] is not None]
    for page in placed:
        record = unpack(archive, stored[page["offset"] :][: page["length"]], folder)
        assert record in records and page["id"].encode() in record, page
    print(f"{archive.name}: {len(records)} records, {len(pages)} pages, {len(placed)} with a place")
    return len(placed)


def main() -> None:
    escpipe, *archives = sys.argv[1:]
    with tempfile.TemporaryDirectory() as folder:
        if sum(check(escpipe, Path(archive), Path(folder)) for archive in archives) == 0:
            sys.exit("no page has a place")


if __name__ == "__main__":
    main()
