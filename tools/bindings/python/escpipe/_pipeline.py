from collections.abc import Iterable, Iterator
from typing import IO, AnyStr, TypeVar

from ._arrow import Column, filter_column
from ._errors import OnError
from ._native import Filters
from ._stream import filter_stream

Value = TypeVar("Value", str, bytes, str | None, bytes | None)


class Pipeline:
    """Filters such as "html-decode:attribute | url-decode", ready for use.

    Each method returns str for str and bytes for bytes, and raises DataError if a filter rejects
    its input. A pipeline keeps nothing between calls: threads may share it, and it pickles.
    """

    __module__ = "escpipe"

    def __init__(self, pipeline: str) -> None:
        """Raises UsageError."""
        self._text = pipeline
        self._filters = Filters(pipeline)

    def __repr__(self) -> str:
        return f"escpipe.Pipeline({self._text!r})"

    def __reduce__(self) -> tuple[type["Pipeline"], tuple[str]]:
        return type(self), (self._text,)

    def apply(self, data: AnyStr) -> AnyStr:
        """Filters `data` as a whole. If nothing changes, the result is `data` itself."""
        return self._filters.apply(data)

    def batch(self, values: Iterable[Value], *, on_error: OnError = "raise") -> list[Value]:
        """Filters each value on its own, as `apply` does. None stays None.

        A value that a filter rejects stays as it is if `on_error` is "keep", and becomes None if
        that is "null".
        """
        return self._filters.batch(values, on_error)

    def arrow(self, column: Column, *, on_error: OnError = "raise") -> Column:
        """The same for a pyarrow array or chunked array of strings or binaries."""
        return filter_column(self._filters, column, on_error)

    def stream(self, source: IO[AnyStr] | Iterable[AnyStr]) -> Iterator[AnyStr]:
        """Filters a file, or the pieces of an iterable, as one stream and in fixed memory.

        The output before a fault is yielded before the error is raised.
        """
        return filter_stream(self._text, source)
