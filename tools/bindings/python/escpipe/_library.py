"""<escpipe/escpipe.h> in ctypes, which releases the GIL for each call."""

import ctypes
import os
from ctypes import c_char, c_char_p, c_int, c_size_t, c_uint64, c_void_p
from typing import Any

NEED_INPUT, NEED_OUTPUT, DONE, ERROR = range(4)


class Progress(ctypes.Structure):
    _fields_ = [(name, c_size_t) for name in ("values", "changes", "consumed", "produced")]


def _load() -> ctypes.CDLL:
    """A wheel has the library in the package, and an installed tree has a link to it there."""
    soname = "libescpipe.so.0"
    own = os.path.join(os.path.dirname(__file__), soname)
    try:
        return ctypes.CDLL(own if os.path.exists(own) else soname)
    except OSError as failure:
        raise ImportError(f"escpipe cannot load its library: {failure}") from None


_library = _load()


def _declare(name: str, result: Any, *arguments: Any) -> Any:
    function = _library[f"escpipe_{name}"]
    function.restype = result
    function.argtypes = arguments
    return function


_buffer = (c_void_p, c_size_t)

new = _declare("new", c_void_p, c_char_p, *_buffer)
new_for_text = _declare("new_for_text", c_void_p, c_char_p, *_buffer)
step = _declare("step", c_int, c_void_p, *_buffer, c_void_p, *_buffer, c_void_p, c_int)
batch = _declare("batch", c_int, c_void_p, *_buffer, c_char, c_size_t, *_buffer, c_void_p, c_void_p)
error = _declare("error", c_char_p, c_void_p)
error_stage = _declare("error_stage", c_size_t, c_void_p)
error_offset = _declare("error_offset", c_uint64, c_void_p)
reset = _declare("reset", None, c_void_p)
free = _declare("free", None, c_void_p)
