"""Small jobs of several blocks each, and what must hold when one runs short of memory."""

import bz2
import gzip
import lzma
import os
import subprocess

from e2e.support import CommandTest, run

FILLER = b"plain text " * 10_000
LINES = (b"%41&lt;" + FILLER + b"\n") * 12


def response(number):
    body = gzip.compress(b"<p>&lt;%41 " + FILLER * 4, mtime=0)
    http = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: gzip\r\n\r\n" + body
    return record(number, b"response", b"application/http; msgtype=response", http)


def record(number, kind, media_type, block):
    head = (
        b"WARC/1.1\r\nWARC-Type: %b\r\nWARC-Record-ID: <urn:test:%d>\r\nContent-Type: %b\r\n"
        b"WARC-Block-Digest: sha1:%b\r\nContent-Length: %d\r\n\r\n"
    )
    return head % (kind, number, media_type, b"A" * 32, len(block)) + block + b"\r\n\r\n"


def zstd(data, *options):
    return subprocess.check_output(["zstd", "-q", *options], input=data)


def workloads():
    """Name: the input, the arguments, and how to unpack the output."""
    json_lines = (b'{"a": "%41", "b": "' + FILLER + b'"}\n') * 12
    table = b"a,b\n" + (b"%41," + FILLER[:1100] + b"\n") * 1200
    archive = response(1) + record(2, b"resource", b"video/mp4", bytes(2 << 20)) + response(3)
    array = b"[" + json_lines.replace(b"\n", b",") + b"1]"
    document = b"<?xml encoding='latin1'?><r>" + (b"<a>\xe9%41" + FILLER + b"</a>") * 12 + b"</r>"
    return {
        "ranges": (LINES * 2, "url-decode|html-decode", bytes),
        "gzip to zstd": (
            gzip.compress(LINES),
            "html-decode --compress zstd",
            lambda data: zstd(data, "-d"),
        ),
        "one pipeline": (zstd(LINES), "url-encode|url-decode --compress gzip", gzip.decompress),
        "bzip2 to xz": (bz2.compress(LINES[:9000]), "url-decode --compress xz", lzma.decompress),
        "xz to bzip2": (lzma.compress(LINES[:9000]), "url-decode --compress bzip2", bz2.decompress),
        "jsonl": (json_lines, "url-decode -F jsonl -f .a", bytes),
        "csv": (table, "url-decode -F csv -f a", bytes),
        "json": (array, "url-decode -F json -f .[].a", bytes),
        "xml": (document, "url-decode -F xml -f a", bytes),
        "extract": (gzip.compress(archive), "extract -f url -f title -f text -f links", bytes),
        "warc": (gzip.compress(archive), "url-decode -F warc --compress gzip", gzip.decompress),
    }


class ShortOfMemoryTest(CommandTest):
    def expected_output(self, data, args, unpack):
        """Leaves the input in the file "in"."""
        self.write("in", data)
        return unpack(self.output(*args.split(), "in", "-j1"))

    def check(self, args, unpack, expected, **options):
        """The right output, or status 1 and a message. Returns the status."""
        result = run(*args, "in", "-O", "out", cwd=self.folder, **options)
        if result.returncode != 0:
            self.assertEqual(result.returncode, 1, result.stderr)
            self.assertRegex(result.stderr, rb"^escpipe: .*(memory|thread)")
        # The failure may come after the file is finished, while the run is summed up.
        output = self.folder / ("out/in.jsonl" if "extract" in args else "out/in")
        if result.returncode == 0 or output.exists():
            written = output.read_bytes()
            output.unlink()
            self.assertTrue(unpack(written) == expected)
        self.assertFalse(output.parent.exists() and os.listdir(output.parent), result.stderr)
        return result.returncode
