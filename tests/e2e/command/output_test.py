import bz2
import gzip
import lzma
import os
import stat
import subprocess
import unittest

from e2e.support import CommandTest


def unpack(program, data):
    if module := {"xz": lzma, "bzip2": bz2}.get(program):
        return module.decompress(data)
    return subprocess.run([program, "-dc"], input=data, capture_output=True, check=True).stdout


class OutputFileTest(CommandTest):
    def test_the_suffix_or_the_option_compresses(self):
        for text in (b"a b", b""):
            for name, args, program in (
                ("a.gz", [], "gzip"),
                ("a.zst", [], "zstd"),
                ("a.XZ", [], "xz"),
                ("a.bz2", [], "bzip2"),
                ("a.gz", ["--compress", "ZSTD"], "zstd"),
                ("a", ["--compress", "xz"], "xz"),
                ("a", ["--compress", "bzip2"], "bzip2"),
            ):
                self.escpipe("url-decode", "-o", name, *args, stdin=text)
                self.assertEqual(unpack(program, self.read(name)), text)
        self.escpipe("url-decode", "-o", "a.gz", "--compress", "none", stdin="%41")
        self.assertEqual(self.read("a.gz"), b"A")

    def test_the_newline_after_text_is_compressed_too(self):
        packed = self.output("url-decode", "-s", "%41", "--compress", "gzip")
        self.assertEqual(gzip.decompress(packed), b"A\n")

    def test_a_new_file_obeys_the_umask(self):
        self.escpipe("url-decode", "-o", "new", umask=0o027)
        self.assertEqual(stat.S_IMODE((self.folder / "new").stat().st_mode), 0o640)

    def test_one_bad_input_means_no_shared_output(self):
        self.write("good", "a")
        self.write("out", "old")
        self.assertIn("out is not written", self.message("url-decode", "good", "no", "-o", "out"))
        self.assertEqual(self.read("out"), b"old")

    def test_links_are_followed(self):
        (self.folder / "link").symlink_to("target")
        for text in (b"new", b"newer"):
            self.escpipe("url-decode", "-o", "link", stdin=text)
            self.assertEqual(self.read("target"), text)

    def test_devices_and_fifos_are_written_directly(self):
        self.escpipe("url-decode", "-o", "/dev/null", stdin="a")
        self.assertTrue(stat.S_ISCHR(os.stat("/dev/null").st_mode))
        os.mkfifo(self.folder / "fifo")
        self.start("url-decode", "-s", "%41", "-o", "fifo")
        self.assertEqual(self.read("fifo"), b"A\n")

    def test_the_file_behind_a_descriptor_is_not_replaced(self):
        with self.write("log", "old ").open("ab") as log:
            self.escpipe("url-decode", "-o", "/dev/stdout", stdin="new", stdout=log)
            self.escpipe("url-decode", "-o", "/dev/stderr", stdin=", 2", stderr=log)
            number = log.fileno()
            self.escpipe("url-decode", "-o", f"/dev/fd/{number}", stdin=", 3", pass_fds=[number])
        self.assertEqual(self.read("log"), b"old new, 2, 3")

    def test_a_path_that_cannot_be_written_is_named(self):
        for path in ("none/out", ".", "none/"):
            self.assertIn(f"cannot write {path}", self.message("url-decode", "-o", path))

    def test_an_output_that_is_an_input_is_refused(self):
        path = self.write("same", "%41")
        os.link(path, self.folder / "alias")
        for args in (["-o", "./same"], ["-o", "alias"], ["-O", "."], ["--stats-json", "same"]):
            self.assertIn("both an input", self.message("url-decode", "same", *args, status=2))
        with path.open("ab") as appended, path.open("rb") as source:
            self.escpipe("url-decode", "same", stdout=appended, status=2)
            self.escpipe("url-decode", stdin=source, stdout=appended, status=2)
        self.assertEqual(self.read("same"), b"%41")


class ByteOrderMarkTest(CommandTest):
    def test_an_output_starts_with_exactly_one(self):
        self.write("plain", "%41\n")
        self.write("marked", "\ufeff%42\n")
        self.write("large", "\ufeff" + "%43\n" * 400_000)
        for options in ([], ["-F", "csv"]):
            args = ("url-decode", "--bom", *options)
            self.assertEqual(self.output(*args, "plain", "marked").decode(), "\ufeffA\nB\n")
            self.assertEqual(self.output(*args, "marked", "plain").decode(), "\ufeffB\nA\n")
            self.assertTrue(self.output(*args, "large").decode() == "\ufeff" + "C\n" * 400_000)
            self.escpipe(*args, "plain", "marked", "-O", "out", "--compress", "gzip")
            self.assertEqual(gzip.decompress(self.read("out/plain")).decode(), "\ufeffA\n")
            self.assertEqual(gzip.decompress(self.read("out/marked")).decode(), "\ufeffB\n")

    def test_it_is_refused_where_it_would_be_false(self):
        self.assertIn("shift_jis", self.message("transcode:to=sjis", "--bom", status=2).lower())
        self.assertIn("warc", self.message("-F", "warc", "url-decode", "--bom", status=2))

    def test_records_of_two_inputs_stay_apart_and_no_mark_lands_between(self):
        for name, record in ("jsonl", '"{}"'), ("csv", "{},x"), ("lines", "{}"), ("log", "{} x"):
            self.write("1", "\ufeff" + record.format("%41"))
            self.write("2", gzip.compress(("\ufeff" + record.format("%42")).encode()))
            self.escpipe("-F", name, "url-decode", "1", "2", "-o", "out.gz")
            expected = f"\ufeff{record.format('A')}\n{record.format('B')}"
            self.assertEqual(gzip.decompress(self.read("out.gz")).decode(), expected)


class OutputPerInputTest(CommandTest):
    def test_names_and_compression_are_kept(self):
        self.write("dump/packed", gzip.compress(b"%41"))
        self.write("dump/plain.gz", "%42")
        self.escpipe("url-decode", "dump/packed", "dump/plain.gz", "-O", "new/clean")
        self.assertEqual(gzip.decompress(self.read("new/clean/packed")), b"A")
        self.assertEqual(self.read("new/clean/plain.gz"), b"B")

    def test_a_job_goes_on_where_it_failed(self):
        self.write("a", "%41")
        self.write("b", gzip.compress(b"%42")[:-1])
        self.write("c", "%43")
        args = ("url-decode", "a", "b", "c", "-O", "out", "--skip-existing")
        self.assertRegex(self.message(*args), "^escpipe: b: .*truncated\n$")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["a", "c"])

        self.write("a", "not read again")
        self.write("b", "%42")
        self.escpipe(*args)
        self.assertEqual([self.read(f"out/{name}") for name in "abc"], [b"A", b"B", b"C"])

    def test_two_inputs_for_one_output_are_refused(self):
        self.write("x/a", "%2541")
        self.write("y/a", "")
        self.assertIn("x/a and y/a", self.message("url-decode", "x/a", "y/a", "-O", "o", status=2))
        self.escpipe("url-decode", "-i", "x/a", "y/../x/a", status=2)
        self.assertEqual(self.read("x/a"), b"%2541")
        self.assertFalse((self.folder / "o").exists())

    def test_in_place_keeps_mode_and_compression(self):
        path = self.write("data", gzip.compress(b"%41"))
        path.chmod(0o751)
        self.escpipe("url-decode", "-i", "data")
        self.assertEqual(gzip.decompress(self.read("data")), b"A")
        self.assertEqual(stat.S_IMODE(path.stat().st_mode), 0o751)
        self.assertEqual(os.listdir(self.folder), ["data"])

    def test_in_place_replaces_even_the_file_behind_standard_output(self):
        with self.write("data", "%41").open("ab") as appended:
            self.escpipe("url-decode", "-i", "data", stdout=appended)
        self.assertEqual(self.read("data"), b"A")

    def test_in_place_needs_a_regular_file(self):
        os.mkfifo(self.folder / "fifo")
        self.assertIn("regular file", self.message("url-decode", "-i", "fifo"))

    def test_the_output_limit_is_for_each_input_before_compression(self):
        self.write("a", "x" * 1024)
        self.write("b", "x" * 1024)
        self.write("bomb", gzip.compress(b"x" * 1025))
        message = self.message("url-decode", "a", "bomb", "b", "-O", "out", "--max-output", "1K")
        self.assertRegex(message, "^escpipe: bomb: .*--max-output\n$")
        self.assertEqual(sorted(os.listdir(self.folder / "out")), ["a", "b"])


if __name__ == "__main__":
    unittest.main()
