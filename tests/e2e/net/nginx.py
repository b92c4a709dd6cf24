"""A private nginx with the module loaded."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from e2e.net import peers
from e2e.net.http_case import HttpCase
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
  types {{
    text/html html; text/plain txt; video/mp4 mp4; text/css css; application/javascript js;
    application/json json; text/csv csv;
  }}
  sendfile on;
  root .;
  {http}
  server {{
    listen {address};
    listen unix:{root}/http2 http2;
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
            CONFIGURATION.format(
                module=module, address=self.address, root=self.root, server=server, http=http
            )
        )

    def check(self):
        return subprocess.run([*self._command, "-t"], capture_output=True, text=True)

    def start(self):
        self.process = subprocess.Popen(self._command)
        # nginx writes this file once it listens.
        wait_until(lambda: (self.root / "nginx.pid").exists() or self.process.poll() is not None)

    def over_http2(self, path, *options):
        """Starts curl, which prints the response's headers and body."""
        curl = ["curl", "-qsi", "--noproxy", "*", "--http2-prior-knowledge", "--unix-socket"]
        command = [*curl, self.root / "http2", *options, f"http://localhost{path}"]
        return subprocess.Popen(command, stdout=subprocess.PIPE)

    def log(self):
        return (self.root / "error.log").read_text()

    def close(self):
        if self.process:
            self.process.kill()
            self.process.wait()
        self._folder.cleanup()


class NginxCase(HttpCase):
    def nginx(self, server, files=None, http=""):
        nginx = self.closing(Nginx(server, http))
        for name, content in (files or {}).items():
            (nginx.root / name).write_bytes(content)
        nginx.start()
        self.addCleanup(self.assert_healthy, nginx)
        return nginx

    def assert_healthy(self, nginx):
        self.assertNotRegex(nginx.log(), r"\[(alert|crit|emerg)\]")
        self.assertIsNone(nginx.process.poll())

    def proxy(self, pipeline, directives="proxy_buffering off;", http=""):
        upstream = self.upstream()
        location = f'escpipe "{pipeline}"; {directives} proxy_pass http://{upstream.address};'
        return self.nginx(f"location / {{ {location} }}", http=http), upstream
