"""The nginx module as a charset gateway for responses."""

import gzip
import http.client
import itertools
import random
import unittest
import zlib

from e2e.net import peers
from e2e.net.http_case import HTML
from e2e.net.nginx import NginxCase
from e2e.support import PATIENCE, peak_memory

MIB = 1 << 20
TEXT = "<p>日本語の表示テスト、ソフト</p>"
UTF8 = "text/html; charset=utf-8"
GZIP = "Content-Encoding: gzip"


def page(label=None):
    return (f'<meta charset="{label}">' if label else "") + TEXT * 3000


class Gateway(NginxCase):
    def over_http1(self, nginx, path, answer):
        client = self.request(nginx, path, {"Accept-Encoding": "gzip"})
        answer()
        response = self.response(client)
        return {name.lower(): value for name, value in response.getheaders()}, response.read()

    def over_http2(self, nginx, path, answer):
        with nginx.over_http2(path, "-H", "Accept-Encoding: gzip") as curl:
            answer()
            head, body = curl.communicate(timeout=PATIENCE)[0].split(b"\r\n\r\n", 1)
        status, *lines = head.decode().split("\r\n")
        self.assertEqual((curl.returncode, status.strip()), (0, "HTTP/2 200"))
        return dict(line.split(": ", 1) for line in lines), body

    def test_every_page_arrives_as_utf8_that_says_so(self):
        nginx, upstream = self.proxy(
            "to-utf8",
            "proxy_cache pages; proxy_cache_valid 1h; add_header X-Cache $upstream_cache_status;",
            http="proxy_cache_path cache keys_zone=pages:1m;",
        )
        cases = itertools.product(
            ("shift_jis", "euc-jp"),
            (True, False),
            (True, False),
            (self.over_http1, self.over_http2),
        )
        for number, (charset, in_header, compressed, fetch) in enumerate(cases):
            headers = [f"{HTML}; charset={charset}" if in_header else HTML] + [GZIP] * compressed
            body = page(None if in_header else charset).encode(charset)
            body = gzip.compress(body) if compressed else body
            headers.append(f"Content-Length: {len(body)}")

            def answer(headers=headers, body=body):
                self.answer(upstream, *headers, body=body).close()

            for cache, action in (("MISS", answer), ("HIT", lambda: None)):
                with self.subTest(headers=headers, fetch=fetch.__name__, cache=cache):
                    got, text = fetch(nginx, f"/{number}", action)
                    self.assertEqual((got["content-type"], got["x-cache"]), (UTF8, cache))
                    self.assertNotIn("content-encoding", got)
                    self.assertTrue(text.decode() == page(None if in_header else "utf-8"))

    def test_page_labelled_utf8_does_not_wait(self):
        nginx, upstream = self.proxy("to-utf8")
        for kind, start in ((f"Content-Type: {UTF8}", "é"), (HTML, '<meta charset="utf-8">é')):
            client = self.request(nginx, "/")
            self.answer(upstream, kind, body=start.encode())
            self.assertEqual(self.response(client).read(len(start) + 1), start.encode())

    def test_page_that_declares_nothing_is_cut_short_and_the_log_names_the_cure(self):
        nginx = self.nginx("escpipe to-utf8;", {"a.html": page().encode("shift_jis")})
        with self.assertRaises(http.client.IncompleteRead):
            self.get(nginx, "/a.html").read()
        self.assertIn("fallback", nginx.log())


class Labels(NginxCase):
    def test_type_is_true_whatever_the_pipeline(self):
        for pipeline, given, source, expected, target in (
            ("html-decode", "text/html; charset=Shift_JIS", "sjis", UTF8, "utf-8"),
            ("html-decode", 'text/html;Charset="x-sjis"; a=b', "sjis", None, "utf-8"),
            (
                "url-decode",
                "text/html; charset=x-sjis",
                "sjis",
                "text/html; charset=x-sjis",
                "sjis",
            ),
            ("transcode:to=euc-jp", UTF8, "utf-8", "text/html; charset=euc-jp", "euc-jp"),
            ("transcode:from=sjis", "text/html", "sjis", UTF8, "utf-8"),
            ("html-decode", "text/html", "utf-8", "text/html", "utf-8"),
        ):
            nginx, upstream = self.proxy(pipeline)
            client = self.request(nginx, "/")
            self.answer(upstream, f"Content-Type: {given}", body=TEXT.encode(source)).close()
            response = self.response(client)
            self.assertEqual(
                (response.getheader("Content-Type"), response.read()),
                (expected or "text/html; a=b; charset=utf-8", TEXT.encode(target)),
            )

    def test_beside_the_charset_directives(self):
        cases = (
            ("escpipe to-utf8; source_charset shift_jis;", "bare", "utf-8"),
            ("escpipe to-utf8; source_charset $arg_from;", "bare", "utf-8"),
            ("escpipe to-utf8; charset shift_jis;", "bare", "utf-8"),
            ("escpipe to-utf8:fallback=sjis; charset utf-8;", "bare", "utf-8"),
            ("escpipe to-utf8; charset utf-8;", "declared", "utf-8"),
            ("escpipe to-utf8; charset utf-8; override_charset on;", "declared", "utf-8"),
            ("escpipe html-decode; charset shift_jis;", "bare", "utf-8"),
            ("escpipe url-decode; charset shift_jis;", "bare", "shift_jis"),
            ("escpipe transcode:to=sjis; charset shift_jis;", "modern", "shift_jis"),
            ("escpipe transcode:to=euc-jp; charset utf-8;", "modern", "euc-jp"),
            (
                "escpipe to-utf8; escpipe_types *; default_type 'text/html; charset=sjis';",
                "",
                "utf-8",
            ),
        )
        nginx = self.nginx(
            "".join(f"location /{n}/ {{ alias ./; {case[0]} }}" for n, case in enumerate(cases)),
            {
                ".x": TEXT.encode("sjis"),
                "bare.html": TEXT.encode("sjis"),
                "declared.html": f"<meta charset=sjis>{TEXT}".encode("sjis"),
                "modern.html": TEXT.encode(),
            },
        )
        for number, (directives, name, charset) in enumerate(cases):
            response = self.get(nginx, f"/{number}/{name}.{'html' if name else 'x'}?from=sjis")
            kind = response.getheader("Content-Type")
            self.assertEqual(kind, f"text/html; charset={charset}", directives)
            self.assertIn(TEXT.encode(charset), response.read(), directives)
        self.assertEqual(nginx.log(), "")

    def test_unknown_label_is_logged_and_passed_over(self):
        nginx, upstream = self.proxy("to-utf8", "source_charset shift_jis;")
        client = self.request(nginx, "/")
        self.answer(upstream, f"{HTML}; charset=none", body=TEXT.encode("sjis")).close()
        response = self.response(client)
        self.assertEqual(
            (response.getheader("Content-Type"), response.read()), (UTF8, TEXT.encode())
        )
        self.assertRegex(nginx.log(), r'\[warn\].*the charset "none" is unknown')

    def test_style_sheets_and_scripts_are_not_taken_for_pages(self):
        text = f"'<meta charset=euc-jp>' {TEXT}"
        files = {f"a.{kind}": text.encode("sjis") for kind in ("js", "json", "csv", "css")}
        files["b.css"] = f'@charset "EUC-JP";{TEXT}'.encode("euc-jp")
        nginx = self.nginx("escpipe to-utf8:fallback=sjis; escpipe_types *;", files)
        for name in files:
            response = self.get(nginx, f"/{name}")
            expected = f'@charset "utf-8";{TEXT}' if name == "b.css" else text
            self.assertEqual(response.read().decode().lower(), expected, name)
            self.assertEqual(response.headers.get_content_charset(), "utf-8")
            self.assertIsNone(response.getheader("X-Content-Type-Options"))

    def test_nginx_still_recodes_what_the_pipeline_does_not(self):
        nginx = self.nginx(
            "escpipe url-decode; source_charset koi8-r; charset windows-1251;",
            {"a.html": b"\xc1%41"},
            http="charset_map koi8-r windows-1251 { C1 E0; }",
        )
        response = self.get(nginx, "/a.html")
        self.assertEqual(response.getheader("Content-Type"), "text/html; charset=windows-1251")
        self.assertEqual(response.read(), b"\xe0A")


class BinaryData(NginxCase):
    IMAGE = b"\x89PNG\r\n\x1a\n" + random.Random(1).randbytes(200_000)
    SAMPLES = IMAGE, b"GIF89a\x01\0\x01\0\x80", b"%PDF-1.4\n%\xe2\xe3\xcf\xd3"
    SJIS = "text/html; charset=shift_jis"

    def test_file_passes_unchanged(self):
        files = {f"{n}.html": body for n, body in enumerate(self.SAMPLES)}
        nginx = self.nginx("escpipe to-utf8:fallback=sjis;", files)
        for name, body in files.items():
            response = self.get(nginx, f"/{name}", {"Range": "bytes=1-2"})
            got = response.getheader("Content-Type"), response.getheader("Content-Length")
            self.assertEqual(got, ("text/html", str(len(body))))
            self.assertTrue(response.read() == body)

    def test_body_of_an_upstream_passes_unchanged(self):
        nginx, upstream = self.proxy("to-utf8", "")
        for body, compressed in itertools.product(self.SAMPLES, (False, True)):
            sent = gzip.compress(body) if compressed else body
            headers = f"Content-Type: {self.SJIS}", f"Content-Length: {len(sent)}"
            client = self.request(nginx, "/")
            peer = self.answer(upstream, *headers, *[GZIP] * compressed)
            peers.trickle(peer, sent[:3])
            peer.sendall(sent[3:])
            response = self.response(client)
            self.assertEqual(response.getheader("Content-Type"), self.SJIS)
            self.assertTrue(response.read() == body)

    def test_what_is_filtered_all_the_same(self):
        for directives, body, expected in (
            ("escpipe to-utf8; source_charset utf-16le;", TEXT.encode("utf-16le"), TEXT),
            ("escpipe to-utf8; source_charset sjis;", f"\0{page()}".encode("sjis"), f"\0{page()}"),
            ("escpipe to-utf8; source_charset sjis; escpipe_force on;", b"\0\x95\\", "\0表"),
            ("escpipe html-encode;", b"\0<", "\0&lt;"),
        ):
            response = self.get(self.nginx(directives, {"a.html": body}), "/a.html")
            self.assertTrue(response.read().decode() == expected, directives)

    def test_headers_do_not_wait_for_a_body_that_streams(self):
        nginx, upstream = self.proxy("to-utf8")
        client = self.request(nginx, "/")
        self.answer(upstream, f"Content-Type: {self.SJIS}")
        self.assertEqual(self.response(client).getheader("Content-Type"), UTF8)

    def test_upstream_that_dies_while_the_headers_wait(self):
        nginx, upstream = self.proxy("to-utf8", "")
        client = self.request(nginx, "/")
        self.answer(upstream, HTML, "Content-Length: 9").close()
        with self.assertRaises((http.client.IncompleteRead, ConnectionResetError)):
            self.response(client).read()


class Inflating(NginxCase):
    def fetch(self, nginx, upstream, body):
        client = self.request(nginx, "/")
        self.answer(upstream, HTML, GZIP, body=body).close()
        return self.response(client)

    def test_sizes_members_and_trailing_bytes(self):
        nginx, upstream = self.proxy("url-decode", "gunzip on;")
        for size in (0, 1, 32767, 32768, 32769, 65536, MIB):
            body = gzip.compress(b"a" * size) + gzip.compress(b"%4") + gzip.compress(b"1") + b"\n"
            self.assertTrue(self.fetch(nginx, upstream, body).read() == b"a" * size + b"A", size)
        self.assertEqual(self.fetch(nginx, upstream, b"").read(), b"")

    def test_what_has_arrived_is_sent_at_once(self):
        nginx, upstream = self.proxy("html-decode")
        client = self.request(nginx, "/")
        peer = self.answer(upstream, HTML, GZIP)
        packer = zlib.compressobj(wbits=31)
        peer.sendall(packer.compress(b"a" * 100_000 + b"&lt;&g") + packer.flush(zlib.Z_SYNC_FLUSH))
        response = self.response(client)
        self.assertTrue(response.read(100_001) == b"a" * 100_000 + b"<")
        peers.trickle(peer, packer.compress(b"t;") + packer.flush())
        peer.close()
        self.assertEqual(response.read(), b">")

    def test_file_that_is_stored_compressed(self):
        text = random.Random(1).randbytes(MIB).hex().encode()
        nginx = self.nginx(
            "escpipe html-decode; gzip_static always;",
            {"a.html.gz": gzip.compress(text + b"&lt", 1)},
        )
        self.assertTrue(self.get(nginx, "/a.html").read() == text + b"<")

    def test_body_that_lacks_only_its_trailer_is_whole(self):
        nginx, upstream = self.proxy("url-decode")
        for size, level, missing in itertools.product((0, 32765, 32768, 200_000), (0, 9), (1, 8)):
            body = gzip.compress(b"a" * size + b"%41", level)[:-missing]
            self.assertTrue(self.fetch(nginx, upstream, body).read() == b"a" * size + b"A", size)
        self.assertEqual(nginx.log(), "")

    def test_damage_does_not_look_complete(self):
        nginx, upstream = self.proxy("html-decode")
        whole = gzip.compress(b"some text")
        for body, fault in ((whole[:-10], "cut short"), (whole[:-8] + bytes(8), "damaged")):
            with self.assertRaises(http.client.IncompleteRead):
                self.fetch(nginx, upstream, body).read()
            self.assertIn(fault, nginx.log())

    def test_bomb_is_cut_off_and_costs_little_memory(self):
        bomb = gzip.compress(bytes(8 * MIB)) * 8
        for buffering in ("on", "off"):
            nginx, upstream = self.proxy("to-utf8", f"proxy_buffering {buffering};")
            self.fetch(nginx, upstream, gzip.compress(b"a")).read()
            before = peak_memory(nginx.process)
            with self.assertRaises(http.client.IncompleteRead) as caught:
                self.fetch(nginx, upstream, bomb).read()
            self.assertAlmostEqual(len(caught.exception.partial), 35 * MIB, delta=2 * MIB)
            self.assertIn("over the limit of 32 MiB", nginx.log())
            self.assertLess(peak_memory(nginx.process) - before, 2 * MIB)


if __name__ == "__main__":
    unittest.main()
