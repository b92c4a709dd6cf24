#!/usr/bin/env python3
"""Times the record formats against jq, Python, the plain command, and themselves on two threads.

Also measures the memory that documents of 1 GiB take. With --baseline, another build of the command
is timed on the formats that both have.
"""

import html
import itertools
import json
import re
import subprocess
import tempfile
from argparse import Namespace
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from timing import MIB, Command, argument_parser, best_times, print_ratio, repeat_to_size

# jq has no HTML decoder, so it is given the least that still rewrites the field.
JQ_REWRITE = '.text += " "'
PAGE_END = re.compile(r"(?<=</html>)", re.IGNORECASE)
PARAGRAPH = re.compile(r"<p>.{80,2000}?</p>", re.DOTALL)
# As Stack Exchange's dumps spell an attribute.
XML_ESCAPES = {0x26: "&amp;", 0x3C: "&lt;", 0x3E: "&gt;", 0x22: "&quot;", 10: "&#xA;", 13: "&#xD;"}
XML_FORBIDDEN = dict.fromkeys([*range(9), 11, 12, *range(14, 32), 0xFFFE, 0xFFFF])
MOST_MEMORY = 64 * MIB


def read_crawl(corpus: Path) -> str:
    return (corpus / "crawl").read_text(encoding="utf-8", errors="replace")


def as_jsonl(corpus: Path) -> bytes:
    """One record for each page."""
    records = (
        {"id": number, "url": f"https://example.org/?page={number}&amp;view=full", "text": page}
        for number, page in enumerate(PAGE_END.split(read_crawl(corpus)))
    )
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records).encode()


def posts(corpus: Path) -> Iterator[str]:
    """Bodies of three real paragraphs each."""
    paragraphs = iter(PARAGRAPH.findall(read_crawl(corpus)))
    while body := "\n\n".join(itertools.islice(paragraphs, 3)):
        yield body


def as_xml_rows(corpus: Path) -> bytes:
    """Rows like those of Stack Exchange's Posts.xml."""
    return "".join(
        f'  <row Id="{number}" PostTypeId="2" ParentId="{number // 3}" '
        f'CreationDate="2014-05-13T23:58:30.457" Score="{number % 20}" '
        f'Body="{body.translate(XML_FORBIDDEN | XML_ESCAPES)}" OwnerUserId="{number % 999}" '
        'LastActivityDate="2014-05-14T00:36:31.077" CommentCount="1" '
        'ContentLicense="CC BY-SA 3.0" />\n'
        for number, body in enumerate(posts(corpus))
    ).encode()


def enclosed(start: bytes, rows: bytes, end: bytes, size: int) -> list[bytes]:
    return [start, *[rows] * -(-size // len(rows)), end]


def time_jsonl(args: Namespace, scratch: Path) -> None:
    data = as_jsonl(args.corpus)
    decode: list[str | Path] = [args.escpipe, "-F", "jsonl", "-f", ".text", "html-decode"]

    small = repeat_to_size(data, 64 * MIB, scratch)
    times = best_times(
        {"escpipe": [*decode, "-j", "1", small], "jq": ["jq", "-c", JQ_REWRITE, small]}, args.rounds
    )
    print_ratio("JSONL, against jq", small.stat().st_size, times["escpipe"], times["jq"], 10)

    large = repeat_to_size(data, 500 * MIB, scratch)
    times = best_times({threads: [*decode, "-j", threads, large] for threads in "12"}, args.rounds)
    print_ratio("JSONL, -j 2 against -j 1", large.stat().st_size, times["2"], times["1"], 1.6)


def time_lines(args: Namespace, scratch: Path) -> None:
    urls = repeat_to_size((args.corpus / "urls").read_bytes(), 500 * MIB, scratch)
    plain: list[str | Path] = [args.escpipe, "-j", "1", "url-decode", urls]
    times = best_times({"lines": [*plain, "-l"], "plain": plain}, args.rounds)
    print_ratio(
        "urls, -l against a stream", urls.stat().st_size, times["lines"], times["plain"], 0.5
    )


def time_xml(args: Namespace, scratch: Path) -> None:
    """Python only reads and unescapes, while the command also writes the document again."""

    def in_python() -> None:
        for _, row in ElementTree.iterparse(scratch):
            html.unescape(row.get("Body", ""))
            row.clear()

    rows = as_xml_rows(args.corpus)
    size = scratch.write_bytes(b"".join(enclosed(b"<posts>\n", rows, b"</posts>\n", 64 * MIB)))
    ours: Command = [
        args.escpipe,
        "-j",
        "1",
        "-F",
        "xml",
        "-f",
        "row/@Body",
        "html-decode",
        scratch,
    ]
    times = best_times({"escpipe": ours, "python": in_python}, args.rounds)
    print_ratio("XML, against Python", size, times["escpipe"], times["python"], 10)


def peak_memory(command: Command, pieces: list[bytes]) -> int:
    """Read just before the input ends, as a child's own count starts at its parent's size."""
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.DEVNULL) as process:
        assert process.stdin
        process.stdin.writelines(pieces)
        status = Path(f"/proc/{process.pid}/status").read_text(encoding="utf-8")
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


def measure_memory(args: Namespace, _: Path) -> None:
    elements = "".join(json.dumps({"body": body}, indent=1) + ",\n" for body in posts(args.corpus))
    for name, field, start, rows, end in (
        ("xml", "row/@Body", b"<posts>\n", as_xml_rows(args.corpus), b"</posts>\n"),
        ("json", ".[].body", b"[\n", elements.encode(), b"{}]\n"),
    ):
        command: Command = [args.escpipe, "-F", name, "-f", field, "html-decode"]
        peak = peak_memory(command, enclosed(start, rows, end, 1024 * MIB))
        verdict = "met" if peak < MOST_MEMORY else "MISSED"
        print(f"1 GiB of {name}: {peak / MIB:.1f} MiB; ceiling {MOST_MEMORY // MIB} {verdict}")


def time_baseline(args: Namespace, scratch: Path) -> None:
    if not args.baseline:
        return
    urls = re.sub(rb'["\\\t ]', b"", (args.corpus / "urls").read_bytes()).splitlines()

    def rows(pattern: bytes) -> bytes:
        return b"".join(pattern % url for url in urls)

    request = b'192.0.2.1 - - [17/May/2015:10:05:03 +0000] "GET %s HTTP/1.1" 200 7 "-" "curl"\n'
    for title, data, options in (
        ("lines", rows(b"%s\n"), "-l url-decode"),
        ("lines, all changed", rows(b"%s\n"), "-l url-encode"),
        ("tsv", rows(b"17\t%s\tnote\n"), "-F tsv -f 2 url-decode"),
        ("csv", rows(b'17,"%s",note\n'), "-F csv -f 2 url-decode"),
        ("log", rows(request), "-F log -f 5 url-decode"),
        ("cdxj", rows(b'org,example)/ 2024 {"url": "%s", "n": 1}\n'), "-F cdxj -f url url-decode"),
        ("jsonl", as_jsonl(args.corpus), "-F jsonl -f text html-decode"),
    ):
        size = repeat_to_size(data, 100 * MIB, scratch).stat().st_size
        rest = ["-j", "1", *options.split(), scratch]
        builds = {"ours": [args.escpipe, *rest], "baseline": [args.baseline, *rest]}
        times = best_times(builds, args.rounds)
        print_ratio(f"{title}, against the baseline", size, times["ours"], times["baseline"], 1)


BENCHMARKS = {
    "jsonl": time_jsonl,
    "lines": time_lines,
    "xml": time_xml,
    "memory": measure_memory,
    "baseline": time_baseline,
}


def main() -> None:
    parser = argument_parser(__doc__)
    parser.add_argument("--baseline", type=Path, help="another build of the command")
    parser.add_argument("--only", choices=BENCHMARKS, action="append")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        for name in args.only or BENCHMARKS:
            BENCHMARKS[name](args, Path(folder) / "input")


if __name__ == "__main__":
    main()
