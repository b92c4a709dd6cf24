"""What the network benchmarks share."""

import contextlib
import socket
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

from timing import MIB, Command

HOST = "127.0.0.1"


def free_port() -> int:
    with socket.create_server((HOST, 0)) as listener:
        return int(listener.getsockname()[1])


def is_listening(port: int) -> bool:
    """Asks the kernel, since a trial connection would be relayed."""
    return f"0100007F:{port:04X} 00000000:0000 0A" in Path("/proc/net/tcp").read_text()


@contextlib.contextmanager
def running(command: Command, port: int) -> Iterator[int]:
    """Runs a server that listens on `port`, and gives its process id."""
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        try:
            while not is_listening(port):
                if server.poll() is not None:
                    raise RuntimeError(f"did not start: {command}")
                time.sleep(0.01)
            yield server.pid
        finally:
            server.kill()


def peak_mib(pid: int) -> float:
    """The most memory that the process has had resident."""
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024 / MIB


def print_memory(title: str, mib: float, ceiling: float) -> None:
    verdict = "met" if mib <= ceiling else "MISSED"
    print(f"{title}: {mib:.1f} MiB; ceiling {ceiling:g} {verdict}", flush=True)
