"""What the end-to-end tests share. Import it as `e2e.support`."""

import os
import select
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("ESCPIPE_BUILD", ROOT / "build")).resolve()
ESCPIPE = BUILD / "bin" / "escpipe"
# Sanitizers take memory and time of their own.
SANITIZED = bool(os.environ.get("ESCPIPE_SANITIZE"))
# Only a hang should ever take this long.
PATIENCE = 60


def run(*args, stdin=b"", **options):
    """Runs escpipe to its end. `stdin` is bytes, text or a file."""
    if isinstance(stdin, str):
        stdin = stdin.encode()
    feed = {"input": stdin} if isinstance(stdin, bytes) else {"stdin": stdin}
    defaults = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "timeout": PATIENCE}
    return subprocess.run([ESCPIPE, *map(str, args)], **(defaults | feed | options))


def read_exactly(stream, size):
    """Reads from an unbuffered pipe that stays open. Returns less if no more comes."""
    data = b""
    while len(data) < size and select.select([stream], [], [], PATIENCE)[0]:
        piece = os.read(stream.fileno(), size - len(data))
        if not piece:
            break
        data += piece
    return data


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        if time.monotonic() > deadline:
            raise TimeoutError("the condition never came true")
        time.sleep(0.01)


def peak_memory(process):
    """The most bytes that a process, which must still be running, has had resident."""
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) * 1024


class CommandTest(unittest.TestCase):
    """Each test runs the command in a folder of its own, `self.folder`."""

    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, content):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def read(self, name):
        return (self.folder / name).read_bytes()

    def escpipe(self, *args, status=0, **options):
        """Runs the command and checks its exit status."""
        result = run(*args, cwd=self.folder, **options)
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def output(self, *args, **options):
        """The standard output of a run that succeeds."""
        return self.escpipe(*args, **options).stdout

    def message(self, *args, status=1, **options):
        """The standard error, as text, of a run that ends with `status`."""
        return self.escpipe(*args, status=status, **options).stderr.decode(errors="replace")

    def start(self, *args, **options):
        """Starts the command on unbuffered pipes. It is killed when the test ends."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        process = subprocess.Popen(
            [ESCPIPE, *map(str, args)], cwd=self.folder, bufsize=0, **(pipes | options)
        )
        self.addCleanup(process.__exit__, None, None, None)
        self.addCleanup(process.kill)
        return process
