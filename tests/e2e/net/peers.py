"""Servers and clients on loopback."""

import contextlib
import fcntl
import socket
import struct
import subprocess
import tempfile
import termios
from pathlib import Path

from e2e.support import PATIENCE, wait_until

# Linux: the bytes that are written to a socket and not yet sent.
SIOCOUTQNSD = 0x894B
NETLINK_SOCK_DIAG = 4
SOCK_DIAG_BY_FAMILY = 20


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


def queued(peer, request):
    return struct.unpack("i", fcntl.ioctl(peer, request, bytes(4)))[0]


def unread(peer):
    """How many of the bytes sent on a TCP connection the program at its far end has not read."""
    unsent = queued(peer, SIOCOUTQNSD)
    # As sock_diag(7) describes: an inet_diag_req_v2 for the far socket, and its inet_diag_msg.
    (near, near_port), (far, far_port) = peer.getsockname(), peer.getpeername()
    ends = struct.pack("!HH16s16s", far_port, near_port, *map(socket.inet_aton, (far, near)))
    request = struct.pack("BBxxi36sIii", socket.AF_INET, socket.IPPROTO_TCP, -1, ends, 0, -1, -1)
    with socket.socket(socket.AF_NETLINK, socket.SOCK_RAW, NETLINK_SOCK_DIAG) as kernel:
        kernel.send(struct.pack("IHH8x", 16 + len(request), SOCK_DIAG_BY_FAMILY, 1) + request)
        kind, received = struct.unpack_from("4xH66xI", kernel.recv(4096).ljust(76))
    if kind != SOCK_DIAG_BY_FAMILY:
        raise ConnectionError("the far end is gone")
    return unsent + received


def send_and_await_reading(peer, data):
    peer.sendall(data)
    wait_until(lambda: unread(peer) == 0)


def trickle(peer, data):
    """Sends each byte once the one before it has been read."""
    for byte in data:
        wait_until(lambda: unread(peer) == 0)
        peer.sendall(bytes([byte]))


def await_stall(peer):
    """Waits until the sender has filled this end's buffer, and so must wait for it."""
    sizes = [-1]

    def has_stopped_growing():
        sizes.append(queued(peer, termios.FIONREAD))
        return sizes[-1] >= 1 << 15 and len(set(sizes[-4:])) == 1

    wait_until(has_stopped_growing)


def flood(peer, limit=256 << 20, unit=b"a"):
    """Repeats `unit` until the peer stops taking them, or up to `limit`. Returns how many."""
    peer.settimeout(0.3)
    sent = 0
    block = unit * ((1 << 16) // len(unit))
    with contextlib.suppress(TimeoutError):
        while sent < limit:
            sent += peer.send(block[sent % len(unit) :])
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
