#!/usr/bin/env python3
"""Write how rare each character is in Japanese, Chinese and Korean, for charset=auto.

The counts come from translated manuals. To get them, on Debian 12:

    apt-get download debian-handbook manpages-ja manpages-zh libreoffice-help-{ja,ko,zh-cn,zh-tw}
    for package in *.deb; do dpkg-deb -x "$package" MANUALS; done

Manuals know little of daily life, so each language's counts are blended with a prior: the classes
into which its national standard sorts characters by how common they are.
"""

import argparse
import gzip
import math
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path

import charsets
from japanese_prior import japanese_bits
from writing import definition, paged_table, write_or_check

# Where each language's manuals are, under usr/share.
FOLDERS = {
    "japanese": ("man/ja", "libreoffice/help/ja", "doc/debian-handbook/html/ja-JP"),
    "gbk": ("man/zh_CN", "libreoffice/help/zh-CN", "doc/debian-handbook/html/zh-CN"),
    "big5": ("man/zh_TW", "libreoffice/help/zh-TW", "doc/debian-handbook/html/zh-TW"),
    "euc_kr": ("libreoffice/help/ko", "doc/debian-handbook/html/ko-KR"),
}
# Manuals repeat their few subjects endlessly. Counts are raised to this power to make up for it.
DAMPING = 0.6
# The prior's share. That of Japanese lists the kanji of daily life, and so deserves more.
JAPANESE_PRIOR_WEIGHT = 0.6
PRIOR_WEIGHT = 0.3


def count_characters(manuals: Path, language: str) -> Counter[int]:
    """Counts each distinct run of non-ASCII text once, so that menus and footers do not."""
    runs: set[str] = set()
    for folder in FOLDERS[language]:
        root = manuals / "usr/share" / folder
        if not root.is_dir():
            sys.exit(f"{root} is missing")
        for path in root.rglob("*"):
            if path.suffix in (".html", ".gz") and not path.is_symlink():
                data = path.read_bytes()
                text = (gzip.decompress(data) if path.suffix == ".gz" else data).decode()
                runs.update(re.findall(r"[^\x00-\x7f]+", text))
    return Counter(map(ord, "".join(runs)))


def gbk_bits(lead: int, trail: int) -> float:
    if lead < 0xA1 or trail < 0xA1 or lead > 0xF7:
        return 22  # beyond GB 2312
    if lead >= 0xB0:
        return 12 if lead <= 0xD7 else 16  # level 1, level 2
    return 12 if lead in (0xA1, 0xA3) else 18  # punctuation; kana, Greek and the like


def big5_bits(lead: int, trail: int) -> float:
    if 0xA1 <= lead <= 0xA2 or 0xA440 <= (lead << 8 | trail) <= 0xC67E:
        return 12.5  # punctuation, and the frequently used characters
    return 18 if 0xA3 <= lead <= 0xF9 else 24


def euc_kr_bits(lead: int, trail: int) -> float:
    if lead < 0xA1 or trail < 0xA1:
        return 22  # beyond KS X 1001
    if 0xB0 <= lead <= 0xC8:
        return 11.5  # hangul
    return 14 if lead == 0xA1 else 17  # punctuation; hanja, jamo and the like


def blend(
    prior_bits: Mapping[int, float], counts: Mapping[int, int], weight: float
) -> dict[int, int]:
    """-log2 of each key's chance, in half bits, as filters/charset/guess/rarity.cpp reads it."""
    prior_total = sum(2**-bits for bits in prior_bits.values())
    count_total = sum(counts[key] ** DAMPING for key in prior_bits)
    chances = {
        key: weight * 2**-bits / prior_total + (1 - weight) * counts[key] ** DAMPING / count_total
        for key, bits in prior_bits.items()
    }
    return {key: round(-2 * math.log2(chance)) for key, chance in chances.items()}


def by_code(
    decoding: charsets.Decoding, bits: Callable[[int, int], float], counts: Counter[int]
) -> dict[int, int]:
    prior = {pair: bits(*divmod(pair, 0x100)) for pair in decoding}
    return blend(prior, {pair: counts[c] for pair, c in decoding.items()}, PRIOR_WEIGHT)


def tables(indexes: charsets.Indexes, manuals: Path) -> Iterator[str]:
    jis_rows = {c: (pair >> 8) - 0xA0 for pair, c in reversed(charsets.euc_jp(indexes).items())}
    prior = {c: japanese_bits(chr(c), row) for c, row in jis_rows.items()}
    rarities = {
        "japanese": blend(prior, count_characters(manuals, "japanese"), JAPANESE_PRIOR_WEIGHT)
    }
    for name, decoding, bits in (
        ("gbk", charsets.gbk(indexes), gbk_bits),
        ("big5", charsets.big5(indexes), big5_bits),
        ("euc_kr", charsets.euc_kr(indexes), euc_kr_bits),
    ):
        rarities[name] = by_code(decoding, bits, count_characters(manuals, name))
    for name, rarity in rarities.items():
        table = paged_table(rarity, lambda value: f"\\{value:o}", prefix="")
        yield from definition(f"RarityTable {name}_rarity", table)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("indexes", type=Path, help="as for charsets.py")
    parser.add_argument("manuals", type=Path, help="the folder of unpacked packages")
    parser.add_argument("--check", action="store_true")
    arguments = parser.parse_args()
    lines = tables(charsets.read_indexes(arguments.indexes), arguments.manuals)
    return write_or_check({"filters/charset/generated/rarity.inc": lines}, arguments.check)


if __name__ == "__main__":
    sys.exit(main())
