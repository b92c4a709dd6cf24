"""Inputs that filtering would destroy, and what the command says to do about them."""

import gzip
import unittest

from e2e.archives.warc_builder import resource
from e2e.command.binary_files import BINARY_FILES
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

    def test_in_place_any_binary_kind_is_refused_by_name(self):
        raw_only = [("ZIP", b"PK\3\4\0%41"), ("gzip", gzip.compress(b"%41", 0))]
        for files, option in (BINARY_FILES, "-j1"), (BINARY_FILES + raw_only, "--raw"):
            for kind, data in files:
                self.write("file", data)
                self.assertIn(f"is {kind} data", self.message("url-decode", option, "-i", "file"))
                self.assertEqual(self.read("file"), data)

    def test_an_image_may_be_escaped_without_a_warning(self):
        self.assertEqual(self.message("url-encode", stdin=dict(BINARY_FILES)["PNG"], status=0), "")

    def test_with_its_format_an_archive_is_replaced(self):
        self.write("file", WARC)
        self.assertEqual(self.message("-F", "warc", "url-decode", "-i", "file", status=0), "")
        self.assertEqual(self.read("file"), resource(b"<p>A"))

    def test_text_that_starts_alike_is_text(self):
        for start in (
            "PAR1,",
            "PAR1\t",
            "PAR1\n",
            "WARC/ARC notes ",
            "filed ",
            "ORC,",
            "07070 ",
            "RIFF\x1b[0m",
        ):
            self.write("file", start + "%41")
            self.assertEqual(self.message("url-decode", "-i", "file", status=0), "")
            self.assertEqual(self.read("file").decode(), start + "A")


class AllBadTest(CommandTest):
    def test_in_place_keeps_a_file_with_no_good_record(self):
        for data, advice in (b'{\n"a": "%41"\n}\n', "--format json"), (b'"\xe9"\n', "--encoding"):
            for policy in "skip", "keep":
                self.write("file", data)
                options = "-F", "jsonl", "--on-error", policy, "-i", "file"
                self.assertRegex(
                    self.message("url-decode", *options), f"no record is good.*{advice}"
                )
                self.assertEqual(self.read("file"), data)

    def test_one_good_record_is_enough(self):
        self.write("file", '{\n"%41"\n')
        self.escpipe("url-decode", "-F", "jsonl", "--on-error", "skip", "-i", "file")
        self.assertEqual(self.read("file"), b'"A"\n')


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
