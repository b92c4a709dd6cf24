#!/usr/bin/env python3
"""Times the rewriting of a .warc.gz on one thread, against npm's warcio and entities.

First run `npm install` in tests/peers.
"""

import base64
import gzip
import hashlib
import re
import tempfile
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
