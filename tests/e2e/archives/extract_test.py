"""What `escpipe extract` takes from archives and pages."""

import gzip
import json
import unittest

from e2e.support import ROOT, CommandTest
from warc_builder import HTTP, arc_file, arc_record, http_head, record, resource, response
from warc_case import HTML, JAPANESE, LONG


def at(url, body):
    return record("response", http_head(body, [HTML]) + body, HTTP, f"WARC-Target-URI: {url}")


class ExtractCase(CommandTest):
    def pages(self, archive, *args):
        lines = self.output("extract", *args, stdin=archive).decode().split("\n")
        self.assertEqual(lines.pop(), "")
        return [json.loads(line) for line in lines]

    def values(self, archive, field, *args):
        return [page[field.split("=")[0]] for page in self.pages(archive, "-f", field, *args)]


class Fields(ExtractCase):
    def test_the_default_keys(self):
        headers = ["WARC-Record-ID: <urn:a>", "WARC-Target-URI: <http://a/>", "WARC-Date: 2020-01"]
        page = record("resource", b'<title>A\n b</title><p>"1"<p>\\2', HTML, *headers)
        self.assertEqual(
            self.output("extract", stdin=page + resource(b"")),
            b'{"id":"<urn:a>","url":"http://a/","date":"2020-01","title":"A b",'
            b'"text":"\\"1\\"\\n\\\\2"}\n'
            b'{"id":null,"url":null,"date":null,"title":null,"text":""}\n',
        )

    def test_charset_html_and_a_pipeline(self):
        page = "<meta charset={}><nav>上</nav>" + JAPANESE
        archive = resource(page.format("sjis").encode("shift_jis"), "text/html")
        self.assertEqual(
            self.pages(archive, "-f", "html", "-f", "text=html-text:skip=nav", "-f", "charset"),
            [{"html": page.format("utf-8"), "text": JAPANESE, "charset": "shift_jis"}],
        )

    def test_wet_text_is_as_it_is_and_lacks_the_rest(self):
        archive = resource(b"<title>a</title> &amp;\n\n", "text/plain", kind="conversion")
        self.assertEqual(
            self.pages(archive, "-f", "text", "-f", "title", "-f", "links", "-f", "html"),
            [{"text": "<title>a</title> &amp;\n\n", "title": None, "links": None, "html": None}],
        )

    def test_headers_that_are_not_utf8(self):
        archive = record("resource", b"", HTML, "WARC-Record-ID: ~\t.", "WARC-Target-URI: /é~")
        pages = self.pages(archive.replace(b"~", b"\xff"), "-f", "id", "-f", "url")
        self.assertEqual(pages, [{"id": "\ufffd\t.", "url": "/é%FF"}])

    def test_wrong_fields(self):
        for fields, message in [
            (["txet"], "did you mean 'text'"),
            (["a=nonesuch"], "nonesuch"),
            (["=html-text"], "needs a name"),
            (["text", "text=html-text"], "chosen twice"),
        ]:
            args = [word for field in fields for word in ("-f", field)]
            self.assertIn(message, self.message("extract", *args, status=2))


class Links(ExtractCase):
    def links(self, page, url="https://a.example/b/c?q#f"):
        return self.values(at(url, page.encode()), "links")[0]

    def test_each_is_resolved_and_spelled_in_one_way(self):
        for href, url in {
            "d": "https://a.example/b/d",
            "../../../d/./e/..": "https://a.example/d/",
            "/../..": "https://a.example/",
            "?x[]=1": "https://a.example/b/c?x[]=1",
            "#a#b": "https://a.example/b/c?q#a#b",
            "//B.example:443?x": "https://b.example/?x",
            "HTTP://U@B.example:080/~A": "http://U@b.example/~A",
            "http://[::1]:443": "http://[::1]:443/",
            "https:d": "https://a.example/b/d",
            "http:d": "http://d/",
            "\\\\b.example\\d?\\": "https://b.example/d?%5C",
            "a b:é%2c%2f%7e%": "https://a.example/b/a%20b:%C3%A9%2C%2F~%25",
            "/%2e%2e/d//e": "https://a.example/d//e",
            "mailto:a@a.example": None,
            "javascript:void(0)": None,
            "http://": None,
            "http://a b/": None,
            "http://a:65536/": None,
            "http://[x/": None,
            "http://[::1]4/..": None,
            "http://[::1]a]/b": None,
            "http://a@b@c/..": "http://a%40b@c/",
            "https://u@[:::1]:u@h/": "https://u%40[:::1]:u@h/",
        }.items():
            with self.subTest(href):
                self.assertEqual(self.links(f'<a href="{href}">'), [url] if url else [])

    def test_the_first_base_counts(self):
        page = "<base href=../x/><base href=/y/><a href=z>"
        self.assertEqual(self.links(page), ["https://a.example/x/z"])
        self.assertEqual(self.links("<base href=ftp://b/><a href=z>"), [])

    def test_a_page_without_a_url_has_only_absolute_links(self):
        self.assertEqual(self.values(b"<a href=a><a href=http://b>", "links"), [["http://b/"]])


class Inputs(ExtractCase):
    def test_which_records_are_pages(self):
        archive = (
            response(b"1", HTML)
            + response(b"no", HTML, status="404 Not Found")
            + response(b"no", "Content-Type: text/plain")
            + resource(b"no", kind="metadata")
            + resource(LONG, "image/png")
            + resource(b"<p>2</p>", "application/xhtml+xml")
        )
        self.assertEqual(self.values(archive, "text"), ["1", "2"])

    def test_arc(self):
        page = http_head(b"", [HTML]) + b"<p>a"
        archive = arc_file(
            arc_record("dns:a.example", b"x", "text/dns"),
            arc_record("http://a.example/b c", page, "text/html; charset=x"),
            arc_record("http://a.example/long", LONG, "image/png"),
            arc_record("http://a.example/2", page, "text/html 200 - - 0 a.arc"),
        )
        expected = [
            {"id": None, "url": url, "date": "2004-01-02T03:04:05Z", "title": None, "text": "a"}
            for url in ["http://a.example/b c", "http://a.example/2"]
        ]
        self.assertEqual(self.pages(archive), expected)
        self.assertEqual(self.pages(archive[:-1]), expected)

        broken = archive.replace(b"text/dns 1", b"text/dns 9")
        self.assertIn("record at byte", self.message("extract", stdin=broken))
        self.assertEqual(self.pages(broken, "--on-error", "skip"), expected)

    def test_any_other_file_is_one_page(self):
        self.write("a.txt.gz", gzip.compress(JAPANESE.encode("euc_jp")))
        self.write("b.html", "\ufeff<p>b".encode("utf-16-le"))
        self.write("c.html", b"")
        self.assertEqual(
            self.pages(b"", "-f", "id", "-f", "text", "a.txt.gz", "b.html", "c.html"),
            [
                {"id": "a.txt.gz", "text": JAPANESE},
                {"id": "b.html", "text": "b"},
                {"id": "c.html", "text": ""},
            ],
        )
        self.assertEqual(self.values(b"\xd1", "text", "--encoding", "koi8-r"), ["я"])

    def test_what_only_looks_like_a_page(self):
        self.write("a.warc", b"damaged")
        self.assertIn("does not start with 'WARC/'", self.message("extract", "a.warc"))
        self.assertIn("truncated", self.message("extract", stdin=gzip.compress(b"<p>a")[:-3]))
        self.assertEqual(self.pages(b""), [])

    def test_the_order_is_the_same_for_any_threads(self):
        texts = [f"{number} " * 300 + "." for number in range(2000)]
        archive = b"".join(resource(text.encode()) for text in texts)
        for threads in ["1", "4"]:
            self.assertTrue(self.values(archive, "text", "-j", threads) == texts)

    def test_the_sample_of_the_readme(self):
        archive = (ROOT / "examples/sample.warc").read_bytes()
        self.assertEqual(self.values(archive, "charset"), ["utf-8", "shift_jis"])


class Faults(ExtractCase):
    def test_an_unreadable_page_is_left_out_and_counted(self):
        archive = response(b"\xff", HTML, "Content-Encoding: br") + resource(b"a")
        result = self.escpipe("extract", "-f", "text", "--stats-json", "s.json", stdin=archive)
        self.assertEqual(result.stdout, b'{"text":"a"}\n')
        self.assertIn(b"left out 1 unreadable payload: 1 broken coding", result.stderr)
        counts = json.loads(self.read("s.json"))["records"]
        self.assertEqual((counts["total"], counts["pages"], counts["unreadable"]), (2, 1, 1))

    def test_a_plain_page_past_the_limit(self):
        result = self.escpipe("extract", "--max-record", "1000", stdin=b"a" * 2_000_000)
        self.assertEqual(result.stdout, b"")
        self.assertIn(b"1 too large", result.stderr)

    def test_a_page_that_a_pipeline_rejects(self):
        archive, field = resource(b"%") + resource(b"%41"), "a=url-decode:strict"
        self.assertIn(
            "record at byte 0: 'a': ", self.message("extract", "-f", field, stdin=archive)
        )
        self.assertEqual(self.values(archive, field, "--on-error", "skip"), ["A"])
        self.assertEqual(self.values(archive, field, "--on-error", "keep"), [None, "A"])

    def test_broken_framing(self):
        archive = resource(b"a") + resource(LONG, "image/png")[:-9] + resource(b"b")
        self.assertIn("record at byte", self.message("extract", stdin=archive))
        for policy in ["keep", "skip"]:
            self.assertEqual(self.values(archive, "text", "--on-error", policy), ["a", "b"])


if __name__ == "__main__":
    unittest.main()
