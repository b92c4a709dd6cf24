"""A private nginx with the module loaded."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from e2e.net import peers
from e2e.support import BUILD, wait_until

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}:/usr/sbin") or "nginx"

CONFIGURATION = """
load_module "{module}";
daemon off;
master_process off;
pid nginx.pid;
error_log error.log warn;
events {{}}
http {{
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  types {{ text/html html; text/plain txt; video/mp4 mp4; }}
  sendfile on;
  root .;
  {http}
  server {{
    listen {address};
    {server}
  }}
}}
"""


class Nginx:
    """One process, which serves the files in `root`."""

    def __init__(self, server, http=""):
        self._folder = tempfile.TemporaryDirectory()
        self.root = Path(self._folder.name)
        self.process = None
        with peers.Upstream() as unused:
            self.address = unused.address
        self._command = [NGINX, "-p", self.root, "-c", "nginx.conf"]
        module = BUILD / "lib" / "ngx_http_escpipe_module.so"
        (self.root / "nginx.conf").write_text(
            CONFIGURATION.format(module=module, address=self.address, server=server, http=http)
        )

    def check(self):
        return subprocess.run([*self._command, "-t"], capture_output=True, text=True)

    def start(self):
        self.process = subprocess.Popen(self._command)
        # nginx writes this file once it listens.
        wait_until(lambda: (self.root / "nginx.pid").exists() or self.process.poll() is not None)

    def log(self):
        return (self.root / "error.log").read_text()

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        self._folder.cleanup()
