"""escpipe_request, in a real nginx."""

import http.client
import random
import unittest

from e2e.net import peers
from e2e.net.nginx import NginxCase
from e2e.support import PATIENCE, peak_memory

MIB = 1 << 20
FORM = "application/x-www-form-urlencoded"
TO_SJIS = 'escpipe_request "url-normalize:to=shift_jis";'
MODERN, OLD = b"q=%E3%83%86%26&x=a+b&", b"q=%83%65%26&x=a+b&"

MULTIPART = {"Content-Type": "multipart/form-data; boundary=cut"}


def multipart(*parts):
    """Each part is what follows `name=` in it."""
    start = b"--cut\r\nContent-Disposition: form-data; name="
    return b"".join(start + part + b"\r\n" for part in parts) + b"--cut--\r\n"


class RequestCase(NginxCase):
    def setUp(self):
        super().setUp()
        self.origin = self.upstream()
        self.to_origin = f"proxy_pass http://{self.origin.address};"

    def gateway(self, directives=TO_SJIS):
        return self.nginx(f"client_max_body_size 0; location / {{ {directives} {self.to_origin} }}")

    def take_request(self, status="200 OK"):
        """Answers the next request to the origin. Returns its target, headers and body."""
        with self.origin.next_peer() as peer, peer.makefile("rb") as stream:
            target = stream.readline().split(b" ")[1]
            fields = http.client.parse_headers(stream)
            body = stream.read(int(fields.get("Content-Length", 0)))
            peer.sendall(f"HTTP/1.1 {status}\r\n\r\n".encode())
        return target, fields, body

    def post(self, nginx, path, body, headers=None):
        return self.request(nginx, path, {"Content-Type": FORM} | (headers or {}), "POST", body)

    def relayed(self, *request):
        client = self.post(*request)
        seen = self.take_request()
        self.assertEqual(self.response(client).status, 200)
        return seen


class Queries(RequestCase):
    def test_query_is_filtered_however_the_uri_is_passed_on(self):
        origin = f"http://{self.origin.address}"
        nginx = self.nginx(
            f"""{TO_SJIS}
                location /plain {{ proxy_pass {origin}; }}
                location /prefix {{ proxy_pass {origin}/p; }}
                location /variable {{ set $early $request_uri; proxy_pass {origin}$request_uri; }}
                location /rewrite {{ rewrite ^ /r break; proxy_pass {origin}; }}
                location /try {{ try_files $uri /plain?$args; }}
                location /off {{ escpipe_request off; proxy_pass {origin}; }}"""
        )
        for path, expected in {
            "/plain/%E3%83%86": b"/plain/%E3%83%86?" + OLD,
            "/prefix": b"/p?" + OLD,
            "/variable": b"/variable?" + OLD,
            "/rewrite": b"/r?" + OLD,
            "/try": b"/plain?" + OLD,
            "/off": b"/off?" + MODERN,
        }.items():
            self.request(nginx, f"{path}?{MODERN.decode()}")
            self.assertEqual(self.take_request()[0], expected)

    def test_no_pipeline_can_break_the_request_line(self):
        nginx = self.gateway("escpipe_request url-decode;")
        self.request(nginx, "/?%41%20HTTP/1.1%0D%0AX:%00%23%FF")
        self.assertEqual(self.take_request()[0], b"/?A%20HTTP/1.1%0D%0AX:%00%23%FF")

    def test_rejected_query_or_form_is_400_with_its_cause(self):
        nginx = self.nginx(
            f"""escpipe_request url-decode:strict; error_page 400 /why;
                location / {{ {self.to_origin} }}
                location /why {{ return 400 $escpipe_error; }}"""
        )
        for path, body in (("/?ok%zz", b""), ("/", b"ok%zz"), ("/", b"ok%" + b"z" * 100_000)):
            response = self.response(self.post(nginx, path, body))
            self.assertEqual(response.status, 400)
            self.assertIn(b"url-decode: byte 2", response.read())


class Forms(RequestCase):
    def test_sizes_with_a_length_or_in_chunks(self):
        for directives in ("", "proxy_request_buffering off; proxy_http_version 1.1;"):
            nginx = self.gateway(TO_SJIS + directives)
            for count in (0, 1, 700, 3641, 10_000):
                whole = MODERN * count
                for body in (whole, iter([whole[:4], whole[4:]])):
                    self.assertTrue(self.relayed(nginx, "/", body)[2] == OLD * count, count)

    def test_50_mb_arrive_intact_in_little_memory(self):
        nginx = self.gateway()
        self.relayed(nginx, "/", MODERN)
        before = peak_memory(nginx.process)
        count = 50_000_000 // len(MODERN)
        form = nginx.root / "form"
        form.write_bytes(MODERN * count)
        target, _, body = self.relayed(nginx, f"/?{MODERN.decode()}", form.read_bytes())
        self.assertEqual(target, b"/?" + OLD)
        self.assertTrue(body == OLD * count)
        with nginx.over_http2("/", "--data-binary", f"@{form}") as curl:
            self.assertTrue(self.take_request()[2] == OLD * count)
            self.assertIn(b"HTTP/2 200", curl.communicate(timeout=PATIENCE)[0])
        self.assertLess(peak_memory(nginx.process) - before, 2 * MIB)

    def test_other_bodies_pass_untouched(self):
        nginx = self.gateway()
        for headers in (
            {"Content-Type": "application/json"},
            {"Content-Type": "multipart/mixed; boundary=x"},
            {"Content-Type": f"{FORM}-more"},
            {"Content-Encoding": "gzip"},
        ):
            self.assertEqual(self.relayed(nginx, "/", MODERN, headers)[2], MODERN)

    def test_headers_stay_true(self):
        labelled = {"Content-Type": f"{FORM.upper()}; charset=UTF-8", "Content-MD5": "x"}
        _, fields, body = self.relayed(self.gateway(), "/", MODERN, labelled)
        self.assertEqual((fields["Content-Type"], fields["Content-MD5"]), (FORM.upper(), None))
        self.assertEqual(body, OLD)
        fields = self.relayed(
            self.gateway("escpipe_request url-normalize;"), "/", b"%41", labelled
        )[1]
        self.assertEqual(fields["Content-Type"], labelled["Content-Type"])

    def test_next_request_of_the_connection_is_not_disturbed(self):
        client = self.connect(self.gateway())
        head = (
            f"POST / HTTP/1.1\r\nHost: a\r\nContent-Type: {FORM}\r\nContent-Length: {len(MODERN)}"
        )
        client.sendall(f"{head}\r\nExpect: 100-continue\r\n\r\n".encode())
        self.assertIn(b" 100 ", peers.receive_until(client, b"\r\n\r\n"))
        client.sendall(MODERN + f"{head}\r\n\r\n".encode() + MODERN)
        self.assertEqual([self.take_request()[2] for _ in range(2)], [OLD, OLD])

    def test_each_location_starts_from_what_the_client_sent(self):
        for second, expected in (("", OLD), ("escpipe_request off;", MODERN)):
            nginx = self.nginx(
                f"""{TO_SJIS} proxy_intercept_errors on;
                    location / {{ error_page 404 = @next; {self.to_origin} }}
                    location @next {{ {second} {self.to_origin} }}"""
            )
            for count in (1, 10_000):
                self.post(nginx, f"/?{MODERN.decode()}", iter([MODERN * count]))
                self.assertTrue(self.take_request(status="404 Not Found")[2] == OLD * count)
                target, _, body = self.take_request()
                self.assertEqual(target, b"/?" + expected)
                self.assertTrue(body == expected * count)

    def test_mirror_gets_what_the_client_sent(self):
        nginx = self.nginx(
            f"""location / {{ {TO_SJIS} mirror /copy; {self.to_origin} }}
                location /copy {{ {self.to_origin} }}"""
        )
        self.post(nginx, "/", MODERN * 10_000)
        bodies = {self.take_request()[2] for _ in range(2)}
        self.assertTrue(bodies == {MODERN * 10_000, OLD * 10_000})

    def test_body_kept_in_a_file(self):
        nginx = self.gateway(f"{TO_SJIS} client_body_in_file_only clean;")
        for body, expected in ((MODERN, OLD), (iter([]), b"")):
            self.assertEqual(self.relayed(nginx, "/", body)[2], expected)


class DeclaredCharsets(RequestCase):
    def test_charset_field_is_obeyed_and_names_what_is_written(self):
        nginx = self.gateway()
        expected = b"q=%93%FA&_charset_=Shift_JIS&my_charset_=a"
        for word, label in ((b"%E6%97%A5", b"UTF-8"), (b"%C6%FC", b"euc-jp"), (b"%93%FA", b"sjis")):
            form = b"q=%s&_charset_=%s&my_charset_=a" % (word, label)
            target, _, body = self.relayed(nginx, f"/?{form.decode()}", form)
            self.assertEqual((target, body), (b"/?" + expected, expected))

    def test_charset_of_the_type_is_obeyed(self):
        nginx = self.gateway()
        for word, label, kept in ((b"%C6%FC", "EUC-JP", False), (b"%93%FA", '"sjis"', True)):
            kind = f"{FORM}; charset={label}"
            _, fields, body = self.relayed(nginx, "/", b"q=" + word, {"Content-Type": kind})
            self.assertEqual((fields["Content-Type"], body), (kind if kept else FORM, b"q=%93%FA"))

    def test_declared_utf8_is_not_taken_for_the_old_charset(self):
        nginx = self.gateway("escpipe_request url-normalize:to=euc-jp;")
        for kind, expected in ((FORM, b"q=%C5%B9"), (f"{FORM};charset=utf-8", b"q=%26%23377%3B")):
            self.assertEqual(
                self.relayed(nginx, "/", b"q=%C5%B9", {"Content-Type": kind})[2], expected
            )

    def test_unknown_label_is_logged_and_passed_over(self):
        nginx = self.gateway()
        body = multipart('"q"\r\n\r\nテ'.encode(), b'"_charset_"\r\n\r\nno\nsuch')
        expected = multipart(b'"q"\r\n\r\n\x83e', b'"_charset_"\r\n\r\nShift_JIS')
        self.assertEqual(self.relayed(nginx, "/", body, MULTIPART)[2], expected)
        self.assertRegex(nginx.log(), r'\[warn\].*the charset "no\?such" is unknown')


class Uploads(RequestCase):
    def upload(self, charset, content):
        return multipart(
            '"題"\r\n\r\n表示 100%25+\r\nテスト'.encode(charset),
            '"file"; filename="予定表"\r\nContent-Type: text/plain\r\n\r\n'.encode(charset)
            + content,
            '"last"\r\n\r\nソ'.encode(charset),
        )

    def test_text_and_names_are_converted_and_files_are_not(self):
        nginx = self.gateway()
        for content in (b"", "テ\r\n--cu\r\n--cuts".encode(), bytes(range(256)) * 1000):
            whole = self.upload("utf-8", content)
            for body in (whole, iter([whole[:70], whole[70:]]), self.upload("sjis", content)):
                _, fields, got = self.relayed(nginx, "/", body, MULTIPART)
                self.assertTrue(got == self.upload("sjis", content))
                self.assertEqual(fields["Content-Type"], MULTIPART["Content-Type"])

    def test_malformed_body_is_400_with_its_cause(self):
        nginx = self.gateway()
        good = self.upload("utf-8", b"a")
        for body, headers, cause in (
            (good[:-9], MULTIPART, "part 3: the body ends without a closing boundary"),
            (good.replace(b"\r\n", b"\n"), MULTIPART, "a boundary's line does not end with CR LF"),
            (good, {"Content-Type": "multipart/form-data"}, "its Content-Type needs a boundary"),
        ):
            self.assertEqual(self.response(self.post(nginx, "/", body, headers)).status, 400)
            self.assertIn(f"escpipe_request: the form: {cause}", nginx.log())

    def test_200_mib_arrive_unchanged_in_little_memory(self):
        nginx = self.gateway()
        self.relayed(nginx, "/", self.upload("utf-8", b"a"), MULTIPART)
        before = peak_memory(nginx.process)
        content = random.Random(1).randbytes(MIB) * 200
        body = self.relayed(nginx, "/", self.upload("utf-8", content), MULTIPART)[2]
        self.assertTrue(body == self.upload("sjis", content))
        self.assertLess(peak_memory(nginx.process) - before, 2 * MIB)


if __name__ == "__main__":
    unittest.main()
