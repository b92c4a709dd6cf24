"""xz and bzip2, against Python's, with the errors and limits of gzip."""

import bz2
import io
import lzma
import os
import struct
import unittest
import zipfile
import zlib

from e2e.support import CommandTest

FORMATS = (("xz", ".xz", lzma), ("bzip2", ".bz2", bz2))


def xz_with_window(exponent):
    """A stream that declares a window of 2 to this power, which it would take long to make."""
    data = bytearray(lzma.compress(b"%41"))
    header = slice(12, 20)
    data[16] = 2 * (exponent - 12)
    data[20:24] = struct.pack("<I", zlib.crc32(data[header]))
    return bytes(data)


class CompressionsTest(CommandTest):
    def test_several_streams_are_read(self):
        for _, _, module in FORMATS:
            packed = b"".join(map(module.compress, (b"", b"%4", b"", b"1\n%42")))
            self.assertEqual(self.output("url-decode", stdin=packed), b"A\nB")
            self.assertEqual(self.output("--raw", "url-encode|url-decode", stdin=packed), packed)

    def test_the_suffix_the_option_or_the_input_chooses(self):
        for name, suffix, module in FORMATS:
            for text in (b"", b"a line\n" * 100_000):
                self.escpipe("url-decode", "-o", "a" + suffix, "-j2", stdin=text)
                self.assertTrue(module.decompress(self.read("a" + suffix)) == text)
            packed = self.output("url-decode", "-s", "%2541", "--compress", name)
            self.write("data", packed)
            self.escpipe("url-decode", "-i", "data")
            self.assertEqual(module.decompress(self.read("data")), b"A\n")

    def test_damage_is_named_with_its_offset(self):
        for name, _, module in FORMATS:
            first, second = module.compress(b"text"), module.compress(os.urandom(999))
            self.write("cut", first + second[:500])
            self.assertIn(
                f"cut: byte {len(first) + 500}: the {name} data is truncated "
                f"(in the stream at byte {len(first)})",
                self.message("url-decode", "cut"),
            )
            self.write("bad", second[:500] + bytes(9) + second[509:])
            self.assertRegex(self.message("url-decode", "bad"), r"bad: byte \d+: .*corrupt")

    def test_the_output_limit_stops_a_bomb(self):
        for _, _, module in FORMATS:
            bomb = module.compress(bytes(1 << 20)) * 10_000
            self.write("bomb", bomb)
            self.assertIn("--max-output", self.message("url-decode", "bomb", "--max-output", "2M"))

    def test_an_xz_window_may_be_128_mib(self):
        self.assertEqual(self.output("url-decode", stdin=xz_with_window(27)), b"A")
        self.assertIn("larger than 128 MiB", self.message("url-decode", stdin=xz_with_window(28)))

    def test_a_wacz_file_gets_the_command_that_reads_it(self):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as writer:
            writer.writestr("archive/data.warc", "")
        message = self.message("url-decode", "-F", "warc", stdin=archive.getvalue())
        self.assertIn("unzip -p FILE 'archive/*'", message)


if __name__ == "__main__":
    unittest.main()
