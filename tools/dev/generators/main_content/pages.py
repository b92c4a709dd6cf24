"""The labelled pages, and the blocks of each that are trained on."""

import hashlib
import json
import lzma
import re
import subprocess
import zlib
from dataclasses import dataclass
from html import unescape
from pathlib import Path
from urllib.parse import urlsplit

import labels
import numpy as np
from bridge import BUILD, Model

SETS = ("wcxb", "mixed", "snippets")
# A block of less weight is trained on only by chance, and then weighs this.
LEAST_WEIGHT = 0.012


@dataclass
class Page:
    set: str
    id: str
    site: str
    html: bytes
    blocks: int = 0
    # The blocks that are trained on, with their labels and weights.
    rows: np.ndarray = None
    labels: np.ndarray = None
    weights: np.ndarray = None
    # A copy that is only for training.
    is_copy: bool = False

    def fold(self, folds: int, salt: str) -> int:
        return hashlib.sha256((salt + self.site).encode()).digest()[0] % folds


def site_of(url: str) -> str:
    """The name that a site has under any suffix: `example` of `www.example.co.uk`."""
    names = (urlsplit(url).hostname or url).split(".")[:-1] or [url]
    if len(names) > 1 and names[-1] in {"ac", "co", "com", "edu", "gov", "ne", "net", "or", "org"}:
        names.pop()
    return names[-1]


def aged(html: bytes) -> bytes:
    """The page without what old pages lack: class names, and the elements that name a part."""
    html = re.sub(rb"""\s(class|id|role|itemprop|property)=("[^"]*"|'[^']*')""", b"", html)
    parts = rb"(?i)<(/?)(article|aside|figure|figcaption|footer|header|main|nav|section)\b"
    html = re.sub(parts, rb"<\1div", html)
    if zlib.crc32(html) % 2:
        html = re.sub(rb"(?i)</?p(\s[^>]*)?>", b"<br>", html)
        html = re.sub(rb"(?i)</h[1-6]>", b"</b><br>", re.sub(rb"(?i)<h[1-6]\b", b"<br><b", html))
    return html


def shortened(html: bytes, main: str) -> bytes:
    """The page with only the start of its article: the sets have few that are as brief as news."""
    words = labels.words_of(main)
    keep = 40 + zlib.crc32(html) // 4 % 200
    rest = f" {' '.join(words[keep:])} "

    def unless_in_rest(element: re.Match[bytes]) -> bytes:
        text = unescape(re.sub(rb"<[^>]*>", b"", element[0]).decode())
        start = " ".join(labels.words_of(text)[:6])
        return b"" if f" {start} " in rest and (" " in start or element[1] != b"li") else element[0]

    return re.sub(rb"(?s)<(p|li|h[2-6]|tr|pre)\b[^>]*>.{0,3000}?</\1>", unless_in_rest, html)


def label(page: Page, known: dict[str, str], reader: Model) -> Page:
    blocks = reader.block_texts(page.html)
    page.blocks = len(blocks)
    if len(blocks) < 3:
        found = None
    elif "main" in known:
        found = labels.by_text(blocks, known["main"], least_found=0 if page.is_copy else 0.4)
    else:
        found = labels.by_snippets(blocks, list(known["with"]), list(known["without"]))
    all_labels, weights = found or (np.zeros(0), np.zeros(0))
    weights /= 2 if page.is_copy else 1
    random = np.random.default_rng(zlib.crc32(page.html))
    page.rows = np.flatnonzero(random.random(len(weights)) * LEAST_WEIGHT < weights)
    page.labels = all_labels[page.rows]
    page.weights = np.maximum(weights[page.rows], LEAST_WEIGHT)
    return page


def load(folder: Path) -> list[Page]:
    pages, reader = [], Model()
    for name in SETS:
        command = [BUILD / "bin/escpipe", "extract", "-f", "id", "-f", "html"]
        lines = subprocess.check_output([*map(str, command), folder / f"{name}.warc.zst"])
        html_by_id = {row["id"]: row["html"] for row in map(json.loads, lines.splitlines())}
        with lzma.open(folder / f"{name}.jsonl.xz", "rt") as file:
            for known in map(json.loads, file):
                html = (html_by_id.get(known["id"]) or "").encode()
                place = name, known["id"], site_of(known["url"])
                pages.append(label(Page(*place, html), known, reader))
                if zlib.crc32(html) % 4 == 0 and known["kind"] in ("article", "forum"):
                    pages.append(label(Page(*place, aged(html), is_copy=True), known, reader))
                if zlib.crc32(html) % 4 > 1 and known["kind"] == "article" and "main" in known:
                    short = shortened(html, known["main"])
                    pages.append(label(Page(*place, short, is_copy=True), known, reader))
    return pages
