"""A file that is replaced keeps who may use it. One that cannot be replaced is left alone."""

import os
import shutil
import stat
import struct
import subprocess
import unittest

from e2e.support import ESCPIPE, CommandTest

ACL = "system.posix_acl_access"
OWNER, USER, TEAM = 4001, 4002, 4003


def acl_that_lets_write(user):
    """The kernel's form of user::rw-, user:USER:rw-, group::---, mask::rw-, other::---."""
    entries = ((1, 6, -1), (2, 6, user), (4, 0, -1), (16, 6, -1), (32, 0, -1))
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


class AclTest(CommandTest):
    def set_acl(self, path, name):
        try:
            os.setxattr(path, name, acl_that_lets_write(USER))
        except OSError:
            self.skipTest("this file system has no ACLs")

    def test_an_acl_is_kept(self):
        path = self.write("data", "%41")
        self.set_acl(path, ACL)
        self.escpipe("url-decode", "-i", "data")
        self.assertEqual(os.getxattr(path, ACL), acl_that_lets_write(USER))

    def test_the_default_acl_of_the_folder_is_not_gained(self):
        path = self.write("data", "%41")
        self.set_acl(self.folder, "system.posix_acl_default")
        self.escpipe("url-decode", "-i", "data")
        self.assertNotIn(ACL, os.listxattr(path))


@unittest.skipUnless(os.geteuid() == 0, "only root can act as other users")
class OwnerTest(CommandTest):
    def replaced(self, mode, **user):
        """The owner, group and mode of a file of OWNER and TEAM, once that user has replaced it."""
        self.folder.chmod(0o777)
        command = shutil.copy(ESCPIPE, self.folder)
        path = self.write("data", "%41")
        os.chown(path, OWNER, TEAM)
        path.chmod(mode)
        subprocess.run([command, "url-decode", "-i", path], check=True, **user)
        self.assertEqual(self.read("data"), b"A")
        status = path.stat()
        return status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode)

    def test_root_keeps_everything(self):
        self.assertEqual(self.replaced(0o6750), (OWNER, TEAM, 0o6750))

    def test_a_member_of_the_group_keeps_that(self):
        result = self.replaced(0o4770, user=USER, group=USER, extra_groups=[TEAM])
        self.assertEqual(result, (USER, TEAM, 0o770))

    def test_another_group_does_not_get_its_rights(self):
        result = self.replaced(0o664, user=OWNER, group=OWNER, extra_groups=[])
        self.assertEqual(result, (OWNER, OWNER, 0o644))


class MountPointTest(CommandTest):
    def run_mounted(self, *command):
        script = ["sh", "-c", 'mount --bind outer inner && exec "$@"', "sh", *command]
        return subprocess.run(
            ["unshare", "-rm", *script], cwd=self.folder, capture_output=True, check=False
        )

    def test_it_is_refused_before_any_input_is_read(self):
        self.write("outer", "old")
        self.write("inner", "")
        if not shutil.which("unshare") or self.run_mounted("true").returncode != 0:
            self.skipTest("this user cannot mount")
        result = self.run_mounted(ESCPIPE, "url-decode:strict", "-s", "%", "-o", "inner")
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"cannot write inner: it is a mount point", result.stderr)
        self.assertEqual(self.read("outer"), b"old")


if __name__ == "__main__":
    unittest.main()
