#!/usr/bin/env python3
"""Times `escpipe.page` of the release build on two threads against one."""

import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from timing import ROOT, argument_parser, best_times, print_ratio

sys.path.insert(0, str(ROOT / "build" / "python"))

import escpipe  # noqa: E402

#: Each link and anchor is an object to be made, and that takes the GIL.
CHOICES = {
    "the default fields": [],
    "main": ["main"],
    "a data set's fields": ["url", "lang", "main", "markdown", "anchors", "meta:robots"],
}
COPIES = 20


def read_all(bodies: list[bytes], fields: list[str], threads: int) -> None:
    def read_share(copies: int) -> None:
        for body in bodies * copies:
            escpipe.page(body, fields, url="https://a.example/b")

    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(read_share, [COPIES // threads] * threads))


def main() -> None:
    options = argument_parser(__doc__).parse_args()
    bodies = [path.read_bytes() for path in sorted((options.corpus / "pages").glob("*.html"))]
    size = COPIES * sum(map(len, bodies))
    for name, fields in CHOICES.items():
        contenders = {str(count): partial(read_all, bodies, fields, count) for count in (1, 2)}
        seconds = best_times(contenders, options.rounds)
        print_ratio(f"page, {name}, two threads / one", size, seconds["2"], seconds["1"], 1.7)


if __name__ == "__main__":
    main()
