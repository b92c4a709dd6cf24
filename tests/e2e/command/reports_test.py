import gzip
import json
import os
import pty
import select
import unittest

from e2e.support import PATIENCE, CommandTest, read_exactly


class StatisticsTest(CommandTest):
    def test_json_adds_up_the_inputs(self):
        packed = gzip.compress(b"%26lt;%20")
        self.write("a", packed)
        self.write("b", "&gt;")
        self.escpipe("url-decode|html-decode", "a", "b", "none", "--stats-json", "s", status=1)
        statistics = json.loads(self.read("s"))
        self.assertGreater(statistics.pop("seconds"), 0)
        expected = {
            "inputs": {"done": 2, "skipped": 0, "failed": 1},
            "bytes_in": len(packed) + 4,
            "bytes_out": 3,
            "records": {},
            "stages": [
                {"name": "url-decode", "bytes_in": 13, "bytes_out": 9, "escapes": 2},
                {"name": "html-decode", "bytes_in": 9, "bytes_out": 3, "escapes": 2},
            ],
        }
        self.assertEqual(statistics, expected)

    def test_text_goes_to_standard_error(self):
        result = self.escpipe("url-decode", "--stats", stdin="%41%42")
        self.assertEqual(result.stdout, b"AB")
        self.assertIn(b"url-decode: 6 bytes in, 2 out, 2 escapes", result.stderr)

    def test_json_cannot_overwrite_the_result(self):
        self.escpipe("url-decode", "-o", "x", "--stats-json", "./x", status=2)


class ProgressTest(CommandTest):
    def terminal(self):
        screen, device = pty.openpty()
        self.addCleanup(os.close, device)
        reader = os.fdopen(screen, "rb", buffering=0)
        self.addCleanup(reader.close)
        return reader, device

    def test_asked_for_it_shows_the_share_rate_and_time_left(self):
        self.write("in", "x" * 2048)
        shown = self.message("url-decode", "in", "--progress", status=0)
        self.assertRegex(shown, r"100% \[#+\] 2.0 KiB of 2.0 KiB  .*B/s  0:00 left\n$")

    def test_by_default_only_a_long_job_on_a_terminal_has_it(self):
        quiet_screen, quiet_device = self.terminal()
        self.escpipe("url-decode", stderr=quiet_device)
        refused = self.start("url-decode", "--no-progress", stderr=quiet_device)
        printing = self.start("url-decode", stdout=quiet_device, stderr=quiet_device)
        logged = self.start("url-decode")

        screen, device = self.terminal()
        self.start("url-decode", stderr=device)
        self.assertIn(b"B/s", read_exactly(screen, 40))

        for process in (refused, printing, logged):
            self.assertFalse(process.communicate(timeout=PATIENCE)[1])
        self.assertFalse(select.select([quiet_screen], [], [], 0)[0])


if __name__ == "__main__":
    unittest.main()
