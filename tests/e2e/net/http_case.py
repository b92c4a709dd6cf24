"""HTTP through a proxy, with the test as both client and upstream."""

import http.client

from e2e.net import peers
from e2e.net.net_case import NetCase
from e2e.support import PATIENCE

HTML = "Content-Type: text/html"


class HttpCase(NetCase):
    def request(self, server, path, headers=None, method="GET", body=None):
        connection = http.client.HTTPConnection(server.address, timeout=PATIENCE)
        self.closing(connection).request(method, path, body, headers or {})
        return connection

    def response(self, connection):
        return self.closing(connection.getresponse())

    def get(self, *request, **options):
        return self.response(self.request(*request, **options))

    def answer(self, upstream, *headers, status="200 OK", body=b""):
        """Takes the next request, notes it, and starts the response. Returns the socket."""
        peer = self.closing(upstream.next_peer())
        self.upstream_request = peers.receive_until(peer, b"\r\n\r\n").decode().lower()
        peer.sendall("\r\n".join([f"HTTP/1.1 {status}", *headers, "", ""]).encode() + body)
        return peer


class StreamingProxyTests:
    """What any proxy must do. `self.proxy(pipeline)` returns it and its upstream."""

    def test_escapes_split_across_packets(self):
        proxy, upstream = self.proxy("html-decode | url-decode")
        client = self.request(proxy, "/")
        peer = self.answer(upstream, HTML)
        peers.trickle(peer, b"%E6%97%A5&#37;41&notin;&amp")
        peer.close()
        self.assertEqual(self.response(client).read().decode(), "日A∉&")

    def test_decided_bytes_arrive_before_the_upstream_ends(self):
        proxy, upstream = self.proxy("html-decode")
        client = self.request(proxy, "/")
        peer = self.answer(upstream, HTML, "Content-Length: 9", body=b"&lt;&g")
        response = self.response(client)
        self.assertEqual(response.read(1), b"<")
        peer.sendall(b"t;!")
        self.assertEqual(response.read(), b">!")

    def test_chunked_upstream(self):
        proxy, upstream = self.proxy("html-decode")
        client = self.request(proxy, "/")
        chunks = b"2\r\n&l\r\n6\r\nt;&amp\r\n0\r\n\r\n"
        self.answer(upstream, HTML, "Transfer-Encoding: chunked", body=chunks)
        self.assertEqual(self.response(client).read(), b"<&")

    def test_upstream_that_dies_mid_body_does_not_look_complete(self):
        proxy, upstream = self.proxy("html-decode")
        client = self.request(proxy, "/")
        peer = self.answer(upstream, HTML, "Content-Length: 100", body=b"&lt;&g")
        response = self.response(client)
        self.assertEqual(response.read(1), b"<")
        peer.close()
        with self.assertRaises((http.client.IncompleteRead, ConnectionResetError)):
            response.read()

    def test_range_is_hidden_from_the_upstream(self):
        proxy, upstream = self.proxy("html-decode")
        client = self.request(proxy, "/", {"Range": "bytes=0-1", "X-Kept": "yes"})
        self.answer(upstream, HTML, "Content-Length: 8", "Accept-Ranges: bytes", body=b"&lt;&gt;")
        response = self.response(client)
        self.assertEqual((response.status, response.read()), (200, b"<>"))
        self.assertIsNone(response.getheader("Accept-Ranges"))
        self.assertNotIn("range", self.upstream_request)
        self.assertIn("x-kept: yes", self.upstream_request)
