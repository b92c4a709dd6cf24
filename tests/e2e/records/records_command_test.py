"""The record formats as the command offers them: saved files, messages, pipes and memory."""

import gzip
import json
import os
import re
import resource
import subprocess
import unittest

from e2e.support import ESCPIPE, ROOT, SANITIZED, CommandTest, peak_memory, read_exactly, wait_until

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
            TABLE.replace("\n", "\r"),
            TABLE.replace("\n2", "\n\n,,\n2") + "\n",
            TABLE.replace("URL", '" Url "'),
            TABLE.rstrip("\n"),
        ):
            with self.subTest(table):
                self.assertEqual(self.output(*URL_COLUMN, stdin=table).decode(), decoded(table))

    def test_only_a_known_reference_ends_in_no_delimiter(self):
        args = "-F", "csv", "-f", 1, "--values", "html-decode"
        self.assertEqual(self.output(*args, stdin="a&eacute;b\n&semi;c\n").decode(), "aéb\n;c\n")
        self.assertEqual(self.output(*args, stdin="a&more;b\nc&more;d\n"), b"a&more\nc&more\n")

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

    def test_xml_is_read_in_its_own_charset(self):
        document = "<?xml version='1.0' encoding='{}'?><a k='表'>{}</a>"
        for label, codec in ("Shift_JIS", "cp932"), ("UTF-16", "utf-16"), ("utf-8", "utf-8"):
            with self.subTest(label):
                data = document.format(label, "%E7%AA%93").encode(codec)
                out = self.output("-F", "xml", "-f", "a", "url-decode", stdin=data)
                self.assertEqual(out.decode(), document.format("utf-8", "窓"))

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

    def test_another_format_gets_advice(self):
        for name, data, advice in (
            ("jsonl", '[\n {"a": 1}\n]\n', r"--format json\b"),
            ("csv", '{"a":"b","c":"d"}\n', r"--format json\b"),
            ("cdxj", "org,example)/ 2024 https://example.org/\n", "--format log"),
            ("jsonl", '{"agent":"\\x22"}\n', "escape=json"),
            ("csv", '1,"a \\"b\\" c"\n', "backslash"),
            ("csv", "a,b;c\n", "--delimiter"),
        ):
            with self.subTest(data):
                self.assertRegex(self.message("-F", name, "url-decode", stdin=data), advice)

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


@unittest.skipIf(SANITIZED, "sanitizers take memory of their own")
class MemoryTest(CommandTest):
    def peak(self, args, pieces, output_size):
        """The peak when all the output has come, while the input is still open."""
        with (self.folder / "out").open("wb") as out:
            process = self.start(*args, stdout=out)
        for piece in pieces:
            process.stdin.write(piece)
        wait_until(lambda: (self.folder / "out").stat().st_size >= output_size)
        return peak_memory(process)

    def test_a_long_record_and_its_result_are_held_once(self):
        size = 24 << 20
        for options, pipeline, start, end, copies, growth in (
            (["-l"], "html-encode", b"", b"\n", 1, 4),
            (["-F", "csv", "--delimiter", ","], "url-encode", b'"', b'"\n', 1, 3),
            (["-F", "jsonl"], "url-encode", b'"\\n', b'"\n', 3, 3),
        ):
            with self.subTest(options):
                pieces = [b"\n", start, *[b"<" * 4096] * (size // 4096), end]
                peak = self.peak([*options, pipeline], pieces, size * growth)
                self.assertLess(peak, (copies + growth) * size + (20 << 20))

    def test_the_output_limit_bounds_what_a_record_becomes(self):
        self.write("in", b"<\n" + b'"' * (60 << 20))
        args = "-j1", "-l", "html-encode", "--max-output", "1M", "--on-error", "skip", "in"
        result = self.escpipe(
            *args,
            status=1,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (300 << 20,) * 2),
        )
        self.assertIn(b"--max-output", result.stderr)
        self.assertEqual(result.stdout, b"&lt;\n")

    def test_documents_are_streamed(self):
        for name, start, row in ("json", b"[", b'{"a":"%41"},'), ("xml", b"<r>", b"<a>%41</a>\n"):
            with self.subTest(name):
                pieces = [start, *[row * 400] * 16_000]
                args = "-F", name, "-j", 2, "url-decode"
                self.assertLess(self.peak(args, pieces, (len(row) - 2) * 400 * 16_000), 64 << 20)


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
