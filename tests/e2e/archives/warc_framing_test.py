"""`-F warc` on whole archives: framing, compression, threads and bad records."""

import gzip
import subprocess
import unittest

from e2e.support import SANITIZED, peak_memory
from warc_builder import gzip_members, head, record, resource, response, revisit
from warc_case import DECODED, HTML, LENGTH, LONG, PAGE, WarcCase


class Framing(WarcCase):
    def test_versions_and_line_ends(self):
        for version, eol in [("1.0", "\r\n"), ("1.1", "\r\n"), ("0.17", "\r\n"), ("0.18", "\n")]:
            self.assert_becomes(
                2 * response(PAGE, HTML, version=version, eol=eol),
                2 * response(DECODED, HTML, LENGTH, version=version, eol=eol),
            )

    def test_any_number_of_line_ends_between_records(self):
        for trailer in [b"", b"\r\n", b"\n\n\n", 3 * b"\r\n"]:
            image = resource(LONG, "image/png")[:-4] + trailer
            self.assert_becomes(
                image + 2 * (resource(PAGE)[:-4] + trailer),
                image + 2 * (resource(DECODED)[:-4] + trailer),
            )

    def test_an_empty_archive(self):
        self.assert_copied(b"")

    def test_broken_framing_fails_after_the_good_records(self):
        good = resource(PAGE)
        for bad, cause in [
            (b"<html>", "it does not start with 'WARC/'"),
            (resource(PAGE, version="2.0"), "'WARC/2.0' is not one of the versions"),
            (b"WARC/1.1\r\nA: b\r\n\r\n", "it has no Content-Length"),
            (b"WARC/1.1\r\nContent-Length: -1\r\n\r\n", "its Content-Length, '-1', is not a size"),
            (good[:-4] + b"x\r\n\r\n", "it does not end where its Content-Length says"),
            (b"WARC/1.1\r\nA: " + b"b" * (1 << 20), "its headers are longer than 1 MiB"),
        ]:
            result = self.warc(good + bad + good)
            self.assert_fails(result, f"record at byte {len(good)}: {cause}")
            self.assertEqual(result.stdout, resource(DECODED))

    def test_truncation_names_the_record(self):
        good = resource(PAGE)
        for last in [good, resource(LONG, "image/png")]:
            for size in [3, 40, len(last) - 9, len(last) - 4, len(last) - 1]:
                result = self.warc(good + last[:size])
                self.assert_fails(result, f"record at byte {len(good)}: the archive is truncated")

    def test_truncated_gzip_names_the_record_and_its_member(self):
        good = resource(PAGE)
        first = gzip.compress(good)
        second = gzip.compress(resource(LONG[:1000], "image/png"))
        result = self.warc(first + second[:-100])
        self.assert_fails(result, f"record at byte {len(good)}: ")
        self.assert_fails(result, f"byte {len(first)}")
        self.assert_fails(self.warc(first + second[:5]), f"between records, at byte {len(good)}: ")
        self.assertEqual(self.warc(first + second[:-2]).returncode, 1)

    def test_an_archive_has_no_one_encoding(self):
        self.assertEqual(self.warc(b"", "--encoding", "latin1").returncode, 2)

    @unittest.skipIf(SANITIZED, "measures memory")
    def test_a_record_that_is_not_filtered_is_not_held(self):
        for content_type, copies in [("image/png", 20), ("text/html", 40)]:
            process = self.start("-F", "warc", "-j2", "html-encode", stdout=subprocess.DEVNULL)
            fields = [f"Content-Type: {content_type}", f"Content-Length: {copies * len(LONG)}"]
            process.stdin.write(head("WARC/1.1", ["WARC-Type: resource", *fields]))
            for _ in range(copies):
                process.stdin.write(LONG)
            self.assertLess(peak_memory(process), 32 << 20)
            process.communicate(b"\r\n\r\n")
            self.assertEqual(process.returncode, 0)


class Compression(WarcCase):
    def test_each_record_is_one_member_whatever_the_threads(self):
        def records(page):
            pages = [page + b"%d" % number * 500 for number in range(300)]
            return [
                *[response(body, HTML, LENGTH) for body in pages],
                resource(LONG, "image/png"),
                resource(page * 100_000),
                *[revisit(body, HTML, LENGTH) for body in pages],
            ]

        archive = gzip.compress(b"".join(records(PAGE)), compresslevel=1)
        for threads in ["1", "4"]:
            result = self.warc(archive, "--compress", "gzip", "-j", threads)
            self.assertTrue(gzip_members(result.stdout) == records(DECODED))

    def test_each_record_is_one_zstd_frame(self):
        output = self.warc(3 * resource(PAGE), "--compress", "zstd").stdout
        self.assertEqual(output.count(b"\x28\xb5\x2f\xfd"), 3)
        self.assert_becomes(output, 3 * resource(DECODED))

    def test_the_frame_of_a_long_record_states_its_size(self):
        for old, new in [
            2 * [resource(LONG, "image/png")],
            (resource(PAGE * 100_000), resource(DECODED * 100_000)),
        ]:
            frame = self.warc(old, "--compress", "zstd").stdout
            # RFC 8878, section 3.1.1.1: four bytes of size, after any window descriptor.
            self.assertEqual(frame[4] >> 6, 2)
            start = 5 if frame[4] & 0x20 else 6
            self.assertEqual(int.from_bytes(frame[start : start + 4], "little"), len(new))
            self.assert_becomes(frame, new)

    def test_a_long_record_may_end_otherwise_than_its_frame_promised(self):
        image, page = resource(LONG, "image/png")[:-4], resource(DECODED)
        for trailer, written in [(6 * b"\n", 6 * b"\n"), (b"\r\n", b"\r\n\n\n")]:
            output = self.warc(image + trailer + page, "--compress", "zstd").stdout
            self.assert_becomes(output, image + written + page)


class BadRecords(WarcCase):
    STRICT = "html-decode:markup,strict"
    GOOD, BAD, RESULT = resource(PAGE), resource(b"a &#0;"), resource(DECODED)

    def test_fail(self):
        result = self.warc(self.GOOD + self.BAD, pipeline=self.STRICT)
        self.assert_fails(result, f"record at byte {len(self.GOOD)}: payload: html-decode: byte 2")

    def test_keep_and_skip(self):
        for policy, output, message in [
            ("keep", self.BAD + self.RESULT, b"kept 1 bad record"),
            ("skip", self.RESULT, b"skipped 1 bad record"),
        ]:
            result = self.warc(self.BAD + self.GOOD, "--on-error", policy, pipeline=self.STRICT)
            self.assertEqual((result.returncode, result.stdout), (0, output))
            self.assertIn(message, result.stderr)

    def test_a_long_record_is_skipped_whole(self):
        archive = record("x", LONG, "A: %") + self.GOOD
        self.assert_becomes(
            archive, self.GOOD, "-f", "A", "--on-error", "skip", pipeline="url-decode:strict"
        )

    def test_a_result_that_is_not_utf8(self):
        for text, label in [("日", "shift_jis"), ("日", "iso-2022-jp"), ("a", "utf-16le")]:
            result = self.warc(resource(text.encode()), pipeline=f"transcode:to={label}")
            self.assert_fails(result, "the result is not UTF-8")
        # Two half-width katakana, which Shift_JIS writes as the UTF-8 of an accented letter.
        result = self.warc(resource("ﾃｩ".encode()), pipeline="transcode:to=shift_jis")
        self.assert_fails(result, "the result is not UTF-8")

    def test_a_strict_page_filter_rejects_an_invalid_byte(self):
        page = resource(30 * "é".encode() + b"\xff")
        self.assert_fails(self.warc(page, pipeline="to-utf8:strict"), "payload: to-utf8: byte 60")

    def test_counts(self):
        counts = self.counts(self.GOOD + 2 * self.RESULT + response(PAGE, HTML, status="206 ."))
        self.assertEqual(
            {name: count for name, count in counts.items() if count},
            {"total": 4, "changed": 1, "copied": 2, "unreadable": 1, "partial": 1},
        )


if __name__ == "__main__":
    unittest.main()
