#!/usr/bin/env python3
"""Times the record formats against jq, the plain command, and themselves on two threads."""

import json
import re
import tempfile
from pathlib import Path

from timing import MIB, argument_parser, best_times, print_ratio, repeat_to_size

# jq has no HTML decoder, so it is given the least that still rewrites the field.
JQ_REWRITE = '.text += " "'
PAGE_END = re.compile(r"(?<=</html>)", re.IGNORECASE)


def as_jsonl(crawl: Path) -> bytes:
    """One record for each page."""
    pages = PAGE_END.split(crawl.read_text(encoding="utf-8", errors="replace"))
    records = (
        {"id": number, "url": f"https://example.org/?page={number}&amp;view=full", "text": page}
        for number, page in enumerate(pages)
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def time_jsonl(escpipe: Path, corpus: Path, scratch: Path, rounds: int) -> None:
    data = as_jsonl(corpus / "crawl")
    decode: list[str | Path] = [escpipe, "-F", "jsonl", "-f", ".text", "html-decode"]

    small = repeat_to_size(data, 64 * MIB, scratch)
    times = best_times(
        {"escpipe": [*decode, "-j", "1", small], "jq": ["jq", "-c", JQ_REWRITE, small]}, rounds
    )
    print_ratio("JSONL, against jq", small.stat().st_size, times["escpipe"], times["jq"], 10)

    large = repeat_to_size(data, 500 * MIB, scratch)
    times = best_times({threads: [*decode, "-j", threads, large] for threads in "12"}, rounds)
    print_ratio("JSONL, -j 2 against -j 1", large.stat().st_size, times["2"], times["1"], 1.6)


def time_lines(escpipe: Path, corpus: Path, scratch: Path, rounds: int) -> None:
    urls = repeat_to_size((corpus / "urls").read_bytes(), 500 * MIB, scratch)
    plain: list[str | Path] = [escpipe, "-j", "1", "url-decode", urls]
    times = best_times({"lines": [*plain, "-l"], "plain": plain}, rounds)
    print_ratio(
        "urls, -l against a stream", urls.stat().st_size, times["lines"], times["plain"], 0.5
    )


def main() -> None:
    args = argument_parser(__doc__).parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for benchmark in time_jsonl, time_lines:
            benchmark(args.escpipe, args.corpus, Path(folder) / "input", args.rounds)


if __name__ == "__main__":
    main()
