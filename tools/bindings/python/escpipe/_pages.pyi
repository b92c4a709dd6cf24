from typing import Any

class Pages:
    """Reads these fields of whole pages. Threads may share it."""

    def __init__(self, *fields: str) -> None: ...
    def read(self, body: bytes, url: str, content_type: str, /) -> dict[str, Any]:
        """What is empty is not known."""
