"""Which file or object each input is, and where its output goes."""

import os
import posixpath
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass

from escpipe import UsageError

Path = str | os.PathLike[str]

#: By the command's names for them.
COMPRESSION_SUFFIXES = {"none": "", "gzip": ".gz", "zstd": ".zst", "xz": ".xz", "bzip2": ".bz2"}


@dataclass(frozen=True)
class Place:
    """An absolute path, since an executor has a working directory of its own, or a URL."""

    #: Such as "s3://". Empty for a mounted path.
    scheme: str
    path: str
    #: The settings of a URL, from its "?". They stay out of messages.
    query: str = ""

    @staticmethod
    def of(given: Path) -> "Place":
        if url := re.fullmatch(r"(\w+://)([^?]*)(.*)", os.fspath(given), re.DOTALL):
            return Place(url[1], url[2].rstrip("/"), url[3])
        return Place("", os.path.abspath(given))

    def __truediv__(self, below: str) -> "Place":
        return Place(self.scheme, posixpath.join(self.path, below), self.query)

    def __str__(self) -> str:
        return self.scheme + re.sub(r"^[^/]*:[^/]*@", "", self.path)


@dataclass(frozen=True)
class Transfer:
    source: Place
    target: Place
    #: The source's path below the root, or without one its name.
    kept: str


def plan_transfers(
    files: Iterable[Path], root: Path | None, output_dir: Path, rename: Callable[[str], str]
) -> list[Transfer]:
    """Refuses what would lose data. The command does so too, but each task shows it one file."""
    folder = Place.of(output_dir)
    base = None if root is None else Place.of(root)
    transfers: dict[Place, Transfer] = {}
    for file in files:
        source, kept = _locate(os.fspath(file), base)
        target = folder / rename(kept)
        if target in transfers:
            both = f"{transfers[target].source} and {source}"
            raise UsageError(f"{both} would both be written to {target}; a root keeps folders")
        transfers[target] = Transfer(source, target, kept)
    outputs = set(map(str, transfers))
    for transfer in transfers.values():
        if str(transfer.source) in outputs:
            raise UsageError(f"{transfer.source} is both an input and an output")
    return list(transfers.values())


def _locate(file: str, root: Place | None) -> tuple[Place, str]:
    """An input, and the part of its path that its output keeps."""
    given = Place.of(file)
    if root is None:
        return given, posixpath.basename(given.path)
    source = given if given.scheme or os.path.isabs(file) else root / file
    kept = posixpath.relpath("/" + source.path, "/" + root.path)
    if source.scheme != root.scheme or kept.split("/")[0] in (".", ".."):
        raise UsageError(f"{source} is not under {root}")
    return Place(source.scheme, (root / kept).path, source.query or root.query), kept


def compression_of(name: str) -> str:
    kinds = {suffix: kind for kind, suffix in COMPRESSION_SUFFIXES.items()}
    return kinds.get(posixpath.splitext(name)[1].lower(), "none")


def extracted_name(name: str, compression: str | None) -> str:
    """As the command names it: "a.warc.gz" becomes "a.jsonl.gz"."""
    stem = name[: len(name) - len(COMPRESSION_SUFFIXES[compression_of(name)])]
    stem = re.sub(r"(?i)\.(warc|wet|arc|wacz|html?|xhtml)$", "", stem)
    return f"{stem}.jsonl{COMPRESSION_SUFFIXES[compression or compression_of(name)]}"
