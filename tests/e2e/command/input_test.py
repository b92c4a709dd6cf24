import codecs
import gzip
import io
import os
import struct
import subprocess
import unittest
import zipfile
import zlib

from e2e.support import PATIENCE, CommandTest, read_exactly


def zstd(data, *args):
    return subprocess.run(
        ["zstd", "-qc", *args], input=data, capture_output=True, check=True
    ).stdout


class FilesTest(CommandTest):
    def test_each_file_is_a_stream_of_its_own(self):
        self.write("a", "%41%4")
        self.write("b", "1%42")
        self.assertEqual(self.output("url-decode", "a", "-", "b", stdin="%"), b"A%4%1B")

    def test_bad_files_are_reported_and_the_others_finish(self):
        self.write("bad", "ok %zz")
        self.write("folder/good", "%41")
        result = self.escpipe("url-decode:strict", "none", "bad", "folder/good", status=1)
        self.assertEqual(result.stdout, b"ok A")
        self.assertRegex(result.stderr, rb"none: No such file.*\n.*bad: .*byte 3")

    def test_a_closed_standard_input_is_an_error(self):
        message = self.message("url-decode", "-o", "out", preexec_fn=lambda: os.close(0))
        self.assertIn("standard input: Bad file descriptor", message)


class CompressionTest(CommandTest):
    def test_the_first_bytes_decide_not_the_name(self):
        self.write("gzip.txt", gzip.compress(b"a%2") + gzip.compress(b"0b"))
        self.write("zstd.gz", zstd(b"c%2") + zstd(b"0d"))
        self.write("plain.zst", "e%20f")
        self.assertEqual(
            self.output("url-decode", "gzip.txt", "zstd.gz", "plain.zst"), b"a bc de f"
        )

    def test_a_leading_zstd_dictionary(self):
        samples = [self.write(f"s/{n}", f"page {n * n} of the %41 site\n" * 9) for n in range(60)]
        path = self.folder / "dictionary"
        subprocess.run(["zstd", "-qq", "--train", *samples, "-o", path], check=True)
        frame = zstd(b"page 1 of the %41 site\n", "-D", path)
        for stored in (path.read_bytes(), zstd(path.read_bytes())):
            data = struct.pack("<II", 0x184D2A5D, len(stored)) + stored + frame + frame
            self.assertEqual(self.output("url-decode", stdin=data), b"page 1 of the A site\n" * 2)
        self.assertIn("needs a dictionary", self.message("url-decode", stdin=frame))

    def test_a_truncated_file_is_named_with_the_offset(self):
        for packed in (gzip.compress(os.urandom(999)), zstd(os.urandom(999))):
            self.write("cut", packed[:500])
            self.assertRegex(self.message("url-decode", "cut"), "cut: byte 500: .*truncated")

    def test_a_filter_says_where_it_counts_from(self):
        message = self.message("url-decode:strict", stdin=gzip.compress(b"ab%"))
        self.assertRegex(message, "byte 2: .*after decompression")

    def test_zip_gets_advice_or_is_taken_raw(self):
        archive = io.BytesIO()
        with zipfile.ZipFile(archive, "w") as writer:
            writer.writestr("a", "text")
        data = archive.getvalue()
        self.assertRegex(self.message("url-decode", stdin=data), "unzip -p.*--raw")
        self.assertEqual(self.output("--raw", "url-encode|url-decode", stdin=data), data)


class EncodingTest(CommandTest):
    def test_utf16_needs_no_option_and_outweighs_one(self):
        for encoding in ("utf-16-le", "utf-16-be"):
            data = "\ufeff%E6%97%A5 本😀\r\n".encode(encoding)
            for stored in (data, gzip.compress(data)):
                for args in ([], ["--encoding", "utf-16"], ["--encoding", "sjis"]):
                    output = self.output("url-decode", *args, stdin=stored)
                    self.assertEqual(output.decode(), "日 本😀\r\n")

    def test_raw_leaves_utf16_alone(self):
        self.assertEqual(self.output("--raw", "url-encode", stdin=b"\xff\xfea\0"), b"%FF%FEa%00")

    def test_a_utf8_bom_is_kept_and_outweighs_the_option(self):
        data = codecs.BOM_UTF8 + "表".encode()
        self.assertEqual(self.output("url-decode", "--encoding", "sjis", stdin=data), data)

    def test_a_charset_then_applies_to_escapes_alone(self):
        args = ("url-decode:charset=shift_jis", "--encoding", "EUC-JP")
        self.assertEqual(
            self.output(*args, stdin="日本/%93%FA".encode("euc-jp")).decode(), "日本/日"
        )

    def test_text_is_converted_once(self):
        data = "\ufeffhi 表\n".encode("utf-16-le")
        self.assertEqual(self.output("transcode:from=utf-16le", stdin=data).decode(), "hi 表\n")
        args = ("transcode:from=sjis,strict", "--encoding", "sjis")
        self.assertEqual(self.output(*args, stdin="表".encode("sjis")).decode(), "表")

    def test_a_page_is_converted_once_and_then_says_so(self):
        page = '<meta charset="{}"><p>表{}'
        data = page.format("shift_jis", "&hearts;")
        for args, stored in (
            (["--encoding", "sjis"], data.encode("sjis")),
            (["--encoding", "euc-jp"], data.encode("euc-jp")),
            ([], data.encode("utf-16")),
        ):
            output = self.output("html-decode:markup", *args, stdin=stored)
            self.assertEqual(output.decode(), page.format("utf-8", "♥"))

    def test_xml_is_read_in_the_charset_that_it_declares(self):
        args = ("-F", "xml", "url-decode")
        document = '<?xml version="1.0" encoding="{}"?><a>é{}</a>'
        for label in ("latin1", "utf-16"):
            output = self.output(*args, stdin=document.format(label, "%41").encode(label))
            self.assertEqual(output.decode(), document.format("utf-8", "A"))
        undeclared = "<a>déjà vu</a>".encode("latin1")
        self.assertIn("--encoding", self.message(*args, stdin=undeclared))
        output = self.output(*args, "--encoding", "latin1", stdin=undeclared)
        self.assertEqual(output.decode(), "<a>déjà vu</a>")

    def test_characters_survive_the_edges_of_buffers(self):
        text = "x" + "表示" * 300_000
        output = self.output("html-decode", "--encoding", "sjis", stdin=text.encode("sjis"))
        self.assertTrue(output == text.encode())


class SlowPipeTest(CommandTest):
    def converse(self, args, exchanges, **options):
        process = self.start(*args, **options)
        for sent, expected in exchanges:
            process.stdin.write(sent)
            self.assertEqual(read_exactly(process.stdout, len(expected)), expected)
        return process

    def test_what_is_decided_is_written_at_once(self):
        exchanges = [(b"f", b"f"), (b"b%2", b"b"), (b"0\nc&l", b" \nc"), (b"t;", b"<")]
        for threads in (1, 4):
            self.converse(["url-decode|html-decode", "-j", threads], exchanges)

    def test_also_through_gzip_and_utf16(self):
        packer = zlib.compressobj(wbits=31)
        pieces = [text.encode("utf-16-le") for text in ("\ufeffa%2", "0b")]
        sent = [packer.compress(piece) + packer.flush(zlib.Z_SYNC_FLUSH) for piece in pieces]
        self.converse(["url-decode"], zip(sent, (b"a", b" b"), strict=True))

    def test_also_if_the_pipe_does_not_block(self):
        exchanges = [(b"%41", b"A"), (b"%42", b"B")]
        self.converse(["url-decode"], exchanges, preexec_fn=lambda: os.set_blocking(0, False))

    def test_an_error_does_not_wait_for_more_input(self):
        process = self.converse(["url-decode:strict", "-j4"], [(b"a\n", b"a\n"), (b"b%zz", b"b")])
        self.assertEqual(process.wait(PATIENCE), 1)


if __name__ == "__main__":
    unittest.main()
