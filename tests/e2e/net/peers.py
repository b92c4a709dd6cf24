"""Servers and clients on loopback."""

import contextlib
import socket
import struct
import subprocess
import tempfile
import time
from pathlib import Path

from e2e.support import PATIENCE, wait_until


def connect(address):
    if address.startswith("unix:"):
        peer = socket.socket(socket.AF_UNIX)
        peer.connect(address.removeprefix("unix:"))
    else:
        host, port = address.rsplit(":", 1)
        peer = socket.create_connection((host.strip("[]"), int(port)))
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    peer.settimeout(PATIENCE)
    return peer


def receive(peer, size=None):
    """`size` bytes, or all until the end of the stream."""
    data = bytearray()
    while len(data) != size and (piece := peer.recv(size - len(data) if size else 1 << 16)):
        data += piece
    return bytes(data)


def receive_until(peer, ending):
    data = b""
    while not data.endswith(ending):
        if not (byte := peer.recv(1)):
            raise EOFError(data)
        data += byte
    return data


def finish(peer, data=b""):
    """Sends the last of a stream and returns the rest of the answer."""
    if data:
        peer.sendall(data)
    peer.shutdown(socket.SHUT_WR)
    return receive(peer)


def trickle(peer, data):
    """Sends each byte in a packet of its own."""
    for byte in data:
        peer.sendall(bytes([byte]))
        time.sleep(0.002)


def flood(peer, limit=256 << 20):
    """Sends letters until the peer stops taking them, or up to `limit`. Returns how many."""
    peer.settimeout(0.3)
    sent = 0
    with contextlib.suppress(TimeoutError):
        while sent < limit:
            sent += peer.send(b"a" * (1 << 16))
    peer.settimeout(PATIENCE)
    return sent


def reset(peer):
    peer.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", 1, 0))
    peer.close()


class Upstream(socket.socket):
    """A port whose connections the test itself answers. Until `listen`, it refuses them."""

    def __init__(self):
        super().__init__()
        self.bind(("127.0.0.1", 0))
        self.settimeout(PATIENCE)
        self.port = self.getsockname()[1]
        self.address = f"127.0.0.1:{self.port}"

    def next_peer(self):
        peer, _ = self.accept()
        peer.settimeout(PATIENCE)
        peer.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return peer


class Daemon:
    """A program that prints "listening on ADDRESS" first, and then its log."""

    def __init__(self, *command, **options):
        self._folder = tempfile.TemporaryDirectory()
        self._log = Path(self._folder.name, "log")
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(list(map(str, command)), stderr=log, **options)
        try:
            wait_until(self._lines)
            first = self._lines()[0]
            if not first.startswith("listening on "):
                raise RuntimeError(first)
        except BaseException:
            self.close()
            raise
        self.address = first.removeprefix("listening on ")

    def _lines(self):
        return self._log.read_text().split("\n")[:-1]

    def log(self, at_least=0):
        wait_until(lambda: len(self._lines()) > at_least)
        return self._lines()[1:]

    def close(self):
        self.process.kill()
        self.process.wait()
        self._folder.cleanup()
