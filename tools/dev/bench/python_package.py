#!/usr/bin/env python3
"""Times the Python package of the release build against the standard library. Needs pyarrow."""

import html
import sys
from collections.abc import Callable
from urllib.parse import unquote, unquote_to_bytes

import pyarrow
from timing import ROOT, argument_parser, best_times, print_ratio

sys.path.insert(0, str(ROOT / "build" / "python"))

import escpipe  # noqa: E402

Call = Callable[[], object]


def main() -> None:
    options = argument_parser(__doc__).parse_args()

    def compare(title: str, size: int, ours: Call, theirs: Call, floor: float) -> None:
        seconds = best_times({"ours": ours, "theirs": theirs}, options.rounds)
        print_ratio(title, size, seconds["ours"], seconds["theirs"], floor)

    def compare_values(
        name: str, values: list[str], pipeline: str, peer: Callable[[str], str], **floors: float
    ) -> None:
        column = pyarrow.array(values)
        calls: dict[str, Call] = {
            "apply": lambda: [escpipe.apply(pipeline, value) for value in values],
            "batch": lambda: escpipe.batch(pipeline, values),
            "arrow": lambda: escpipe.arrow(pipeline, column),
        }
        # unquote replaces escapes that are not UTF-8, where escpipe keeps them.
        pairs = zip(escpipe.batch(pipeline, values), map(peer, values), strict=True)
        if any(ours != theirs and "\ufffd" not in theirs for ours, theirs in pairs):
            sys.exit(f"escpipe and the standard library disagree on {name}")
        size = sum(len(value.encode()) for value in values)
        for method, floor in floors.items():
            title = f"{name}, {method} / a loop over {peer.__name__}"
            compare(title, size, calls[method], lambda: [peer(value) for value in values], floor)

    paths = sorted(path for path in (options.corpus / "pages").rglob("*") if path.is_file())
    pages = [path.read_bytes().decode() for path in paths]
    texts, escaped = escpipe.batch("html-text", pages), [html.escape(page) for page in pages]
    urls = (options.corpus / "urls").read_text().splitlines()
    compare_values("the text of pages", texts, "html-decode", html.unescape, batch=0.7, arrow=2)
    compare_values("urls", urls, "url-decode", unquote, apply=1.5, batch=3, arrow=10)
    compare_values("escaped pages", escaped, "html-decode", html.unescape, apply=10)

    named, percent = ((options.corpus / name).read_bytes() for name in ("named", "percent-ja"))
    text = named.decode()
    compare_values("named", [text], "html-decode", html.unescape, apply=3)
    compare(
        "named, apply on bytes / unescape",
        len(named),
        lambda: escpipe.apply("html-decode", named),
        lambda: html.unescape(text),
        20,
    )
    compare(
        "percent-ja, apply on bytes / unquote_to_bytes",
        len(percent),
        lambda: escpipe.apply("url-decode", percent),
        lambda: unquote_to_bytes(percent),
        20,
    )


if __name__ == "__main__":
    main()
