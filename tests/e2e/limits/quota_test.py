"""The default number of threads follows the CPU quota of a container."""

import os
import unittest

from e2e.command.faults_test import with_faults
from e2e.support import SANITIZED, CommandTest, read_exactly


@unittest.skipIf(len(os.sched_getaffinity(0)) < 2, "needs two cores")
@unittest.skipIf(SANITIZED, "sanitizers may start threads")
class QuotaTest(CommandTest):
    def uses_threads(self, groups, quotas):
        self.write("proc/self/cgroup", groups)
        for name, text in quotas.items():
            self.write(f"sys/fs/cgroup/{name}", text + "\n")
        process = self.start("url-decode", env=with_faults("own-control-groups"))
        process.stdin.write(b"%41\n")
        self.assertEqual(read_exactly(process.stdout, 2), b"A\n")
        return len(os.listdir(f"/proc/{process.pid}/task")) > 1

    def test_version_2(self):
        self.assertTrue(self.uses_threads("0::/\n", {"cpu.max": "max 100000"}))
        self.assertTrue(self.uses_threads("0::/\n", {"cpu.max": "150000 100000"}))
        self.assertFalse(self.uses_threads("0::/\n", {"cpu.max": "50000 100000"}))

    def test_a_group_further_up_counts(self):
        quotas = {"a/b/cpu.max": "800000 100000", "a/cpu.max": "100000 100000"}
        self.assertFalse(self.uses_threads("1:name=x:/c\n0::/a/b\n", quotas))

    def test_version_1_where_only_the_own_group_is_mounted(self):
        groups = "3:cpuset:/\n2:cpu,cpuacct:/docker/a\n"
        quotas = {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}
        self.assertTrue(self.uses_threads(groups, quotas))
        self.assertFalse(self.uses_threads(groups, {"cpu/cpu.cfs_quota_us": "100000"}))


if __name__ == "__main__":
    unittest.main()
