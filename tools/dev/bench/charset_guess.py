#!/usr/bin/env python3
"""How often url-decode:charset=auto is right on unhinted Japanese phrases. Fails below 99.5%."""

import random
import re
import subprocess
import sys
from urllib.parse import quote

from timing import argument_parser

CODECS = ("utf-8", "cp932", "euc_jp")
PHRASES = 50_000
FLOOR = 0.995


def is_common_to_all(phrase: str) -> bool:
    """Python's euc_jp has other code points than the standard for a few symbols."""
    standard = not re.search("[−〜‖¢£¬]", phrase)
    return standard and all(phrase.encode(c, "replace").decode(c) == phrase for c in CODECS)


def draw_phrases(text: str) -> list[str]:
    runs = re.findall(r"[^\x00-\x7f]{4,}", text)
    rng = random.Random(1)
    phrases = []
    for run in rng.choices(runs, k=PHRASES):
        length = rng.randint(4, min(12, len(run)))
        start = rng.randint(0, len(run) - length)
        phrases.append(run[start : start + length])
    return list(filter(is_common_to_all, phrases))


def main() -> int:
    arguments = argument_parser(__doc__).parse_args()
    phrases = draw_phrases((arguments.corpus / "ja").read_text(encoding="utf-8"))
    shares = []
    for codec in CODECS:
        lines = "".join(quote(phrase, encoding=codec) + "\n" for phrase in phrases)
        command = [arguments.escpipe, "url-decode:charset=auto"]
        decoded = subprocess.check_output(command, input=lines, encoding="utf-8").split("\n")[:-1]
        right = sum(a == b for a, b in zip(phrases, decoded, strict=True))
        shares.append(right / len(phrases))
        print(f"{codec}: {right} of {len(phrases)} right, {shares[-1]:.3%}")
    return int(min(shares) < FLOOR)


if __name__ == "__main__":
    sys.exit(main())
