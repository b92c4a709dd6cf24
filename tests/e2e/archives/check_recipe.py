"""Runs the manual's recipe for a data set as it is printed. Needs DuckDB's command."""

import gzip
import json
import os
import re
import subprocess
import unittest

from e2e.support import ESCPIPE, ROOT, CommandTest
from warc_builder import HTTP, http_head, record

RECIPE = re.search(
    r"(?s)## From a list of paths to a data set.*?```sh\n(.*?)```",
    (ROOT / "docs/extract.md").read_text(),
)[1]
ENGLISH = " ".join(["The ferry leaves at noon, and is back before dark."] * 6)
JAPANESE = "船は正午に出て、暗くなる前に戻ります。" * 12


def crawled(name, lang="en", text=ENGLISH, meta="", headers=()):
    body = f"<html lang={lang}>{meta}<p>{text}".encode()
    block = http_head(body, ["Content-Type: text/html; charset=utf-8", *headers]) + body
    return record("response", block, HTTP, f"WARC-Target-URI: http://a.example/{name}")


def members(*records):
    return b"".join(map(gzip.compress, records))


class Recipe(CommandTest):
    def shell(self, script):
        environment = os.environ | {"PATH": f"{ESCPIPE.parent}:{os.environ['PATH']}"}
        return subprocess.run(
            ["sh", "-ec", script], cwd=self.folder, env=environment, capture_output=True, text=True
        )

    def test_from_a_list_of_paths_to_parquet(self):
        kept = [crawled("1"), crawled("2", "ja-JP", JAPANESE), crawled("3"), crawled("4")]
        unwanted = [
            crawled("german", "de"),
            crawled("short", text="Soon."),
            crawled("meta", meta="<meta name=ROBOTS content='index, NoAI'>"),
            crawled("header", headers=["X-Robots-Tag: noai"]),
        ]
        archives = {
            "a/x.warc.gz": members(kept[0], *unwanted, kept[1]),
            "b/x.warc": kept[2],
            "b/empty.warc.gz": members(unwanted[0]),
            "c/x.warc.gz": members(kept[3], kept[3]),
        }
        self.write("warc.paths.gz", gzip.compress("\n".join(archives).encode()))
        for name, data in archives.items():
            self.write(f"cc/{name}", data)

        self.write("cc/c/x.warc.gz", archives["c/x.warc.gz"][:-20])
        self.assertIn("c/x.warc.gz: the input is truncated", self.shell(RECIPE).stderr)
        self.assertFalse((self.folder / "pages.parquet").exists())

        self.write("cc/c/x.warc.gz", members(kept[3]))
        result = self.shell(RECIPE)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertIn("1 done, 3 skipped", result.stderr)

        rows = json.loads(
            self.shell("""duckdb -json -c "from 'pages.parquet' order by url" """).stdout
        )
        self.assertEqual([row["text"] for row in rows], [ENGLISH, JAPANESE, ENGLISH, ENGLISH])
        for row, expected in zip(rows, kept, strict=True):
            stored = self.read(f"cc/{row['file']}")[row["offset"] :][: row["length"]]
            is_packed = row["file"].endswith(".gz")
            self.assertEqual(gzip.decompress(stored) if is_packed else stored, expected)


if __name__ == "__main__":
    unittest.main()
