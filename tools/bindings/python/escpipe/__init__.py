"""Streaming filters for web data: escapes, charsets, and the content of pages.

>>> import escpipe
>>> escpipe.apply("html-decode | url-decode", "caf%C3%A9 &amp; th&eacute;")
'café & thé'
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import IO, AnyStr

from ._arrow import Column, filter_column
from ._errors import DataError, OnError, UsageError
from ._extract import extract
from ._native import Filters
from ._page import page
from ._pipeline import Pipeline, Value
from ._stream import filter_stream

__all__ = [
    "DataError",
    "Pipeline",
    "UsageError",
    "apply",
    "arrow",
    "batch",
    "extract",
    "page",
    "stream",
]

# Not Pipeline: its own Python call would cost as much as filtering a short value.
_filters = lru_cache(maxsize=32)(Filters)


def apply(pipeline: str, data: AnyStr) -> AnyStr:
    """Short for `Pipeline(pipeline).apply(data)`."""
    return _filters(pipeline).apply(data)


def batch(pipeline: str, values: Iterable[Value], *, on_error: OnError = "raise") -> list[Value]:
    """Short for `Pipeline(pipeline).batch(values, on_error=on_error)`."""
    return _filters(pipeline).batch(values, on_error)


def arrow(pipeline: str, column: Column, *, on_error: OnError = "raise") -> Column:
    """Short for `Pipeline(pipeline).arrow(column, on_error=on_error)`."""
    return filter_column(_filters(pipeline), column, on_error)


def stream(pipeline: str, source: IO[AnyStr] | Iterable[AnyStr]) -> Iterator[AnyStr]:
    """Short for `Pipeline(pipeline).stream(source)`."""
    _filters(pipeline)  # Raises a mistake now and not at the first piece.
    return filter_stream(pipeline, source)
