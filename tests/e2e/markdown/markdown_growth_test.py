"""Pages that are made to be costly take bounded memory, and give output in step with their size."""

import subprocess
import unittest

from e2e.support import ESCPIPE, SANITIZED, CommandTest

MIB = 1 << 20
MARGIN = "<ol start=999999999><li>" * 16

# The start of a page, and what is repeated after it.
PAGES = {
    "deep quotes": ("", "<blockquote>a"),
    "lines in a margin": (MARGIN, "a<br>"),
    "huge spans": ("<table>", "<tr><td colspan=99999 rowspan=99999>a<td>b"),
    "a wide head": ("<table>" + "<th>a" * 20_000, "<tr><td>b"),
    "an endless row": ("<table>", "<th>a"),
    "an endless cell": ("<table><th>", "a "),
    "an endless pre": ("<pre>", "a line of code\n"),
    "an endless pre in a margin": (MARGIN + "<pre>", "some code\n"),
    "an endless fence": ("<pre>", "`"),
    "an endless word": ("<h1>", "*"),
    "marks": ("", "<b>.<i>a</b>.</i>"),
    "a link around blocks": (f"<a href={'u' * 200}>", "<p>a"),
    "empty elements": ("<table><td>", "<blockquote></blockquote><hr>"),
}


class GrowthTest(CommandTest):
    def size_and_peak(self, start, piece, size):
        page = self.write("page", start + piece * (size // len(piece)))
        command = ["time", "-f%M", "-opeak", ESCPIPE, "html-markdown", page]
        with subprocess.Popen(command, cwd=self.folder, stdout=subprocess.PIPE) as process:
            written = sum(map(len, iter(lambda: process.stdout.read(MIB), b"")))
        self.assertEqual(process.returncode, 0)
        return written, int(self.read("peak")) * 1024

    @unittest.skipIf(SANITIZED, "sanitizers take memory of their own")
    def test_at_one_and_eight_times_a_size(self):
        for name, (start, piece) in PAGES.items():
            with self.subTest(name):
                once, _ = self.size_and_peak(start, piece, MIB)
                eightfold, peak = self.size_and_peak(start, piece, 8 * MIB)
                self.assertLess(eightfold, 12 * once)
                self.assertLess(peak, 64 * MIB)


if __name__ == "__main__":
    unittest.main()
