import gzip
import json
import os
import unittest
from http import HTTPStatus
from pathlib import Path

import escpipe
from e2e.archives.warc_builder import response
from e2e.support import ROOT, CommandTest

HTML = "Content-Type: text/html"
ARCHIVE = (ROOT / "examples/sample.warc").read_bytes()


def children():
    return Path(f"/proc/self/task/{os.getpid()}/children").read_text().split()


class Extract(CommandTest):
    def test_equals_the_command(self):
        path = self.write("-a.warc.gz", gzip.compress(ARCHIVE))
        for fields in None, ["links", "charset", "body=html-text:skip=nav"]:
            options = [f"-f{field}" for field in fields or ()]
            expected = list(map(json.loads, self.output("extract", *options, path).splitlines()))
            self.assertEqual(len(expected), 2)
            self.assertEqual(list(escpipe.extract(path, fields)), expected)

    def test_selection(self):
        statuses = 200, 404, 410
        pages = (response(b"a" * code, HTML, status=f"{code} X") for code in statuses)
        path = self.write("a.warc", b"".join(pages))
        for options, expected in (
            ({"status": 404}, [404]),
            ({"status": [410, HTTPStatus.OK]}, [200, 410]),
            ({"status": "any", "min_text": 404}, [404, 410]),
        ):
            found = escpipe.extract(path, ["status"], **options)
            self.assertEqual([page["status"] for page in found], expected)

    def test_the_error_policy(self):
        path = self.write("a.warc", ARCHIVE + b"junk\r\n" + ARCHIVE)
        with self.assertWarnsRegex(UserWarning, "skipped 1"):
            self.assertEqual(len(list(escpipe.extract(path, on_error="skip"))), 4)

    def test_mistakes(self):
        path = self.write("a.warc", ARCHIVE)
        self.assertRaises(FileNotFoundError, escpipe.extract, self.folder / "missing")
        self.assertRaises(TypeError, escpipe.extract, path, "text")
        with self.assertRaisesRegex(escpipe.UsageError, "did you mean 'text'"):
            next(escpipe.extract(path, ["txet"]))

    def test_the_pages_before_a_fault_come_first(self):
        pages = escpipe.extract(self.write("a.warc", ARCHIVE + b"junk" + ARCHIVE), ["title"])
        self.assertEqual(
            [next(pages), next(pages)], [{"title": "Café menu"}, {"title": "お品書き"}]
        )
        with self.assertRaisesRegex(escpipe.DataError, rf"a\.warc: .*byte {len(ARCHIVE)}"):
            next(pages)

    def test_a_page_that_is_left_out_gives_a_warning(self):
        body = b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\nContent-Encoding: compress\r\n\r\n"
        body += b"\x1f\x9d\x90\0"
        head = b"WARC/1.1\r\nWARC-Type: response\r\nContent-Type: application/http\r\n"
        record = b"%sContent-Length: %d\r\n\r\n%s\r\n\r\n" % (head, len(body), body)
        with self.assertWarnsRegex(UserWarning, "left out"):
            self.assertEqual(len(list(escpipe.extract(self.write("a.warc", record + ARCHIVE)))), 2)

    def test_an_abandoned_iterator_leaves_nothing(self):
        path = self.write("a.warc", ARCHIVE * 5000)
        descriptors = os.listdir("/proc/self/fd")
        for _ in range(20):
            pages = escpipe.extract(path)
            next(pages)
            self.assertEqual(len(children()), 1)
            del pages
        self.assertEqual((children(), os.listdir("/proc/self/fd")), ([], descriptors))


if __name__ == "__main__":
    unittest.main()
