#!/usr/bin/env python3
"""Time the charsets against encoding_rs, and the modes that use them against another build.

One thread, in memory. encoding_rs is built offline from Debian's librust-encoding-rs-dev, by cargo.
"""

import argparse
import ctypes
import shutil
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

from timing import ROOT, best_times, print_ratio

DECODED = ("shift_jis", "euc-jp", "gbk", "big5", "euc-kr", "windows-1251")
DECODING_FLOOR = 2.5
ENCODING_FLOOR = 3

# Two runs of the same code differ by this much.
NO_SLOWER = 0.9

# Pipeline and corpus.
MODES = (
    ("html-encode:non-ascii=hex", "ja"),
    ("html-encode:dotnet", "ja"),
    ("url-encode:charset=shift_jis", "ja"),
    ("url-decode:charset=auto", "percent-sjis"),
    ("url-decode:charset=auto", "percent-ja"),
    ("url-decode:charset=auto", "urls"),
    ("url-decode:charset=shift_jis", "percent-sjis"),
    ("url-encode", "ja"),
    ("url-encode:charset=utf-8", "ja"),
    ("html-encode", "ja"),
    ("html-encode:non-ascii=decimal", "ja"),
    ("html-encode:non-ascii=named", "ja"),
    ("html-encode", "crawl"),
    ("html-encode:set=text", "crawl"),
    ("html-encode:set=text", "named"),
    ("html-encode:non-ascii=hex", "named"),
    ("html-encode:non-ascii=named", "crawl"),
    ("html-decode", "named"),
    ("html-decode", "decimal"),
    ("transcode", "ja"),
    ("transcode:to=gb18030", "ja"),
    ("transcode:to=iso-2022-jp", "ja"),
    ("transcode:to=utf-16le", "ja"),
    ("transcode:to=utf-16le", "crawl"),
    ("transcode:to=windows-1252", "crawl"),
)
# These are made from a corpus by `transcode:to=`, and then read back.
ROUND_TRIPS = (
    ("shift_jis", "ja"),
    ("iso-2022-jp", "ja"),
    ("utf-16le", "ja"),
    ("utf-16le", "crawl"),
)

SAMPLE_SIZE = 2 << 20
OUT = ctypes.create_string_buffer(8 * SAMPLE_SIZE)

# Writes into OUT, and gives the size written.
Conversion = Callable[[], int]


def escpipe(library: ctypes.CDLL, pipeline: str, data: bytes) -> Conversion:
    library.escpipe_new.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(library.escpipe_new(pipeline.encode(), None, ctypes.c_size_t(0)))
    if not handle:
        sys.exit(f"a build refuses {pipeline}")
    consumed, produced = ctypes.c_size_t(), ctypes.c_size_t()
    source = (data, ctypes.c_size_t(len(data)), ctypes.byref(consumed))
    target = (OUT, ctypes.c_size_t(len(OUT)), ctypes.byref(produced))

    def convert() -> int:
        library.escpipe_reset(handle)
        done = 2
        if library.escpipe_step(handle, *source, *target, 1) != done:
            sys.exit(f"{pipeline} did not finish")
        return produced.value

    return convert


def encoding_rs(peer: ctypes.CDLL, direction: str, label: str, data: bytes) -> Conversion:
    function = peer[direction]
    function.restype = ctypes.c_size_t
    sizes = ctypes.c_size_t(len(data)), ctypes.c_size_t(len(OUT))
    return lambda: int(function(label.encode(), data, sizes[0], OUT, sizes[1]))


def build_peer(folder: Path) -> ctypes.CDLL:
    shutil.copytree(Path(__file__).with_name("charset_peer"), folder, dirs_exist_ok=True)
    debian = (
        "--config=source.crates-io.replace-with='debian'",
        "--config=source.debian.directory='/usr/share/cargo/registry'",
    )
    subprocess.run(
        ["cargo", "build", "--release", "--offline", "-q", *debian], cwd=folder, check=True
    )
    return ctypes.CDLL(str(folder / "target/release/libcharset_peer.so"))


def output_of(conversion: Conversion) -> bytes:
    return ctypes.string_at(OUT, conversion())


def sample(corpus: Path) -> bytes:
    """Whole lines from the start."""
    with corpus.open("rb") as file:
        return file.read(SAMPLE_SIZE).rpartition(b"\n")[0]


def race(title: str, size: int, ours: Conversion, theirs: Conversion, floor: float) -> None:
    times = best_times({"ours": ours, "theirs": theirs}, rounds=15)
    print_ratio(title, size, times["ours"], times["theirs"], floor)


def race_peer(ours: ctypes.CDLL, peer: ctypes.CDLL, corpora: Path, legacy: Path) -> None:
    events = [("encode", "to", "shift_jis", sample(corpora / "ja"), float(ENCODING_FLOOR))]
    for label in DECODED:
        pages = b"".join(page.read_bytes() for page in sorted((legacy / label).iterdir()))
        events.append(("decode", "from", label, pages, DECODING_FLOOR))
    for direction, option, label, data, floor in events:
        pipeline = f"transcode:{option}={label}"
        both = escpipe(ours, pipeline, data), encoding_rs(peer, direction, label, data)
        if output_of(both[0]) != output_of(both[1]):
            sys.exit(f"{pipeline} and encoding_rs disagree")
        race(f"{pipeline}, against encoding_rs", len(data), *both, floor)


def race_build(ours: ctypes.CDLL, theirs: ctypes.CDLL, corpora: Path) -> None:
    events = [(pipeline, name, sample(corpora / name)) for pipeline, name in MODES]
    for label, name in ROUND_TRIPS:
        data = output_of(escpipe(ours, f"transcode:to={label}", sample(corpora / name)))
        events.append((f"transcode:from={label}", name, data))
    for pipeline, name, data in events:
        both = escpipe(ours, pipeline, data), escpipe(theirs, pipeline, data)
        race(f"{pipeline} on {name}, against the other build", len(data), *both, NO_SLOWER)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path, help="the folder of corpora")
    parser.add_argument("--legacy", type=Path, help="real pages, in a folder for each charset")
    parser.add_argument("--against", type=Path, help="libescpipe.so of another build")
    parser.add_argument("--build", type=Path, default=ROOT / "build")
    arguments = parser.parse_args()
    if not arguments.legacy and not arguments.against:
        parser.error("give --legacy, --against or both")
    ours = ctypes.CDLL(str(arguments.build / "lib/libescpipe.so"))
    if arguments.legacy:
        peer = build_peer(arguments.build / "bench/charset_peer")
        race_peer(ours, peer, arguments.corpora, arguments.legacy)
    if arguments.against:
        race_build(ours, ctypes.CDLL(str(arguments.against)), arguments.corpora)


if __name__ == "__main__":
    main()
