import gzip
import json
import random
import subprocess
import unittest

from e2e.support import CommandTest


def page(size, seed):
    """Lines of all lengths, one of them longer than any block."""
    generator = random.Random(seed)
    words = ["%26", "amp;", "&lt;", "%E7%AA%93", "&#x3042;", "%", "&", "<p>some text</p>" * 20]
    lines = ["".join(generator.choices(words, k=2**n)) + "\n" for n in range(12)]
    text = "".join(generator.choices(lines, k=size * len(lines) // sum(map(len, lines))))
    return (text + lines[-1].strip() * 30 + text).encode()


class ThreadsTest(CommandTest):
    def test_output_is_the_same_for_any_number_of_threads(self):
        self.write("in", page(1_000_000, seed=1))
        for pipeline in ("html-decode|url-decode|html-encode", "url-encode|url-decode"):
            expected = self.output(pipeline, "in", "-j1")
            for threads in (2, 7):
                self.assertTrue(self.output(pipeline, "in", "-j", threads) == expected)
            self.assertTrue(self.output(pipeline, "-j3", stdin=self.read("in")) == expected)

    def test_so_is_compressed_output_and_the_usual_tools_read_it(self):
        self.write("in.gz", gzip.compress(page(500_000, seed=2), compresslevel=1))
        expected = self.output("html-decode", "in.gz")
        for program in ("gzip", "zstd"):
            one, many = (
                self.output("html-decode", "in.gz", "--compress", program, "-j", threads)
                for threads in (1, 7)
            )
            self.assertTrue(one == many)
            self.assertTrue(subprocess.check_output([program, "-dc"], input=many) == expected)

    def test_so_is_an_error(self):
        self.write("in", "&lt;%41\n" * 300_000 + "%zz" + "&amp \n" * 300_000)
        for threads in (1, 7):
            result = self.escpipe(
                "html-decode:strict|url-decode:strict", "in", "-j", threads, status=1
            )
            self.assertIn(b"(stage 2): byte 1500000 ", result.stderr)
            self.assertTrue(result.stdout == b"<A\n" * 300_000)

    def test_a_file_is_read_in_ranges_as_a_pipe_is_read_whole(self):
        endless = "%41" * 2_000_000
        for text in (endless + "%4", "%41\n" * (1 << 19), f"a\n{endless}\n{endless}\nb"):
            self.write("in", text)
            result = self.escpipe("url-decode", "in", "-j3", "--stats-json", "stats")
            self.assertTrue(result.stdout == text.replace("%41", "A").encode())
            self.assertEqual(json.loads(self.read("stats"))["bytes_in"], len(text))

    def test_many_files_side_by_side(self):
        sizes = {f"file{n}": 300_000 if n == 9 else n for n in range(20)}
        for name, size in sizes.items():
            self.write(name, "%41\n" * size)
        self.escpipe("url-decode", *sizes, "none", "-O", "out", "-j4", "--progress", status=1)
        for name, size in sizes.items():
            self.assertTrue(self.read(f"out/{name}") == b"A\n" * size, name)


if __name__ == "__main__":
    unittest.main()
