"""Inputs that filtering would destroy, and what the command says to do about them."""

import gzip
import unittest

from e2e.archives.warc_builder import resource
from e2e.support import CommandTest

WARC = resource(b"<p>%41")
ARC = b"filedesc://a.arc 0.0.0.0 20240102030405 text/plain 3\n%41\n"
PARQUET = b"PAR1\x15\x04%41\x00\x08\x00\x00\x00PAR1"
ADVICE = {WARC: "--format warc", ARC: "escpipe extract", PARQUET: "Parquet.*escpipe.arrow"}


class ContainerTest(CommandTest):
    def test_in_place_they_are_refused(self):
        for data, advice in ADVICE.items():
            for stored in (data, gzip.compress(data)):
                for options in ([], ["--lines"]):
                    self.write("file", stored)
                    self.assertRegex(self.message("url-decode", "-i", "file", *options), advice)
                    self.assertEqual(self.read("file"), stored)

    def test_for_other_outputs_they_are_warned_of(self):
        for data, advice in ADVICE.items():
            result = self.escpipe("url-decode", stdin=data)
            self.assertEqual(result.stdout, data.replace(b"%41", b"A"))
            self.assertRegex(result.stderr.decode(), advice)

    def test_with_its_format_an_archive_is_replaced(self):
        self.write("file", WARC)
        self.assertEqual(self.message("-F", "warc", "url-decode", "-i", "file", status=0), "")
        self.assertEqual(self.read("file"), resource(b"<p>A"))

    def test_text_that_starts_alike_is_text(self):
        for start in ("PAR1,", "PAR1\t", "PAR1\n", "WARC/ARC notes ", "filed "):
            self.write("file", start + "%41")
            self.assertEqual(self.message("url-decode", "-i", "file", status=0), "")
            self.assertEqual(self.read("file").decode(), start + "A")


class DescriptorTest(CommandTest):
    def test_in_place_refuses_the_file_behind_one(self):
        path = self.write("file", "%41")
        (self.folder / "link").symlink_to("/dev/stdin")
        for name in ("/dev/stdin", "/dev/fd/0", "/proc/self/fd/0", "link"):
            with path.open("rb") as source:
                args = ("url-decode", "-i", name, "--max-output", "1K")
                self.assertIn("regular file", self.message(*args, stdin=source))
            self.assertEqual(self.read("file"), b"%41")


class AdviceTest(CommandTest):
    def test_the_flag_that_helps_is_named(self):
        for options, data, advice in (
            (["-F", "jsonl"], '[\n{"a": 1}\n]\n', r"--format json\b"),
            (["-F", "jsonl"], b'"\xe9"\n', "--encoding"),
            (["-F", "warc"], ARC, "escpipe extract"),
            (["-F", "csv"], "a,b;c\nd,e;f\n", "--delimiter"),
            (["-l", "--max-record", "2"], "abc\n", "--max-record"),
        ):
            self.assertRegex(self.message("url-decode", *options, stdin=data), advice)


if __name__ == "__main__":
    unittest.main()
