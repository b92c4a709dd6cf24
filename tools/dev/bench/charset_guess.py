#!/usr/bin/env python3
"""How url-decode:charset=auto does on phrases without a hint. Fails below a floor.

The corpus is real pages, in a folder for each charset: shift_jis, euc-jp, gbk, big5 and euc-kr.
"""

import random
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote

from timing import argument_parser

PHRASES = 20_000
SHORTEST, LONGEST = 4, 8
RIGHT_FLOOR = 0.995
ENCODED_FLOOR = 0.90

JAPANESE_CODECS = {"shift_jis": "cp932", "euc-jp": "euc_jp"}
OTHER_CODECS = {"gbk": "gbk", "big5": "cp950", "euc-kr": "cp949"}


def read_pages(folder: Path, codec: str) -> str:
    return "\n".join(page.read_text(codec, "replace") for page in sorted(folder.iterdir()))


def draw_phrases(text: str) -> list[str]:
    """Pieces of the runs of non-ASCII text, in which every place is about as likely."""
    runs = re.findall(rf"[^\x00-\x7f\ufffd]{{{SHORTEST},}}", text)
    rng = random.Random(1)
    phrases = []
    for run in rng.choices(runs, [len(run) for run in runs], k=PHRASES):
        length = rng.randint(SHORTEST, min(LONGEST, len(run)))
        start = rng.randint(0, len(run) - length)
        phrases.append(run[start : start + length])
    return phrases


def is_common_to_all(phrase: str) -> bool:
    """Python's euc_jp has other code points than the standard for a few symbols."""
    codecs = JAPANESE_CODECS.values()
    standard = not re.search("[−〜‖¢£¬]", phrase)
    return standard and all(phrase.encode(c, "replace").decode(c) == phrase for c in codecs)


def decode(escpipe: Path, phrases: list[str], codec: str) -> list[str]:
    lines = "".join(quote(phrase, encoding=codec) + "\n" for phrase in phrases)
    command = [str(escpipe), "url-decode:charset=auto"]
    return subprocess.check_output(command, input=lines, encoding="utf-8").split("\n")[:-1]


def report(title: str, outcomes: list[bool], floor: float) -> bool:
    share = sum(outcomes) / len(outcomes)
    verdict = "met" if share >= floor else "MISSED"
    print(f"{title}: {sum(outcomes)} of {len(outcomes)}, {share:.2%}; floor {floor:.1%} {verdict}")
    return share >= floor


def main() -> int:
    arguments = argument_parser(__doc__).parse_args()
    met = []
    pages = (read_pages(arguments.corpus / name, c) for name, c in JAPANESE_CODECS.items())
    japanese = list(filter(is_common_to_all, draw_phrases("\n".join(pages))))
    for name, codec in {"utf-8": "utf-8", **JAPANESE_CODECS}.items():
        decoded = decode(arguments.escpipe, japanese, codec)
        right = [a == b for a, b in zip(japanese, decoded, strict=True)]
        met.append(report(f"Japanese in {name} is right", right, RIGHT_FLOOR))
    for name, codec in OTHER_CODECS.items():
        phrases = draw_phrases(read_pages(arguments.corpus / name, codec))
        encoded = [line.isascii() for line in decode(arguments.escpipe, phrases, codec)]
        met.append(report(f"{name} stays encoded", encoded, ENCODED_FLOOR))
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())
