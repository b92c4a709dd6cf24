"""A model as C++ source."""

from collections.abc import Iterator

import numpy as np
from bridge import Forest, Model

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


def forest_source(forest: Forest, number: int) -> Iterator[str]:
    yield f"constexpr Forest::Test tests{number}[] = {{"
    for tree in np.frombuffer(forest.tests, np.int8).reshape(-1, 6, 3).tolist():
        yield "".join(f"{{{column % 256},{side},{limit}}}," for column, side, limit in tree)
    yield "};"
    yield f"constexpr char leaves{number}[] ="
    yield from literal(forest.leaves)


def source(model: Model) -> Iterator[str]:
    for name, table in (("names", model.names), ("words", model.words)):
        yield f"constexpr char {name}[] ="
        yield from literal(table)
    for number, forest in enumerate(model.rounds):
        yield from forest_source(forest, number)
    yield "constexpr Forest rounds[] = {"
    yield from (f"{{tests{number}, leaves{number}}}," for number in range(len(model.rounds)))
    yield "};"
