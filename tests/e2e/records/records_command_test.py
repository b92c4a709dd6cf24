"""The record formats as the command offers them: saved files, messages, pipes and memory."""

import gzip
import json
import os
import re
import subprocess
import unittest

from e2e.support import ESCPIPE, ROOT, SANITIZED, CommandTest, peak_memory, read_exactly

TABLE = 'id,URL,note\n1,/%E6%97%A5,"表\n%41"\n2,%41,b\n'
URL_COLUMN = "-F", "csv", "-f", "url", "url-decode"


def decoded(table):
    return table.replace("/%E6%97%A5", "/日").replace("%41,b", "A,b").replace("%41;b", "A;b")


class SavedFilesTest(CommandTest):
    def test_layouts_are_kept(self):
        for table in (
            TABLE,
            TABLE.replace("\n", "\r\n"),
            "\ufeff" + TABLE,
            TABLE.replace(",", ";"),
            "Links 100%25\n\n" + TABLE,
            "sep=;\n" + TABLE.replace(",", ";"),
            TABLE.replace("\n2", "\n\n,,\n2") + "\n",
            TABLE.replace("URL", '" Url "'),
            TABLE.rstrip("\n"),
        ):
            with self.subTest(table):
                self.assertEqual(self.output(*URL_COLUMN, stdin=table).decode(), decoded(table))

    def test_other_encodings_become_utf8(self):
        for data, options in (
            (("\ufeff" + TABLE).encode("utf-16-le"), []),
            (("\ufeff" + TABLE).encode("utf-16-be"), []),
            (TABLE.encode("cp932"), ["--encoding", "shift_jis"]),
        ):
            with self.subTest(data):
                out = self.output(*URL_COLUMN, *options, stdin=data)
                self.assertEqual(out.decode(), decoded(TABLE))

    def test_a_charset_spares_the_text_of_a_converted_file(self):
        options = "-l", "--encoding", "shift_jis", "url-decode:charset=euc-jp"
        self.assertEqual(self.output(*options, stdin="表%C6%FC".encode("cp932")), "表日".encode())

    def test_compressed_files_over_threads(self):
        lines = "".join(f'{{"n":{n},"t":"&lt;{"x" * (n % 200)}"}}\n' for n in range(20_000))
        self.write("in.gz", gzip.compress(lines.encode(), 1))
        self.escpipe("-F", "jsonl", "-f", "t", "-j", 3, "html-decode", "in.gz", "-o", "out.gz")
        self.assertTrue(gzip.decompress(self.read("out.gz")).decode() == lines.replace("&lt;", "<"))


class MessagesTest(CommandTest):
    def test_a_malformed_record_is_named_by_file_and_line(self):
        self.write("shard", '{"t":"padding padding padding"}\n' * 50_000 + '{"t":\n{}\n')
        message = self.message("-F", "jsonl", "-j", 3, "url-decode", "shard", "-o", "out")
        self.assertIn("shard: line 50001: invalid JSON", message)
        self.assertFalse((self.folder / "out").exists())

    def test_bad_records_formulas_and_missing_fields_are_reported(self):
        options = "-F", "tsv", "-f", 1, "-f", 9, "--on-error", "keep", "--stats-json", "stats"
        message = self.message(*options, "url-decode:strict", stdin="%3Dx\n%\n%\na\n", status=0)
        self.assertIn("kept 2 bad records, the first at line 2: ", message)
        self.assertIn("before 1 cell ", message)
        self.assertIn("no record has the field '9'", message)
        self.assertEqual(
            json.loads(self.read("stats"))["records"],
            {"total": 4, "changed": 1, "bad": 2, "kept": 2, "skipped": 0, "formulas": 1},
        )

    def test_a_clean_run_is_silent(self):
        self.assertEqual(self.message(*URL_COLUMN, stdin=TABLE, status=0), "")

    def test_a_bad_field_is_wrong_usage_before_any_file_is_opened(self):
        for name, field in ("jsonl", ".a["), ("log", "0"), ("csv", "0"), ("lines", "1"):
            with self.subTest(name):
                message = self.message("-F", name, "-f", field, "url-decode", "absent", status=2)
                self.assertNotIn("absent", message)


class PipesTest(CommandTest):
    def test_each_record_is_answered_at_once(self):
        process = self.start(*URL_COLUMN, "--delimiter", ",")
        for sent, answer in (b"url\n%41\n", b"url\nA\n"), (b'%42\n"', b"B\n"), (b'"\n', b'""\n'):
            process.stdin.write(sent)
            self.assertEqual(read_exactly(process.stdout, len(answer)), answer)

    @unittest.skipIf(SANITIZED, "sanitizers take memory of their own")
    def test_a_record_past_the_limit_is_not_held(self):
        process = self.start(
            "-F", "jsonl", "--max-record", "1M", "--on-error", "skip", "url-decode"
        )
        for _ in range(200 << 8):
            process.stdin.write(b"[" * 4096)
        process.stdin.write(b'\n"%41"\n')
        self.assertEqual(read_exactly(process.stdout, 4), b'"A"\n')
        self.assertLess(peak_memory(process), 48 << 20)


class ManualTest(unittest.TestCase):
    def test_the_recipes_print_what_the_page_shows(self):
        page = (ROOT / "docs/records.md").read_text(encoding="utf-8")
        recipes = re.findall(r"```console\n\$ (.*?)\n(.*?)```", page, re.DOTALL)
        self.assertTrue(recipes)
        environment = os.environ | {"PATH": f"{ESCPIPE.parent}:{os.environ['PATH']}"}
        for command, shown in recipes:
            with self.subTest(command):
                printed = subprocess.check_output(
                    command, shell=True, env=environment, stderr=subprocess.STDOUT
                )
                self.assertEqual(printed.decode(), shown)


if __name__ == "__main__":
    unittest.main()
