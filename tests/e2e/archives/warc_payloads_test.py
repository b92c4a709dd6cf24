"""What `-F warc` makes of one payload: codings, charsets, lengths, digests and revisits."""

import base64
import gzip
import hashlib
import unittest

from e2e.support import SANITIZED, peak_memory, read_exactly
from warc_builder import (
    HTTP,
    chunked,
    deflate,
    http_head,
    record,
    resource,
    response,
    revisit,
    sha1,
    stored_brotli,
    stored_zstd,
)
from warc_case import DECODED, HTML, JAPANESE, LENGTH, PAGE, RUSSIAN, WarcCase


class Selection(WarcCase):
    def test_text_in_responses_resources_and_conversions_is_filtered(self):
        for media_type in ["text/html", "TEXT/Plain", "application/xhtml+xml"]:
            content_type = f"{media_type};charset=UTF-8"
            for make in [
                lambda body, t=content_type: response(body, f"content-type:{t}", LENGTH, "X: y"),
                lambda body, t=content_type: resource(body, t),
                lambda body, t=content_type: resource(body, t, kind="conversion"),
                lambda body, t=content_type: resource(body, t, kind="response"),
            ]:
                self.assert_becomes(make(b"%41"), make(b"A"), pipeline="url-decode")

    def test_page_filters_leave_plain_text_alone(self):
        text = resource(b"<a href=x>?a=1&copy=2", "text/plain")
        for pipeline in ["html-decode:markup", "html-text", "html-links"]:
            self.assert_becomes(text, text, pipeline=pipeline)

    def test_a_page_after_interim_responses(self):
        def archive(body, *headers):
            hints = http_head(b"", ["Link: </a>"], "103 Early Hints") + http_head(b"", [], "100 .")
            return record("response", hints + http_head(body, headers) + body, HTTP, payload=body)

        self.assert_becomes(archive(PAGE, HTML), archive(DECODED, HTML, LENGTH))

    def test_over_a_mebibyte_of_http_headers_is_counted(self):
        self.assert_unreadable(response(PAGE, "X: " + "y" * (1 << 20), HTML), "too_large")

    def test_other_records_are_copied(self):
        self.assert_copied(
            resource(PAGE, kind="metadata")
            + resource(PAGE, kind="request")
            + resource(PAGE, "text/css")
            + response(PAGE, HTML, "Content-Type: application/json")
            + response(b"&eacute;")
            + response(b"", HTML, "Content-Encoding: br")
        )

    def test_an_unchanged_record_keeps_its_coding_and_charset(self):
        body = chunked(gzip.compress(b"caf\xe9 &amp;"))
        codings = ["Transfer-Encoding: chunked", "Content-Encoding: gzip"]
        self.assert_copied(response(body, "Content-Type: text/html; charset=latin1", *codings))
        self.assert_copied(resource(b"<meta charset=latin1>caf\xe9", "text/html"))

    def test_escapes_that_are_not_utf8_stay(self):
        self.assert_becomes(
            resource(b"%C3%A9%FF"), resource("é%FF".encode()), pipeline="url-decode"
        )

    def test_a_url_charset_leaves_literal_text_alone(self):
        self.assert_becomes(
            resource("日本/%93%FA".encode()),
            resource("日本/日".encode()),
            pipeline="url-decode:charset=shift_jis",
        )


class Codings(WarcCase):
    def assert_decoded(self, body, *headers):
        self.assert_becomes(response(body, HTML, *headers), response(DECODED, HTML, LENGTH))

    def test_each_content_coding(self):
        for coding, body in [
            ("gzip", gzip.compress(PAGE)),
            ("X-GZIP", gzip.compress(PAGE[:4]) + gzip.compress(PAGE[4:])),
            ("deflate", deflate(PAGE, 15)),
            ("deflate", deflate(PAGE, -15)),
            ("br", stored_brotli(PAGE)),
            ("zstd", stored_zstd(PAGE)),
            ("identity", PAGE),
            ("none", PAGE),
            ("UTF-8, gzip", gzip.compress(PAGE)),
            ("gzip", gzip.compress(PAGE) + b"\r\n"),
            ("zstd", stored_zstd(PAGE) + b"\n"),
            ("gzip\r\nContent-Encoding: gzip", gzip.compress(gzip.compress(PAGE))),
            ("gzip,\r\n br", stored_brotli(gzip.compress(PAGE))),
        ]:
            with self.subTest(coding):
                self.assert_decoded(body, f"Content-Encoding: {coding}", LENGTH)

    def test_chunks(self):
        for body in [
            chunked(PAGE),
            chunked(PAGE)[:-2],
            chunked(PAGE) + b"more",
            chunked(PAGE).replace(b"\r\n", b"\n"),
            b"00%X ;a=b\r\n%s\r\n0\r\nExpires: 0\r\n\r\n" % (len(PAGE), PAGE),
        ]:
            self.assert_decoded(body, "Transfer-Encoding: chunked")
        self.assert_decoded(chunked(gzip.compress(PAGE)), "Transfer-Encoding: gzip, chunked")

    def test_a_body_that_only_claims_a_coding_is_taken_as_it_is(self):
        self.assert_decoded(PAGE, "Transfer-Encoding: chunked", "Content-Encoding: gzip")

    def test_text_that_starts_with_a_number_is_not_chunked(self):
        self.assert_becomes(
            response(b"404\n" + PAGE, HTML, "Transfer-Encoding: chunked"),
            response(b"404\n" + DECODED, HTML, LENGTH),
        )

    def test_repeated_headers_are_all_made_true(self):
        self.assert_becomes(
            response(
                gzip.compress(PAGE),
                "Content-Type: image/png; charset=gbk",
                "Content-Encoding: gzip",
                "Content-Length: 1",
                HTML,
                "Content-Encoding: br",
                "content-length:",
            ),
            response(
                DECODED,
                "Content-Type: image/png; charset=utf-8",
                LENGTH,
                HTML,
                "content-length:LENGTH",
            ),
        )

    def test_an_unreadable_body_is_copied_and_counted(self):
        for cause, header, body in [
            ("broken_coding", "Content-Encoding: gzip", gzip.compress(PAGE)[:-9]),
            ("broken_coding", "Content-Encoding: br", stored_brotli(PAGE)[:-2]),
            ("broken_coding", "Content-Encoding: zstd", stored_zstd(PAGE)[:-2]),
            ("broken_coding", "Transfer-Encoding: chunked", chunked(PAGE)[:-5]),
            ("broken_coding", "Transfer-Encoding: chunked", b"ffffffffffffffff\r\n" + PAGE),
            ("unknown_coding", "Content-Encoding: compress", b"\x1f\x9d\x90" + PAGE),
            ("broken_coding", "Content-Encoding: gzip", gzip.compress(PAGE) + b"\x1f\x8b\x08"),
        ]:
            with self.subTest(body=body):
                self.assert_unreadable(response(body, HTML, header), cause)

    def test_an_unreadable_payload_is_named(self):
        good = resource(DECODED)
        block = http_head(b"", [HTML, "Content-Encoding: br"]) + b"\xff"
        bad = record("response", block, "WARC-Target-URI: <http://a.example/\x1b>")
        self.assertIn(
            f"record at byte {len(good)} (http://a.example/\\x1B): its payload is unreadable",
            self.warc(good + bad).stderr.decode(),
        )

    def test_a_short_body_is_marked_as_truncated(self):
        mark = b"WARC-Truncated: unspecified\r\n"
        whole = response(DECODED, HTML, LENGTH)
        marked = whole.replace(b"\r\n\r\n", b"\r\n" + mark + b"\r\n", 1)
        short = response(PAGE, HTML, "Content-Length: 5000")
        self.assert_becomes(short, marked)
        already = short.replace(b"\r\n", b"\r\nWARC-Truncated: time\r\n", 1)
        self.assertNotIn(mark, self.warc(already).stdout)

    @unittest.skipIf(SANITIZED, "measures memory")
    def test_payloads_that_inflate_hugely_are_held_one_at_a_time(self):
        size = 40 << 20
        body = gzip.compress(PAGE + (500_000 * b"<meta charset=gbk>").ljust(size), compresslevel=1)
        bomb = response(body, HTML, "Content-Encoding: gzip") + resource(bytes(600_000), "a/b")
        process = self.start("-F", "warc", "-j8", "html-decode", self.write("in", 4 * bomb), "-")
        for _ in range(4 * size >> 20):
            self.assertEqual(len(read_exactly(process.stdout, 1 << 20)), 1 << 20)
        self.assertLess(peak_memory(process), 7 * size)

    def test_the_limit_is_on_the_inflated_size_too(self):
        def page(size):
            return response(gzip.compress(PAGE.ljust(size)), HTML, "Content-Encoding: gzip")

        self.assertEqual(self.counts(page(1000), "--max-record", "1000")["changed"], 1)
        self.assert_unreadable(page(1001), "too_large", "--max-record", "1000")
        euros = resource(400 * b"\x80", "text/html; charset=latin1")
        self.assert_unreadable(euros, "too_large", "--max-record", "1000")
        self.assert_unreadable(resource(PAGE.ljust(1001)), "too_large", "--max-record", "1000")

    def test_part_of_a_payload_is_copied(self):
        self.assert_unreadable(response(PAGE, HTML, status="206 Partial Content"), "partial")
        self.assert_unreadable(record("resource", PAGE, HTML, "WARC-Segment-Number: 1"), "partial")


class Charsets(WarcCase):
    def assert_converted(self, old_type, old_body, new_type, new_body):
        self.assert_becomes(
            response(old_body + PAGE, f"Content-Type: {old_type}", LENGTH),
            response(new_body.encode() + DECODED, f"Content-Type: {new_type}", LENGTH),
        )

    def test_no_declaration_gains_one(self):
        self.assert_converted("text/html", "é".encode(), "text/html; charset=utf-8", "é")
        self.assert_converted("text/html;", b"", "text/html; charset=utf-8", "")
        self.assert_becomes(
            resource(b"&eacute;", "text/plain"),
            resource("é".encode(), "text/plain; charset=utf-8"),
            pipeline="html-decode",
        )

    def test_the_header_outranks_a_meta_element(self):
        self.assert_converted(
            'text/html; Charset="Shift_JIS"; a=b',
            b"<meta charset=gbk>\x93\xfa",
            'text/html; Charset="utf-8"; a=b',
            "<meta charset=utf-8>日",
        )

    def test_meta_elements(self):
        for meta in [
            "<meta charset='{}'>",
            "<META\ncharset = {}/>",
            '<meta content="text/html; charset={}" http-equiv=Content-Type>',
            "<!--<meta charset=gbk>--><script>'<meta charset=gbk>'</script><meta charset={}>",
            "<meta name=a content='charset=gbk'><a b='<meta charset=gbk>'><meta charset={}>",
        ]:
            old = meta.format("windows-1251").encode() + b"\xdf"
            self.assert_converted("text/html", old, "text/html", meta.format("utf-8") + "Я")

    def test_a_late_meta_element_counts_and_the_header_repeats_it(self):
        old, new = b" " * 2000 + b"<meta charset=latin1>\xe9", " " * 2000 + "<meta charset=utf-8>é"
        self.assert_converted("text/html", old, "text/html; charset=utf-8", new)

    def test_a_meta_element_cannot_declare_utf16(self):
        self.assert_converted(
            "text/html", b"<meta charset=utf-16>", "text/html", "<meta charset=utf-8>"
        )

    def test_plain_text_has_no_meta_elements(self):
        meta = "<meta charset=gbk>é"
        self.assert_becomes(
            resource(f"{meta}%41".encode(), "text/plain"),
            resource(f"{meta}A".encode(), "text/plain; charset=utf-8"),
            pipeline="url-decode",
        )

    def test_an_xml_declaration(self):
        self.assert_converted(
            "application/xhtml+xml",
            b'<?xml version="1.0" encoding="ISO-8859-1"?>\xe9',
            "application/xhtml+xml; charset=utf-8",
            '<?xml version="1.0" encoding="utf-8"?>é',
        )

    def test_a_byte_order_mark_outranks_the_header(self):
        wrong = "text/html; charset=gbk"
        self.assert_converted(wrong, "\ufeffé".encode(), "text/html; charset=utf-8", "\ufeffé")
        for codec in ["utf-16-le", "utf-16-be"]:
            body = ("\ufeff" + PAGE.decode()).encode(codec)
            self.assert_becomes(resource(body, wrong), resource(DECODED))

    def test_the_last_content_type_counts_and_only_its_charset(self):
        for old in [
            "text/html;charset=gbk, text/html;charset=koi8-r",
            "text/html;charset=koi8-r\r\nContent-Type: text/html, */*, junk",
            "text/plain;charset=gbk, text/html;charset=koi8-r;charset=gbk",
            'text/html;a="b;charset=big5, c/d";x-charset=big5;charset=koi8-r',
        ]:
            new = old.replace("gbk", "utf-8").replace("koi8-r", "utf-8")
            self.assert_converted(old, "я".encode("koi8-r"), new, "я")

    def test_an_unknown_or_false_label_is_passed_over(self):
        page = "<meta charset={}>" + JAPANESE
        for label in ["nonesuch", "utf-8", "euc-jp"]:
            self.assert_converted(
                f"text/html; charset={label}",
                page.format("sjis").encode("shift_jis"),
                "text/html; charset=utf-8",
                page.format("utf-8"),
            )

    def test_a_charset_that_nothing_declares_is_guessed(self):
        for text, codec in [(RUSSIAN, "cp1251"), (JAPANESE, "euc_jp"), (JAPANESE, "iso2022_jp")]:
            page = "<script>" + 5000 * "x = 1;" + "</script><p>" + text
            self.assert_converted("text/html", page.encode(codec), "text/html; charset=utf-8", page)

    def test_a_few_bad_bytes_are_replaced(self):
        utf8 = "text/html; charset=utf-8"
        self.assert_converted(utf8, JAPANESE.encode() + b"\xe6 ", utf8, JAPANESE + "\ufffd ")

    def test_a_payload_is_converted_once(self):
        self.assert_becomes(
            resource(JAPANESE.encode("shift_jis") + b"&lt;", "text/html; charset=sjis"),
            resource(JAPANESE.encode() + b"<"),
            pipeline="transcode:from=shift_jis|html-decode",
        )

    def test_only_what_is_shaped_like_a_label_is_replaced(self):
        meta = '<meta charset="utf-8><title>Kept</title><a b="c">'
        utf8 = "text/html; charset=utf-8"
        self.assert_converted(utf8, meta.encode(), utf8, meta)

    def test_to_utf8_stores_every_text_payload_so(self):
        for media_type in ["text/html", "text/plain"]:
            for text, label in [
                (RUSSIAN, "; charset=koi8-r"),
                ("a", "; charset=gbk"),
                (RUSSIAN, ""),
            ]:
                old = resource(text.encode("koi8-r" if label else "utf-8"), media_type + label)
                new = resource(text.encode(), media_type + "; charset=utf-8")
                self.assert_becomes(old, new, pipeline="to-utf8")

    def test_to_utf8_copies_what_is_so_already(self):
        archive = (
            response(gzip.compress(DECODED), HTML, "Content-Encoding: gzip")
            + resource(b"<meta charset=utf-8>" + DECODED, "text/html")
            + resource(PAGE, "text/html")
        )
        self.assert_becomes(archive, archive, pipeline="to-utf8")

    def test_pages_are_counted_by_charset_and_by_its_source(self):
        stats = self.stats(
            2 * resource(DECODED)
            + resource(b"<meta charset=sjis>\x93\xfa", "text/html")
            + resource(RUSSIAN.encode("cp1251"), "text/html")
        )
        self.assertEqual(stats["charsets"], {"utf-8": 2, "shift_jis": 1, "windows-1251": 1})
        self.assertEqual(stats["charset_sources"], {"http": 2, "meta": 1, "guess": 1})


def spelled(label, algorithm, encode):
    return lambda data: f"{label}:{encode(hashlib.new(algorithm, data).digest()).decode()}"


class Digests(WarcCase):
    def test_algorithm_and_spelling_are_kept(self):
        for digest in [
            spelled("sha1", "sha1", lambda raw: base64.b16encode(raw).lower()),
            spelled("urn:sha1", "sha1", lambda raw: base64.b32encode(raw).lower()),
            spelled("SHA-256", "sha256", base64.b16encode),
            spelled("sha256", "sha256", base64.b32encode),
            spelled("sha256", "sha256", lambda raw: base64.b32encode(raw).rstrip(b"=")),
            spelled("sha512", "sha512", base64.b64encode),
            spelled("md5", "md5", base64.b32encode),
            spelled("md5", "md5", base64.b16encode),
        ]:
            self.assert_becomes(resource(PAGE, digest=digest), resource(DECODED, digest=digest))

    def test_a_digest_that_cannot_be_made_true_leaves_the_record_alone(self):
        self.assert_unreadable(resource(PAGE, digest=lambda _: "nonesuch:AA"), "unknown_digest")

    def test_a_later_revisit_follows_its_payload(self):
        body = gzip.compress(PAGE)
        old = ["Content-Type: text/html; charset=latin1", "Content-Encoding: gzip", LENGTH]
        in_hex = spelled("SHA-1", "sha1", base64.b16encode)
        unrelated = revisit(b"other", *old)
        self.assert_becomes(
            revisit(body, *old)
            + response(body, *old)
            + unrelated
            + revisit(body, "Age: 1", *old, digest=in_hex)
            + record("revisit", b"", HTTP, payload=body),
            revisit(body, *old)
            + response(DECODED, HTML, LENGTH)
            + unrelated
            + revisit(DECODED, "Age: 1", HTML, LENGTH, digest=in_hex)
            + record("revisit", b"", HTTP, payload=DECODED),
        )

    def test_a_revisit_follows_the_one_of_two_readings_that_it_names(self):
        body = b"\xe9&copy;"

        def reading(label, payload, *headers, kind="response"):
            block = http_head(payload, [f"Content-Type: text/html; charset={label}", LENGTH])
            block += payload if kind == "response" else b""
            return record(kind, block, HTTP, *headers, payload=payload)

        def archive(western, cyrillic):
            return (
                reading(*western, "WARC-Record-ID: <a>")
                + reading(*cyrillic, "WARC-Record-ID: <b>", "WARC-Target-URI: http://b/")
                + reading(*cyrillic, kind="revisit")
                + reading(*western, kind="revisit")
                + reading(western[0], cyrillic[1], "WARC-Refers-To: <b>", kind="revisit")
                + reading(
                    western[0], cyrillic[1], "WARC-Refers-To-Target-URI: http://b/", kind="revisit"
                )
                + reading("koi8-r", body, kind="revisit")
            )

        self.assert_becomes(
            archive(("latin1", body), ("cp1251", body)),
            archive(("utf-8", "é©".encode()), ("utf-8", "й©".encode())),
        )

    def test_repeated_digests_hash_the_payload_once(self):
        def archive(body):
            digests = 5000 * [
                f"WARC-Payload-Digest: {sha1(body)}",
                f"WARC-Block-Digest: {sha1(body)}",
            ]
            return record("resource", body, HTML, *digests)

        # To hash it for each would outlast the test's patience.
        padding = b" " * (30 << 20)
        self.assertTrue(self.warc(archive(PAGE + padding)).stdout == archive(DECODED + padding))

    def test_a_revisit_may_name_a_digest_that_was_wrong(self):
        def pair(body, digest):
            named = f"WARC-Payload-Digest: {digest}"
            return record("resource", body, HTML, named) + record("revisit", b"", named)

        self.assert_becomes(pair(PAGE, sha1(b"wrong")), pair(DECODED, sha1(DECODED)))


if __name__ == "__main__":
    unittest.main()
