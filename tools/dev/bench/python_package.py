#!/usr/bin/env python3
"""Times the Python package of the release build against Python's standard library."""

import html
import sys
from collections.abc import Callable
from urllib.parse import unquote, unquote_to_bytes

from timing import ROOT, argument_parser, best_times, print_ratio

sys.path.insert(0, str(ROOT / "build" / "python"))

import escpipe  # noqa: E402

Call = Callable[[], object]


def main() -> None:
    options = argument_parser(__doc__).parse_args()

    def compare(title: str, size: int, ours: Call, theirs: Call, floor: float) -> None:
        seconds = best_times({"ours": ours, "theirs": theirs}, options.rounds)
        print_ratio(title, size, seconds["ours"], seconds["theirs"], floor)

    named, percent, urls = (
        (options.corpus / name).read_bytes() for name in ("named", "percent-ja", "urls")
    )
    text, lines = named.decode(), urls.decode().splitlines()
    if escpipe.apply("html-decode", text) != html.unescape(text) or escpipe.apply(
        "url-decode", percent
    ) != unquote_to_bytes(percent):
        sys.exit("escpipe and the standard library disagree")

    compare(
        "named, apply on bytes / html.unescape",
        len(named),
        lambda: escpipe.apply("html-decode", named),
        lambda: html.unescape(text),
        20,
    )
    compare(
        "named, apply on str / html.unescape",
        len(named),
        lambda: escpipe.apply("html-decode", text),
        lambda: html.unescape(text),
        20,
    )
    compare(
        "percent-ja, apply / unquote_to_bytes",
        len(percent),
        lambda: escpipe.apply("url-decode", percent),
        lambda: unquote_to_bytes(percent),
        20,
    )
    compare(
        "urls, batch of str / a loop over unquote",
        len(urls),
        lambda: escpipe.batch("url-decode", lines),
        lambda: [unquote(line) for line in lines],
        3,
    )


if __name__ == "__main__":
    main()
