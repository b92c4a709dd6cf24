#!/usr/bin/env python3
"""Checks that `escpipe.page` gives what `escpipe extract` writes, for every file of some folders.

Usage: python_pages.py FOLDER...
"""

import json
import subprocess
import sys
from pathlib import Path

import escpipe

FIELDS = [
    *("url", "charset", "title", "text", "main", "markdown", "links", "anchors", "html"),
    *("lang", "canonical", "meta:description", "type", "truncated", "images=html-links:of=img@src"),
]


def check(folder: Path) -> None:
    paths = sorted(path for path in folder.rglob("*") if path.is_file())
    assert paths, f"{folder} has no files"
    command = [sys.executable, "-m", "escpipe", "extract", "--base-url=https://a.example/b/"]
    lines = subprocess.check_output([*command, *(f"-f{field}" for field in FIELDS), *paths])
    for path, line in zip(paths, lines.splitlines(), strict=True):
        expected = json.loads(line)
        page = escpipe.page(path.read_bytes(), FIELDS, url=expected["url"])
        assert list(page.items()) == list(expected.items()), path
    print(f"{folder.name}: escpipe.page equals extract on all {len(paths)} pages")


if __name__ == "__main__":
    for argument in sys.argv[1:]:
        check(Path(argument))
