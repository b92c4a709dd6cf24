"""Files and objects, through pyarrow.fs."""

import ctypes
import posixpath
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from pyarrow import fs

from ._places import Place

#: There an object appears when its stream is closed. To rename one is to copy it, up to a limit.
OBJECT_STORES = ("s3", "gcs", "abfs")


class Stored:
    def __init__(self, place: Place, filesystem: Any) -> None:
        self._path = place.path
        if not place.scheme:
            self._system = fs.LocalFileSystem()
        elif filesystem is not None:
            self._system = filesystem
        else:
            # Only the start goes through the URL parser, so that a name needs no escapes.
            host, slash, below = place.path.partition("/")
            self._system, top = fs.FileSystem.from_uri(place.scheme + host + slash + place.query)
            self._path = posixpath.join(top, below)

    def exists(self) -> bool:
        return bool(self._system.get_file_info(self._path).is_file)

    def open_input(self) -> Any:
        return self._system.open_input_stream(self._path, compression=None)

    @contextmanager
    def open_whole_output(self) -> Iterator[Any]:
        """A stream that has its name only if the block ends without an exception."""
        is_object = self._system.type_name in OBJECT_STORES
        yield from self._upload() if is_object else self._draft()

    def _upload(self) -> Iterator[Any]:
        stream = self._system.open_output_stream(self._path, compression=None)
        try:
            yield stream
        except BaseException:
            # pyarrow cannot abort an upload, and completes one that is collected. So this never is.
            ctypes.pythonapi.Py_IncRef(ctypes.py_object(stream))
            raise
        stream.close()

    def _draft(self) -> Iterator[Any]:
        folder = posixpath.dirname(self._path)
        draft = f"{folder}/.escpipe-{uuid.uuid4()}.partial"
        self._system.create_dir(folder)
        try:
            with self._system.open_output_stream(draft, compression=None) as stream:
                yield stream
            self._system.move(draft, self._path)
        except BaseException:
            self._system.delete_file(draft)
            raise
