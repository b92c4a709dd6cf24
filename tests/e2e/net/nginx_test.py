"""The nginx module, in a real nginx."""

import contextlib
import gzip
import http.client
import re
import unittest
import zlib

from e2e.net import peers
from e2e.net.http_case import HTML, StreamingProxyTests
from e2e.net.nginx import Nginx, NginxCase
from e2e.support import ROOT, peak_memory

MIB = 1 << 20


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
        self.assertEqual((again.status, again.getheader("ETag")), (304, response.getheader("ETag")))

    def test_text_of_a_page_is_not_served_as_html(self):
        page = b"<a href='&lt;script&gt;'>&lt;script&gt;</a>"
        for pipeline in ("html-text", "html-links", "html-text | url-decode"):
            nginx = self.nginx(f'escpipe "{pipeline}";', {"a.html": page})
            for method, body in (("GET", b"<script>\n"), ("HEAD", b"")):
                response = self.get(nginx, "/a.html", method=method)
                self.assertEqual(response.read(), body)
                self.assertEqual(response.getheader("Content-Type"), "text/plain; charset=utf-8")
                self.assertEqual(response.getheader("X-Content-Type-Options"), "nosniff")

    def test_304_of_another_type_keeps_its_strong_tag(self):
        nginx = self.nginx("escpipe html-decode;", {"a.mp4": b"a"})
        tag = self.get(nginx, "/a.mp4").getheader("ETag")
        self.assertRegex(tag, '^"')
        self.assertEqual(self.get(nginx, "/a.mp4", {"If-None-Match": tag}).getheader("ETag"), tag)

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
        peers.await_stall(response)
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
        peers.await_stall(stalled)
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

    def test_coding_other_than_gzip_is_not_asked_for_and_passes_with_a_warning(self):
        nginx, upstream = self.proxy("url-encode")
        for accepted, asked in (("br, gzip;q=0.5, zstd", "gzip;q=0.5"), ("br", "identity")):
            client = self.request(nginx, "/", {"Accept-Encoding": accepted})
            self.answer(upstream, HTML, "Content-Encoding: br", body=b"a b").close()
            self.assertIn(f"accept-encoding: {asked}\r\n", self.upstream_request)
            self.assertEqual(self.response(client).read(), b"a b")
        self.assertRegex(nginx.log(), r'\[warn\].*proxy_set_header Accept-Encoding "";')

    def test_all_headers_of_codings_count(self):
        nginx, upstream = self.proxy("html-decode")
        once = gzip.compress(b"&lt;")
        for codings, body, is_filtered in (
            (["gzip", "gzip"], gzip.compress(once), False),
            (["br", "gzip"], once, False),
            (["gzip, br"], once, False),
            (["gzip", "identity"], once, True),
            (["identity, gzip"], once, True),
        ):
            client = self.request(nginx, "/")
            self.answer(
                upstream, HTML, *(f"Content-Encoding: {c}" for c in codings), body=body
            ).close()
            response = self.response(client)
            self.assertEqual(
                (response.headers.get_all("Content-Encoding"), response.read()),
                (None, b"<") if is_filtered else (codings, body),
            )
        for first, second in (("gzip", "br"), ("br", "gzip")):
            head = (
                f"GET / HTTP/1.0\r\nAccept-Encoding: {first}\r\nAccept-Encoding: {second}\r\n\r\n"
            )
            self.connect(nginx).sendall(head.encode())
            self.answer(upstream, HTML).close()
            self.assertEqual(re.findall("accept-encoding: (.*)\r", self.upstream_request), ["gzip"])

    def test_no_transform_is_obeyed_unless_forced(self):
        for directives, control, expected in (
            ("", "public, No-Transform", b"&lt;"),
            ("", 'private="no-transform"', b"<"),
            ("escpipe_force on;", "no-transform", b"<"),
        ):
            nginx, upstream = self.proxy("html-decode", directives)
            client = self.request(nginx, "/")
            headers = "Cache-Control: max-age=1", f"Cache-Control: {control}"
            self.answer(upstream, HTML, *headers, body=b"&lt;").close()
            self.assertEqual(self.response(client).read(), expected)

    def test_digests_are_dropped(self):
        nginx, upstream = self.proxy("html-decode")
        names = ["Content-MD5", "Digest", "Content-Digest", "Repr-Digest"]
        for kind, expected in ((HTML, None), ("Content-Type: image/png", "x")):
            client = self.request(nginx, "/")
            self.answer(upstream, kind, *(f"{name}: x" for name in names), body=b"a").close()
            response = self.response(client)
            self.assertEqual([response.getheader(name) for name in names], [expected] * 4)

    def test_304_of_the_upstream_agrees_with_the_200(self):
        nginx, upstream = self.proxy("html-decode")
        for known, headers in (('W/"1"', []), ('"1"', []), ('W/"1"', [f"{HTML}; charset=sjis"])):
            client = self.request(nginx, "/", {"If-None-Match": known})
            self.answer(upstream, 'ETag: "1"', *headers, status="304 Not Modified").close()
            response = self.response(client)
            self.assertEqual(response.getheader("ETag"), known)
            self.assertIsNone(response.getheader("Content-Type"))

    def test_range_comes_back_after_an_internal_redirect(self):
        front, media = self.upstream(), self.upstream()
        nginx = self.nginx(
            f"""location /try {{ escpipe html-decode; try_files $uri @media; }}
                location /accel {{ escpipe html-decode; proxy_pass http://{front.address}; }}
                location @media {{ proxy_pass http://{media.address}; }}
                location /media {{ proxy_pass http://{media.address}; }}"""
        )
        for path in ("/try", "/accel"):
            client = self.request(nginx, path, {"Range": "bytes=0-9"})
            if path == "/accel":
                self.answer(front, "X-Accel-Redirect: /media").close()
                self.assertNotIn("range", self.upstream_request)
            self.answer(media, status="206 Partial Content").close()
            self.assertIn("range: bytes=0-9", self.upstream_request)
            self.assertEqual(self.response(client).status, 206)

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

    def test_upstream_seeks_in_what_is_not_filtered(self):
        nginx, upstream = self.proxy("html-decode")
        for path, span in (("/a.MP4", "0-3"), ("/a.mp4", "900-903"), ("/play?id=1", "900-903")):
            client = self.request(nginx, path, {"Range": f"bytes={span}"})
            headers = "Content-Type: video/mp4", f"Content-Range: bytes {span}/1000"
            self.answer(upstream, *headers, status="206 Partial Content", body=b"&lt;").close()
            self.assertIn(f"range: bytes={span}", self.upstream_request)
            response = self.response(client)
            self.assertEqual((response.status, response.read()), (206, b"&lt;"))

    def test_part_that_turns_out_to_be_a_page_is_fetched_again_whole(self):
        origin = self.nginx("default_type text/html;", {"page": b"&lt;" * 100_000})
        for buffering in ("on", "off"):
            nginx = self.nginx(
                f"""location / {{ escpipe html-decode; proxy_buffering {buffering};
                                  add_header X-Tries $upstream_status;
                                  proxy_pass http://{origin.address}; }}"""
            )
            connection = self.request(nginx, "/page", {"Range": "bytes=2-"}, "HEAD")
            self.assertEqual(self.response(connection).read(), b"")
            for span, tries in (("2-", "206 : 200"), ("999999-", "416 : 200"), ("1-2,5-6", "200")):
                connection.request("GET", "/page", headers={"Range": f"bytes={span}"})
                response = self.response(connection)
                self.assertEqual((response.status, response.getheader("X-Tries")), (200, tries))
                self.assertIsNone(response.getheader("Content-Range"))
                self.assertTrue(response.read() == b"<" * 100_000)

    def test_second_try_that_fails_is_an_error(self):
        nginx, upstream = self.proxy("html-decode")
        client = self.request(nginx, "/", {"Range": "bytes=2-"})
        first = self.answer(upstream, HTML, status="206 Partial Content")
        upstream.next_peer().close()
        self.assertEqual(self.response(client).status, 502)
        self.assertEqual(peers.receive(first), b"")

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

    def test_definition_outlives_an_internal_redirect(self):
        define = "escpipe_set $v url-decode $arg_q;"
        nginx = self.nginx(
            f"""location /named {{ {define} try_files $uri @end; }}
                location /uri {{ {define} try_files $uri /end; }}
                location /rewrite {{ {define} rewrite ^ /end? last; }}
                location @end {{ return 200 "[$args|$v|$args]"; }}
                location /end {{ return 200 "[$args|$v|$args]"; }}"""
        )
        for path, args in {"/named": "q=%41", "/uri": "", "/rewrite": ""}.items():
            self.assertEqual(self.get(nginx, f"{path}?q=%41").read().decode(), f"[{args}|A|{args}]")
        self.assertEqual(self.get(nginx, "/end?q=%41").read(), b"[q=%41||q=%41]")

    def test_raw_decodes_line_breakers(self):
        nginx = self.echo("url-decode", "$args raw")
        self.assertEqual(self.get(nginx, "/?a%0D%0A%00b").read(), b"[a\r\n\0b]")

    def test_error_tells_a_rejected_value_from_an_empty_one_in_any_order(self):
        nginx = self.nginx(
            """escpipe_set $v url-decode:strict $args;
               location /after { return 200 "$v|$escpipe_error"; }
               location /alone { return 200 "|$escpipe_error"; }"""
        )
        for path in ("/after", "/alone"):
            self.assertRegex(self.get(nginx, f"{path}?a&z=%").read(), rb"^\|url-decode: byte 4")
            self.assertEqual(self.get(nginx, path).read(), b"|")

    def test_rule_of_the_manual_does_not_fail_open(self):
        manual = (ROOT / "docs/proxies.md").read_text()
        (rule,) = re.findall(r"```nginx\n(escpipe_set \$plain.*?)```", manual, re.DOTALL)
        nginx = self.nginx(f"{rule} return 200;")
        for query, status in {
            "q=100%+caf%C3%A9": 200,
            "q=%3Cscript&z=%": 403,
            "q=%00%ff%2526lt;SCRIPT": 403,
            "q=%5Cx3cscr%u0069pt": 403,
            "q=union%0Aselect": 403,
            "q=%252525253Cscript": 400,
        }.items():
            self.assertEqual(self.get(nginx, f"/?{query}").status, status, query)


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
            "escpipe_request url-normalise;": "did you mean 'url-normalize'",
            "escpipe_accept text/plain html-txet;": "did you mean 'html-text'",
            "escpipe_accept html-text;": "a type and a pipeline",
            "escpipe_accept text/* html-text;": "one type",
            "escpipe_accept text/html html-text;": "cannot offer text/html",
            "escpipe_accept a/b html-text; escpipe_accept A/B html-links;": "duplicate",
            "escpipe_accept off; escpipe_accept a/b html-text;": "beside another",
            "".join(f"escpipe_accept a/{n} html-text;" for n in range(5)): "four types",
            "escpipe_set $v url-decode $args rare;": '"raw"',
            "escpipe_set v url-decode $args;": "invalid variable name",
            "escpipe_set $args url-decode a;": "already defined",
            "escpipe_set $v url-decode a; escpipe_set $v url-decode b;": "already defined",
        }.items():
            result = self.closing(Nginx(directives)).check()
            self.assertEqual(result.returncode, 1, directives)
            self.assertIn(message, result.stderr)


if __name__ == "__main__":
    unittest.main()
