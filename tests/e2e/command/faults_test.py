"""Whatever goes wrong, the old file stays and nothing is left that could pass for a result."""

import gzip
import os
import resource
import signal
import unittest
from itertools import product
from pathlib import Path

from e2e.support import BUILD, PATIENCE, CommandTest, wait_until

ENCODED = b"".join(b"line%%20%d\n" % number for number in range(150_000))
DECODED = ENCODED.replace(b"%20", b" ")
FILE_SYSTEMS = ("usual", "no-nameless-files")


def with_faults(*faults):
    injector = BUILD / "tests/lib/libfault_injector.so"
    return os.environ | {"LD_PRELOAD": str(injector), "ESCPIPE_FAULTS": " ".join(faults)}


def bytes_written(process):
    return int(Path(f"/proc/{process.pid}/io").read_text().split("wchar:")[1].split()[0])


class FaultsTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("in", ENCODED)
        self.write("out/in", "old")

    def assert_untouched(self):
        self.assertEqual(sorted(os.listdir(self.folder)), ["in", "out"])
        self.assertEqual(os.listdir(self.folder / "out"), ["in"])
        self.assertEqual(self.read("out/in"), b"old")
        self.assertTrue(self.read("in") == ENCODED)

    def test_short_and_interrupted_transfers_lose_nothing(self):
        for file_system in FILE_SYSTEMS:
            faults = with_faults("short-transfers", file_system)
            self.escpipe("url-decode", "in", "-o", "out/in.gz", env=faults)
            self.assertTrue(gzip.decompress(self.read("out/in.gz")) == DECODED)
            self.assertTrue(self.output("url-decode", "out/in.gz", env=faults) == DECODED)

    def test_failed_system_calls(self):
        causes = {
            "full-disk": "No space",
            "failed-sync": "Input/output",
            "bad-sector": "Input/output",
            "shrinking-file": "shrank",
        }
        outputs = (["-o", "out/in"], ["-O", "out"], ["-i"])
        for fault, output, file_system in product(causes, outputs, FILE_SYSTEMS):
            with self.subTest(fault=fault, output=output, file_system=file_system):
                faults = with_faults(fault, file_system)
                self.assertIn(causes[fault], self.message("url-decode", "in", *output, env=faults))
                self.assert_untouched()

    def test_a_file_that_shrinks_while_it_is_read(self):
        jobs = (["url-decode", "in"], ["url-decode"], ["url-encode|url-decode", "in"])
        for job, size in product((*jobs, ["url-decode", "-l", "in"]), (0, 6 * len(ENCODED))):
            with self.subTest(job=job, size=size), self.write("in", ENCODED * 8).open() as file:
                process = self.start(*job, "-j1", stdin=file)
                process.stdout.read(1)
                os.truncate(file.name, size)
                self.assertIn(b"shrank", process.communicate(timeout=PATIENCE)[1])
                self.assertEqual(process.returncode, 1)

    def test_bad_data_at_the_very_end(self):
        self.escpipe("url-decode:strict", "-o", "out/in", stdin=ENCODED + b"%", status=1)
        self.assert_untouched()

    def test_a_file_size_limit(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (100_000, 100_000))

        self.assertIn("too large", self.message("url-decode", "-i", "in", preexec_fn=limit))
        self.assert_untouched()

    def interrupt(self, number, file_system):
        def restore_default():
            signal.signal(signal.SIGINT, signal.SIG_DFL)

        process = self.start(
            "url-decode", "-o", "out/in", env=with_faults(file_system), preexec_fn=restore_default
        )
        process.stdin.write(ENCODED)
        wait_until(lambda: bytes_written(process) >= len(DECODED))
        process.send_signal(number)
        self.assertEqual(process.wait(PATIENCE), -number)

    def test_ctrl_c_and_termination(self):
        for number, file_system in product((signal.SIGINT, signal.SIGTERM), FILE_SYSTEMS):
            self.interrupt(number, file_system)
            self.assert_untouched()

    def test_kill_leaves_at_most_a_hidden_draft(self):
        self.interrupt(signal.SIGKILL, "no-nameless-files")
        [draft] = (self.folder / "out").glob(".escpipe-*.partial")
        draft.unlink()
        self.assert_untouched()

    def test_kill_leaves_nothing_where_files_can_be_nameless(self):
        try:
            os.close(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY))
        except OSError:
            self.skipTest("this file system has no nameless files")
        self.interrupt(signal.SIGKILL, "usual")
        self.assert_untouched()

    def test_a_full_standard_output(self):
        with open("/dev/full", "wb") as full:
            for args in (["url-decode", "in", "in"], ["url-decode", "-s", ""], ["--help"]):
                self.assertRegex(self.message(*args, stdout=full), "^[^\n]*No space[^\n]*\n$")

    def test_a_closed_pipe_is_a_quiet_end(self):
        process = self.start("url-decode", "/dev/zero")
        process.stdout.read(1)
        process.stdout.close()
        self.assertEqual(process.wait(PATIENCE), 0)
        self.assertEqual(process.stderr.read(), b"")


if __name__ == "__main__":
    unittest.main()
