"""Each allocation and thread start of a threaded run fails in turn."""

import itertools
import os
import unittest

from e2e.limits.workloads import ShortOfMemoryTest, workloads
from e2e.support import BUILD


class AllocationTest(ShortOfMemoryTest):
    def fail_at_every_point(self, more_failures):
        for name, (data, args, unpack) in workloads().items():
            expected = self.expected_output(data, args, unpack)
            for point in itertools.count():
                environment = os.environ | {
                    "LD_PRELOAD": str(BUILD / "tests/lib/liballocation_injector.so"),
                    "FAIL_FROM": str(point),
                    "FAIL_TO": str(point + more_failures),
                }
                with self.subTest(name, point=point):
                    self.check([*args.split(), "-j3"], unpack, expected, env=environment)
                if not (self.folder / "failed").exists():
                    break
                (self.folder / "failed").unlink()
            self.assertGreater(point, 20, "the injector is not at work")

    def test_one_fails(self):
        self.fail_at_every_point(0)

    def test_all_fail_from_then_on(self):
        self.fail_at_every_point(10**9)


if __name__ == "__main__":
    unittest.main()
