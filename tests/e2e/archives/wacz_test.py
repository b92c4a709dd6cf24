"""WACZ files, which `extract` takes for the archives that they hold."""

import gzip
import io
import json
import random
import unittest
import zipfile
from zipfile import ZIP_DEFLATED, ZIP_STORED

from e2e.support import CommandTest
from warc_builder import record, resource

FILLER = record("resource", random.Random(1).randbytes(100_000))


def page(text):
    return resource(b"<p>" + text.encode())


def gzipped(*records):
    return b"".join(gzip.compress(each, 1, mtime=0) for each in records)


def wacz(members, method=ZIP_STORED, listed=list):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method) as archive:
        archive.writestr("datapackage.json", "{}")
        for name, data in members.items():
            with archive.open(name, "w", force_zip64=name.endswith(".gz")) as member:
                member.write(data)
        archive.filelist = listed(archive.filelist)
    return file.getvalue()


class Wacz(CommandTest):
    def extract(self, data, *options, **expected):
        self.write("c.wacz", data)
        return self.escpipe("extract", "c.wacz", *options, **expected)

    def values(self, data, fields, *options):
        result = self.extract(data, *(f"-f{name}" for name in fields.split()), *options)
        return [tuple(json.loads(line).values()) for line in result.stdout.splitlines()]

    def refusal(self, data, *options):
        return self.extract(data, *options, status=1).stderr.decode()

    def test_places_are_within_members(self):
        filler, a, b = gzipped(*30 * [FILLER]), gzipped(page("a")), page("b")
        members = {
            "archive/é.warc.gz": filler + a,
            "pages/index.html": b"<p>no archive",
            "__MACOSX/archive/._b.warc": b"\0\5\26\7",
            "archive/B.WARC": 2 * b,
        }
        for method, threads in ((ZIP_STORED, "-j7"), (ZIP_DEFLATED, "-j1")):
            self.assertEqual(
                self.values(wacz(members, method), "text file offset length", threads),
                [
                    ("a", "c.wacz#archive/é.warc.gz", len(filler), len(a)),
                    ("b", "c.wacz#archive/B.WARC", 0, len(b)),
                    ("b", "c.wacz#archive/B.WARC", len(b), len(b)),
                ],
            )

    def test_one_inside_another(self):
        for filler in ([], [FILLER]):
            inner = wacz({f"archive/{n}.warc.gz": gzipped(*filler, page(n)) for n in "ab"})
            for method in (ZIP_STORED, ZIP_DEFLATED):
                self.assertEqual(
                    self.values(wacz({"1.wacz": inner, "2.wacz": inner}, method), "text file"),
                    [(n, f"c.wacz#{i}.wacz#archive/{n}.warc.gz") for i in "12" for n in "ab"],
                )

    def test_the_limits_of_nesting(self):
        nested = wacz({"a.warc": page("a")})
        for _ in range(3):
            nested = wacz({"n.wacz": nested})
        self.assertEqual(self.values(nested, "text"), [("a",)])
        self.assertIn("nested over 4 deep", self.refusal(wacz({"n.wacz": nested})))

        members = {f"{n}.warc": page("a") for n in range(40)}
        backwards = {"n.wacz": wacz(members, listed=lambda names: names[::-1])}
        self.assertEqual(len(self.values(wacz(backwards), "text")), 40)
        self.assertEqual(len(self.values(wacz({"n.wacz": wacz(members)}, ZIP_DEFLATED), "id")), 40)
        self.assertIn("out of order", self.refusal(wacz(backwards, ZIP_DEFLATED)))

    def test_a_directory_gives_one_output_for_each(self):
        self.write("in/c.WACZ", wacz({"a.warc": page("a"), "b.warc": page("b")}))
        self.escpipe("extract", "-ftext", "in", "-O", "out", "--compress", "gzip")
        [output] = (self.folder / "out").rglob("c.jsonl.gz")
        self.assertEqual(gzip.decompress(output.read_bytes()), b'{"text":"a"}\n{"text":"b"}\n')

    def test_counts_and_the_output_limit_are_those_of_the_file(self):
        data = wacz({"a.warc": page("a") + FILLER, "b.warc": page("b")})
        self.extract(data, "--stats-json", "stats.json")
        counts = json.loads(self.read("stats.json"))["records"]
        self.assertEqual((counts["total"], counts["pages"]), (3, 2))
        self.assertIn("longer than 20 bytes", self.refusal(data, "-ftext", "--max-output", "20"))

    def test_damage_to_a_gzip_member_costs_its_record(self):
        good, bad = gzipped(page("a")), gzipped(page("b"))
        data = wacz({"archive/a.warc.gz": good + bad + good}).replace(bad, bad[:-8] + bytes(8))
        self.assertRegex(self.refusal(data), r"c\.wacz: .*checksum.*\(in archive/a\.warc\.gz\)")
        result = self.extract(data, "-ftext", "--on-error", "skip")
        self.assertEqual(result.stdout, 2 * b'{"text":"a"}\n')
        self.assertRegex(result.stderr, rb"skipped 1 bad record.*\(in archive/a\.warc\.gz\)")

    def test_damage_that_only_zip_notices_is_status_1(self):
        data = wacz({"a.warc": page("right")}).replace(b"right", b"wrong")
        for policy in ("fail", "keep", "skip"):
            self.assertIn("CRC error (in a.warc)", self.refusal(data, "--on-error", policy))

    def test_a_member_that_ends_early_is_no_finished_input(self):
        for cut in (gzipped(page("a"), page("b"))[:-30], b""):
            data = wacz({"a.warc.gz": cut, "b.warc": page("c")})
            self.assertIn(("c",), self.values(data, "text", "--on-error", "skip"))
            options = ("--on-error", "skip", "--skip-existing", "-O", "out")
            self.assertIn("truncated", self.refusal(data, *options))

    def test_what_is_no_whole_wacz_file_is_refused(self):
        data = wacz({"a.warc": page("a")})
        for other in (data[:-30], page("a"), b""):
            self.assertRegex(self.refusal(other, "--on-error", "skip"), "truncated|no archive")
        self.assertIn("holds no archive", self.refusal(wacz({"a.html": b"<p>a"})))
        self.assertIn(".wacz file", self.message("extract", stdin=data))


if __name__ == "__main__":
    unittest.main()
