"""What `escpipe extract` reads and writes. The archive tests cover the pages themselves."""

import gzip
import json
import lzma
import os
import unittest
import zlib

from e2e.archives.warc_builder import resource, response
from e2e.command.binary_files import BINARY_FILES
from e2e.support import CommandTest


def texts(lines):
    return [json.loads(line)["text"] for line in lines.splitlines()]


class ExtractCommandTest(CommandTest):
    def test_a_directory_gives_its_archives_and_pages(self):
        self.write("site/a.HTML", "<p>one")
        self.write("site/b/crawl.warc.gz", gzip.compress(resource(b"<p>two")))
        self.write("site/c-00001", gzip.compress(resource(b"<p>three")))
        self.write("site/style.css", "p {}")
        self.write("site/pack.zip", b"PK\3\4")
        self.assertEqual(texts(self.output("extract", "site")), ["one", "two", "three"])
        self.assertEqual(texts(self.output("extract", "site/style.css")), ["p {}"])

    def test_a_file_in_a_directory_is_a_page_if_it_starts_as_one(self):
        self.write("site/a", "\ufeff\r\n<!doctype html>one")
        self.write("site/b.php@id=1", gzip.compress(b"<HTML lang=en>two"))
        self.write("site/feed", "<?xml version='1.0'?><rss>no")
        self.write("site/prices", "<price>no")
        self.write("site/c.asp", "<html>three".encode("utf-16"))
        self.write("site/d.cgi", "<?xml version='1.0'?>\n<!DOCTYPE html\n PUBLIC ''>four")
        self.write("site/wide", "<html>no".encode("utf-32"))
        self.assertEqual(texts(self.output("extract", "site")), ["one", "two", "three", "four"])

    def test_outputs_are_named_for_what_they_hold(self):
        self.write("in/a.warc.gz", gzip.compress(resource(b"<p>one")))
        self.write("in/a.warc.wet.gz", gzip.compress(resource(b"two", "text/plain", "conversion")))
        self.write("in/b/page.html", gzip.compress(b"<p>three"))
        self.escpipe("extract", "in", "-O", "out")
        self.assertEqual(texts(gzip.decompress(self.read("out/a.jsonl.gz"))), ["one"])
        self.assertEqual(texts(gzip.decompress(self.read("out/a.warc.jsonl.gz"))), ["two"])
        self.assertEqual(texts(self.read("out/b/page.jsonl")), ["three"])

        self.escpipe("extract", "in/a.warc.gz", "-O", "xz", "--compress", "xz")
        self.assertEqual(texts(lzma.decompress(self.read("xz/a.jsonl.xz"))), ["one"])

    def test_a_job_goes_on_where_it_stopped(self):
        self.write("a.warc", resource(b"<p>new"))
        self.write("b.warc", resource(b"<p>new"))
        self.write("out/a.jsonl", '{"text": "old"}')
        self.escpipe("extract", "a.warc", "b.warc", "-ftext", "-O", "out", "--skip-existing")
        self.assertEqual(texts(self.read("out/a.jsonl")), ["old"])
        self.assertEqual(texts(self.read("out/b.jsonl")), ["new"])

    def test_a_folder_does_not_get_two_sets_of_fields(self):
        for name in "a", "b":
            self.write(f"{name}.warc.gz", gzip.compress(resource(b'<p>"url":' * 9000)))
        job = "extract", "-O", "out", "--skip-existing", "a.warc.gz"
        self.escpipe(*job, "-ftext", "-fid", "--bom")
        for fields in ["-ftext"], ["-ftext", "-furl"], []:
            message = self.message(*job, "b.warc.gz", *fields, status=2)
            self.assertIn("out/a.jsonl.gz has the fields text, id, not", message)
            self.assertEqual(os.listdir(self.folder / "out"), ["a.jsonl.gz"])
        self.escpipe(*job, "b.warc.gz", "-fid", "-ftext")

    def test_an_output_without_pages_has_no_fields(self):
        self.write("a.warc", resource(b"a"))
        self.write("out/a.jsonl", "")
        self.escpipe("extract", "a.warc", "-O", "out", "--skip-existing")
        self.assertEqual(self.read("out/a.jsonl"), b"")

    def test_binary_files_are_refused_by_their_kind(self):
        for kind, data in BINARY_FILES:
            for stored in data, gzip.compress(data):
                result = self.escpipe("extract", "--on-error=skip", stdin=stored, status=1)
                self.assertIn(f"this is {kind} data", result.stderr.decode())
                self.assertEqual(result.stdout, b"")

    def test_a_file_without_text_is_refused_if_named_and_counted_if_found(self):
        self.write("site/good.html", "a")
        for kind, data in ("binary", bytes(range(256))), ("UTF-32", "<p>a".encode("utf-32")):
            self.write("site/a.html", data)
            self.assertIn(f"this is {kind}", self.message("extract", "site/a.html"))
            self.assertIn("left out 1", self.message("extract", "site", status=0))
        wide = "<p>a".encode("utf-16le")
        self.assertEqual(texts(self.output("extract", "--encoding=utf-16le", stdin=wide)), ["a"])

    def test_a_file_of_records_gets_a_warning(self):
        self.write("a.JSONL.gz", gzip.compress(b'{"html": "<p>a"}'))
        self.assertIn("--format jsonl", self.message("extract", "a.JSONL.gz", status=0))

    def test_a_truncated_input_is_counted(self):
        self.write("a.warc", resource(b"one") + resource(b"a longer page")[:-10])
        self.escpipe("extract", "a.warc", "--on-error=skip", "--stats-json=stats")
        self.assertEqual(json.loads(self.read("stats"))["files"]["truncated"], 1)

    def test_no_output_is_named_parquet(self):
        self.write("a.warc", resource(b"a"))
        for option in "-oa.parquet", "-oa.PARQUET", "-oa.parquet.gz", "-Oa.parquet/":
            self.assertIn("JSON Lines", self.message("extract", "a.warc", option, status=2))
        self.assertEqual(os.listdir(self.folder), ["a.warc"])

    def test_the_files_that_are_left_out_are_counted(self):
        self.write("site/a.css", "p {}")
        self.write("site/b/c.png", dict(BINARY_FILES)["PNG"])
        self.assertIn("no archive or page to read", self.message("extract", "site", "-o", "out"))
        self.assertEqual(os.listdir(self.folder), ["site"])
        self.write("site/d.html", "")
        message = self.message("extract", "site", "--stats-json=stats", status=0)
        self.assertIn("site: left out 2 files", message)
        self.assertEqual(json.loads(self.read("stats"))["files"], {"left_out": 2})

    def test_small_inputs_share_the_members_of_one_output(self):
        for number in range(1000):
            self.write(f"in/{number:04}.html", f"<p>page {number}")
        self.write("in/0500.html", "<p>a large one" * 50_000)
        plain = self.output("extract", "in", "--bom")
        for threads in "-j1", "-j3":
            self.escpipe("extract", "in", "--bom", threads, "-o", "out.gz", "--stats-json=stats")
            stored = self.read("out.gz")
            self.assertEqual(gzip.decompress(stored), plain)
            self.assertLess(len(stored), 2 * len(gzip.compress(plain)))
            self.assertEqual(json.loads(self.read("stats"))["bytes_out"], len(stored))

    def test_the_records_of_small_archives_keep_a_member_each(self):
        for name in "ab":
            self.write(f"in/{name}.warc", resource(b"a"))
        stored = self.output("-F", "warc", "url-decode", "in", "--compress=gzip")
        self.assertEqual(zlib.decompressobj(31).decompress(stored), resource(b"a"))

    def test_small_inputs_without_pages_give_a_valid_file(self):
        for name in "ab":
            self.write(f"in/{name}.warc", resource(b"", "image/png"))
        stored = self.output("extract", "in", "--compress=gzip")
        self.assertEqual((stored[:2], gzip.decompress(stored)), (b"\x1f\x8b", b""))

    def test_two_inputs_for_one_output_are_refused(self):
        self.write("in/a.htm", "")
        self.write("in/a.html", "")
        self.assertIn("out/a.jsonl", self.message("extract", "in", "-O", "out", status=2))
        self.assertEqual(os.listdir(self.folder), ["in"])

    def test_the_encoding_is_that_of_a_plain_page(self):
        page = "<meta charset=latin1><p>表示".encode("sjis")
        output = self.output("extract", "-f", "text", "--encoding", "sjis", stdin=page)
        self.assertEqual(texts(output), ["表示"])

    def test_statistics_count_the_pages_by_charset_and_source(self):
        page = "<p>表示".encode("sjis")
        self.write("a.warc", response(page, "Content-Type: text/html; charset=sjis"))
        for command in (["extract"], ["-F", "warc", "to-utf8"]):
            result = self.escpipe(*command, "a.warc", "a.warc", "--stats", "--stats-json", "stats")
            self.assertIn(b"charsets: 2 shift_jis\n", result.stderr)
            statistics = json.loads(self.read("stats"))
            self.assertEqual(statistics["charsets"], {"shift_jis": 2})
            self.assertEqual(statistics["charset_sources"]["http"], 2)


if __name__ == "__main__":
    unittest.main()
