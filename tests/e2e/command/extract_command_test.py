"""What `escpipe extract` reads and writes. The archive tests cover the pages themselves."""

import gzip
import json
import lzma
import os
import unittest

from e2e.archives.warc_builder import resource, response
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
        self.escpipe("extract", "a.warc", "b.warc", "-O", "out", "--skip-existing")
        self.assertEqual(texts(self.read("out/a.jsonl")), ["old"])
        self.assertEqual(texts(self.read("out/b.jsonl")), ["new"])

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
