"""The provenance and metadata of pages, their selection, and the accounts of `escpipe extract`."""

import gzip
import json
import resource as usage
import unittest

from e2e.support import SANITIZED
from extract_test import ExtractCase, at
from warc_builder import HTTP, http_head, record, resource, response, revisit, sha1
from warc_case import HTML, LONG

ARTICLE = b"<title>Ferry</title><nav>%s</nav><article><h1>Ferry</h1>%s</article>" % (
    b"".join(b"<li><a href=/%d>Menu %d</a>" % (n, n) for n in range(8)),
    b"".join(
        b"<p>On day %d the ferry leaves at noon, calls at the <a href=i>islands</a>, and is "
        b"back in the harbour well before dark, if the weather allows it." % n
        for n in range(5)
    ),
)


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
            "--lang=ja;en": "no language",
            "--lang=": "comma",
            "--status=200,": "comma",
            "--status=2xx": "100 to 999",
            "--min-text=-1": "whole number",
            "--min-text=": "whole number",
            "--base-url=example.org": "no http or https URL",
        }.items():
            self.assertIn(message, self.message("extract", option, status=2))


class Metadata(ExtractCase):
    def test_the_language_is_the_first_that_is_declared(self):
        meta, header = b"<meta http-equiv=Content-Language content=' De_AT , en'>", "FR, en"
        for body, sent, expected in (
            (b"<html lang=' PT_br'>" + meta, header, "pt-br"),
            (meta + b"<p>a" * 2000 + b"<html lang=ja>", header, "ja"),
            (b"<html lang=''>" + meta, header, "de-at"),
            (b"<body lang=ja>", header, "fr"),
            (b"<p>", " ", None),
        ):
            archive = response(body, HTML, f"Content-Language: {sent}")
            self.assertEqual(self.values(archive, "lang"), [expected])
            self.assertEqual(self.values(archive, "lang", "--lang", expected or "none"), [expected])

    def test_each_page_has_its_own(self):
        head = b"<base href=/b/><link rel='a CANONICAL' href=c><meta name=A content=''>"
        archive = at("http://a/", head + b"<meta property=a content=2>") + at("http://a/", b"")
        self.assertEqual(
            self.pages(archive, *fields("canonical", "meta:a")),
            [{"canonical": "http://a/b/c", "meta:a": ""}, {"canonical": None, "meta:a": None}],
        )

    def test_there_is_an_anchor_for_each_link(self):
        body = b"<a href=a rel=B>1\n<i>2</i></a><a href=tel:1>3</a><base href=/b/><a href=c>"
        archive = at("http://a/", body + "あ".encode() * 400)
        (page,) = self.pages(archive, *fields("links", "anchors"))
        self.assertEqual(
            page["anchors"],
            [
                {"url": "http://a/a", "text": "1 2", "rel": "B"},
                {"url": "http://a/b/c", "text": "あ" * 341, "rel": None},
            ],
        )
        self.assertEqual(page["links"], [anchor["url"] for anchor in page["anchors"]])

    def test_markdown_has_absolute_links(self):
        body = b"<base href=/b/><a href=c>1</a> <a href=mailto:d@e>2</a><img src=../i>"
        self.assertEqual(
            self.values(at("http://a/", body), "markdown"),
            ["[1](http://a/b/c) [2](mailto:d@e)![](http://a/i)"],
        )
        self.assertEqual(self.values(body, "markdown"), ["[1](c) [2](mailto:d@e)![](../i)"])

    def test_wet_has_its_text_and_nothing_else(self):
        text = "<html lang=en><a href=http://a/>*"
        archive = resource(text.encode(), "text/plain", kind="conversion")
        expected = dict.fromkeys(["lang", "anchors", "canonical", "meta:a"])
        expected |= {"main": text, "markdown": text}
        self.assertEqual(self.pages(archive, *fields(*expected)), [expected])
        self.assertEqual(self.values(archive, "a=html-text", "--lang=none"), [text])
        self.assertEqual(self.pages(archive, "--lang=en"), [])

    def test_a_shared_reading_gives_what_each_filter_does_alone(self):
        archive = at("http://a/", ARTICLE + b"<noscript><p>Off <a href=n>n</a></noscript>")
        pipelines = [
            "html-text:skip=nav",
            "html-text:main",
            "html-text:noscript",
            "html-links:main",
        ]
        pipelines += ["html-links:of=a@href", "html-text:only=nav,main", "html-markdown:main"]
        shared = [f"{number}={each}" for number, each in enumerate(pipelines)]
        (page,) = self.pages(archive, *fields(*shared, "main", "title"))
        for number, each in enumerate(pipelines):
            self.assertEqual([page[str(number)]], self.values(archive, f"a={each},charset=utf-8"))
        self.assertEqual(page["main"], page["1"])


class Selection(ExtractCase):
    def test_by_language(self):
        tags = ["ja", "JA_jp", "jam", "pt", "pt-BR", "pt-br-x", "none", ""]
        archive = b"".join(resource(f"<html lang='{tag}'><p>{tag}".encode()) for tag in tags)
        for option, expected in {
            "ja": ["ja", "JA_jp"],
            "PT_br, jam": ["jam", "pt-BR", "pt-br-x"],
            "None": [""],
        }.items():
            self.assertEqual(self.values(archive, "text", "--lang", option), expected)

    def test_the_characters_are_those_of_the_key_main_or_else_text(self):
        archive = resource(ARTICLE)
        part = "html-text:only=h1"
        for field in "main", f"text={part}", f"main={part}|html-decode":
            (text,) = self.values(archive, field)
            self.assertEqual(self.values(archive, field, "--min-text", len(text)), [text])
            self.assertEqual(self.values(archive, field, "--min-text", len(text) + 1), [])
        self.assertEqual(self.pages(archive, *fields("text", f"main={part}"), "--min-text=6"), [])
        self.assertEqual(self.values(archive, f"a={part}", "--min-text=6"), ["Ferry"])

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
            "lang": resource(b"<html lang=de>abc"),
            "min_text": resource(b"a"),
            "unknown_coding": response(b"\x1f\x9d\x90\0", HTML, "Content-Encoding: compress"),
            "too_large": resource(b'"' * 600),
            "bad": b"junk\r\n",
        }
        archive = gzip.compress(resource(b"abc").join([b"", *reasons.values(), b""]))
        options = "--min-text=2", "--max-record=1000", "--on-error=skip", "--stats-json=stats"
        pages = self.pages(archive, "--lang=none", *options)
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
