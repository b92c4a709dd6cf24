#!/usr/bin/env python3
"""Times the rewriting of a .warc.gz on one thread, against npm's warcio and entities.

First run `npm install` in tests/peers.
"""

import base64
import gzip
import hashlib
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

import timing

PEER = timing.ROOT / "tests/peers/rewrite.js"
# Enough that Node's start-up is a small part of its time.
COPIES = 4


def digest(data: bytes) -> str:
    return "sha1:" + base64.b32encode(hashlib.sha1(data).digest()).decode()


def response(number: int, page: bytes) -> bytes:
    block = b"HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n"
    block += b"Content-Length: %d\r\n\r\n%s" % (len(page), page)
    head = (
        "WARC/1.1\r\nWARC-Type: response\r\nWARC-Date: 2024-01-01T00:00:00Z\r\n"
        f"WARC-Record-ID: <urn:example:{number}>\r\n"
        f"WARC-Target-URI: https://example.com/{number}\r\n"
        f"WARC-Block-Digest: {digest(block)}\r\nWARC-Payload-Digest: {digest(page)}\r\n"
        "Content-Type: application/http; msgtype=response\r\n"
        f"Content-Length: {len(block)}\r\n\r\n"
    )
    return head.encode() + block + b"\r\n\r\n"


class ArchiveOfPages:
    """Writes a .warc.gz with a member for each of `pages/`, as many times over as a size takes."""

    def __init__(self, corpus: Path, plain_size: int, path: Path) -> None:
        pages = [each.read_bytes() for each in sorted((corpus / "pages").iterdir())]
        self.records = [response(*page) for page in enumerate(pages)]
        self.copies = plain_size // sum(map(len, self.records)) + 1
        self.size = self.copies * sum(map(len, self.records))
        self.path = path
        path.write_bytes(b"".join(gzip.compress(each, 6) for each in self.records) * self.copies)

    def check(self, extractors: Mapping[str, timing.Command]) -> None:
        for title, command in extractors.items():
            if subprocess.check_output(command).count(b"\n") != self.copies * len(self.records):
                sys.exit(f"{title} did not write one line for each page")


def pages_of(crawl: Path) -> list[bytes]:
    """With their non-ASCII text as references, so that nearly every record has to be rewritten."""
    text = crawl.read_text(encoding="utf-8").encode("ascii", "xmlcharrefreplace")
    return re.split(rb"(?i)(?<=</html>)", text)


def main() -> None:
    arguments = timing.argument_parser(__doc__).parse_args()
    records = [response(*page) for page in enumerate(pages_of(arguments.corpus / "crawl"))]
    with tempfile.TemporaryDirectory() as name:
        archive, ours, theirs = (Path(name, f"{n}.warc.gz") for n in ("in", "ours", "theirs"))
        archive.write_bytes(b"".join(gzip.compress(record, 6) for record in records) * COPIES)
        job = ["-j1", "-F", "warc", "html-decode:markup"]
        times = timing.best_times(
            {
                "escpipe": [arguments.escpipe, *job, archive, "-o", ours],
                "warcio": ["node", PEER, archive, theirs],
            },
            arguments.rounds,
        )
        size = COPIES * sum(map(len, records))
        timing.print_ratio("WARC against warcio", size, times["escpipe"], times["warcio"], 3)
        print(f"size of the output: {ours.stat().st_size / theirs.stat().st_size:.2f} times")


if __name__ == "__main__":
    main()
