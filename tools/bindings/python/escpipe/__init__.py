"""Streaming filters for URL percent escapes and HTML character references.

>>> import escpipe
>>> escpipe.apply("html-decode | url-decode", "caf%C3%A9 &amp; th&eacute;")
'café & thé'
"""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import IO, AnyStr

from ._errors import DataError, UsageError
from ._pipeline import Pipeline

__all__ = ["DataError", "Pipeline", "UsageError", "apply", "batch", "stream"]

_cached = lru_cache(maxsize=32)(Pipeline)


def apply(pipeline: str, data: AnyStr) -> AnyStr:
    """Short for `Pipeline(pipeline).apply(data)`."""
    return _cached(pipeline).apply(data)


def batch(pipeline: str, values: Iterable[AnyStr]) -> list[AnyStr]:
    """Short for `Pipeline(pipeline).batch(values)`."""
    return _cached(pipeline).batch(values)


def stream(pipeline: str, source: IO[AnyStr] | Iterable[AnyStr]) -> Iterator[AnyStr]:
    """Short for `Pipeline(pipeline).stream(source)`."""
    return _cached(pipeline).stream(source)
