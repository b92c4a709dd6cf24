import gzip
import subprocess
import unittest

from e2e.archives.warc_builder import gzip_members, resource
from e2e.support import BUILD, CommandTest


class RewriteArchiveTest(CommandTest):
    def test_the_example_rewrites_each_record_with_its_own_filter(self):
        pages = [b"<p>Call 555-0100", b"<p>Nothing to hide"]
        self.write("in.warc.gz", b"".join(gzip.compress(resource(page)) for page in pages))
        program = BUILD / "bin/example_rewrite_archive"
        subprocess.run([program, "in.warc.gz", "out.warc.gz"], cwd=self.folder, check=True)
        expected = [resource(b"<p>Call ###-####"), resource(pages[1])]
        self.assertEqual(gzip_members(self.read("out.warc.gz")), expected)


if __name__ == "__main__":
    unittest.main()
