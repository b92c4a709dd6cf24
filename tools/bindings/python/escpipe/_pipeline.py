import codecs
import io
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import IO, Any, AnyStr

from ._errors import DataError, UsageError
from ._handle import BUFFER_SIZE, Handle

# Values joined for one call into C: enough to hide its cost, few enough to stay in the cache.
BATCH_SIZE = 2048


class Pipeline:
    """Filters such as "html-decode:attribute | url-decode", ready for use.

    Each method returns str for str and bytes for bytes, and raises DataError if a filter rejects
    its input. A pipeline keeps nothing between calls: threads may share it, and it pickles.
    """

    __module__ = "escpipe"

    def __init__(self, pipeline: str) -> None:
        """Raises UsageError."""
        self._text = pipeline
        # The handles not in use, by whether they are for str. list.pop and append are atomic.
        self._idle: dict[bool, list[Handle]] = {False: [Handle(pipeline, False)], True: []}

    def __repr__(self) -> str:
        return f"escpipe.Pipeline({self._text!r})"

    def __reduce__(self) -> tuple[type["Pipeline"], tuple[str]]:
        return type(self), (self._text,)

    def apply(self, data: AnyStr) -> AnyStr:
        """Filters `data` as one whole stream."""
        is_text = isinstance(data, str)
        out = io.BytesIO()
        handle = self._borrow(is_text)
        try:
            out.writelines(handle.feed(_encode(data, is_text), last=True))
        finally:
            self._idle[is_text].append(handle)
        return self._decode(out.getvalue()) if isinstance(data, str) else out.getvalue()

    def batch(self, values: Iterable[AnyStr]) -> list[AnyStr]:
        """Filters each value on its own, as `apply` does, but many in one call into C."""
        if isinstance(values, str | bytes):
            raise TypeError("batch takes many values; use apply for one")
        results = list(values)
        for start in range(0, len(results), BATCH_SIZE):
            if not self._replace_together(results, start):
                self._replace_singly(results, start)
        return results

    def stream(self, source: IO[AnyStr] | Iterable[AnyStr]) -> Iterator[AnyStr]:
        """Filters a file, or the pieces of an iterable, as one stream and in fixed memory.

        The output before a fault is yielded before the error is raised.
        """
        chunks = _chunks(source)
        for first in islice(chunks, 1):
            is_text = isinstance(first, str)
            pieces: Iterator[Any] = self._stream_bytes(chain([first], chunks), is_text)
            yield from self._decode_stream(pieces) if is_text else pieces

    def _stream_bytes(self, chunks: Iterable[Any], is_text: bool) -> Iterator[bytes]:
        handle = self._borrow(is_text)
        try:
            for chunk in chunks:
                yield from map(bytes, handle.feed(_encode(chunk, is_text), last=False))
            yield from map(bytes, handle.feed(b"", last=True))
        finally:
            self._idle[is_text].append(handle)

    def _replace_together(self, values: list[Any], start: int) -> bool:
        """False, with none replaced, if C cannot take all of the block that begins at `start`."""
        block = values[start : start + BATCH_SIZE]
        is_text = isinstance(block[0], str)
        block.append("" if is_text else b"")  # Gives the last value its NUL.
        try:
            data = "\0".join(block).encode() if is_text else b"\0".join(block)
        except (TypeError, UnicodeEncodeError):
            return False
        handle = self._borrow(is_text)
        changes = handle.batch(data, len(block) - 1)
        self._idle[is_text].append(handle)
        for index, result in changes or ():
            values[start + index] = self._decode(result) if is_text else result
        return changes is not None

    def _replace_singly(self, values: list[AnyStr], start: int) -> None:
        for index, value in enumerate(values[start : start + BATCH_SIZE], start):
            try:
                values[index] = self.apply(value)
            except DataError as error:
                message = f"value {index}: {error}"
                raise DataError(message, error.stage, error.offset, index) from None
            except TypeError as error:
                raise TypeError(f"value {index}: {error}") from None

    def _borrow(self, is_text: bool) -> Handle:
        try:
            handle = self._idle[is_text].pop()
        except IndexError:
            return Handle(self._text, is_text)
        handle.reset()
        return handle

    def _decode(self, result: bytes) -> str:
        try:
            return result.decode()
        except UnicodeDecodeError as failure:
            raise self._not_text() from failure

    def _decode_stream(self, pieces: Iterator[bytes]) -> Iterator[Any]:
        unfinished = b""
        for piece in pieces:
            data = unfinished + piece
            try:
                text, size = codecs.utf_8_decode(data)
            except UnicodeDecodeError as failure:
                raise self._not_text() from failure
            unfinished = data[size:]
            yield text
        if unfinished:
            raise self._not_text()

    def _not_text(self) -> UsageError:
        return UsageError(f"the output of {self._text!r} is not UTF-8: pass bytes, not str")


def _encode(data: Any, is_text: bool) -> bytes:
    if is_text and isinstance(data, str):
        return data.encode()
    if not is_text and isinstance(data, bytes | bytearray | memoryview):
        return bytes(data)
    raise TypeError(f"expected all str or all bytes, not {type(data).__name__}")


def _chunks(source: Any) -> Iterator[Any]:
    # read1 returns what has arrived, where read would wait for the rest.
    if read := getattr(source, "read1", None) or getattr(source, "read", None):
        while chunk := read(BUFFER_SIZE):
            yield chunk
    elif isinstance(source, str | bytes | bytearray | memoryview):
        yield source
    else:
        yield from source
