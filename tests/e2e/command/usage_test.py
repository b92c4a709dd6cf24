import os
import unittest

from e2e.support import CommandTest, run


class UsageTest(CommandTest):
    def test_options_may_stand_anywhere(self):
        self.write("in", "a%20b")
        for args in (["-j2", "url-decode", "in"], ["url-decode", "in", "--threads=2"]):
            self.assertEqual(self.output(*args), b"a b")

    def test_a_file_may_be_named_like_an_option_or_a_command(self):
        self.write("-i", "%41")
        self.write("list", "%42")
        self.assertEqual(self.output("url-decode", "list", "--", "-i"), b"BA")

    def test_any_text_is_text(self):
        for text in ("", "-", "--", "-i", "--help", "-x y", "list", "BZh91AY&SY"):
            for args in (["-s", text], ["--text", text], [f"--text={text}"]):
                self.assertEqual(self.output("url-decode", *args), f"{text}\n".encode())

    def test_sizes(self):
        for size, limit in (("7", 7), ("1k", 1024), ("1KiB", 1024), ("2KB", 2000), ("1.5K", 1536)):
            args = ("url-decode", "--max-output", size)
            self.assertEqual(len(self.output(*args, stdin="x" * limit)), limit)
            self.assertIn("--max-output", self.message(*args, stdin="x" * (limit + 1)))

    def test_wrong_usage_names_the_word(self):
        for args, expected in {
            "": "missing PIPELINE",
            "url-decod": "did you mean 'url-decode'",
            "url-decode --thread 2": "did you mean '--threads'",
            "url-decode -Z": "'-Z'",
            "url-decode -o": "--output",
            "url-decode --output=": "expected a path",
            "url-decode --raw=1": "--raw",
            "url-decode -j 0": "--threads: expected a whole number",
            "url-decode -j -1": "'-1'",
            "url-decode -j 99999999999": "--threads",
            "url-decode --max-output 5X": "'5X'",
            "url-decode --max-output -5": "'-5'",
            "url-decode --max-output 99999999P": "at most",
            "url-decode --compress gz": "did you mean 'gzip'",
            "url-decode --encoding shift_jiss": "did you mean 'shift_jis'",
            "url-decode -o a -o b": "given twice",
            "url-decode -o a -O b x": "--output and --output-dir",
            "url-decode -i": "--in-place needs input files",
            "url-decode -O out -": "--output-dir needs input files",
            "url-decode --skip-existing x": "needs --output-dir",
            "url-decode -s text file": "'file'",
            "url-decode -f 1": "--field needs --format",
            "url-decode -l -F csv": "--lines and --format",
            "url-decode -F jsonl --header": "csv or tsv",
            "url-decode -F csv --delimiter ab": "'ab'",
            "url-decode --listen :1": "escpipe serve",
            "serve url-decode": "--listen",
            "serve url-decode --listen :0 -o x": "serve does not take --output",
            "serve url-decode --listen :0 --reply url-encode": "needs --connect",
            "list extra": "'extra'",
            "list --stats": "list does not take --stats",
            "extract -i x": "extract does not take --in-place",
            "extract -F warc": "extract does not take --format",
            "extract -f txet": "did you mean 'text'",
            "url-decode --values": "--values needs --format",
            "url-decode -l --values -i x": "--in-place and --values",
            "url-decode --diff -i x": "--in-place and --diff",
            "url-decode --diff -O out x": "--output-dir and --diff",
            "url-decode --root .": "--root needs input files",
            "url-decode -s a --files-from x": "--text and --files-from",
            "url-decode - --files-from -": "both the list and an input",
        }.items():
            with self.subTest(args):
                self.assertIn(expected, self.message(*args.split(), status=2))
        self.assertEqual(os.listdir(self.folder), [])

    def test_a_name_cannot_forge_a_line_of_the_log(self):
        self.assertEqual(self.message("url-decode", "a\nescpipe: b").count("\n"), 1)

    def test_a_name_cannot_command_the_terminal(self):
        name = "a\x9b\u202e" + os.fsdecode(b"\xff")
        self.write(f"in/{name}", "%41")
        for args in (
            [name],
            ["in", "in", "-O", "out"],
            ["in", "-o", f"{name}/out"],
            ["--files-from", name],
            ["--root", "in", f"../{name}"],
            ["--diff", "in"],
        ):
            result = run("url-decode", *args, cwd=self.folder)
            shown = result.stdout + result.stderr
            self.assertTrue(shown.isascii() and b"a\\" in shown, shown)

    def test_a_value_may_be_named_like_an_option(self):
        self.write("text", "%41")
        self.escpipe("url-decode", "-o", "output", "text")
        self.assertEqual(self.read("output"), b"A")

    def test_each_command_lists_its_own_options(self):
        for command, own, foreign in (
            ("serve", ["--listen", "--threads"], ["--output", "--files-from"]),
            ("extract", ["--field", "NAME=PIPELINE", "--root"], ["--listen", "--in-place"]),
        ):
            text = self.output(command, "--in-place", "--help").decode()
            self.assertEqual([word for word in own + foreign if word in text], own)

    def test_version_names_the_kernel(self):
        scalar = os.environ | {"ESCPIPE_KERNEL": "scalar"}
        self.assertRegex(self.output("--version", env=scalar), rb"^escpipe \d.*\n.*scalar")

    def test_help_fits_a_terminal(self):
        for args, expected in ((["--help"], "Examples:"), (["list"], "charset=LABEL")):
            text = self.output(*args).decode()
            self.assertIn(expected, text)
            self.assertLessEqual(max(map(len, text.splitlines())), 80)


if __name__ == "__main__":
    unittest.main()
