"""The product's own reading of a page, through bridge.cpp."""

import ctypes
import functools
import weakref
from pathlib import Path

import numpy as np

BUILD = Path(__file__).resolve().parents[4] / "build"
WORD_ENTRY = np.dtype([("row", "<u4"), ("place", "<u4"), ("word", "<u8")])


class Bytes(ctypes.Structure):
    _fields_ = (("data", ctypes.c_void_p), ("size", ctypes.c_size_t))


def lend(data: bytes) -> Bytes:
    return Bytes(ctypes.cast(ctypes.c_char_p(data), ctypes.c_void_p), len(data))


@functools.cache
def library() -> ctypes.CDLL:
    loaded = ctypes.CDLL(str(next(BUILD.rglob("libescpipe_training_bridge.so"))))
    loaded.new_model.restype = ctypes.c_void_p
    for name in ("main_text", "block_texts", "feature_columns", "words_of_blocks"):
        getattr(loaded, name).restype = Bytes
    return loaded


class Model:
    """The tables are as in model.hpp and forest.hpp."""

    def __init__(
        self, names: bytes = b"", words: bytes = b"", tests: bytes = b"", leaves: bytes = b""
    ):
        self.names, self.words, self.tests, self.leaves = tables = names, words, tests, leaves
        self._handle = ctypes.c_void_p(library().new_model(*map(lend, tables)))
        weakref.finalize(self, library().delete_model, self._handle)

    def _call(self, name: str, html: bytes, *more: object) -> bytes:
        result = getattr(library(), name)(self._handle, lend(html), *more)
        return ctypes.string_at(result.data, result.size)

    def main_text(self, html: bytes) -> str:
        return self._call("main_text", html).decode()

    def block_texts(self, html: bytes) -> list[str]:
        return self._call("block_texts", html).decode(errors="replace").split("\0")[:-1]

    def features(self, html: bytes, blocks: int) -> np.ndarray:
        """What the trees are told, a row for each block."""
        return np.frombuffer(self._call("feature_columns", html), np.uint8).reshape(-1, blocks).T

    def words_of(self, html: bytes, blocks: np.ndarray, of_markup: bool) -> np.ndarray:
        """Each word whose weight is in the score of one of `blocks`, as a WORD_ENTRY."""
        chosen = blocks.astype("<u4").tobytes()
        entries = self._call("words_of_blocks", html, lend(chosen), ctypes.c_bool(of_markup))
        return np.frombuffer(entries, WORD_ENTRY)
