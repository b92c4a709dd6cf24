"""Memory does not grow with the input. tools/dev/bench/command.py shows it at full size."""

import gzip
import threading
import unittest

from e2e.support import CommandTest, peak_memory

MIB = 1 << 20


class MemoryTest(CommandTest):
    def peak_for(self, args, piece, copies, output_size):
        """Keeps the input open, so that the process is there to be asked."""
        process = self.start(*args)
        feeder = threading.Thread(target=process.stdin.writelines, args=([piece] * copies,))
        feeder.start()
        while output_size > 0:
            size = len(process.stdout.read(MIB))
            self.assertGreater(size, 0)
            output_size -= size
        feeder.join()
        return peak_memory(process)

    def test_lines_from_a_pipe(self):
        count = MIB // 8
        args = ["url-decode|html-decode", "-j4"]
        self.assertLess(self.peak_for(args, b"%26lt;a\n" * count, 200, 600 * count), 48 * MIB)

    def test_a_gzip_bomb_with_no_line_end(self):
        bomb = gzip.compress(bytes(16 * MIB))
        for threads in (1, 16):
            args = ["html-decode|url-decode", "-j", threads]
            self.assertLess(self.peak_for(args, bomb, 16, 256 * MIB), 64 * MIB)

    def test_output_far_larger_than_the_input(self):
        args = ["|".join(["html-encode"] * 16), "-j4"]
        line = b"&" * 63 + b"\n"
        size = 63 * (1 + 16 * len("amp;")) + 1
        self.assertLess(self.peak_for(args, line * 1024, 32, 32 * 1024 * size), 48 * MIB)


if __name__ == "__main__":
    unittest.main()
