from collections.abc import Iterable
from functools import lru_cache
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from ._pages import Pages


def page(
    data: bytes | bytearray | memoryview | str,
    fields: Iterable[str] | None = None,
    *,
    url: str | None = None,
    content_type: str | bytes | None = None,
) -> dict[str, Any]:
    """What `escpipe extract` would write for one body, read in this process and without the GIL.

    Links are resolved against `url`. `content_type` is HTTP's header, and without it the body is
    HTML. A str is text already, so no charset applies to it. Raises DataError if the body is no
    page.
    """
    if isinstance(fields, str):
        raise TypeError("fields is a list, not one str")
    if isinstance(content_type, bytes):
        content_type = content_type.decode("latin-1")
    if isinstance(data, str):
        media_type = (content_type or "").partition(";")[0] or "text/html"
        data, content_type = data.encode(), media_type + ";charset=utf-8"
    elif not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"expected str or bytes, not {type(data).__name__}")
    return _reader(*fields or ()).read(bytes(data), url or "", content_type or "")


@lru_cache(maxsize=32)
def _reader(*fields: str) -> "Pages":
    from ._pages import Pages  # Here, so that the rest of the package works without its libraries.

    return Pages(*fields)
