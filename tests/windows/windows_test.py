"""What differs on Windows. `run`, beside this file, sets up Wine and starts it."""

import bz2
import gzip
import json
import lzma
import os
import re
import shlex
import socket
import subprocess
import unittest

from e2e.support import BUILD, ESCPIPE, PATIENCE, ROOT, CommandTest, read_exactly, wait_until

LINE, DECODED = b"caf%C3%A9 \x1a\r\n", "café \x1a\r\n".encode()


def on_a_console(*command):
    """What a program shows, without the terminal's controls."""
    line = "stty cols 250; exec " + shlex.join(map(str, command))
    with subprocess.Popen(
        ["script", "-qec", line, "/dev/null"], stdin=subprocess.PIPE, stdout=subprocess.PIPE
    ) as console:
        shown = console.stdout.read().decode()
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", re.sub(r"\x1b\[\d*C", " ", shown))


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


class Zip(unittest.TestCase):
    def test_has_the_headers_and_a_licence_for_each_library(self):
        for name in "include/escpipe/escpipe.h", "bin/escpipe.dll", "lib/libescpipe.dll.a":
            self.assertTrue((BUILD / name).is_file(), name)
        libraries = "boost brotli isa-l libidn2 libzip openssl simdjson uchardet zlib zstd"
        for name in libraries.split():
            self.assertTrue(any((BUILD / "licenses" / name).iterdir()), name)

    def test_a_c_program_links_with_the_dll(self):
        compiler = ROOT / "build-windows/kit/compiler/bin/x86_64-w64-mingw32-gcc"
        program = BUILD / "bin/decode.exe"
        source = ROOT / "tests/tools/install/fixtures/decode.c"
        flags = f"-I{BUILD}/include", f"-L{BUILD}/lib", "-lescpipe", "-o", program
        subprocess.run([compiler, source, *flags], check=True)
        output = subprocess.check_output(["wine", program, "url-decode", "%41"])
        self.assertEqual(output.strip(), b"A")


class Command(CommandTest):
    def names(self):
        return sorted(os.listdir(self.folder))

    def test_arguments_and_paths_are_unicode(self):
        self.assertEqual(self.output("url-encode", "-s", "日😀"), b"%E6%97%A5%F0%9F%98%80\n")
        self.write("記録/一😀.log", LINE)
        self.escpipe("url-decode", "記録", "-O", "結果\\新")
        self.assertEqual(self.read("結果/新/一😀.log"), DECODED)
        self.assertIn("無い.log: ", self.message("url-decode", "無い.log"))

    def test_pipes_are_binary(self):
        data = bytes(range(256)).replace(b"%", b"") * 1000
        self.assertTrue(self.output("url-decode", stdin=data) == data)

    def test_a_pipe_is_answered_before_its_end(self):
        process = self.start("url-decode")
        process.stdin.write(LINE)
        self.assertEqual(read_exactly(process.stdout, len(DECODED)), DECODED)

    def test_japanese_shows_on_a_console(self):
        self.assertIn("東京", on_a_console(ESCPIPE, "url-decode", "-s", "%E6%9D%B1%E4%BA%AC"))
        self.assertIn("無い", on_a_console(ESCPIPE, "url-decode", "無い"))

    def test_wildcards(self):
        for name in "b.log", "A.LOG", "c.log1", ".d.log", "x1/e.log", "x2/e.log", "x3/f":
            self.write(name, name + " ")
        self.assertEqual(self.output("(url-decode)*2", "*.log"), b"A.LOG b.log ")
        self.assertEqual(self.output("url-decode", "x?\\e.log"), b"x1/e.log x2/e.log ")
        self.assertEqual(self.output("url-decode", "--root", "x2", "*"), b"x2/e.log ")
        self.assertEqual(self.output("url-decode", "-s", "*.log"), b"*.log\n")
        self.assertIn("*.txt", self.message("url-decode", "*.txt"))

    def test_outputs_that_differ_only_in_case_clash(self):
        self.write("a/É.log", "1")
        self.write("b/é.LOG", "2")
        message = self.message("url-decode", "a/É.log", "b/é.LOG", "-O", "out", status=2)
        self.assertIn("would both be written", message)
        self.assertIn("both an input", self.message("url-decode", "a/É.log", "-oA/é.log", status=2))

    def test_compression_threads_and_in_place(self):
        data, expected = LINE * 400_000, DECODED * 400_000
        for name, module in ("a.gz", gzip), ("a.xz", lzma), ("a.bz2", bz2):
            self.write(name, module.compress(data))
            self.escpipe("url-decode", "-j2", "-i", name)
            self.assertTrue(module.decompress(self.read(name)) == expected, name)
        self.escpipe("url-decode", "-j2", self.write("a", data).name, "-o", "a.zst")
        self.assertTrue(self.output("url-decode", "a.zst") == expected)
        self.assertEqual(self.names(), ["a", "a.bz2", "a.gz", "a.xz", "a.zst"])

    def test_an_archive(self):
        self.write("a.warc.gz", gzip.compress((ROOT / "examples/sample.warc").read_bytes()))
        self.escpipe("-F", "warc", "to-utf8", "-i", "a.warc.gz")
        pages = map(json.loads, self.output("extract", "-ftitle", "-fcharset", ".").splitlines())
        self.assertEqual(list(pages)[1], {"title": "お品書き", "charset": "utf-8"})

    def test_nul_is_a_device(self):
        self.escpipe("url-decode", "-o", "NUL", stdin=LINE)
        self.assertEqual(self.names(), [])

    def test_a_failed_job_leaves_the_old_output(self):
        self.write("out", "old")
        self.escpipe("url-decode:strict", "-o", "out", stdin="%41%", status=1)
        self.assertEqual((self.names(), self.read("out")), (["out"], b"old"))

    def test_a_killed_job_leaves_the_old_output(self):
        self.write("out", "old")
        process = self.start("url-decode", "-o", "out")
        process.stdin.write(LINE * 1000)
        wait_until(lambda: any(path.stat().st_size > 1000 for path in self.folder.iterdir()))
        process.kill()
        process.wait()
        wait_until(lambda: self.names() == ["out"])
        self.assertEqual(self.read("out"), b"old")

    def test_serve(self):
        server = self.start("serve", "url-decode", "-F", "jsonl", "--listen", "127.0.0.1:0")
        port = int(server.stderr.readline().rsplit(b":", 1)[1])
        with socket.create_connection(("127.0.0.1", port), PATIENCE) as client:
            client.sendall(b'{"a":"%0A%41"}\n' * 1000)
            client.shutdown(socket.SHUT_WR)
            self.assertEqual(client.makefile("rb").read(), b'{"a":"\\nA"}\n' * 1000)
        self.assertIn("cannot listen", self.message("serve", "url-decode", f"--listen=:{port}"))
        self.assertIn("TCP", self.message("serve", "url-decode", "--listen=unix:a", status=2))


class PowerShell(unittest.TestCase):
    def test_the_module(self):
        # Without a console, pwsh.exe runs nothing under Wine, and exits with 0.
        pwsh = "wine", ROOT / "build-windows/pwsh/powershell/pwsh.exe", "-NoProfile"
        paths = [ROOT / "tests/tools/powershell/module_test.ps1", BUILD / "powershell/Escpipe"]
        paths += filter(None, [os.environ.get("ESCPIPE_LINES")])
        script = "-ExecutionPolicy", "Bypass", "-File", *map(windows_path, paths)
        shown = on_a_console(*pwsh, *script)
        self.assertRegex(shown, r"PASSED \d+ checks in PowerShell \S+ on Win32NT")
        print(shown[shown.index("PASSED") :].strip())


if __name__ == "__main__":
    unittest.main()
