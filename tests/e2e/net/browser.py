"""A headless Chromium that reaches only loopback, driven through a pipe by DevTools commands."""

import json
import os
import socket
import subprocess
import tempfile

from e2e.support import PATIENCE

FLAGS = [
    "--headless",
    "--remote-debugging-pipe",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    *["--no-sandbox"] * (os.geteuid() == 0),
]


class Browser:
    def __init__(self):
        self._profile = tempfile.TemporaryDirectory(ignore_cleanup_errors=True)
        self._pipe, theirs = socket.socketpair()
        self._pipe.settimeout(PATIENCE)
        self._unread = b""
        self._session = {}
        self._has_loaded = False
        # It reads descriptor 3 and writes 4.
        command = ["sh", "-c", 'exec chromium "$@" 3<&0 4>&0 </dev/null', "sh", *FLAGS]
        with theirs:
            self._process = subprocess.Popen(
                [*command, f"--user-data-dir={self._profile.name}"],
                stdin=theirs,
                stderr=subprocess.DEVNULL,
            )

    def start(self):
        tab = self._call("Target.createTarget", url="about:blank")
        self._session = self._call("Target.attachToTarget", **tab, flatten=True)
        self._call("Page.enable")

    def _receive(self):
        while b"\0" not in self._unread:
            if not (more := self._pipe.recv(1 << 16)):
                raise EOFError("chromium has ended, or is not installed")
            self._unread += more
        text, self._unread = self._unread.split(b"\0", 1)
        message = json.loads(text)
        self._has_loaded |= message.get("method") == "Page.loadEventFired"
        return message

    def _call(self, method, **params):
        request = {"id": 1, "method": method, "params": params} | self._session
        self._pipe.sendall(json.dumps(request).encode() + b"\0")
        while "id" not in (answer := self._receive()):
            pass
        if "error" in answer or "exceptionDetails" in answer["result"]:
            raise RuntimeError(answer)
        return answer["result"]

    def evaluate(self, script):
        return self._call("Runtime.evaluate", expression=script)["result"].get("value")

    def leave_by(self, script):
        """Runs a script that leads to another page, and waits for that."""
        self._has_loaded = False
        self.evaluate(script)
        while not self._has_loaded:
            self._receive()

    def open(self, url):
        self.leave_by(f"location.href = {json.dumps(url)}")

    def choose_file(self, selector, path):
        script = f"document.querySelector({json.dumps(selector)})"
        element = self._call("Runtime.evaluate", expression=script)["result"]
        self._call("DOM.setFileInputFiles", files=[str(path)], objectId=element["objectId"])

    def close(self):
        self._process.terminate()
        self._process.wait()
        self._pipe.close()
        self._profile.cleanup()
