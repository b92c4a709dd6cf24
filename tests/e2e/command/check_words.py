#!/usr/bin/env python3
"""Sends the words of a Japanese text through url-normalize, as UTF-8 and in the old charsets.

Usage: check_words.py ESCPIPE LIBESCPIPE TEXT
"""

import ctypes
import re
import subprocess
import sys
from pathlib import Path
from urllib.parse import quote, unquote_to_bytes

CODECS = {"shift_jis": "shift_jis", "euc-jp": "euc_jp"}


def words_of(text, codec):
    """The distinct words of 2 to 8 kanji or katakana that the charset can hold."""
    runs = set(re.findall("[\u4e00-\u9fff]+|[\u30a1-\u30fa\u30fc]+", text))
    # All of JIS X 0208 is in both charsets. Python would write more in EUC-JP than browsers do.
    return sorted(
        word
        for word in runs
        if 2 <= len(word) <= 8 and len(word.encode(codec, "ignore")) == 2 * len(word)
    )


def normalized(escpipe, pipeline, queries, options):
    result = subprocess.run(
        [escpipe, *options, pipeline], input=queries.encode(), stdout=subprocess.PIPE, check=True
    )
    return result.stdout.split()


def normalized_byte_by_byte(library, pipeline, queries):
    size = ctypes.c_size_t
    library.escpipe_new.restype = ctypes.c_void_p
    handle = ctypes.c_void_p(library.escpipe_new(pipeline.encode(), None, size(0)))
    room, consumed, produced = ctypes.create_string_buffer(4096), size(), size()
    sizes_and_room = size(1), ctypes.byref(consumed), room, size(len(room)), ctypes.byref(produced)
    output = bytearray()
    for character in queries:
        library.escpipe_step(handle, character.encode(), *sizes_and_room, 0)
        output += room[: produced.value]
    library.escpipe_free(handle)
    return output.split()


def main():
    escpipe, library, text = sys.argv[1], ctypes.CDLL(sys.argv[2]), Path(sys.argv[3]).read_text()
    for label, codec in CODECS.items():
        words = words_of(text, codec)
        pipeline = f"url-normalize:to={label}"
        for sent_as, floor in ("utf-8", 1), (codec, 0.999):
            queries = "".join(f"q={quote(word, encoding=sent_as)}\n" for word in words)
            lines = normalized(escpipe, pipeline, queries, [])
            if normalized(escpipe, pipeline, queries, ["--lines"]) != lines:
                sys.exit(f"{pipeline} reads a line by itself differently")
            if normalized_byte_by_byte(library, pipeline, queries) != lines:
                sys.exit(f"{pipeline} reads a byte at a time differently")
            wrong = [
                word
                for word, line in zip(words, lines, strict=True)
                if unquote_to_bytes(line) != f"q={word}".encode(codec)
            ]
            print(f"{pipeline}, sent as {sent_as}: {len(wrong)} of {len(words)} wrong", *wrong[:20])
            if 1 - len(wrong) / len(words) < floor:
                sys.exit(f"under {floor:.1%} arrived")


if __name__ == "__main__":
    main()
