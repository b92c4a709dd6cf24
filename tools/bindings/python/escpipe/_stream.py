import codecs
import os
import select
from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice
from typing import Any

from ._errors import UsageError
from ._native import Stream

READ_SIZE = 256 * 1024


def filter_stream(pipeline: str, source: Any) -> Iterator[Any]:
    chunks = _chunks(source)
    for first in islice(chunks, 1):
        is_text = isinstance(first, str)
        pieces = _filter_chunks(Stream(pipeline, is_text), chain([first], chunks), is_text)
        yield from _decode(pieces) if is_text else pieces


def _filter_chunks(stream: Stream, chunks: Iterable[Any], is_text: bool) -> Iterator[bytes]:
    for chunk in chunks:
        yield from _feed(stream, _encode(chunk, is_text), last=False)
    yield from _feed(stream, b"", last=True)


def _feed(stream: Stream, data: bytes, last: bool) -> Iterator[bytes]:
    start, has_more = 0, True
    while has_more:
        output, start, has_more = stream.step(data, start, last)
        if output:
            yield output


def _encode(data: Any, is_text: bool) -> bytes:
    if is_text and isinstance(data, str):
        return data.encode()
    if not is_text and isinstance(data, bytes | bytearray | memoryview):
        return bytes(data)
    raise TypeError(f"expected all str or all bytes, not {type(data).__name__}")


def _decode(pieces: Iterator[bytes]) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder("utf-8")()
    for piece in chain(pieces, [b""]):
        try:
            text = decoder.decode(piece, final=not piece)
        except UnicodeDecodeError as failure:
            message = "the output of this pipeline is not UTF-8: pass bytes, not str"
            raise UsageError(message) from failure
        if text:
            yield text


def _chunks(source: Any) -> Iterator[Any]:
    # read1 returns what has arrived, where read would wait for the rest.
    if read := getattr(source, "read1", None) or getattr(source, "read", None):
        yield from _reads(source, read)
    elif isinstance(source, str | bytes | bytearray | memoryview):
        yield source
    else:
        yield from source


def _reads(file: Any, read: Callable[[int], Any]) -> Iterator[Any]:
    """A non-blocking file answers "no data yet" with None, or if it is buffered as it does the end.

    So there, only a read that comes after a wait for data can find the end.
    """
    has_waited = False
    while True:
        chunk = read(READ_SIZE)
        if chunk:
            has_waited = False
            yield chunk
        elif chunk is None or (not has_waited and _is_non_blocking(file)):
            _wait_for_data(file)
            has_waited = True
        else:
            return


def _is_non_blocking(file: Any) -> bool:
    try:
        return not os.get_blocking(file.fileno())
    except (AttributeError, OSError, ValueError):  # It has no descriptor, or has closed at its end.
        return False


def _wait_for_data(file: Any) -> None:
    waiter = select.poll()
    waiter.register(file, select.POLLIN)
    waiter.poll()
