"""Small files of binary kinds, each with "%41" in it, by the name that messages give the kind."""

import io
import pickle
import sqlite3
import tarfile
import tempfile
from contextlib import closing
from pathlib import Path


def tar(style=tarfile.PAX_FORMAT):
    data, member = io.BytesIO(), tarfile.TarInfo("a.html")
    member.size = 3
    with tarfile.open(fileobj=data, mode="w", format=style) as archive:
        archive.addfile(member, io.BytesIO(b"%41"))
    return data.getvalue()


def tar_without_signature():
    header = bytearray(tar(tarfile.USTAR_FORMAT))
    header[148:156], header[257:265] = b" " * 8, bytes(8)
    header[148:156] = b"%6o\0 " % sum(header[:512])
    return bytes(header)


def database():
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "a.db")
        with closing(sqlite3.connect(path)) as connection:
            connection.executescript("create table a (b); insert into a values ('%41')")
        return path.read_bytes()


BINARY_FILES = [
    ("tar", tar()),
    ("tar", tar(tarfile.GNU_FORMAT)),
    ("tar", tar_without_signature()),
    ("SQLite", database()),
    ("Parquet", b"PAR1\x15\x04%41\x00\x08\x00\x00\x00PAR1"),
    ("PDF", b"%PDF-1.4\n%41"),
    ("PostScript", b"%!PS-Adobe-3.0\n%41"),
    ("pickle", pickle.dumps(["%41"], protocol=4)),
    ("PNG", b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR%41"),
    ("7z", b"7z\xbc\xaf\x27\x1c\0\4%41"),
]
