#!/usr/bin/env python3
"""Checks `-F xml` on real feeds: check_feeds.py ESCPIPE CORPUS

CORPUS is a folder or a tar file, with a folder for each charset. For each document that Python's
parser accepts, the output must parse too and differ only in the selected values, which must be
what `html-decode` makes of them as JSON strings.
"""

import json
import re
import subprocess
import sys
import tarfile
from collections.abc import Iterator
from pathlib import Path
from xml.parsers import expat

SELECTED = "title", "description", "content", "summary", "content:encoded", "@href"
PIPELINE = "html-decode"
# Where the Encoding Standard's charset is not Python's of that name.
CODECS = {"shift_jis": "cp932", "euc-kr": "cp949", "gbk": "gb18030", "windows-874": "cp874"}
# Python's decoders differ from the standard's in a few characters.
NON_ASCII = re.compile(r"[^\x00-\x7f]")
# What `html-decode` would write and XML forbids stays encoded.
KEEP = "".join(f"%{byte:02X}" for byte in range(1, 0x20) if chr(byte) not in "\t\n\r")

Event = tuple[str, str, str]


def documents(corpus: Path) -> Iterator[tuple[Path, bytes]]:
    if corpus.is_dir():
        yield from ((path, path.read_bytes()) for path in sorted(corpus.rglob("*.*")))
        return
    with tarfile.open(corpus) as archive:
        for member in archive:
            if member.isfile() and (file := archive.extractfile(member)):
                yield Path(member.name), file.read()


def events_of(document: str | bytes) -> list[Event]:
    """Each piece of the document as its kind, the name of its field, and its text."""
    events: list[Event] = []
    path: list[str] = []

    def start(name: str, attributes: dict[str, str]) -> None:
        path.append(name)
        events.append(("start", "", name))
        events.extend(("value", "@" + key, value) for key, value in attributes.items())

    def text(data: str) -> None:
        if events[-1][:2] == ("value", path[-1]):
            data = events.pop()[2] + data
        events.append(("value", path[-1], data))

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: events.append(("end", "", path.pop()))
    parser.CharacterDataHandler = text
    parser.StartCdataSectionHandler = lambda: events.append(("cdata", "", ""))
    parser.EndCdataSectionHandler = lambda: events.append(("cdata end", "", ""))
    parser.CommentHandler = lambda data: events.append(("comment", "", data))
    parser.Parse(document, True)
    return events


def read_in_python(data: bytes, charset: str) -> list[Event]:
    try:
        return events_of(data)
    except (ValueError, LookupError):
        # The document declares a charset that Expat cannot read by itself.
        return events_of(data.decode(CODECS.get(charset, charset)))


def run(escpipe: str, data: bytes, *args: str) -> bytes:
    return subprocess.run([escpipe, *args], input=data, stdout=subprocess.PIPE, check=True).stdout


def decoded(escpipe: str, events: list[Event]) -> list[Event]:
    texts = json.dumps([text for _, _, text in events]).encode()
    results = json.loads(run(escpipe, texts, "-F", "jsonl", f"{PIPELINE}:keep={KEEP}"))
    return [
        (kind, field, result if field in SELECTED else text)
        for (kind, field, text), result in zip(events, results, strict=True)
    ]


def outline(events: list[Event]) -> list[Event]:
    return [(kind, field, NON_ASCII.sub("", text)) for kind, field, text in events]


def is_right(escpipe: str, data: bytes, original: list[Event]) -> bool:
    converted = events_of(run(escpipe, data, "to-utf8"))
    fields = [f"--field={field}" for field in SELECTED]
    result = subprocess.run(
        [escpipe, "-F", "xml", *fields, PIPELINE], input=data, capture_output=True
    )
    return (
        result.returncode == 0
        and outline(converted) == outline(original)
        and events_of(result.stdout) == decoded(escpipe, converted)
    )


def main() -> int:
    escpipe, corpus = sys.argv[1:]
    right = wrong = 0
    for path, data in documents(Path(corpus)):
        try:
            original = read_in_python(data, path.parent.name)
        except (expat.ExpatError, UnicodeDecodeError):
            continue
        if is_right(escpipe, data, original):
            right += 1
        else:
            wrong += 1
            print(f"wrong: {path}")
    print(f"{right} feeds right, {wrong} wrong")
    return 1 if wrong or not right else 0


if __name__ == "__main__":
    sys.exit(main())
