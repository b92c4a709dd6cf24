#!/usr/bin/env python3
"""Races the relay of `escpipe serve` against socat, and weighs 5,000 connections."""

import contextlib
import resource
import socket
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from urllib.parse import unquote_to_bytes

from loopback import HOST, free_port, peak_mib, print_memory, running
from timing import MIB, Command, argument_parser, best_times, print_ratio

COPIES = 16
CONNECTIONS = 5000


def drain(sink: socket.socket) -> int:
    """Counts the bytes of the next connection."""
    room = bytearray(MIB)
    with sink.accept()[0] as peer:
        return sum(iter(lambda: peer.recv_into(room), 0))


def transfer(port: int, sink: socket.socket, data: bytes, expected: int) -> None:
    with ThreadPoolExecutor() as pool, socket.create_connection((HOST, port)) as client:
        received = pool.submit(drain, sink)
        for _ in range(COPIES):
            client.sendall(data)
        client.shutdown(socket.SHUT_WR)
        if received.result() != expected * COPIES:
            raise RuntimeError(f"the relay on port {port} delivered {received.result()} bytes")


def race_socat(escpipe: Path, data: bytes, rounds: int) -> None:
    with contextlib.ExitStack() as stack:
        sink = stack.enter_context(socket.create_server((HOST, 0)))
        target = f"{HOST}:{sink.getsockname()[1]}"

        def contender(port: int, command: Command, expected: int) -> partial[None]:
            stack.enter_context(running(command, port))
            return partial(transfer, port, sink, data, expected)

        port = free_port()
        relay: Command = [escpipe, "serve", "url-decode", f"--listen=:{port}", "--connect", target]
        contenders = {"escpipe": contender(port, relay, len(unquote_to_bytes(data)))}
        rivals = ("socat", "socat -b131072")
        for rival in rivals:
            port = free_port()
            socat = [*rival.split(), f"TCP4-LISTEN:{port},bind={HOST},fork", f"TCP4:{target}"]
            contenders[rival] = contender(port, socat, len(data))
        times = best_times(contenders, rounds)
    for rival in rivals:
        title = f"relay with url-decode against unfiltered {rival}"
        print_ratio(title, len(data) * COPIES, times["escpipe"], times[rival], floor=0.9)


def weigh_connections(escpipe: Path) -> None:
    _, most = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    port = free_port()
    with contextlib.ExitStack() as stack:
        pid = stack.enter_context(
            running([escpipe, "serve", "url-decode", f"--listen=:{port}"], port)
        )
        clients = [
            stack.enter_context(socket.create_connection((HOST, port))) for _ in range(CONNECTIONS)
        ]
        for number, client in enumerate(clients):
            client.sendall(b"%%3%d%04d%%4" % (number % 10, number))
        for number, client in enumerate(clients):
            if client.recv(5, socket.MSG_WAITALL) != b"%d%04d" % (number % 10, number):
                raise RuntimeError(f"wrong answer on connection {number}")
        print_memory(f"{CONNECTIONS} connections, each inside an escape", peak_mib(pid), 256)

        clients[0].settimeout(0.5)
        with contextlib.suppress(TimeoutError):
            clients[0].sendall(bytes(256 * MIB))
        print_memory("the same, and one that sends but never reads", peak_mib(pid), 256)


def main() -> None:
    arguments = argument_parser(__doc__).parse_args()
    race_socat(arguments.escpipe, (arguments.corpus / "crawl").read_bytes(), arguments.rounds)
    weigh_connections(arguments.escpipe)


if __name__ == "__main__":
    main()
