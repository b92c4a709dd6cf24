import ctypes
import weakref
from collections.abc import Iterator
from ctypes import byref, c_size_t, c_void_p

from . import _library as c
from ._errors import DataError, UsageError

BUFFER_SIZE = 256 * 1024


class Handle:
    """One C pipeline with its output buffer, for one stream at a time. It deals in bytes."""

    def __init__(self, pipeline: str, for_text: bool) -> None:
        if not isinstance(pipeline, str):
            raise TypeError(f"a pipeline is a str, not {type(pipeline).__name__}")
        if "\0" in pipeline:
            raise UsageError(f"the pipeline {pipeline!r} has a NUL in it")
        reason = ctypes.create_string_buffer(1024)
        create = c.new_for_text if for_text else c.new
        self._pointer = create(pipeline.encode(), reason, len(reason))
        if not self._pointer:
            raise UsageError(reason.value.decode(errors="replace"))
        # Not at exit, when a daemon thread may still be inside the library.
        weakref.finalize(self, c.free, self._pointer).atexit = False
        self._out = ctypes.create_string_buffer(BUFFER_SIZE)
        self._view = memoryview(self._out)

    def reset(self) -> None:
        c.reset(self._pointer)

    def feed(self, data: bytes, last: bool) -> Iterator[memoryview]:
        """The output that `data` decides. Each piece overwrites the one before."""
        consumed, produced = c_size_t(), c_size_t()
        rest: bytes | int = data
        size = len(data)
        while True:
            status = c.step(
                self._pointer, rest, size, byref(consumed),
                self._out, BUFFER_SIZE, byref(produced), last,
            )  # fmt: skip
            if produced.value:
                yield self._view[: produced.value]
            if status == c.ERROR:
                raise self._error()
            if status != c.NEED_OUTPUT:
                return
            size -= consumed.value
            rest = _address(data) + len(data) - size

    def batch(self, data: bytes, count: int) -> Iterator[tuple[int, bytes]] | None:
        """The index and result of each value that changes, of `count` that end in NUL.

        None if one of them fails or has a NUL of its own.
        """
        changes = (c_size_t * (2 * count))()
        progress = c.Progress()
        out = self._out
        while True:
            status = c.batch(
                self._pointer, data, len(data), b"\0", count,
                out, len(out), changes, byref(progress),
            )  # fmt: skip
            if status != c.NEED_OUTPUT:
                break
            full, out = out, ctypes.create_string_buffer(max(2 * len(out), len(data)))
            ctypes.memmove(out, full, progress.produced)
        if status != c.DONE or progress.consumed != len(data):
            return None
        results = bytes(memoryview(out)[: progress.produced])
        pairs = changes[: 2 * progress.changes]
        indexes, ends = pairs[::2], pairs[1::2]
        starts = [0, *ends]
        return ((i, results[a:b]) for i, a, b in zip(indexes, starts, ends, strict=False))

    def _error(self) -> DataError:
        message = c.error(self._pointer).decode(errors="replace")
        return DataError(message, c.error_stage(self._pointer), c.error_offset(self._pointer))


def _address(data: bytes) -> int:
    return ctypes.cast(data, c_void_p).value or 0  # type: ignore[arg-type]
