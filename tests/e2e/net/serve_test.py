"""`escpipe serve` on its own: each client gets its bytes back, filtered."""

import contextlib
import fcntl
import json
import resource
import signal
import socket
import unittest
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from e2e.net import peers
from e2e.net.net_case import NetCase
from e2e.net.peers import finish, receive
from e2e.support import PATIENCE, SANITIZED, peak_memory, wait_until


def has_ipv6():
    try:
        socket.create_server(("::1", 0), family=socket.AF_INET6).close()
    except OSError:
        return False
    return True


def waits(pid):
    """How often the main thread has gone to sleep, which one that spins never does."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("\nvoluntary_ctxt_switches:")[1].split()[0])


class ServeCase(NetCase):
    def served_client(self, server):
        client = self.connect(server)
        client.sendall(b"%41")
        self.assertEqual(receive(client, 1), b"A")
        return client


class Streams(ServeCase):
    def test_escapes_split_across_packets(self):
        client = self.connect(self.serve("html-decode | url-decode"))
        peers.trickle(client, b"%E6%97%A5&#37;41&notin;&amp")
        self.assertEqual(finish(client).decode(), "日A∉&")

    def test_decided_bytes_go_at_once_and_an_unfinished_escape_is_held(self):
        client = self.connect(self.serve("url-decode"))
        client.sendall(b"a%4")
        self.assertEqual(receive(client, 1), b"a")
        self.assertEqual(finish(client, b"1%4"), b"A%4")

    def test_empty_stream(self):
        self.assertEqual(finish(self.connect(self.serve("url-decode"))), b"")

    def test_output_larger_than_every_buffer(self):
        client = self.connect(self.serve("url-encode"))
        with ThreadPoolExecutor() as pool:
            answer = pool.submit(receive, client)
            client.sendall(b"a b" * (1 << 20))
            client.shutdown(socket.SHUT_WR)
            self.assertTrue(answer.result() == b"a%20b" * (1 << 20))

    def test_client_that_never_reads_is_held_back_while_others_are_served(self):
        server = self.serve("url-decode", threads=1)
        stalled = self.connect(server)
        sent = peers.flood(stalled)
        self.assertLess(sent, 128 << 20)
        self.served_client(server)
        self.assertTrue(finish(stalled) == b"a" * sent)

    def test_5000_connections_each_get_their_own_answer(self):
        count = 300 if SANITIZED else 5000
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if most < count + 100:
            self.skipTest("too few descriptors")
        # The server starts with the usual limit, and must raise it.
        resource.setrlimit(resource.RLIMIT_NOFILE, (1024, most))
        server = self.serve("html-decode | url-decode")
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))

        clients = [self.connect(server) for _ in range(count)]
        padding = b"." * 20_000
        for number, client in enumerate(clients):
            client.sendall(b"%s%d&#37;%d" % (padding, number, 4 + number % 4))
        for number, client in enumerate(clients):
            expected = b"%s%d" % (padding, number)
            self.assertEqual(receive(client, len(expected)), expected)
        for number, client in enumerate(clients):
            self.assertEqual(finish(client, b"1"), bytes([0x41 + number % 4 * 16]))
        if not SANITIZED:
            self.assertLess(peak_memory(server.process), 256 << 20)


class Failures(ServeCase):
    def test_filter_error_resets_that_connection_alone(self):
        server = self.serve("url-decode:strict")
        good, bad = self.served_client(server), self.connect(server)
        bad.sendall(b"ok%zz")
        self.assertEqual(receive(bad, 2), b"ok")
        self.assert_reset(bad)
        self.assertEqual(finish(good, b"%42"), b"B")
        self.assert_logs_once(server, rf":{bad.getsockname()[1]}: .*url-decode: byte 2")

    def test_error_at_the_end_of_input_is_a_reset(self):
        client = self.connect(self.serve("url-decode:strict"))
        with self.assertRaises(ConnectionResetError):
            finish(client, b"%4")

    def test_reset_by_the_client(self):
        server = self.serve("url-decode")
        peers.reset(self.served_client(server))
        self.assert_logs_once(server, "the client: Connection reset")
        self.served_client(server)

    def test_max_output(self):
        server = self.serve("url-encode", "--max-output", "6")
        self.assertEqual(finish(self.connect(server), b"  "), b"%20%20")
        client = self.connect(server)
        client.sendall(b"a  ")
        self.assertEqual(receive(client, 6), b"a%20%2")
        self.assert_reset(client)
        self.assert_logs_once(server, "limit of 6 bytes")

    def test_max_connections(self):
        server = self.serve("url-decode", "--max-connections", "1")
        first = self.served_client(server)
        with self.assertRaises(ConnectionResetError):
            receive(self.connect(server))
        self.assert_logs_once(server, "refused: the limit of 1 connections")
        finish(first)

        def is_served():
            with contextlib.suppress(OSError):
                return finish(self.connect(server), b"%41") == b"A"

        wait_until(is_served)

    def test_idle_timeout_spares_a_client_that_keeps_sending(self):
        server = self.serve("html-decode", "--idle-timeout", "1")
        busy, idle = self.connect(server), self.connect(server)
        busy.sendall(b"&#")
        wait_until(lambda: busy.send(b"0") and server.log())
        self.assertEqual(finish(busy, b"65;"), b"A")
        self.assert_reset(idle)
        self.assert_logs_once(server, "idle timeout")

    def test_idle_timeout_of_zero_is_none(self):
        client = self.served_client(self.serve("url-decode", "--idle-timeout", "0"))
        self.assertEqual(finish(client, b"%42"), b"B")

    def test_log_that_nobody_reads_stops_nothing(self):
        server = self.start("serve", "url-decode:strict", "--listen", ":0", "-j1")
        address = server.stderr.readline().decode().split()[-1]
        fcntl.fcntl(server.stderr, fcntl.F_SETPIPE_SZ, 4096)
        for _ in range(200):
            with peers.connect(address) as client, self.assertRaises(ConnectionResetError):
                client.sendall(b"%zz")
                receive(client)
        self.assertEqual(finish(self.closing(peers.connect(address)), b"%41"), b"A")
        server.terminate()
        self.assertEqual(server.wait(PATIENCE), 0)

    @unittest.skipIf(SANITIZED, "the sanitizers need descriptors of their own")
    def test_running_out_of_descriptors(self):
        server = self.serve("url-decode")
        resource.prlimit(server.process.pid, resource.RLIMIT_NOFILE, (32, 32))
        clients = [self.connect(server) for _ in range(40)]
        self.assert_logs_once(server, "Too many open files")
        before = waits(server.process.pid)
        wait_until(lambda: waits(server.process.pid) >= before + 5)
        for client in clients:
            self.assertEqual(finish(client, b"%41"), b"A")

    @unittest.skipIf(SANITIZED, "the sanitizers need descriptors of their own")
    def test_few_descriptors_mean_fewer_threads(self):
        def limit():
            resource.setrlimit(resource.RLIMIT_NOFILE, (40, 40))

        server = self.serve("url-decode", threads=16, preexec_fn=limit)
        for client in [self.served_client(server) for _ in range(10)]:
            self.assertEqual(finish(client, b"%41"), b"A")


class Signals(ServeCase):
    def test_sigterm_stops_accepting_and_drains(self):
        socket_file = self.folder / "socket"
        server = self.serve("url-decode", listen=f"unix:{socket_file}")
        client = self.served_client(server)
        client.sendall(b"%4")
        server.process.terminate()
        self.assert_logs_once(server, "still open: 1")
        self.assertFalse(socket_file.exists())
        self.assertEqual(finish(client, b"2"), b"B")
        self.assertEqual(server.process.wait(PATIENCE), 0)

    def test_second_signal_resets_the_rest(self):
        server = self.serve("url-decode")
        client = self.served_client(server)
        server.process.terminate()
        server.log(at_least=1)
        server.process.terminate()
        self.assert_reset(client)
        self.assertEqual(server.process.wait(PATIENCE), -signal.SIGTERM)

    def test_drain_timeout_resets_a_stream_that_is_still_open(self):
        server = self.serve("url-decode", "--drain-timeout", "0.2")
        client = self.served_client(server)
        server.process.terminate()
        self.assert_reset(client)
        self.assertEqual(server.process.wait(PATIENCE), 0)
        self.assertIn("time to drain ran out", server.log()[-1])

    def test_drain_timeout_is_not_waited_out(self):
        server = self.serve("url-decode", "--drain-timeout", "1000")
        client = self.served_client(server)
        server.process.terminate()
        server.log(at_least=1)
        self.assertEqual(finish(client, b"%42"), b"B")
        self.assertEqual(server.process.wait(PATIENCE), 0)

    def test_statistics_come_at_the_end(self):
        path = self.folder / "stats.json"
        server = self.serve("url-decode:strict", "--stats", "--stats-json", path)
        finish(self.connect(server), b"%41%42")
        with self.assertRaises(ConnectionResetError):
            finish(self.connect(server), b"%")
        self.assert_stops_cleanly(server)
        self.assertIn("inputs: 1 done, 0 skipped, 1 failed", server.log())
        report = json.loads(path.read_text())
        self.assertEqual((report["bytes_in"], report["bytes_out"]), (7, 2))
        self.assertEqual(report["stages"][0]["escapes"], 2)


class Addresses(ServeCase):
    def assert_refused(self, status, message, *arguments):
        self.assertIn(message, self.message("serve", *arguments, status=status))

    def test_port_alone_is_loopback(self):
        self.assertRegex(self.serve("url-decode").address, r"^127\.0\.0\.1:[1-9]\d*$")

    def test_host_name(self):
        self.served_client(self.serve("url-decode", listen="localhost:0"))

    @unittest.skipUnless(has_ipv6(), "no IPv6")
    def test_ipv6(self):
        server = self.serve("url-decode", listen="[::1]:0")
        self.assertRegex(server.address, r"^\[::1\]:[1-9]\d*$")
        self.served_client(server)

    def test_stale_socket_file_is_replaced(self):
        path = self.folder / "socket"
        with socket.socket(socket.AF_UNIX) as dead:
            dead.bind(str(path))
        self.served_client(self.serve("url-decode", listen=f"unix:{path}"))

    def test_address_in_use(self):
        for listen in (":0", f"unix:{self.folder}/socket"):
            server = self.serve("url-decode", listen=listen)
            self.assert_refused(1, "already in use", "url-decode", "--listen", server.address)
            self.served_client(server)

    def test_other_file_is_never_replaced(self):
        path = self.folder / "notes"
        path.write_text("mine")
        self.assert_refused(1, str(path), "url-decode", "--listen", f"unix:{path}")
        self.assertEqual(path.read_text(), "mine")

    def test_wrong_usage(self):
        own = f"unix:{self.folder}/socket"
        relay = ["url-decode", "--listen", own, "--connect"]
        self.assert_refused(2, "'8080'", "url-decode", "--listen", "8080")
        self.assert_refused(2, "url-decode", "url-decoed", "--listen", ":0")
        self.assert_refused(2, "html-encode", *relay, own, "--reply", "html-encdoe")
        self.assert_refused(2, "real port", *relay, ":0")
        self.assert_refused(2, "itself", *relay, own)


if __name__ == "__main__":
    unittest.main()
