"""The race's runner for Python's standard library. See ../runner.py."""

import html
import platform
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any
from urllib import parse

Call = Callable[[Any], Any]

ON_BYTES: dict[str, Call] = {
    "url-decode": parse.unquote_to_bytes,
    "url-encode": partial(parse.quote_from_bytes, safe=""),
}
ON_TEXT: dict[str, Call] = {
    "url-decode": parse.unquote,
    "url-encode": partial(parse.quote, safe=""),
    "html-decode": html.unescape,
    "html-encode": html.escape,
}


def load(pipeline: str, unit: str, path: str) -> tuple[list[Call], list[Any]]:
    data = Path(path).read_bytes()
    values = data.removesuffix(b"\n").split(b"\n") if unit == "lines" else [data]
    if pipeline in ON_BYTES:
        return [ON_BYTES[pipeline]], values
    return [ON_TEXT[name] for name in pipeline.split(" | ")], [value.decode() for value in values]


def run(calls: list[Call], values: list[Any]) -> list[Any]:
    for call in calls:
        values = list(map(call, values))
    return values


def main() -> None:
    print(platform.python_version(), flush=True)
    for request in sys.stdin:
        if request != "\n":
            pipeline, unit, source, target = request.removesuffix("\n").split("\t")
            calls, values = load(pipeline, unit, source)
            results = (r.encode() if isinstance(r, str) else r for r in run(calls, values))
            Path(target).write_bytes(b"\n".join(results))
            print("ready", flush=True)
        else:
            start = time.perf_counter()
            run(calls, values)
            print(time.perf_counter() - start, flush=True)


if __name__ == "__main__":
    main()
