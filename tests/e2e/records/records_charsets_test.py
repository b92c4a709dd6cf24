"""Files that are not in UTF-8, and outputs that would have two charsets."""

import gzip
import unittest

from e2e.support import CommandTest

# Several blocks long, so that what one thread finds must meet what another does.
ASCII_ROWS = b"1,plain text of no interest\n" * 100_000


def sjis(text):
    return text.encode("cp932")


class TwoCharsetsTest(CommandTest):
    def test_a_table_or_a_file_in_place_is_refused(self):
        table = sjis("名前,説明\n表,caf&eacute;\n")
        self.write("t", table)
        for options in "-F csv", "-F csv -f 2 -i", "-F tsv --on-error skip", "-i", "-l -i":
            with self.subTest(options):
                self.assertIn("--encoding", self.message("html-decode", "t", *options.split()))
                self.assertEqual(self.read("t"), table)

    def test_other_text_gets_one_warning(self):
        text = sjis("表 %E7%AA%93\n" * 3)
        for options in [], ["-l"], ["-F", "log"]:
            with self.subTest(options):
                result = self.escpipe("url-decode", *options, stdin=text)
                self.assertEqual(result.stdout, text.replace(b"%E7%AA%93", "窓".encode()))
                self.assertRegex(result.stderr, rb"\A[^\n]*two charsets[^\n]*--encoding[^\n]*\n\Z")

    def test_the_two_may_lie_far_apart(self):
        written, own = b"2,&eacute;\n", b"3,d\xe9j\xe0\n"
        for text in (
            written + ASCII_ROWS + own,
            written * 5000 + ASCII_ROWS + own,
            own + ASCII_ROWS + written,
        ):
            self.write("t", text)
            for options in "-i -j1", "-i -j3", "-F csv -j3 -o out":
                with self.subTest(text[:9], options=options):
                    message = self.message("html-decode", "t", *options.split())
                    self.assertIn(f"from byte {text.index(0xE9)} on", message)

    def test_a_converted_column_beside_one_that_is_copied(self):
        args = "-F", "csv", "-f", 2, "transcode:from=shift_jis"
        self.assertIn("--encoding", self.message(*args, stdin=sjis("表,窓\n")))
        self.assertEqual(self.output(*args, stdin=sjis("1,窓\n")), "1,窓\n".encode())

    def test_one_charset_is_no_concern(self):
        for args, text, expected in (
            ("html-decode", sjis("表,a&amp;b\n"), sjis("表,a&b\n")),
            ("url-decode", sjis("表,%93%8C%8B%9E\n"), sjis("表,東京\n")),
            ("transcode:from=sjis|html-decode", sjis("表,&eacute;\n"), "表,é\n".encode()),
            ("html-decode --encoding sjis", sjis("表,&eacute;\n"), "表,é\n".encode()),
            ("html-decode --raw", b"\xe9,&eacute;\n", b"\xe9,\xc3\xa9\n"),
        ):
            for options in [], ["-F", "csv"]:
                with self.subTest(args, options=options):
                    result = self.escpipe(*args.split(), *options, stdin=text)
                    self.assertEqual((result.stdout, result.stderr), (expected, b""))

    def test_the_input_is_judged_on_16_kib(self):
        def warns(text):
            return "two charsets" in self.message("html-decode", stdin=text + b"&eacute;", status=0)

        self.assertFalse(warns("窓😀é".encode() * 3 + b"\xe9"))
        self.assertTrue(warns("窓😀".encode() * 4 + b"\xe9"))
        self.assertTrue(warns("é".encode() + b" " * 16_381 + b"\xe9"))
        self.assertFalse(warns("é".encode() + b" " * 16_382 + b"\xe9"))
        self.assertFalse(warns("é".encode() + b" " * 16_381 + "😀".encode() + b"\xe9"))

    def test_escapes_that_break_the_promise_of_utf8(self):
        for options in [], ["-l"], ["-F", "csv"]:
            with self.subTest(options):
                args = "url-decode", "--encoding", "shift_jis", *options
                message = self.message(*args, stdin="%95%5C\n%95%5C\n", status=0)
                self.assertEqual(message.count("charset="), 1)
                text = sjis("表,%E7%AA%93\n" * 100_000)
                self.assertEqual(self.message(*args, stdin=text, status=0), "")


class XmlTest(CommandTest):
    def filtered(self, document, *options):
        result = self.escpipe("-F", "xml", "-f", "u", "url-decode", *options, stdin=document)
        return result.stdout, result.stderr.decode()

    def test_what_is_not_selected_is_copied(self):
        for head in b"", b"<?xml version='1.0' encoding='UTF-8'?>", b"\xef\xbb\xbf":
            document = head + b"<r><meta charset='koi8-r'/><k>\xc3\xa9\xff</k><u>%41</u></r>"
            self.assertEqual(self.filtered(document), (document.replace(b"%41", b"A"), ""))

    def test_a_mark_outranks_the_option_and_that_the_declaration(self):
        text = '\n<?xml version="1.0" encoding = "{}"?><u><meta charset="gbk"/>表</u>'
        for label, codec, options in (
            ("EUC-JP", "euc-jp", []),
            ("EUC-JP", "cp932", ["--encoding", "sjis"]),
            ("IBM850", "utf-8", ["--encoding", "utf-8"]),
            ("EUC-JP", "utf-8-sig", []),
            ("EUC-JP", "utf-16", ["--encoding", "sjis"]),
            ("utf-16", "utf-16-be", ["--encoding", "utf-16be"]),
            ("utf-16", "utf-8", []),
        ):
            with self.subTest(label, codec=codec):
                out, warnings = self.filtered(text.format(label).encode(codec), *options)
                self.assertEqual((out.decode("utf-8-sig"), warnings), (text.format("utf-8"), ""))

    def test_replacements_are_counted(self):
        rows = sjis("<k>表示</k>") * 50_000
        out, warning = self.filtered(b"<?xml encoding='sjis'?><r>\xff" + rows + b"\x95</r>")
        self.assertEqual((out.decode().count("\ufffd"), out.decode().count("表示")), (2, 50_000))
        self.assertIn("replaced 2 invalid characters", warning)

    def test_an_unknown_label_is_named(self):
        message = self.message("-F", "xml", "url-decode", stdin="<?xml encoding='IBM850'?><r/>")
        self.assertRegex(message, "'IBM850'.*--encoding")


class OtherContentTest(CommandTest):
    def test_utf16_without_a_mark(self):
        for name, text in ("csv", "名前,URL\r\n"), ("lines", "表\n窓\n"), ("xml", "<a/>"):
            for codec in "utf-16le", "utf-16be":
                with self.subTest(name, codec=codec):
                    args, data = ("-F", name, "url-decode"), text.encode(codec)
                    self.assertRegex(self.message(*args, stdin=data), "UTF-16.*--encoding")
                    self.assertEqual(
                        self.output(*args, "--encoding", codec, stdin=data).decode(), text
                    )

    def test_zeros_alone_are_not_utf16(self):
        for data in b"a b\n" + bytes(9) + b"%41\n", b"one\0two\0%41\0":
            self.assertEqual(
                self.output("-l", "url-decode", stdin=data), data.replace(b"%41", b"A")
            )

    def test_utf32_is_refused(self):
        for codec in "utf-32-le", "utf-32-be":
            for options in [], ["-F", "csv"], ["-F", "xml"]:
                data = "\ufeff<a>%41</a>".encode(codec)
                self.assertIn("UTF-32", self.message("url-decode", *options, stdin=data))

    def test_a_name_that_promises_another_compression(self):
        for name, data, promise in (
            ("a.gz", b"%41", "gzip"),
            ("a.BZ2", b"%41", "bzip2"),
            ("a.xz", b"%41", "xz"),
            ("a.zst", gzip.compress(b"%41"), "zstd"),
        ):
            with self.subTest(name):
                result = self.escpipe("url-decode", self.write(name, data).name)
                self.assertEqual(result.stdout, b"A")
                self.assertIn(f"{name}: the name says {promise}", result.stderr.decode())
                self.assertEqual(self.message("url-decode", "--raw", name, status=0), "")


if __name__ == "__main__":
    unittest.main()
