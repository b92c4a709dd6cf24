#!/usr/bin/env python3
"""The page filters beside PHP's lexbor and strip_tags, and beside an earlier build of the library.

One thread, in memory, one call for each page. PHP must be 8.4 or later.
"""

import argparse
import ctypes
import subprocess
from collections.abc import Callable, Sequence
from ctypes import byref, c_char_p, c_int, c_size_t, c_void_p
from functools import partial
from pathlib import Path

from timing import ROOT, print_ratio, seconds_for

DONE = 2
Lap = Callable[[], float]


def escpipe_lap(library_path: Path, pipeline: str, pages: Sequence[bytes]) -> Lap:
    library = ctypes.CDLL(str(library_path))
    library.escpipe_new.restype = c_void_p
    buffer = [c_char_p, c_size_t, c_void_p]
    library.escpipe_step.argtypes = [c_void_p, *buffer, *buffer, c_int]
    handle = c_void_p(library.escpipe_new(pipeline.encode(), None, c_size_t(0)))
    if not handle:
        raise SystemExit(f"{library_path} cannot build {pipeline}")
    out = ctypes.create_string_buffer(3 * max(map(len, pages)))
    count = byref(c_size_t())

    def filter_all() -> None:
        for page in pages:
            library.escpipe_reset(handle)
            if (
                library.escpipe_step(handle, page, len(page), count, out, len(out), count, 1)
                != DONE
            ):
                raise SystemExit(f"{pipeline} did not finish a page")

    return partial(seconds_for, filter_all)


def php_lap(php: subprocess.Popen[str], contender: str) -> float:
    assert php.stdin and php.stdout
    print(contender, file=php.stdin, flush=True)
    return float(php.stdout.readline())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pages", type=Path, help="a folder of pages in UTF-8")
    parser.add_argument("--library", type=Path, default=ROOT / "build/lib/libescpipe.so")
    parser.add_argument("--earlier", type=Path, help="the libescpipe.so of release 0.2")
    parser.add_argument("--php", default="php")
    parser.add_argument("--rounds", type=int, default=10, help="runs of each; the best counts")
    arguments = parser.parse_args()

    paths = sorted(arguments.pages.iterdir())
    pages = [path.read_bytes() for path in paths]
    older = ["html-text", "html-links", "to-utf8", "html-decode:markup"]
    filters = [*older, "html-text:main"]
    # PHP's laps drive the pages out of the cache, and the lap after them pays for it.
    laps = {"warming": escpipe_lap(arguments.library, "to-utf8", pages)}
    laps |= {name: escpipe_lap(arguments.library, name, pages) for name in filters}
    if arguments.earlier:
        laps |= {f"earlier {name}": escpipe_lap(arguments.earlier, name, pages) for name in older}

    command = [arguments.php, Path(__file__).with_suffix(".php"), *paths]
    with subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as php:
        laps |= {name: partial(php_lap, php, name) for name in ["lexbor", "strip_tags"]}
        rounds = [{name: lap() for name, lap in laps.items()} for _ in range(arguments.rounds)]
    best = {name: min(times[name] for times in rounds) for name in laps}

    size = sum(map(len, pages))
    for name in filters:
        print(f"{name}: {size / best[name] / 1e6:.0f} MB/s")
    for ours, theirs, floor in [
        ("html-text", "lexbor", 10),
        ("html-text", "strip_tags", 2),
        ("html-text:main", "earlier html-text", 0.4),
        *((name, f"earlier {name}", 0.9) for name in older),
    ]:
        if theirs in best:
            print_ratio(f"{ours} against {theirs}", size, best[ours], best[theirs], floor)


if __name__ == "__main__":
    main()
