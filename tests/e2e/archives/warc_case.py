import json
import random

from e2e.support import CommandTest, run

PAGE = b"<p>&eacute;&lt;</p>"
DECODED = "<p>é&lt;</p>".encode()
HTML = "Content-Type: text/html; charset=utf-8"
LENGTH = "Content-Length: LENGTH"
# More than is held of a record that is only copied.
LONG = random.Random(1).randbytes(1000) * 3000
RUSSIAN = "Утром шёл снег, и к вечеру все дороги в городе стали белыми и тихими. " * 3
JAPANESE = "駅の近くに新しい図書館ができたので、週末に本を借りに行きました。" * 3


class WarcCase(CommandTest):
    def warc(self, archive, *args, pipeline="html-decode:markup"):
        return run("-F", "warc", pipeline, *args, stdin=archive, cwd=self.folder)

    def stats(self, archive, *args):
        self.warc(archive, "--stats-json", "stats.json", *args)
        return json.loads(self.read("stats.json"))

    def counts(self, archive, *args):
        return self.stats(archive, *args)["records"]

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
