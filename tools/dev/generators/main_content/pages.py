"""The labelled pages, and the blocks of each that are trained on."""

import hashlib
import json
import lzma
import re
import subprocess
import zlib
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import labels
import numpy as np
from bridge import BUILD, Model

SETS = ("wcxb", "mixed", "snippets")
# A block of less weight is trained on only by chance, and then weighs this.
LEAST_WEIGHT = 0.008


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
    is_aged: bool = False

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


def label(page: Page, known: dict[str, str], reader: Model) -> Page:
    blocks = reader.block_texts(page.html)
    page.blocks = len(blocks)
    if len(blocks) < 3:
        found = None
    elif "main" in known:
        found = labels.by_text(blocks, known["main"])
    else:
        found = labels.by_snippets(blocks, list(known["with"]), list(known["without"]))
    all_labels, weights = found or (np.zeros(0), np.zeros(0))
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
                    pages.append(label(Page(*place, aged(html), is_aged=True), known, reader))
    return pages
