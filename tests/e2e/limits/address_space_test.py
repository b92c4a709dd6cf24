"""Jobs under a limit on address space, from 32 MiB to 1 GiB. $ESCPIPE_RUNS says how many."""

import collections
import math
import os
import random
import resource
import unittest
from functools import partial

from e2e.limits.workloads import ShortOfMemoryTest, workloads

RUNS = int(os.environ.get("ESCPIPE_RUNS", "48"))
MIB = 1 << 20


class AddressSpaceTest(ShortOfMemoryTest):
    def test_a_job_is_done_or_refused(self):
        generator = random.Random(1)
        statuses = collections.Counter()
        jobs = workloads()
        for name, (data, args, unpack) in jobs.items():
            expected = self.expected_output(data, args, unpack)
            for run in range(math.ceil(RUNS / len(jobs))):
                threads = (1, 2, 16)[run % 3]
                # Most limits are low, where the failures are.
                size = int(32 * MIB * 32 ** (generator.random() ** 2))
                limit = partial(resource.setrlimit, resource.RLIMIT_AS, (size, size))
                with self.subTest(name, threads=threads, limit=size):
                    arguments = [*args.split(), "-j", threads]
                    statuses[self.check(arguments, unpack, expected, preexec_fn=limit)] += 1
        print(f"{statuses[0]} runs were done and {statuses[1]} refused")
        self.assertGreater(statuses[0], 0)


if __name__ == "__main__":
    unittest.main()
