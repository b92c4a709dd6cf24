"""`-F warc` with fields, which are headers and JSON paths, and with `--values` and `--diff`."""

import unittest

from warc_builder import record, resource, response
from warc_case import DECODED, HTML, LONG, PAGE, WarcCase


class Headers(WarcCase):
    def assert_uri(self, old, new):
        def archive(uri):
            header = f"WARC-Target-URI: {uri}"
            return record("resource", b"%41", HTML, header, "X: %41") + record("x", LONG, header)

        self.assert_becomes(
            archive(old), archive(new), "-f", "warc-target-uri", pipeline="url-decode"
        )

    def test_only_the_header_changes(self):
        self.assert_uri("http://a/%E6%97%A5", "http://a/日")

    def test_a_value_stays_one_line_of_text(self):
        self.assert_uri("a%0D%0AX%3A%20y%00%FF", "a%0D%0AX: y%00%FF")

    def test_a_folded_value_keeps_its_folds(self):
        self.assert_uri("%41\r\n\t%42", "A\r\n\tB")

    def test_a_result_with_a_line_end_is_a_bad_record(self):
        # U+010A is 0A 01 in UTF-16.
        result = self.warc(
            record("x", b"", "A: \u010a"), "-f", "A", pipeline="transcode:to=utf-16le"
        )
        self.assert_fails(result, "record at byte 0: 'A': the result has a line end")

    def test_a_header_that_no_record_has(self):
        result = self.warc(resource(PAGE), "-f", "WARC-Nothing")
        self.assertEqual((result.returncode, result.stdout), (0, resource(PAGE)))
        self.assertIn(b"no record has the header 'WARC-Nothing'", result.stderr)

    def test_the_length_cannot_be_filtered(self):
        self.assertEqual(self.warc(b"", "-f", "content-length").returncode, 2)


def wat(link, *headers):
    document = b'{"Links":[{"url":"%s","text":"&amp;"}]}\n' % link
    return record(
        "metadata", document, "Content-Type: application/json", *headers, payload=document
    )


class JsonPaths(WarcCase):
    def filtered(self, archive, *args):
        return self.warc(archive, "-f", ".Links[].url", *args, pipeline="html-decode")

    def test_the_path_changes_with_the_length_and_digests(self):
        others = resource(PAGE) + resource(b'{"Links":[{"url":"&amp;"}]}', "application/json")
        result = self.filtered(others + wat(b"a&amp;&quot;"))
        self.assertEqual((result.stdout, result.stderr), (others + wat(b'a&\\"'), b""))

    def test_with_a_header(self):
        result = self.filtered(wat(b"&lt;", "X: &gt;"), "-f", "X", "-f", ".Nothing")
        self.assertEqual(result.stdout, wat(b"<", "X: >"))
        self.assertEqual(result.stderr.count(b"no record has"), 1)
        self.assertIn(b"no record has the field '.Nothing'", result.stderr)

    def test_a_long_payload(self):
        padding = b"x" * len(LONG)
        self.assertTrue(self.filtered(wat(padding + b"&lt;")).stdout == wat(padding + b"<"))

    def test_malformed_json_is_a_bad_record(self):
        good, bad = wat(b"&lt;"), wat(b'"')
        self.assert_fails(self.filtered(good + bad), f"record at byte {len(good)}: ")
        self.assertEqual(self.filtered(bad + good, "--on-error", "skip").stdout, wat(b"<"))

    def test_a_bad_path(self):
        self.assertEqual(self.warc(b"", "-f", ".a[").returncode, 2)


class Listings(WarcCase):
    def test_values(self):
        archive = wat(b"a&amp;b", "X: &lt;") + resource(LONG, "image/png") + wat(b"c")
        for field, lines in [(".Links[].url", b"a&b\nc\n"), ("X", b"<\n")]:
            self.assert_becomes(archive, lines, "--values", "-f", field, pipeline="html-decode")

    def test_each_payload_is_one_value(self):
        archive = resource(PAGE + b"\n.") + resource(b"x", "image/png") + resource(b"same")
        self.assert_becomes(archive, DECODED + b" .\nsame\n", "--values")

    def test_diff(self):
        same = resource(DECODED)
        heading, old, new = self.warc(same + resource(PAGE), "--diff").stdout.splitlines()
        self.assertIn(b"record at byte %d: payload" % len(same), heading)
        self.assertEqual((old, new), (b"- " + PAGE, b"+ " + DECODED))

    def test_diff_shows_a_conversion(self):
        archive = response(b"\x93\xfa", "Content-Type: text/html; charset=sjis")
        output = self.warc(archive, "--diff", pipeline="to-utf8").stdout
        self.assertIn(b"record at byte 0: charset\n- Shift_JIS\n+ UTF-8", output)


if __name__ == "__main__":
    unittest.main()
