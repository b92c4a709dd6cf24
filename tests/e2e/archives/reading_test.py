"""Which payloads are text, in which charset, and what is read of a damaged or odd response."""

import gzip
import random
import unittest

from extract_test import ExtractCase, at
from warc_builder import (
    HTTP,
    arc_file,
    arc_record,
    chunked,
    deflate,
    http_head,
    record,
    response,
    stored_brotli,
    stored_zstd,
)
from warc_case import DECODED, HTML, JAPANESE, LENGTH, PAGE, RUSSIAN, WarcCase

UNLABELLED = "Content-Type: text/html"
GZIP = "Content-Encoding: gzip"


def identified(body, media_type, *headers):
    block = http_head(body, headers) + body
    return record("response", block, HTTP, f"WARC-Identified-Payload-Type: {media_type}")


class Kinds(ExtractCase, WarcCase):
    def test_binary_data_is_no_page_and_is_not_converted(self):
        for body in [b"%PDF-1.4 \xe9", b"%!PS-Adobe-3.0", random.Random(1).randbytes(300)]:
            for archive in [response(body, HTML), response(gzip.compress(body), HTML, GZIP)]:
                self.assertEqual(self.pages(archive), [])
                self.assert_unreadable(archive, "not_text")

    def test_one_control_character_in_a_hundred_is_still_text(self):
        for count, pages in [(14, 1), (15, 0)]:
            body = (count * b"\x01").ljust(1445, b"a") + 1000 * b"\x01"
            self.assertEqual(len(self.pages(response(body, HTML))), pages)

    def test_utf16_is_text_and_utf32_is_refused(self):
        labelled = response("<p>é".encode("utf-16-be"), f"{UNLABELLED};charset=utf-16be")
        marked = response("<p>é".encode("utf-16"), HTML)
        self.assertEqual(self.values(labelled + marked, "text"), ["é", "é"])
        for codec in ["utf-32-le", "utf-32-be"]:
            self.assert_unreadable(response("\ufeff<p>é".encode(codec), HTML), "unknown_charset")

    def test_a_body_without_a_type_is_a_page_if_it_shows_so(self):
        archive = (
            response(b"\n<!doctype html>1")
            + response(b"\xef\xbb\xbf<P>2", "Content-Type:")
            + response(gzip.compress(b"<html lang=a>3"), GZIP)
            + identified(b"4", "text/html")
            + response(b"<price>no")
            + response(gzip.compress(b"{}"), GZIP)
            + identified(b"<p>no", "text/html", "Content-Type: image/png")
        )
        self.assertEqual(self.values(archive, "text"), ["1", "2", "3", "4"])
        arc = arc_file(arc_record("http://a/", http_head(b"", []) + b"5"))
        self.assertEqual(self.values(arc, "text"), ["5"])
        self.assert_copied(response(gzip.compress(b"&eacute;"), GZIP))

    def test_a_response_without_a_body_keeps_its_headers(self):
        for status in ["200 OK", "204 No Content", "304 Not Modified"]:
            headers = [f"{UNLABELLED}; charset=latin1", "Content-Length: 1234"]
            archive = response(b"", *headers, status=status)
            self.assert_becomes(archive, archive, pipeline="to-utf8")

    def test_a_revisit_with_304_gains_no_length(self):
        def archive(body):
            block = http_head(b"", [], "304 Not Modified")
            return response(body, HTML, LENGTH) + record("revisit", block, HTTP, payload=body)

        self.assert_becomes(archive(PAGE), archive(DECODED))

    def test_empty_lines_before_the_status_line_are_passed_over_and_kept(self):
        def archive(body):
            return record("response", b"\r\n\n" + http_head(body, [HTML, LENGTH]) + body, HTTP)

        self.assertEqual(self.values(archive(PAGE), "text"), ["é<"])
        self.assert_becomes(archive(PAGE), archive(DECODED))

    def test_a_folded_header_is_unfolded(self):
        archive = record("resource", b"", HTML, "WARC-Record-ID:\r\n a \r\n\t b\n c")
        self.assertEqual(self.values(archive, "id"), ["a b c"])


class Charsets(ExtractCase):
    def charset(self, body, label=None):
        header = f"{UNLABELLED}; charset={label}" if label else UNLABELLED
        return self.values(response(body + b"</p>", header), "charset")[0]

    def test_a_servers_single_byte_label_yields_to_proof(self):
        for body, charset in [
            (8 * "é".encode(), "utf-8"),
            (7 * "é".encode(), "windows-1252"),
            (20 * "é".encode() + b"\xe9", "windows-1252"),
            ("<meta charset=utf-8>é".encode(), "utf-8"),
            (b"<meta charset=utf-8>\xe9", "windows-1252"),
            (b"<meta charset=utf-8>", "windows-1252"),
            (b"<meta charset=sjis>" + JAPANESE.encode("shift_jis"), "shift_jis"),
            (b"<meta charset=csiso2022jp>" + JAPANESE.encode("iso2022_jp"), "iso-2022-jp"),
            (b"<meta charset=sjis>caf\xe9 ", "windows-1252"),
            (b"<meta charset=koi8-r>" + RUSSIAN.encode("koi8-r"), "windows-1252"),
        ]:
            with self.subTest(body):
                self.assertEqual(self.charset(body, "iso-8859-1"), charset)

    def test_stray_bytes_do_not_overturn_a_label_of_utf8(self):
        for valid, invalid, is_utf8 in [(0, 3, True), (0, 4, False), (5, 5, True), (4, 5, False)]:
            body = valid * "café ".encode() + invalid * b"caf\xe9 "
            self.assertEqual(self.charset(body, "utf-8") == "utf-8", is_utf8)
            self.assertEqual(self.charset(b"<meta charset=utf-8>" + body) == "utf-8", is_utf8)
        self.assertEqual(self.charset(b"<meta charset=koi8-r>\xe9 ", "utf-8"), "koi8-r")
        self.assertEqual(self.charset(JAPANESE.encode("iso2022_jp"), "utf-8"), "iso-2022-jp")

    def test_the_crawlers_charset_comes_just_before_a_guess(self):
        archive = b"".join(
            identified(body, "text/html; charset=koi8-u", UNLABELLED)
            for body in [b"\xe9 ", b"<meta charset=latin1>\xe9 ", "é".encode()]
        )
        self.assertEqual(self.values(archive, "charset"), ["koi8-u", "windows-1252", "utf-8"])

    def test_no_short_western_page_is_lost(self):
        texts = ["Wij leveren in België.", "Il negozio è chiuso il lunedì.", "© 2004", "5 €."]
        archive = b"".join(response(text.encode("cp1252"), UNLABELLED) for text in texts)
        self.assertEqual(self.values(archive, "text"), texts)

    def test_in_xhtml_meta_has_no_say(self):
        page = response('<meta charset="latin1"/>é'.encode(), "Content-Type: application/xhtml+xml")
        self.assertEqual(self.values(page, "text"), ["é"])

    def test_a_mark_behind_white_space_is_dropped(self):
        for body in ["é".encode(), b"<meta charset=latin1>\xe9 "]:
            page = response(b"\r\n \xef\xbb\xbf<p>" + body, UNLABELLED)
            self.assertEqual(
                self.values(page, "text") + self.values(page, "t=html-text"), ["é", "é"]
            )

    def test_a_start_in_utf8_does_not_decide_a_guess(self):
        self.assertEqual(self.charset(6 * "é".encode() + JAPANESE.encode("euc_jp")), "euc-jp")

    def test_an_unknown_label_is_reported_as_such(self):
        for pipeline, start in [
            ("to-utf8", b"<?xml version='1.0' encoding='klingon'?>"),
            ("html-text", b"<meta charset=klingon>"),
            ("to-utf8:type=css", b'@charset "klingon";'),
        ]:
            self.assertIn("an unknown charset", self.message(pipeline, stdin=start + b"\xe9 "))

    def test_a_filter_guesses_when_told_to(self):
        for text, codec in [(JAPANESE, "euc_jp"), (RUSSIAN, "cp1251")]:
            for pipeline in ["to-utf8:fallback=auto", "html-decode:markup,fallback=AUTO"]:
                self.assertEqual(self.output(pipeline, stdin=text.encode(codec)), text.encode())
        declared = b"<meta charset=latin1>" + RUSSIAN.encode("cp1251")
        self.assertIn("Óòðîì".encode(), self.output("html-text:fallback=auto", stdin=declared))


class Codings(ExtractCase):
    TEXT = " ".join(map(str, range(60)))

    def text(self, body, *headers):
        return self.values(response(body, HTML, *headers), "text")

    def test_a_body_that_is_cut_short_gives_its_start(self):
        page = f"<p>{self.TEXT}".encode()
        for header, body in [
            ("Transfer-Encoding: chunked", chunked(page, 20)),
            ("Transfer-Encoding: gzip, chunked", chunked(gzip.compress(page), 20)),
            (GZIP, gzip.compress(page)),
            ("Content-Encoding: deflate", deflate(page, 15)),
            ("Content-Encoding: br", stored_brotli(page)),
            ("Content-Encoding: zstd", stored_zstd(page)),
        ]:
            cuts = range(len(body) - 40, len(body))
            texts = self.values(b"".join(response(body[:n], HTML, header) for n in cuts), "text")
            with self.subTest(header):
                self.assertEqual(len(texts), len(cuts))
                self.assertTrue(all(text and self.TEXT.startswith(text) for text in texts), texts)
                self.assertGreaterEqual(len(texts[-1]), len(self.TEXT) - 1)

    def test_damage_is_not_taken_for_an_early_end(self):
        body = bytearray(gzip.compress(PAGE))
        body[-6] ^= 1
        self.assertEqual(self.text(bytes(body), GZIP), [])
        self.assertEqual(self.text(b"2\r\nabc\r\n0\r\n\r\n", "Transfer-Encoding: chunked"), [])

    def test_a_body_that_is_stored_decoded_is_taken_as_it_is(self):
        starts = [chr(code) for code in range(0x21, 0x7F)] + ["\r\n", " ", "\ufeff", "é"]
        pages = [f"{start} <p>{self.TEXT}".encode() for start in starts]
        plain = self.values(b"".join(response(page, HTML) for page in pages), "text")
        for coding in ["gzip", "deflate", "br", "zstd", "compress", "br, gzip"]:
            coded = b"".join(response(page, HTML, f"Content-Encoding: {coding}") for page in pages)
            self.assertEqual(self.values(coded, "text"), plain)


class Links(ExtractCase):
    def links(self, page, url="http://a.example/b/c"):
        return self.values(at(url, page.encode()), "links")[0]

    def test_hosts(self):
        for host, spelled in {
            "203.0.113.7.isp.example": "203.0.113.7.isp.example",
            "B%C3%BCcher.example": "xn--bcher-kva.example",
            "faß.☃。ab--c": "xn--fa-hia.xn--n3h.ab--c",
            "-é.xn----9fa.example": "xn----bga.xn----9fa.example",
            ":@0xC0.0250.513.": "192.168.2.1",
            "u:@[0:0:1:0:0:0:1.2.3.4]": "u@[0:0:1::102:304]",
            "192.168.0.257": None,
            "a.09": None,
            "a[b": None,
            "a%A0": None,
            "xn--a": None,
            "xn--abc-": None,
        }.items():
            with self.subTest(host):
                expected = [f"http://{spelled}/x"] if spelled else []
                self.assertEqual(self.links(f'<a href="//{host}/x">'), expected)
                self.assertEqual(self.links("<a href=x>", f"http://{host}"), expected)

    def test_only_the_query_is_in_the_charset_of_the_page(self):
        page = '<a href="http://a/東?東&%C3%A9&eacute;#東">'.encode("shift_jis")
        self.assertEqual(
            self.values(response(page, f"{UNLABELLED}; charset=sjis"), "links"),
            [["http://a/%E6%9D%B1?%93%8C&%C3%A9%26%23233%3B#%E6%9D%B1"]],
        )

    def test_a_base_of_script_or_data_is_ignored(self):
        for base in ["JavaScript:void(0)", "data:,", "http://["]:
            self.assertEqual(self.links(f"<base href={base}><a href=x>"), ["http://a.example/b/x"])

    def test_a_link_may_have_32_kib_once_resolved(self):
        base = "http://a/".ljust(32 * 1024 - 2, "b") + "/"
        page = "<a href=x>" + 30000 * "<a href=xy>" + "<a href=../xy>"
        self.assertEqual(self.links(page, base), [base + "x", "http://a/xy"])


if __name__ == "__main__":
    unittest.main()
