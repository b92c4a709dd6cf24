from collections.abc import Iterable
from typing import Any, AnyStr

class Filters:
    """Filters whole values. Threads may share it."""

    def __init__(self, pipeline: str, /) -> None: ...
    def apply(self, data: AnyStr, /) -> AnyStr: ...
    def batch(self, values: Iterable[object], on_error: str, /) -> list[Any]: ...
    def arrow(
        self, schema: object, array: object, first_row: int, on_error: str, /
    ) -> object | None:
        """From capsules to that of the filtered array, or None if no row changes."""

class Stream:
    """Filters one stream, on one thread at a time."""

    def __init__(self, pipeline: str, is_text: bool, /) -> None: ...
    def step(self, data: bytes, start: int, last: bool, /) -> tuple[bytes, int, bool]:
        """Some output, how far `data` is read, and whether to call again from there."""
