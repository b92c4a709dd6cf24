"""The Beast proxy in examples/."""

import unittest

from e2e.net import peers
from e2e.net.http_case import HTML, HttpCase, StreamingProxyTests
from e2e.support import BUILD


class ProxyExample(StreamingProxyTests, HttpCase):
    def proxy(self, pipeline, *charset):
        upstream = self.upstream()
        command = [BUILD / "bin" / "example_proxy", pipeline, 0, "127.0.0.1", upstream.port]
        return self.closing(peers.Daemon(*command, *charset)), upstream

    def test_other_types_pass_unchanged(self):
        proxy, upstream = self.proxy("html-decode")
        client = self.request(proxy, "/")
        self.answer(upstream, "Content-Type: image/png", "Content-Length: 4", body=b"&lt;")
        self.assertEqual(self.response(client).read(), b"&lt;")

    def test_body_over_the_default_limit_of_beast(self):
        proxy, upstream = self.proxy("html-decode")
        client = self.request(proxy, "/")
        self.answer(upstream, HTML, f"Content-Length: {1 << 30}", body=b"&lt;")
        self.assertEqual(self.response(client).read(1), b"<")

    def test_charset_gateway(self):
        proxy, upstream = self.proxy("to-utf8", "shift_jis")
        form = {"Content-Type": "application/x-www-form-urlencoded"}
        client = self.request(proxy, "/?q=%E3%83%86", form, "POST", b"f=%E3%83%86")
        peer = self.answer(upstream, f"{HTML}; charset=euc-jp", body="テ".encode("euc-jp"))
        self.assertRegex(self.upstream_request, r"(?s)/\?q=%83%65 .*content-length: 8\r")
        self.assertEqual(peers.receive(peer, 8), b"f=%83%65")
        peer.close()
        response = self.response(client)
        self.assertEqual(response.getheader("Content-Type"), "text/html; charset=UTF-8")
        self.assertEqual(response.read().decode(), "テ")

    def test_head(self):
        proxy, upstream = self.proxy("html-decode")
        client = self.request(proxy, "/", method="HEAD")
        self.answer(upstream, HTML, "Content-Length: 4")
        self.assertIsNone(self.response(client).getheader("Content-Length"))


if __name__ == "__main__":
    unittest.main()
