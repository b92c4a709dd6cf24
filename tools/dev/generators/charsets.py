#!/usr/bin/env python3
"""Write the charset tables from the Encoding Standard's indexes, or --check that they are current.

The standard maps pointers to characters. These tables map bytes to characters and back, so the
arithmetic of pointers is done here, and filters/charset/tables.hpp says what each table holds.
"""

import argparse
import json
import lzma
import sys
from collections.abc import Callable, Container, Iterator, Mapping
from pathlib import Path
from typing import Any

from writing import as_character, definition, literals, paged_table, write_or_check

CREDIT = "// From the indexes of https://encoding.spec.whatwg.org/, (c) WHATWG, CC BY 4.0."
HALF_WIDTH_KATAKANA = range(0xFF61, 0xFFA0)
PLANE_2 = 0x20000

Indexes = Mapping[str, Any]
# From one byte, or a lead byte times 256 plus a trail byte, to a code point; in order of pointers.
Decoding = dict[int, int]


def read_indexes(path: Path) -> Indexes:
    data = path.read_bytes()
    indexes: Indexes = json.loads(lzma.decompress(data) if path.suffix == ".xz" else data)
    return indexes


def pair_of(pointer: int, leads: list[int], trails: list[int]) -> int:
    row, cell = divmod(pointer, len(trails))
    return leads[row] << 8 | trails[cell]


def byte_ranges(*ranges: tuple[int, int]) -> list[int]:
    return [byte for first, last in ranges for byte in range(first, last + 1)]


def by_pair(index: list[int | None], leads: list[int], trails: list[int]) -> Decoding:
    reachable = enumerate(index[: len(leads) * len(trails)])
    return {pair_of(pointer, leads, trails): c for pointer, c in reachable if c is not None}


def inverse(decoding: Decoding, skipped: Container[int] = ()) -> dict[int, int]:
    """A character that is in an index twice is written by its first pointer."""
    return {c: code for code, c in reversed(decoding.items()) if code not in skipped}


def shift_jis(indexes: Indexes) -> Decoding:
    index = list(indexes["jis0208"])
    index[8836:10716] = range(0xE000, 0xE758)
    leads, trails = byte_ranges((0x81, 0x9F), (0xE0, 0xFC)), byte_ranges((0x40, 0x7E), (0x80, 0xFC))
    return by_pair(index, leads, trails)


def euc_jp(indexes: Indexes, index: str = "jis0208") -> Decoding:
    cells = byte_ranges((0xA1, 0xFE))
    return by_pair(indexes[index], cells, cells)


def gbk(indexes: Indexes) -> Decoding:
    trails = byte_ranges((0x40, 0x7E), (0x80, 0xFE))
    return by_pair(indexes["gb18030"], byte_ranges((0x81, 0xFE)), trails)


def big5(indexes: Indexes) -> Decoding:
    trails = byte_ranges((0x40, 0x7E), (0xA1, 0xFE))
    return by_pair(indexes["big5"], byte_ranges((0x81, 0xFE)), trails)


def euc_kr(indexes: Indexes) -> Decoding:
    return by_pair(indexes["euc-kr"], byte_ranges((0x81, 0xFE)), byte_ranges((0x41, 0xFE)))


def both_ways(decoding: Decoding, encoding: dict[int, int]) -> Iterator[str]:
    """The initialiser of DoubleByteTables."""
    cells = (lead << 8 | trail for lead in range(0x80, 0x100) for trail in range(0x3F, 0x100))
    yield "{{"
    yield from literals((decoding.get(pair, 0) for pair in cells), as_character)
    yield "},"
    yield from paged_table(encoding)
    yield "}"


def japanese_tables(indexes: Indexes) -> Iterator[str]:
    decoding = shift_jis(indexes)
    # Shift_JIS writes NEC's copies of IBM's rows as IBM's, and never writes private use.
    encoding = inverse(decoding, skipped=range(0xED00, 0xFA00))
    encoding |= {c: byte for byte, c in enumerate(HALF_WIDTH_KATAKANA, 0xA1)}
    yield from definition("DoubleByteTables shift_jis", both_ways(decoding, encoding))

    decoding = euc_jp(indexes) | dict(enumerate(HALF_WIDTH_KATAKANA, 0x8EA1))
    yield from definition("DoubleByteTables euc_jp", both_ways(decoding, inverse(decoding)))
    jis0212 = euc_jp(indexes, "jis0212")
    yield from definition("CodeTable jis0212", paged_table(jis0212, as_character))
    katakana = literals(indexes["iso-2022-jp-katakana"], as_character)
    yield from definition("std::u16string_view full_width_katakana", katakana)


def chinese_tables(indexes: Indexes) -> Iterator[str]:
    decoding = gbk(indexes)
    encoding = inverse(decoding)
    del encoding[ord("€")]  # GBK and gb18030 differ on it
    yield from definition("DoubleByteTables gbk", both_ways(decoding, encoding))
    ranges = (f"  {{{pointer}, 0x{c:X}}}," for pointer, c in indexes["gb18030-ranges"])
    yield from definition("std::array<Gb18030Range, 207> gb18030_ranges", ("{{", *ranges, "}}"))

    decoding = big5(indexes)
    # https://encoding.spec.whatwg.org/#index-big5-pointer
    encoding = inverse(decoding, skipped=range(0xA100))
    encoding |= {c: pair for pair, c in decoding.items() if chr(c) in "═╞╡╪十卅"}
    basic = {pair: c for pair, c in decoding.items() if c <= 0xFFFF}
    plane_2 = {pair: c - PLANE_2 for pair, c in decoding.items() if c > 0xFFFF}
    assert all(0 < offset <= 0xFFFF for offset in plane_2.values())
    yield from definition("DoubleByteTables big5", both_ways(basic, encoding))
    yield from definition("CodeTable big5_plane_2", paged_table(plane_2))


def korean_tables(indexes: Indexes) -> Iterator[str]:
    decoding = euc_kr(indexes)
    yield from definition("DoubleByteTables euc_kr", both_ways(decoding, inverse(decoding)))


def single_byte_tables(indexes: Indexes) -> Iterator[str]:
    halves = {name: index for name, index in indexes.items() if len(index) == 0x80}
    halves["iso-8859-8-i"] = halves["iso-8859-8"]
    halves["x-user-defined"] = range(0xF780, 0xF800)
    rows = []
    for name, index in halves.items():
        decoding = {byte: c for byte, c in enumerate(index, 0x80) if c is not None}
        characters = literals((c or 0 for c in index), as_character)
        table = name.replace("-", "_")
        yield from definition(f"ByteTable {table}", ("ByteTable(", *characters, ")"))
        rows += [f'{{"{name}", {table},', *paged_table(inverse(decoding)), "},"]
    yield from definition("std::array<SingleByteTables, 29> single_byte", ("{{", *rows, "}}"))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("indexes", type=Path, help="indexes.json of whatwg/encoding, or its .xz")
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    indexes = read_indexes(arguments.indexes)
    groups: dict[str, Callable[[Indexes], Iterator[str]]] = {
        "japanese": japanese_tables,
        "chinese": chinese_tables,
        "korean": korean_tables,
        "single_byte": single_byte_tables,
    }
    files = {
        f"filters/charset/generated/{name}.inc": (CREDIT, *tables(indexes))
        for name, tables in groups.items()
    }
    return write_or_check(files, arguments.check)


if __name__ == "__main__":
    sys.exit(main())
