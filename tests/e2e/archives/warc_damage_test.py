"""`-F warc` going on after broken framing and damaged members."""

import gzip
import random
import unittest

from warc_builder import arc_file, gzip_members, record, resource
from warc_case import DECODED, LONG, PAGE, WarcCase

GOOD, RESULT = resource(PAGE), resource(DECODED)


def with_length(length, body=b"<p>&copy; and more"):
    return record("resource", body).replace(b"Length: %d" % len(body), b"Length: %d" % length)


BROKEN = {
    "junk": b"<html>W WARC/ WARC/1.0 \x00\r\n",
    "unknown version": resource(PAGE, version="2.0"),
    "no length": b"WARC/1.1\r\nA: b\r\n\r\nbody\r\n\r\n",
    "a length too small": with_length(3),
    "a length too great": with_length(40),
    "a length that ends on a later empty line": with_length(22 + GOOD.index(b"\r\n\r\n")),
    "a length past the end": with_length(10**15),
    "cut in its block": GOOD[:-12],
    "cut in its headers": GOOD[:45],
    "long headers": b"WARC/1.1\r\nA: " + b"b" * (1 << 21),
    "long junk": LONG,
}


class Damage(WarcCase):
    def assert_goes_on(self, archive, policy, expected, bad=1):
        result = self.warc(archive, "--on-error", policy, "-j3")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertTrue(result.stdout == expected, result.stdout[:2000])
        fate = "kept" if policy == "keep" else "skipped"
        self.assertIn(f"{fate} {bad} bad record", result.stderr.decode())

    def test_it_goes_on_at_the_next_record(self):
        for name, bad in BROKEN.items():
            with self.subTest(name):
                archive = GOOD + bad + 2 * GOOD
                self.assert_goes_on(archive, "skip", 3 * RESULT)
                self.assert_goes_on(archive, "keep", RESULT + bad + 2 * RESULT)
                self.assert_fails(self.warc(archive), f"record at byte {len(GOOD)}: ")

    def test_damage_at_either_end(self):
        self.assert_goes_on(b"junk" + GOOD + GOOD[:-9], "keep", b"junk" + RESULT + GOOD[:-9], 2)

    def test_a_wrong_length_that_spans_mebibytes(self):
        self.assert_goes_on(with_length(2_000_001) + 9000 * GOOD, "skip", 9000 * RESULT)

    def test_much_damage(self):
        bad = with_length(3)
        self.assert_goes_on(9000 * (bad + GOOD), "keep", 9000 * (bad + RESULT), 9000)

    def test_records_that_only_start_take_linear_time(self):
        result = self.warc(b"WARC/1.0\n" * 1_000_000 + b"\n" + GOOD, "--on-error", "skip")
        self.assertEqual((result.returncode, result.stdout), (0, RESULT))

    def test_a_record_that_is_partly_written_ends_the_file(self):
        image = resource(LONG, "image/png")
        for bad, cause in [(image[:-4] + b"x" + GOOD, "it does not end"), (image[:-9], "the arch")]:
            result = self.warc(GOOD + bad, "--on-error", "skip")
            self.assert_fails(result, f"record at byte {len(GOOD)}: {cause}")

    def test_it_goes_on_at_the_next_member(self):
        good = gzip.compress(GOOD)
        member = gzip.compress(resource(random.Random(1).randbytes(300).hex().encode()))
        for name, bad in {
            "a wrong checksum": member[:-8] + bytes(4) + member[-4:],
            "corrupt": member[:200] + b"\xff" * 20 + member[220:],
            "cut short": member[:200],
            "no member": b"junk",
        }.items():
            with self.subTest(name):
                self.assert_goes_on(good + bad + 9 * good, "skip", 10 * RESULT)

    def test_what_is_kept_is_a_member_of_its_own(self):
        bad = with_length(3)
        output = self.warc(GOOD + bad + GOOD, "--on-error", "keep", "--compress", "gzip").stdout
        self.assertEqual(gzip_members(output), [RESULT, bad, RESULT])

    def test_a_file_of_another_kind_is_not_skipped(self):
        self.assert_fails(self.warc(PAGE, "--on-error", "skip"), "does not start with 'WARC/'")
        self.assert_fails(self.warc(arc_file(), "--on-error", "keep"), "escpipe extract")


if __name__ == "__main__":
    unittest.main()
