"""The nginx module, in a real nginx."""

import contextlib
import gzip
import http.client
import time
import unittest
import zlib

from e2e.net import peers
from e2e.net.http_case import HTML, HttpCase, StreamingProxyTests
from e2e.net.nginx import Nginx
from e2e.support import peak_memory

MIB = 1 << 20


class NginxCase(HttpCase):
    def nginx(self, server, files=None, http=""):
        nginx = self.closing(Nginx(server, http))
        for name, content in (files or {}).items():
            (nginx.root / name).write_bytes(content)
        nginx.start()
        self.addCleanup(self.assert_healthy, nginx)
        return nginx

    def assert_healthy(self, nginx):
        self.assertNotRegex(nginx.log(), r"\[(alert|crit|emerg)\]")
        self.assertIsNone(nginx.process.poll())

    def proxy(self, pipeline, directives="proxy_buffering off;"):
        upstream = self.upstream()
        location = f'escpipe "{pipeline}"; {directives} proxy_pass http://{upstream.address};'
        return self.nginx(f"location / {{ {location} }}"), upstream


class StaticFiles(NginxCase):
    def test_headers_are_made_true(self):
        nginx = self.nginx("escpipe html-decode;", {"a.html": b"&lt;&amp"})
        for method, body in (("GET", b"<&"), ("HEAD", b"")):
            response = self.get(nginx, "/a.html", method=method)
            self.assertEqual(response.read(), body)
            self.assertIsNone(response.getheader("Content-Length"))
            self.assertIsNone(response.getheader("Accept-Ranges"))
            self.assertRegex(response.getheader("ETag"), '^W/"')
        again = self.get(nginx, "/a.html", {"If-None-Match": response.getheader("ETag")})
        self.assertEqual(again.status, 304)

    def test_sizes_around_the_buffers_on_one_connection(self):
        sizes = [0, 1, 8191, 8192, 8193, 32768, 32769, 300_000]
        nginx = self.nginx("escpipe html-encode;", {f"{n}.html": b"<" * n for n in sizes})
        connection = self.request(nginx, "/0.html")
        self.assertEqual(self.response(connection).read(), b"")
        for size in sizes:
            connection.request("GET", f"/{size}.html")
            self.assertTrue(self.response(connection).read() == b"&lt;" * size, size)

    def test_range_gets_the_whole_filtered_body_but_other_types_keep_ranges(self):
        nginx = self.nginx("escpipe html-decode;", {"a.html": b"&lt;&gt;", "a.mp4": b"&lt;"})
        for path, expected in (("/a.html", (200, b"<>")), ("/a.mp4", (206, b"&l"))):
            response = self.get(nginx, path, {"Range": "bytes=0-1"})
            self.assertEqual((response.status, response.read()), expected)

    def test_types_and_inheritance(self):
        nginx = self.nginx(
            """location /text/ { alias ./; escpipe_types text/plain; }
               location /all/ { alias ./; escpipe_types *; }
               location /off/ { alias ./; escpipe off; }""",
            {"a.html": b"&lt;", "a.txt": b"&lt;"},
            http="escpipe html-decode;",
        )
        for folder, filtered in {
            "": "html",
            "/text": "txt",
            "/all": "html txt",
            "/off": "",
        }.items():
            for kind in ("html", "txt"):
                body = self.get(nginx, f"{folder}/a.{kind}").read()
                self.assertEqual(body, b"<" if kind in filtered else b"&lt;", (folder, kind))

    def test_gzip_compresses_the_filtered_body(self):
        nginx = self.nginx("escpipe html-decode; gzip on;", {"a.html": b"&lt;" * MIB})
        body = self.get(nginx, "/a.html", {"Accept-Encoding": "gzip"}).read()
        self.assertTrue(gzip.decompress(body) == b"<" * MIB)

    def test_subrequests_are_whole_even_for_a_slow_client(self):
        page = b'[<!--# include virtual="/part.html" -->|<!--# include virtual="/part.html" -->]'
        nginx = self.nginx(
            "location = /page.html { ssi on; } location = /part.html { escpipe html-encode; }",
            {"page.html": page, "part.html": b'"' * MIB},
        )
        response = self.get(nginx, "/page.html")
        time.sleep(0.2)
        self.assertTrue(response.read() == b"[%s|%s]" % (b"&quot;" * MIB, b"&quot;" * MIB))

    def test_filter_error_cuts_the_response_short(self):
        nginx = self.nginx("escpipe url-decode:strict;", {"a.html": b"ok%zz"})
        with self.assertRaises(http.client.IncompleteRead) as caught:
            self.get(nginx, "/a.html").read()
        self.assertEqual(caught.exception.partial, b"ok")
        self.assertIn("escpipe: url-decode: byte 2", nginx.log())

        without_chunks = self.connect(nginx)
        without_chunks.sendall(b"GET /a.html HTTP/1.0\r\n\r\n")
        self.assert_reset(without_chunks)

    def test_stalled_reader_of_200_mib_costs_little_memory(self):
        nginx = self.nginx("escpipe html-decode;", {"small.html": b"&lt;"})
        with (nginx.root / "large.html").open("wb") as large:
            large.seek(200 * MIB)
            large.write(b"&lt;")
        self.get(nginx, "/small.html").read()
        before = peak_memory(nginx.process)
        stalled = self.get(nginx, "/large.html")
        time.sleep(0.3)
        self.assertEqual(self.get(nginx, "/small.html").read(), b"<")
        self.assertEqual(sum(len(stalled.read(MIB)) for _ in range(200)), 200 * MIB)
        self.assertEqual(stalled.read(), b"<")
        self.assertLess(peak_memory(nginx.process) - before, 2 * MIB)


class Proxied(StreamingProxyTests, NginxCase):
    def test_flush_passes_through_gzip(self):
        nginx, upstream = self.proxy("html-decode", "proxy_buffering off; gzip on;")
        client = self.request(nginx, "/", {"Accept-Encoding": "gzip"})
        self.answer(upstream, HTML, body=b"&lt;&g")
        pieces = map(
            zlib.decompressobj(wbits=31).decompress, iter(self.response(client).read1, b"")
        )
        self.assertEqual(next(filter(None, pieces)), b"<")

    def test_stalled_reader_with_and_without_buffering(self):
        for buffering in ("on", "off"):
            nginx, upstream = self.proxy("url-encode", f"proxy_buffering {buffering};")
            client = self.request(nginx, "/")
            with self.answer(upstream, HTML) as peer:
                before = peak_memory(nginx.process)
                sent = peers.flood(peer, limit=64 * MIB)
            self.assertTrue(self.response(client).read() == b"a" * sent)
            self.assertLess(peak_memory(nginx.process) - before, 2 * MIB)

    def test_client_that_leaves_mid_body(self):
        nginx, upstream = self.proxy("html-decode")
        client = self.request(nginx, "/")
        peer = self.answer(upstream, HTML)
        peers.flood(peer)
        peers.reset(client.sock)
        with contextlib.suppress(ConnectionResetError):
            self.assertEqual(peers.receive(peer), b"")

    def test_compressed_body_passes_with_a_warning(self):
        nginx, upstream = self.proxy("url-encode")
        body = gzip.compress(b"a b")
        client = self.request(nginx, "/", {"Accept-Encoding": "gzip"})
        self.answer(upstream, HTML, "Content-Encoding: gzip", body=body).close()
        self.assertEqual(self.response(client).read(), body)
        self.assertRegex(nginx.log(), r'\[warn\].*proxy_set_header Accept-Encoding "";')

    def test_gunzip_comes_too_late(self):
        nginx, upstream = self.proxy("url-encode", "gunzip on;")
        client = self.request(nginx, "/")
        self.answer(upstream, HTML, "Content-Encoding: gzip", body=gzip.compress(b"a b")).close()
        self.assertEqual(self.response(client).read(), b"a b")
        self.assertRegex(nginx.log(), r"\[warn\].*Accept-Encoding")

    def test_slices_pass_with_a_warning(self):
        origin = self.nginx("", {"a.html": b"&lt;&gt;&amp;"})
        nginx = self.nginx(
            f"""location / {{ escpipe html-decode; slice 6; proxy_set_header Range $slice_range;
                              proxy_pass http://{origin.address}; }}"""
        )
        self.assertEqual(self.get(nginx, "/a.html").read(), b"&lt;&gt;&amp;")
        self.assertRegex(nginx.log(), r'\[warn\].*remove "slice"')

    def test_forced_part_passes_with_a_warning(self):
        nginx, upstream = self.proxy("html-decode", "proxy_set_header Range bytes=0-3;")
        client = self.request(nginx, "/")
        self.answer(upstream, HTML, status="206 Partial Content", body=b"&lt;").close()
        self.assertEqual(self.response(client).read(), b"&lt;")
        self.assertRegex(nginx.log(), r"\[warn\].*proxy_set_header Range")

    def test_other_types_keep_ranges(self):
        nginx, upstream = self.proxy("html-decode")
        client = self.request(nginx, "/", {"Range": "bytes=1-2"})
        self.answer(upstream, "Content-Type: video/mp4", "Content-Length: 4", body=b"&lt;")
        response = self.response(client)
        self.assertEqual((response.status, response.read()), (206, b"lt"))


class Variables(NginxCase):
    def echo(self, pipeline, value):
        return self.nginx(f'escpipe_set $v "{pipeline}" {value}; return 200 "[$v]";')

    def test_values(self):
        nginx = self.echo("url-decode:plus,charset=shift_jis | html-encode", "$arg_q")
        cases = {"%93%FA+%3C": "日 &lt;", "": "", "%4": "%4", "%22" * 2000: "&quot;" * 2000}
        for query, expected in cases.items():
            self.assertEqual(self.get(nginx, f"/?q={query}").read().decode(), f"[{expected}]")

    def test_line_breakers_never_appear_decoded(self):
        for pipeline, value, path, expected in (
            ("url-decode:repeat=2", "$args", "/?%0d%250A%00%41", b"[%0d%0A%00A]"),
            ("url-decode | html-decode", "$args", "/?%26NewLine;", b"[&NewLine;]"),
            ("html-decode", "$uri", "/a%0d%0ab", b"[/a%0D%0Ab]"),
        ):
            self.assertEqual(self.get(self.echo(pipeline, value), path).read(), expected)

    def test_rejected_value_is_empty_and_logged(self):
        nginx = self.echo("url-decode:strict", "$args")
        self.assertEqual(self.get(nginx, "/?a%zz").read(), b"[]")
        self.assertIn("escpipe_set $v: url-decode: byte 1", nginx.log())
        self.assertEqual(self.get(nginx, "/?%41").read(), b"[A]")

    def test_innermost_definition_counts(self):
        nginx = self.nginx(
            """location /outer { return 200 $v; }
               location /inner { escpipe_set $v url-encode $args; return 200 $v; }""",
            http="escpipe_set $v url-decode $args;",
        )
        self.assertEqual(self.get(nginx, "/outer?%41").read(), b"A")
        self.assertEqual(self.get(nginx, "/inner?%41").read(), b"%2541")


class Configuration(NginxCase):
    def test_good_one_passes_the_check(self):
        result = self.closing(Nginx("escpipe html-decode;")).check()
        self.assertEqual(result.returncode, 0, result.stderr)

    def test_mistakes_fail_the_check(self):
        for directives, message in {
            "escpipe html-decoed;": "did you mean 'html-decode'",
            'escpipe "";': "empty",
            "escpipe off; escpipe html-decode;": "duplicate",
            "escpipe_set $v url-decode:pluss $args;": "did you mean 'plus'",
            "escpipe_set v url-decode $args;": "invalid variable name",
            "escpipe_set $args url-decode a;": "already defined",
            "escpipe_set $v url-decode a; escpipe_set $v url-decode b;": "already defined",
        }.items():
            result = self.closing(Nginx(directives)).check()
            self.assertEqual(result.returncode, 1, directives)
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
