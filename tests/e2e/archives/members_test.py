"""Compressed members: their checksums, the places of records, and threads on one file."""

import bz2
import gzip
import json
import lzma
import random
import re
import unittest
import zlib

from e2e.support import SANITIZED, run
from warc_builder import record, resource
from warc_case import WarcCase

POLICIES = ("fail", "keep", "skip")
# Longer than a member that is checked before any of it is used.
LONG_MEMBER = 5 << 20


def prose(generator, size):
    words = re.findall(r"\S+", "the of quick jinx Zebra WAVE by; 1984 (vex) glyph, quartz! Sphinx")
    return " ".join(generator.choices(words, k=size // 5)).encode()


def pages(count, size, seed=1):
    generator = random.Random(seed)
    return [resource(b"<p>%d %s." % (i, prose(generator, size))) for i in range(count)]


def gzipped(data, level=6):
    return gzip.compress(data, level, mtime=0)


def zstd(data):
    return run("url-encode|url-decode", "--raw", "--compress", "zstd", stdin=data).stdout


def zstd_frames(records):
    """One frame a record, which is what -F warc writes."""
    return run("-F", "warc", "html-decode", "--compress", "zstd", stdin=b"".join(records)).stdout


def flipped(data, bit):
    return data[: bit // 8] + bytes([data[bit // 8] ^ 1 << bit % 8]) + data[bit // 8 + 1 :]


def with_wrong_checksum(member):
    return flipped(member, 8 * (len(member) - 8))


class Checksums(WarcCase):
    def test_no_flipped_bit_gives_a_false_page(self):
        records = pages(4, 700)
        archives = {
            "one.warc.gz": gzipped(b"".join(records)),
            "each.warc.gz": b"".join(map(gzipped, records)),
            "one.warc.zst": zstd(b"".join(records)),
            "each.warc.zst": zstd_frames(records),
        }
        generator = random.Random(3)
        flips = 300 if SANITIZED else 3000
        # Most are of gzip. Were its magic bytes hit, the file would not count as compressed.
        for number, name in enumerate(generator.choices(list(archives), (2, 2, 1, 1), k=flips)):
            bit = generator.randrange(32, 8 * len(archives[name]))
            self.write(f"in/{number}-{bit}-{name}", flipped(archives[name], bit))
        lines = set(self.output("extract", "-f", "html", stdin=b"".join(records)).splitlines())
        self.assertEqual(len(lines), len(records))

        for policy in POLICIES:
            with self.subTest(policy):
                options = ("in", "--on-error", policy, "--compress", "none", "-j2")
                run("extract", "-f", "html", *options, "-O", f"pages-{policy}", cwd=self.folder)
                run("-F", "warc", "html-decode", *options, "-O", f"warc-{policy}", cwd=self.folder)
                # An input that gets status 1 has no output.
                extracted = list((self.folder / f"pages-{policy}").rglob("*-*.*"))
                rewritten = list((self.folder / f"warc-{policy}").rglob("*-*.*"))
                for outputs in (extracted, rewritten):
                    self.assertGreater(len(outputs), 0 if policy == "fail" else flips / 3)
                for path in extracted:
                    self.assertLessEqual(set(path.read_bytes().splitlines()), lines, path.name)
                for path in rewritten:
                    for found in re.split(b"(?=WARC/1.1\r\n)", path.read_bytes()):
                        # What is kept of a member that seems cut off is no whole record.
                        if policy != "keep" or found.endswith(b".\r\n\r\n"):
                            self.assertIn(found, [b"", *records], path.name)

    def test_a_hidden_end_of_block_is_not_taken_for_truncation(self):
        records = pages(3, 2000)
        member = gzipped(b"".join(records))
        for bit in range(80, 800):
            self.write(f"in/{bit}.warc.gz", flipped(member, bit))
        right = self.output("extract", stdin=member).splitlines()
        result = run("extract", "in", "--on-error", "skip", cwd=self.folder)
        self.assertLessEqual(set(result.stdout.splitlines()), set(right))

    def test_each_damaged_member_is_one_bad_record_and_none_is_kept(self):
        good, other = pages(2, 100)
        bad = with_wrong_checksum(gzipped(other + b"and more\r\n\r\n"))
        archive = gzipped(good) + 2 * bad + gzipped(good)
        for policy in ("keep", "skip"):
            result = self.warc(archive, "--on-error", policy)
            self.assertEqual((result.returncode, result.stdout), (0, 2 * good))
            self.assertIn(b"skipped 2 bad records", result.stderr)
        result = self.warc(archive)
        self.assertEqual(result.stdout, good)
        self.assert_fails(result, f"record at byte {len(good)}: ")

    def test_a_long_member_that_proves_false_is_status_1(self):
        bad = with_wrong_checksum(gzipped(b"".join(pages(2, 5000)) * 600, 1))
        for command in (["extract"], ["-F", "warc", "html-decode"]):
            for policy in POLICIES:
                message = self.message(*command, "--on-error", policy, stdin=bad)
                self.assertIn("checksum is wrong", message)

    def test_a_long_page_in_a_member_of_its_own_costs_only_itself(self):
        good = gzipped(resource(b"<p>good"))
        bad = with_wrong_checksum(gzipped(resource(b"x " * (LONG_MEMBER // 2)), 1))
        out = self.output("extract", "-f", "text", "--on-error", "skip", stdin=good + bad + good)
        self.assertEqual(out, 2 * b'{"text":"good"}\n')

    def test_a_damaged_zstd_frame_header_costs_one_record(self):
        records = pages(3, 100)
        frames = [zstd_frames([each]) for each in records]
        for lost, bit in ((lost, bit) for lost in (0, 1) for bit in (32, 33, 37, 38, 39, 47)):
            archive = b"".join(flipped(f, bit) if i == lost else f for i, f in enumerate(frames))
            result = self.warc(archive, "--on-error", "skip")
            self.assertEqual(result.returncode, 0, result.stderr)
            self.assertEqual(result.stdout, b"".join(records[:lost] + records[lost + 1 :]))

    def test_a_member_that_is_cut_off_gives_its_whole_records(self):
        records = pages(20, 2000)
        member = gzipped(b"".join(records))
        result = self.warc(member[: len(member) // 2], "--on-error", "skip")
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn(result.stdout, [b"".join(records[:count]) for count in range(7, 11)])
        self.assertIn(b"truncated", result.stderr)


class Downloads(WarcCase):
    RESUMING = ("in", "--skip-existing", "-O")

    def outputs(self, folder):
        return sorted(path.name.split(".")[0] for path in (self.folder / folder).rglob("*.*"))

    def test_one_that_is_cut_off_anywhere_gets_no_output(self):
        first, last = pages(2, 40)
        archives = {
            "warc": (first, last),
            "warc.gz": (gzipped(first), gzipped(last)),
            "one.warc.gz": (b"", gzipped(first + last)),
            "warc.zst": (zstd(first), zstd(last)),
            "warc.xz": (lzma.compress(first), lzma.compress(last)),
            "warc.bz2": (bz2.compress(first), bz2.compress(last)),
        }
        for number, (suffix, (start, end)) in enumerate(archives.items()):
            self.write(f"in/whole{number}.{suffix}", start + end)
            for size in range(1, len(end), 7 if SANITIZED else 1):
                self.write(f"in/cut{number}-{size}.{suffix}", start + end[:size])
        for command in (["extract"], ["-F", "warc", "html-decode"]):
            for policy in POLICIES:
                folder = command[0].strip("-") + policy
                self.message(*command, "--on-error", policy, *self.RESUMING, folder)
                self.assertEqual(self.outputs(folder), [f"whole{n}" for n in range(len(archives))])

    def test_the_next_run_takes_it_again(self):
        archive = b"".join(map(gzipped, pages(3, 100)))
        options = ("extract", "--on-error", "skip", "--compress", "none", *self.RESUMING, "out")
        for size in (0, len(archive) - 30):
            self.write("in/a.warc.gz", archive[:size])
            self.assertRegex(self.message(*options), r"a\.warc\.gz: .*truncated")
        self.write("in/a.warc.gz", archive)
        self.escpipe(*options)
        [output] = (self.folder / "out").rglob("a.*")
        self.assertEqual(output.read_bytes().count(b"\n"), 3)

    def test_damage_is_no_truncation(self):
        good = resource(b"<p>a")
        self.write("in/a.warc.gz", gzipped(good) + with_wrong_checksum(gzipped(good)))
        self.write("in/b.warc.gz", gzipped(good)[:-20] + gzipped(good))
        self.write("in/c.warc", resource(b"<p>" + 5000 * b"a")[:300] + b"\r\n\r\n" + good)
        self.escpipe("extract", "--on-error", "skip", *self.RESUMING, "out")
        self.assertEqual(self.outputs("out"), ["a", "b", "c"])


class Places(WarcCase):
    def places(self, archive, *options):
        lines = self.output("extract", "-f", "offset", "-f", "length", *options, stdin=archive)
        return [tuple(json.loads(line).values()) for line in lines.splitlines()]

    def test_the_bytes_at_a_place_are_its_record(self):
        records = pages(40, 30_000) * 4
        for pack, unpack in [(bytes, bytes), (gzipped, gzip.decompress)]:
            archive = b"".join(map(pack, records))
            for threads in ("-j1", "-j3"):
                stored = [archive[at : at + size] for at, size in self.places(archive, threads)]
                self.assertTrue(list(map(unpack, stored)) == records)

    def test_only_a_record_that_shares_no_member_has_a_place(self):
        page = resource(b"<p>a")
        split = gzipped(page[:50]) + gzipped(b"") + gzipped(page[50:])
        shared, alone = gzipped(2 * page), gzipped(page)
        self.assertEqual(
            self.places(split + bytes(7) + shared + alone),
            [(0, len(split)), *2 * [(None, None)], (len(split) + 7 + len(shared), len(alone))],
        )

    def test_places_hold_after_damage(self):
        good = gzipped(resource(b"<p>a"))
        self.assertEqual(
            self.places(good + good[:70] + good, "--on-error", "skip"),
            [(0, len(good)), (len(good) + 70, len(good))],
        )


class Threads(WarcCase):
    COMMANDS = (
        ["url-decode"],
        ["-F", "warc", "html-decode", "--on-error", "keep"],
        ["extract", "-f", "title", "-f", "offset"],
        ["extract", "-f", "title", "-f", "offset", "--on-error", "skip"],
    )

    @classmethod
    def setUpClass(cls):
        generator = random.Random(2)
        cls.records = [
            record("resource", generator.randbytes(generator.randrange(60_000)))
            + resource(b"<title>%d</title>%s" % (i, prose(generator, 9000)))
            for i in range(120)
        ]
        cls.members = [gzipped(each, 1) for each in cls.records]

    def same_for_any_threads(self, archive, commands=COMMANDS):
        """Returns the results of one thread."""
        path = self.write("in", archive)

        def outcome(command, threads, piped):
            with path.open("rb") as file:
                result = run(*command, f"-j{threads}", stdin=archive if piped else file)
            return result.returncode, result.stderr, len(result.stdout), zlib.crc32(result.stdout)

        results = []
        for command in commands:
            results.append(outcome(command, 1, False))
            for threads, piped in ((2, False), (7, False), (7, True)):
                self.assertEqual(outcome(command, threads, piped), results[-1], (command, threads))
        return results

    def assert_is_read_as(self, archive, plain):
        command = ["transcode:from=latin1,to=latin1"]
        [(status, _, size, checksum)] = self.same_for_any_threads(archive, [command])
        self.assertEqual((status, size, checksum), (0, len(plain), zlib.crc32(plain)))

    def test_every_compression(self):
        plain = b"".join(self.records)
        self.assert_is_read_as(b"\0\0".join(self.members), plain)
        self.assert_is_read_as(zstd_frames(self.records), plain)
        few = self.records[:30]
        self.assert_is_read_as(b"".join(lzma.compress(r, preset=0) for r in few), b"".join(few))
        self.assert_is_read_as(b"".join(bz2.compress(r, 1) for r in few), b"".join(few))

    def test_members_inside_stored_data(self):
        inner = b"".join(map(gzipped, pages(20, 500))) + b"\x1f\x8b\x08" * 300
        records = [record("resource", inner * count) + resource(b"<p>a") for count in range(30)]
        archive = b"".join(gzipped(each, 0) for each in records)
        self.assert_is_read_as(archive, b"".join(records))
        self.same_for_any_threads(flipped(archive, 4 * len(archive)))

    def test_damaged_members(self):
        members = list(self.members)
        members[40] = with_wrong_checksum(members[40])
        members[41] = members[41][:-3000] + b"\xff" * 20 + members[41][-2980:]
        members[70] = members[70][: len(members[70]) // 2]
        members[90] = b"junk"
        results = self.same_for_any_threads(b"".join(members)[:-999])
        self.assertEqual([status for status, *_ in results], [1, 0, 1, 0])
        frames = zstd_frames(self.records)
        self.same_for_any_threads(flipped(flipped(frames, 4 * len(frames)), 6 * len(frames)))

    def test_huge_members(self):
        some = b"".join(self.members[:30])
        wide = b"".join(self.records[:60])
        deep = record("resource", bytes(9 << 20))
        huge = gzipped(wide + deep + wide, 1)
        archive = some + gzipped(wide, 1) + gzipped(deep, 1) + some + huge
        self.assert_is_read_as(archive, gzip.decompress(archive))
        results = self.same_for_any_threads(some + flipped(huge, 8 * len(huge) - 9000) + some)
        self.assertEqual([status for status, *_ in results], [1, 1, 1, 1])

    def test_frames_of_several_dictionaries(self):
        def with_dictionary(word):
            """A frame that copies the 8 bytes of a raw dictionary (RFC 8878, 3.1.1.3.2)."""
            frame = b"\x28\xb5\x2f\xfd\x00\x00\x3d\x00\x00\x00\x01\x54\x00\x03\x05\x0b"
            padding = b"\x50\x2a\x4d\x18\x00\x10\x00\x00" + bytes(4096)
            return b"\x5d\x2a\x4d\x18\x08\x00\x00\x00" + word + (frame + padding) * 200

        words = [b"%8d" % number for number in range(6)]
        self.assert_is_read_as(
            b"".join(map(with_dictionary, words)), b"".join(200 * word for word in words)
        )


if __name__ == "__main__":
    unittest.main()
