#!/usr/bin/env python3
"""same_main_content.py LIBRARY EXPECTED PAGE...

Checks that a library's html-text:main of the pages, one after another, is the file EXPECTED,
which a build for another processor wrote.
"""

import ctypes
import sys
from ctypes import byref, c_size_t, c_void_p
from pathlib import Path

DONE = 2


def main(library_path, expected, *pages):
    library = ctypes.CDLL(library_path)
    library.escpipe_new.restype = c_void_p
    handle = c_void_p(library.escpipe_new(b"html-text:main", None, c_size_t(0)))
    rest = Path(expected).read_bytes()
    for path in pages:
        page = Path(path).read_bytes()
        out, produced = ctypes.create_string_buffer(3 * len(page)), c_size_t()
        source = page, c_size_t(len(page)), byref(c_size_t())
        library.escpipe_reset(handle)
        status = library.escpipe_step(handle, *source, out, c_size_t(len(out)), byref(produced), 1)
        if status != DONE or not rest.startswith(out[: produced.value]):
            sys.exit(f"the main content of {path} differs")
        rest = rest[produced.value :]
    if rest or not pages:
        sys.exit("the main content is not all there")
    print(f"the same main content on {len(pages)} pages")


if __name__ == "__main__":
    main(*sys.argv[1:])
