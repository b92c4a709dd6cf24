import json

from e2e.support import CommandTest, run

PAGE = b"<p>&eacute;&lt;</p>"
DECODED = "<p>é&lt;</p>".encode()
HTML = "Content-Type: text/html; charset=utf-8"
LENGTH = "Content-Length: LENGTH"


class WarcCase(CommandTest):
    def warc(self, archive, *args, pipeline="html-decode:markup"):
        return run("-F", "warc", pipeline, *args, stdin=archive, cwd=self.folder)

    def counts(self, archive, *args):
        self.warc(archive, "--stats-json", "stats.json", *args)
        return json.loads(self.read("stats.json"))["records"]

    def assert_becomes(self, archive, expected, *args, **options):
        result = self.warc(archive, *args, **options)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertEqual(result.stdout, expected)

    def assert_copied(self, archive):
        result = self.warc(archive)
        self.assertEqual((result.returncode, result.stderr, result.stdout), (0, b"", archive))

    def assert_unreadable(self, archive, cause, *args):
        result = self.warc(archive, *args)
        self.assertEqual((result.returncode, result.stdout), (0, archive))
        self.assertIn(f"unreadable payload: 1 {cause.replace('_', ' ')}", result.stderr.decode())

    def assert_fails(self, result, message):
        self.assertEqual(result.returncode, 1)
        self.assertIn(message, result.stderr.decode())
