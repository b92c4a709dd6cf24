from typing import Literal

#: What becomes of one of many values, if a filter rejects it.
OnError = Literal["raise", "keep", "null"]


class UsageError(ValueError):
    """The pipeline is wrong, or cannot be used in this way."""

    __module__ = "escpipe"


class DataError(ValueError):
    """A filter rejected its input."""

    __module__ = "escpipe"

    #: The stage that failed, from 0.
    stage: int
    #: The fault's place in that stage's input, in bytes from 0. A str counts as UTF-8.
    offset: int
    #: In a batch, the value that failed.
    index: int | None

    # The defaults let pickle call this with the message alone, before it restores the rest.
    def __init__(self, message: str, stage: int = 0, offset: int = 0, index: int | None = None):
        super().__init__(message)
        self.stage = stage
        self.offset = offset
        self.index = index
