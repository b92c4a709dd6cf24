"""`escpipe serve --connect`, with the test as both client and upstream."""

import resource
import socket
import unittest

from e2e.net import peers
from e2e.net.net_case import NetCase
from e2e.net.peers import finish, receive
from e2e.support import SANITIZED, wait_until


class Relay(NetCase):
    def start(self, *arguments):
        """Returns both ends of one connection through a new relay."""
        self.listener = self.upstream()
        self.server = self.serve(*arguments, "--connect", self.listener.address)
        return self.both_ends()

    def both_ends(self):
        return self.connect(self.server), self.closing(self.listener.next_peer())

    def test_escapes_split_across_packets_in_both_directions(self):
        client, upstream = self.start("url-decode", "--reply", "html-decode")
        peers.trickle(client, b"%E6%97%A5%2541")
        self.assertEqual(receive(upstream, 6).decode(), "日%41")
        peers.trickle(upstream, b"&#x65E5;&notin;%41")
        self.assertEqual(receive(client, 9).decode(), "日∉%41")

    def test_client_half_closes_first_and_the_reply_is_unchanged(self):
        client, upstream = self.start("url-decode")
        client.sendall(b"%41%4")
        client.shutdown(socket.SHUT_WR)
        self.assertEqual(receive(upstream), b"A%4")
        upstream.sendall(b"%41")
        upstream.close()
        self.assertEqual(receive(client), b"%41")
        self.assertEqual(self.server.log(), [])

    def test_upstream_speaks_and_half_closes_first(self):
        client, upstream = self.start("url-decode", "--reply", "html-decode")
        upstream.sendall(b"&amp")
        upstream.shutdown(socket.SHUT_WR)
        self.assertEqual(receive(client), b"&")
        finish(client, b"%41")
        self.assertEqual(receive(upstream), b"A")

    def test_stalled_upstream_holds_the_client_back_but_can_still_reply(self):
        client, upstream = self.start("url-decode")
        sent = peers.flood(client)
        self.assertLess(sent, 128 << 20)
        upstream.sendall(b"wait")
        self.assertEqual(receive(client, 4), b"wait")
        client.shutdown(socket.SHUT_WR)
        self.assertTrue(receive(upstream) == b"a" * sent)

    def test_upstream_dies_mid_body(self):
        client, upstream = self.start("url-decode", "--reply", "url-decode")
        other_client, other_upstream = self.both_ends()
        upstream.sendall(b"part%4")
        self.assertEqual(receive(client, 4), b"part")
        peers.reset(upstream)
        with self.assertRaises(ConnectionResetError):
            client.recv(1)
        self.assert_logs_once(self.server, "the upstream: Connection reset")
        other_client.sendall(b"%41")
        self.assertEqual(receive(other_upstream, 1), b"A")

    def test_upstream_dies_while_the_relay_waits_to_write_to_it(self):
        client, upstream = self.start("url-decode")
        peers.flood(client)
        peers.reset(upstream)
        self.assert_reset(client)
        self.assert_logs_once(self.server, "the upstream")

    def test_reset_by_the_client_reaches_the_upstream(self):
        client, upstream = self.start("url-decode")
        peers.reset(client)
        self.assert_reset(upstream)
        self.assert_logs_once(self.server, "the client: Connection reset")

    def test_filter_error_resets_both_ends(self):
        client, upstream = self.start("url-decode", "--reply", "url-decode:strict")
        upstream.sendall(b"ok%zz")
        self.assertEqual(receive(client, 2), b"ok")
        self.assert_reset(client)
        self.assert_reset(upstream)
        self.assert_logs_once(self.server, "from the upstream: url-decode: byte 2")

    def test_max_output_limits_the_reply_too(self):
        client, upstream = self.start("url-decode", "--max-output", "2")
        upstream.sendall(b"abc")
        self.assertEqual(receive(client, 2), b"ab")
        self.assert_reset(client)

    def test_unreachable_upstream(self):
        self.listener = self.closing(peers.Upstream())
        self.server = self.serve("url-decode", "--connect", self.listener.address)
        with self.assertRaises(ConnectionResetError):
            receive(self.connect(self.server))
        self.assert_logs_once(self.server, f"connect to {self.listener.address}: .*refused")

        self.listener.listen()
        client, upstream = self.both_ends()
        client.sendall(b"%41")
        self.assertEqual(receive(upstream, 1), b"A")

    def test_client_that_reads_slowly_but_steadily_is_not_idle(self):
        client, upstream = self.start("url-decode", "--idle-timeout", "1")
        sent = peers.flood(upstream)
        # The timeout of a connection that began later shows that this one's time has passed too.
        marker, _ = self.both_ends()
        pieces = []
        wait_until(lambda: pieces.append(client.recv(6000)) or self.server.log())
        self.assert_reset(marker)
        upstream.close()
        self.assertEqual(sum(map(len, pieces)) + len(receive(client)), sent)

    @unittest.skipIf(SANITIZED, "the sanitizers need descriptors of their own")
    def test_clients_wait_while_descriptors_are_short(self):
        echo = self.serve("html-encode")
        for limit in (24, 25):
            relay = self.serve("url-decode", "--connect", echo.address)
            resource.prlimit(relay.process.pid, resource.RLIMIT_NOFILE, (limit, limit))
            clients = [self.connect(relay) for _ in range(20)]
            self.assertIn("Too many open files", relay.log(at_least=1)[0])
            for client in clients:
                self.assertEqual(finish(client, b"%3C"), b"&lt;")

    def test_tcp_to_unix(self):
        echo = self.serve("html-encode", listen=f"unix:{self.folder}/socket")
        relay = self.serve("url-decode", "--connect", echo.address)
        self.assertEqual(finish(self.connect(relay), b"%3C%"), b"&lt;%")


if __name__ == "__main__":
    unittest.main()
