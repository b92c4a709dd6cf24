"""The provenance and metadata of pages, their selection, and the accounts of `escpipe extract`."""

import gzip
import json
import resource as usage
import unittest

from e2e.support import SANITIZED
from extract_test import ExtractCase, at
from warc_builder import HTTP, http_head, record, resource, response, revisit, sha1
from warc_case import HTML, LONG


def fields(*names):
    return [f"--field={name}" for name in names]


class Headers(ExtractCase):
    def test_of_a_response(self):
        block = http_head(b"", ["Content-Type: Text/HTML; a=b", "X-A: 1", "x-a: 2"]) + b"a"
        archive = record("response", block, HTTP, "WARC-Truncated: time", payload=b"a")
        expected = {
            "status": 200,
            "type": "text/html",
            "digest": sha1(b"a"),
            "truncated": True,
            "warc:warc-truncated": "time",
            "http:x-A": "1",
            "http:etag": None,
            "file": "-",
        }
        self.assertEqual(self.pages(archive, *fields(*expected)), [expected])

    def test_a_plain_page_has_none(self):
        self.write("a.xhtml", "<p>a</p>")
        expected = dict.fromkeys(["status", "digest", "offset", "warc:warc-type", "http:date"])
        expected |= {"file": "a.xhtml", "type": "application/xhtml+xml", "truncated": False}
        self.assertEqual(self.pages(b"", *fields(*expected), "a.xhtml"), [expected])

    def test_a_body_that_is_short(self):
        archive = response(b"a", HTML, "Content-Length: 9") + response(b"a", HTML)
        self.assertEqual(self.values(archive, "truncated"), [True, False])

    def test_the_file_is_as_it_was_given(self):
        self.write("in/a/b.warc", resource(b"a"))
        self.assertEqual(self.values(b"", "file", "in"), ["in/a/b.warc"])
        self.assertEqual(self.values(b"", "file", "--root=in", "a/b.warc"), ["a/b.warc"])

    def test_a_pipeline_may_take_any_name(self):
        self.assertEqual(self.values(resource(b"%41"), "http:a=url-decode"), ["A"])

    def test_wrong_usage(self):
        for option, message in {
            "--field=http:": "needs a name",
            "--field=htp:a": "unknown field",
            "--field=url:a": "unknown field",
            "--status=200,": "comma",
            "--status=2xx": "100 to 999",
            "--min-text=-1": "whole number",
            "--min-text=": "whole number",
            "--base-url=example.org": "no http or https URL",
        }.items():
            self.assertIn(message, self.message("extract", option, status=2))


class Selection(ExtractCase):
    def test_by_status(self):
        archive = b"".join(response(b"a", HTML, status=f"{code} X") for code in (200, 404, 500))
        self.assertEqual(self.values(archive, "status"), [200])
        self.assertEqual(self.values(archive, "status", "--status=500, 404"), [404, 500])
        self.assertEqual(self.values(archive, "status", "--status=ANY"), [200, 404, 500])

    def test_a_long_page_of_another_status_is_held(self):
        archive = response(b"a" * 3_000_000, HTML, status="404 X")
        self.assertEqual(len(self.values(archive, "text", "--status=404")[0]), 3_000_000)

    def test_by_characters_of_text(self):
        texts = ["abc", "日本語", "abcd", "𠮷𠮷𠮷𠮷"]
        archive = b"".join(resource(f"<title>{text}</title><p>{text}".encode()) for text in texts)
        self.assertEqual(self.values(archive, "title", "--min-text=4"), texts[2:])
        self.assertEqual(self.values(archive, "title", "--min-text=0"), texts)


class SavedSites(ExtractCase):
    def test_a_path_is_a_path_whatever_it_holds(self):
        names = {"a b#?.html": "a%20b%23%3F.html", "d/%41é.html": "d/%2541%C3%A9.html"}
        for name in names:
            self.write(f"site/{name}", "")
        base = "https://a.example/m/"
        expected = [base + path for path in names.values()]
        self.assertEqual(self.values(b"", "url", "--base-url", base, "site"), expected)
        under_root = "--root=site", *names
        self.assertEqual(self.values(b"", "url", "--base-url", base, *under_root), expected)

    def test_standard_input_is_at_the_base_and_a_record_at_its_own_url(self):
        base = "--base-url=http://a.example/b?c"
        self.assertEqual(self.values(b"<a href=d>", "links", base), [["http://a.example/d"]])
        self.assertEqual(self.values(b"<p>", "url", base), ["http://a.example/b?c"])
        self.assertEqual(self.values(at("http://b/", b""), "url", base), ["http://b/"])


class Accounts(ExtractCase):
    def test_every_record_is_a_page_or_left_out_for_one_reason(self):
        reasons = {
            "record_type": resource(b"a", kind="metadata"),
            "revisit": revisit(b"a", HTML),
            "status": response(b"abc", HTML, status="404 X"),
            "media_type": resource(LONG, "image/png"),
            "min_text": resource(b"a"),
            "unknown_coding": response(b"\x1f\x9d\x90\0", HTML, "Content-Encoding: compress"),
            "too_large": resource(b'"' * 600),
            "bad": b"junk\r\n",
        }
        archive = gzip.compress(resource(b"abc").join([b"", *reasons.values(), b""]))
        options = "--min-text=2", "--max-record=1000", "--on-error=skip", "--stats-json=stats"
        pages = self.pages(archive, *options)
        stats = json.loads(self.read("stats"))
        left_out = {reason: count for reason, count in stats["left_out"].items() if count}
        self.assertEqual(left_out, dict.fromkeys(reasons, 1))
        self.assertEqual(stats["records"]["pages"], len(pages))
        self.assertEqual(stats["records"]["total"], len(pages) + len(reasons))


class Limits(ExtractCase):
    def test_a_line_may_be_as_long_as_the_limit(self):
        page, size = b'"' * 100, len('{"text":""}') + 200
        self.assertEqual(self.values(page, "text", "--max-record", size), ['"' * 100])
        self.assertEqual(self.values(page, "text", "--max-record", size - 1), [])

    def test_a_line_that_would_take_gigabytes(self):
        links = b"<base href=/%s/>" % (b"a" * 30_000) + b"<a href=b>" * 30_000
        growing = "a=" + "|".join(["html-encode"] * 30)
        for field, page in ("links", links), (growing, b"&" * 4_000_000):
            archive = at("http://a/", page) * 2 + at("http://a/", b"")
            result = self.escpipe("extract", "-j2", "-f", field, stdin=archive)
            self.assertEqual(result.stdout.count(b"\n"), 1)
            self.assertIn(b"2 too large", result.stderr)
        if not SANITIZED:
            self.assertLess(usage.getrusage(usage.RUSAGE_CHILDREN).ru_maxrss, 300 * 1024)


if __name__ == "__main__":
    unittest.main()
