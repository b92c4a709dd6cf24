"""Directories, --files-from and --root."""

import gzip
import json
import os
import resource
import unittest

from e2e.support import SANITIZED, CommandTest


class TreeCase(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("dump/2/a", "%42")
        self.write("dump/1/a", "%41")
        self.write("dump/z", gzip.compress(b"%43"))

    def files_under(self, name):
        folder = self.folder / name
        return sorted(str(path.relative_to(folder)) for path in folder.rglob("*") if path.is_file())


class DirectoryTest(TreeCase):
    def test_files_come_in_sorted_order_without_hidden_ones(self):
        self.write("dump/.hidden", "no")
        self.write("dump/.git/config", "no")
        for name in ("dump", "dump/", "./dump/."):
            result = self.escpipe("url-decode", name)
            self.assertEqual((result.stdout, result.stderr), (b"ABC", b""))

    def test_outputs_keep_their_paths_and_are_not_read_again(self):
        for _ in range(2):
            self.escpipe("url-decode", "dump", "-O", "dump/1/out")
            self.assertEqual(self.files_under("dump/1/out"), ["1/a", "2/a", "z"])
        self.assertEqual(self.read("dump/1/out/2/a"), b"B")
        self.assertEqual(gzip.decompress(self.read("dump/1/out/z")), b"C")

    def test_the_file_that_the_shell_made_for_the_output_is_not_read(self):
        with self.write("dump/all", "").open("wb") as output:
            self.escpipe("url-decode", "dump", stdout=output)
        self.assertEqual(self.read("dump/all"), b"ABC")

    def test_no_output_replaces_an_input_or_another_output(self):
        for args, expected in (
            (["dump", "-O", "dump"], "both an input and an output"),
            (["dump", "-o", "dump/z"], "both an input and an output"),
            (["dump/1", "dump/2", "-O", "out"], "dump/1/a and dump/2/a .*--root"),
            (["dump", "dump", "-O", "out"], "dump/1/a is given twice"),
            (["dump/1", "dump/2", "-O", "dump/2", "--skip-existing"], "both an input"),
        ):
            self.assertRegex(self.message("url-decode", *args, status=2), expected)

    def test_links_among_the_outputs_cannot_hide_a_clash(self):
        (self.folder / "out/1").mkdir(parents=True)
        (self.folder / "out/2").symlink_to("1")
        self.assertIn("both be written", self.message("url-decode", "dump", "-O", "out", status=2))

    def test_what_is_left_out_is_named(self):
        os.mkfifo(self.folder / "dump/fifo")
        (self.folder / "dump/loop").symlink_to(".")
        (self.folder / "dump/link").symlink_to("1/a")
        (self.folder / "empty").mkdir()
        result = self.escpipe("url-decode", "dump", "empty")
        self.assertEqual(result.stdout, b"ABAC")
        for name in (b"dump/fifo: ", b"dump/loop: ", b"empty: "):
            self.assertIn(name, result.stderr)

    def test_a_broken_link_is_a_failure(self):
        (self.folder / "dump/link").symlink_to("gone")
        self.assertIn("dump/link: No such file", self.message("url-decode", "dump"))

    def test_in_place_refuses_one(self):
        self.assertIn("dump: Is a directory", self.message("url-decode", "-i", "dump"))
        self.assertEqual(self.read("dump/1/a"), b"%41")


class ListTest(TreeCase):
    def test_a_list_as_people_save_it(self):
        text = "dump/2/a\r\n\r\ndump/1/a"
        for stored in (
            text.encode(),
            text.encode("utf-8-sig"),
            text.encode("utf-16"),
            gzip.compress(text.replace("\r", "").encode() + b"\n"),
        ):
            self.write("list", stored)
            self.assertEqual(self.output("url-decode", "--files-from", "list"), b"BA")
            self.assertEqual(self.output("url-decode", "--files-from", "-", stdin=stored), b"BA")

    def test_it_follows_the_arguments_and_names_only_files(self):
        self.write("-", "%44")
        self.assertEqual(self.output("url-decode", "dump/z", "--files-from", "-", stdin="-"), b"CD")

    def test_an_empty_list_reads_nothing(self):
        self.write("list", "")
        self.escpipe("url-decode", "--files-from", "list", "-o", "out.gz", stdin="unread")
        self.assertEqual(gzip.decompress(self.read("out.gz")), b"")
        self.assertTrue(self.read("out.gz"))

    def test_a_bad_list_stops_the_job_before_it_starts(self):
        for stored, expected in (
            (b"dump/z\ndump/1/a\0dump/2/a\0", "list: line 2: "),
            (b"x" * 100_000, "list: line 1: "),
            (gzip.compress(b"dump/z\n")[:-1], "list: .*truncated"),
        ):
            self.write("list", stored)
            self.assertRegex(
                self.message("url-decode", "--files-from", "list", "-O", "o"), expected
            )
            self.assertFalse((self.folder / "o").exists())

    def test_the_list_is_not_overwritten(self):
        self.write("list", "dump/z")
        self.escpipe("url-decode", "--files-from", "list", "-o", "list", status=2)


class RootTest(TreeCase):
    def test_outputs_keep_the_path_below_it(self):
        paths = f"1/a\n./2/../2\n{self.folder}/dump/z\n"
        args = ("url-decode", "--files-from", "-", "--root", "dump/", "-O", "out")
        self.escpipe(*args, stdin=paths)
        self.assertEqual(self.files_under("out"), ["1/a", "2/a", "z"])

        (self.folder / "out/2/a").unlink()
        report = self.output(*args, "--skip-existing", "--stats-json", "-", stdin=paths)
        self.assertEqual(json.loads(report)["inputs"], {"done": 1, "skipped": 2, "failed": 0})

    def test_the_root_itself_is_a_directory_like_any(self):
        self.escpipe("url-decode", "--root", "dump", ".", "-O", "out")
        self.assertEqual(self.files_under("out"), ["1/a", "2/a", "z"])

    def test_a_missing_root_is_one_error(self):
        message = self.message("url-decode", "--root", "none", "a", "b")
        self.assertEqual(message, "escpipe: none: No such file or directory\n")

    def test_a_path_that_leads_out_is_refused(self):
        outside = self.write("dump2/a", "")
        (self.folder / "dump/1/link").symlink_to(outside)
        (self.folder / "dump/door").symlink_to(outside.parent)
        for path in ("../dump2/a", "1/../../dump2/a", outside, "1/link", "door/a", "1"):
            message = self.message("url-decode", "--root", "dump", path, "-O", "out", status=2)
            self.assertIn("leads out of dump", message)
        self.assertFalse((self.folder / "out").exists())


class ManyFilesTest(CommandTest):
    def test_fewer_files_run_at_once_when_descriptors_are_short(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (16, 16))

        for number in range(100):
            self.write(f"in/{number}", "%41\n" * 20_000)
        self.escpipe("url-decode", "in", "-O", "out", "-j64", preexec_fn=limit)
        self.assertEqual(len(os.listdir(self.folder / "out")), 100)

    def test_a_hundred_thousand_arguments(self):
        self.write("a", "%41")
        count = 10_000 if SANITIZED else 100_000
        self.assertTrue(self.output("url-decode", "-j1", *["a"] * count) == b"A" * count)


if __name__ == "__main__":
    unittest.main()
