"""`escpipe serve --format`."""

import contextlib
import json
import resource
import socket
import unittest
from concurrent.futures import ThreadPoolExecutor

from e2e.net import peers
from e2e.net.net_case import NetCase
from e2e.net.peers import finish, receive
from e2e.support import PATIENCE, SANITIZED, peak_memory

JSONL = ("url-decode", "-F", "jsonl", "-f", ".u")
RECORD, DECODED = b'{"u":"%22a%0A%C3%A9","k":"%41"}\n', '{"u":"\\"a\\né","k":"%41"}\n'.encode()


class Records(NetCase):
    def test_each_format_gives_what_a_file_does_however_it_is_cut(self):
        for options, data in (
            (["-F", "lines"], b"a%0Aforged%41\r\n%42"),
            (["-F", "log", "-f", "b"], b"#Fields: a b\n%41 %42%20\n"),
            (["-F", "tsv", "-f", "b"], b"a\tb\n%41\t%42%09\n"),
            (["-F", "cdxj", "-f", ".u"], b'k 1 {"u":"%41%22"}\n'),
            (JSONL[1:], b"\xef\xbb\xbf" + RECORD),
        ):
            expected = self.output("url-decode", *options, stdin=data)
            self.assertNotEqual(expected, data)
            server = self.serve("url-decode", *options)
            clients = [self.connect(server) for _ in data]
            for cut, client in enumerate(clients):
                client.sendall(data[:cut])
            for cut, client in enumerate(clients):
                peers.send_and_await_reading(client, b"")
                self.assertEqual(finish(client, data[cut:]), expected, (options, cut))

    def test_record_is_answered_as_soon_as_it_is_whole(self):
        for format_name, record, expected in (
            ("lines", b"%41\n", b"A\n"),
            ("log", b"%41 b\n", b"A b\n"),
            ("tsv", b"%41\tb\n", b"A\tb\n"),
            ("jsonl", b'["%41"]\n', b'["A"]\n'),
        ):
            client = self.connect(self.serve("url-decode", "-F", format_name))
            client.sendall(record + record[:2])
            self.assertEqual(receive(client, len(expected)), expected)

    def test_output_larger_than_every_buffer(self):
        client = self.connect(self.serve("url-encode", "-F", "lines"))
        with ThreadPoolExecutor() as pool:
            answer = pool.submit(receive, client)
            client.sendall((b" " * 500_000 + b"\n") * 4)
            client.shutdown(socket.SHUT_WR)
            self.assertTrue(answer.result() == (b"%20" * 500_000 + b"\n") * 4)

    def test_bad_record_costs_itself_alone(self):
        for bad in (b'{"u":%41\n', b'{"u":"%41' + b" " * 100 + b'"}\n'):
            for policy, middle in (("keep", bad), ("skip", b"")):
                server = self.serve(*JSONL, "--on-error", policy, "--max-record", 64, "--stats")
                answer = finish(self.connect(server), RECORD + bad + RECORD)
                self.assertEqual(answer, DECODED + middle + DECODED)
                self.assert_logs_once(server, "a bad record.*line 2")
                self.assert_stops_cleanly(server)
                self.assertRegex("\n".join(server.log()), "records: 3 total, 2 changed, 1 bad")

    def test_by_default_a_bad_record_resets_its_connection(self):
        server = self.serve(*JSONL)
        client = self.connect(server)
        client.sendall(RECORD + b"{\n" + RECORD)
        self.assertEqual(receive(client, len(DECODED)), DECODED)
        self.assert_reset(client)
        self.assert_logs_once(server, "from the client: line 2")

    def test_record_may_have_1_mib_by_default(self):
        server = self.serve("url-decode", "-F", "lines")
        with self.assertRaises(OSError):
            finish(self.connect(server), b"a" * ((1 << 20) + 1) + b"\n")
        self.assert_logs_once(server, "line 1.*--max-record")

    def test_5000_connections_each_inside_a_record(self):
        count = 300 if SANITIZED else 5000
        _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        if most < count + 100:
            self.skipTest("too few descriptors")
        resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
        server = self.serve(*JSONL)
        clients = [self.connect(server) for _ in range(count)]
        for number, client in enumerate(clients):
            client.sendall(RECORD + b'{"u":"%s%d%%4' % (b"." * 8000, number))
        for client in clients:
            self.assertEqual(receive(client, len(DECODED)), DECODED)
        for number, client in enumerate(clients):
            self.assertEqual(json.loads(finish(client, b'1"}\n'))["u"].lstrip("."), f"{number}A")
        if not SANITIZED:
            self.assertLess(peak_memory(server.process), 256 << 20)

    def test_wrong_usage(self):
        for options in (["-F", "csv"], ["-F", "warc"], ["-F", "jsonl", "-f", "["], ["-f", "1"]):
            self.escpipe("serve", "url-decode", "--listen", ":0", *options, status=2)


class Draining(NetCase):
    def relay(self, *options, seconds=0.3):
        listener = self.upstream()
        server = self.serve(
            *JSONL, *options, "--drain-timeout", seconds, "--connect", listener.address
        )
        return server, self.connect(server), self.closing(listener.next_peer())

    def assert_whole_records(self, data):
        self.assertTrue(data and data == DECODED * (len(data) // len(DECODED)), data[-80:])

    def test_unfinished_record_is_dropped_and_the_stream_ends_cleanly(self):
        for seconds in (0, 0.3):
            server, client, upstream = self.relay(seconds=seconds)
            peers.send_and_await_reading(client, RECORD + RECORD[:-1])
            self.assert_stops_cleanly(server)
            self.assertEqual((receive(upstream), receive(client)), (DECODED, b""))
            self.assertIn("dropped", server.log()[-1])

    def test_records_still_pass_after_the_signal(self):
        server, client, upstream = self.relay(seconds=1000)
        server.process.terminate()
        server.log(at_least=1)
        client.sendall(RECORD)
        client.close()
        self.assertEqual(receive(upstream), DECODED)
        upstream.close()
        self.assertEqual(server.process.wait(PATIENCE), 0)

    def test_sender_that_never_pauses(self):
        server = self.serve(*JSONL, "--drain-timeout", 0.3)
        client = self.connect(server)

        def send():
            with contextlib.suppress(OSError):
                while server.process.poll() is None:
                    client.sendall(RECORD * 100)

        with ThreadPoolExecutor() as pool:
            pool.submit(send)
            first = receive(client, 1)
            server.process.terminate()
            self.assert_whole_records(first + receive(client))
            self.assertEqual(server.process.wait(PATIENCE), 0)

    def test_upstream_that_has_stalled_still_gets_whole_records(self):
        server, client, upstream = self.relay()
        peers.flood(client, unit=RECORD)
        self.assert_stops_cleanly(server)
        self.assert_whole_records(receive(upstream))

    def test_long_record_that_is_partly_passed_on_ends_in_a_reset(self):
        server, client, upstream = self.relay("--on-error", "keep", "--max-record", 10)
        client.sendall(b"a" * 100)
        self.assertEqual(receive(upstream, 100), b"a" * 100)
        self.assert_stops_cleanly(server)
        self.assert_reset(upstream)

    def test_unfinished_reply_ends_in_a_reset_of_the_client_alone(self):
        server, client, upstream = self.relay()
        upstream.sendall(b"part")
        self.assertEqual(receive(client, 4), b"part")
        self.assert_stops_cleanly(server)
        self.assert_reset(client)
        self.assertEqual(receive(upstream), b"")


if __name__ == "__main__":
    unittest.main()
