"""A model as C++ source."""

from collections.abc import Iterator

import numpy as np
from bridge import Model
from trees import DEPTH

WIDTH = 96


def literal(data: bytes) -> Iterator[str]:
    """In octal, which a digit cannot run into. `?` is escaped against trigraphs."""
    line = ""
    for byte in data:
        line += chr(byte) if 32 <= byte < 127 and byte not in b'"?\\' else f"\\{byte:03o}"
        if len(line) >= WIDTH:
            yield f'"{line}"'
            line = ""
    yield f'"{line}";'


def source(model: Model) -> Iterator[str]:
    for name, table in (("names", model.names), ("words", model.words), ("leaves", model.leaves)):
        yield f"constexpr char {name}[] ="
        yield from literal(table)
    yield "constexpr Forest::Test tests[] = {"
    for tree in np.frombuffer(model.tests, np.int8).reshape(-1, DEPTH, 3).tolist():
        yield "".join(f"{{{column},{side},{limit}}}," for column, side, limit in tree)
    yield "};"
