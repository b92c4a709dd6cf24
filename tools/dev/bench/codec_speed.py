#!/usr/bin/env python3
"""Times the filters for escapes against another build's, in memory and through the C ABI."""

import argparse
import ctypes
import re
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from timing import ROOT, best_times, print_ratio

DONE = 2
WIDE = "avx512_vbmi2" in Path("/proc/cpuinfo").read_text()

# Pipeline, corpus, and the least ratio to version 0.2.
EVENTS = [
    ("url-decode", "percent-ja", 2 if WIDE else 0.9),
    ("url-encode", "ja", 1.2 if WIDE else 0.9),
    ("html-encode", "crawl", 1.2 if WIDE else 0.9),
    ("html-decode", "hex", 1.3 if WIDE else 0.9),
    ("url-normalize", "percent-ja", 4),
    ("js-decode", "js-ja", 3),
    ("css-decode", "css-ja", 3),
    ("url-decode", "crawl", 0.9),
    ("url-decode", "urls", 0.9),
    ("url-decode", "worst-percent", 0.9),
    ("url-decode:readable", "percent-ja", 0.9),
    ("url-decode:charset=auto", "percent-sjis", 0.9),
    ("url-encode", "urls", 0.9),
    ("url-normalize", "urls", 0.9),
    ("url-normalize:to=shift_jis", "percent-ja", 0.9),
    ("url-normalize:to=shift_jis", "urls", 0.9),
    ("url-normalize:from=shift_jis", "percent-sjis", 0.9),
    ("html-encode", "ja", 0.9),
    ("html-decode", "crawl", 0.9),
    ("html-decode", "named", 0.9),
    ("html-decode", "decimal", 0.9),
    ("html-decode", "worst-names", 0.9),
    ("html-decode", "worst-prefix", 0.9),
    ("js-decode", "crawl", 0.9),
    ("js-decode:bytes", "js-bytes", 0.9),
    ("css-decode", "crawl", 0.9),
    ("css-decode", "css-bytes", 0.9),
]


class Library:
    """One build of libescpipe."""

    # All write into the same, since where it lies in memory changes a rate by up to a tenth.
    room = ctypes.create_string_buffer(128 << 20)

    def __init__(self, path: Path) -> None:
        self.calls = ctypes.CDLL(str(path.resolve()))
        self.calls.escpipe_new.restype = ctypes.c_void_p

    def filter(self, pipeline: str, data: bytes) -> memoryview:
        size = ctypes.c_size_t
        handle = ctypes.c_void_p(self.calls.escpipe_new(pipeline.encode(), None, size(0)))
        consumed, produced = size(), size()
        source = (data, size(len(data)), ctypes.byref(consumed))
        target = (self.room, size(len(self.room)), ctypes.byref(produced))
        status = self.calls.escpipe_step(handle, *source, *target, 1)
        self.calls.escpipe_free(handle)
        if status != DONE:
            raise RuntimeError(f"{pipeline} did not finish")
        return memoryview(self.room)[: produced.value]


def read_corpus(folder: Path, name: str) -> bytes:
    """Those that begin with js- or css- have no file: they are `ja`, respelled."""
    spellings: dict[str, Callable[[re.Match[str]], str]] = {
        "js-ja": lambda match: f"\\u{ord(match[0]):04x}",
        "css-ja": lambda match: f"\\{ord(match[0]):x} ",
        "js-bytes": lambda match: "".join(f"\\x{byte:02X}" for byte in match[0].encode()),
        "css-bytes": lambda match: "".join(f"\\{byte:02X}" for byte in match[0].encode()),
    }
    if name not in spellings:
        return (folder / name).read_bytes()
    return re.sub(r"[\\\x80-\uffff]", spellings[name], (folder / "ja").read_text()).encode()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="the folder of corpora")
    parser.add_argument("other", type=Path, help="the other build's libescpipe.so")
    parser.add_argument("--library", type=Path, default=ROOT / "build/lib/libescpipe.so")
    parser.add_argument("--rounds", type=int, default=15, help="runs of each; the best counts")
    parser.add_argument("--only", default="", help="a pattern for the titles to run")
    options = parser.parse_args()

    libraries = {"ours": Library(options.library), "theirs": Library(options.other)}
    for pipeline, corpus, floor in EVENTS:
        title = f"{pipeline} on {corpus}"
        if not re.search(options.only, title):
            continue
        data = read_corpus(options.corpus, corpus)
        runs = {name: partial(each.filter, pipeline, data) for name, each in libraries.items()}
        if bytes(runs["ours"]()) != bytes(runs["theirs"]()):
            title += " (the outputs differ)"
        times = best_times(runs, options.rounds, time.thread_time)
        print_ratio(title, len(data), times["ours"], times["theirs"], floor)


if __name__ == "__main__":
    main()
