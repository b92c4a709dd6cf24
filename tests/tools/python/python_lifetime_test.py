"""The native module leaks nothing, and survives interruption."""

import contextlib
import gc
import os
import signal
import subprocess
import sys
import unittest
from pathlib import Path

import escpipe

MIB = 1 << 20

BUSY_AT_EXIT = """
import escpipe, threading
started = threading.Event()
def work(data=b"%41" * 20_000):
    while escpipe.apply("url-decode", data):
        started.set()
threading.Thread(target=work, daemon=True).start()
started.wait()
"""


def resident():
    return int(Path("/proc/self/statm").read_text().split()[1]) * os.sysconf("SC_PAGESIZE")


def live_blocks():
    sys._clear_type_cache()  # It keeps up to 4,096 names of attributes alive.
    gc.collect()
    return sys.getallocatedblocks()


class Lifetime(unittest.TestCase):
    def assert_keeps_nothing(self, work, times):
        work()
        memory, blocks = resident(), live_blocks()
        for _ in range(times):
            work()
        self.assertLess(resident() - memory, 4 * MIB)
        self.assertLess(live_blocks() - blocks, 100)

    def test_a_million_calls(self):
        values = "plain é", "é%41", b"plain", b"%41", "é\n" * 600 + "%41"
        counts = list(map(sys.getrefcount, values))
        self.assert_keeps_nothing(lambda: [escpipe.apply("url-decode", v) for v in values], 200_000)
        self.assertEqual(list(map(sys.getrefcount, values)), counts)

    def test_errors_and_new_pipelines(self):
        def work():
            for pipeline, values in (
                ("url-decode:strict", ["a", "%"]),
                ("url-decode", [1]),
                ("?", []),
            ):
                with contextlib.suppress(ValueError, TypeError):
                    escpipe.Pipeline(pipeline).batch(values)

        self.assert_keeps_nothing(work, 20_000)

    def test_abandoned_streams(self):
        self.assert_keeps_nothing(lambda: next(escpipe.stream("url-decode", ["a", "b"])), 20_000)

    def test_many_streams_at_once(self):
        before = resident()
        streams = [escpipe.stream("url-decode", [b"a%4", b"1"]) for _ in range(3000)]
        self.assertEqual(set(map(next, streams)), {b"a"})
        self.assertEqual(set(map(b"".join, streams)), {b"A"})
        self.assertLess(resident() - before, 32 * MIB)

    def test_ctrl_c_in_a_long_call(self):
        # Left alone, each call would take many minutes.
        pipeline = escpipe.Pipeline("(html-encode:non-ascii=hex | html-decode)*8")
        self.addCleanup(signal.signal, signal.SIGALRM, signal.SIG_DFL)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        values = ["é" * 1000] * 10_000_000, ["é" * 50_000_000] * 200

        def work():
            for each in values:
                with self.assertRaises(KeyboardInterrupt):
                    signal.setitimer(signal.ITIMER_REAL, 0.1)
                    pipeline.batch(each)

        self.assert_keeps_nothing(work, 2)
        self.assertEqual(pipeline.apply("é"), "é")

    def test_a_daemon_thread_is_busy_at_exit(self):
        for _ in range(10):
            result = subprocess.run([sys.executable, "-Bc", BUSY_AT_EXIT], capture_output=True)
            self.assertEqual((result.returncode, result.stderr), (0, b""))


if __name__ == "__main__":
    unittest.main()
