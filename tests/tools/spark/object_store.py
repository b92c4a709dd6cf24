"""A real S3 server on loopback."""

import itertools
import json
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

from pyarrow import fs


def free_ports(count):
    with ExitStack() as stack:
        sockets = [
            stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(count)
        ]
        return [each.getsockname()[1] for each in sockets]


class ObjectStore:
    KEY, SECRET, REGION = "test-key", "test-secret", "us-east-1"

    def __init__(self, folder):
        folder.mkdir()
        identity = {
            "name": "test",
            "credentials": [{"accessKey": self.KEY, "secretKey": self.SECRET}],
            "actions": ["Admin", "Read", "List", "Write"],
        }
        (folder / "s3.json").write_text(json.dumps({"identities": [identity]}))
        services = itertools.product(("s3", "master", "volume", "filer"), ("port", "port.grpc"))
        ports = dict(zip(map(".".join, services), free_ports(8), strict=True))
        self._endpoint = f"127.0.0.1:{ports['s3.port']}"
        self._numbers = itertools.count()
        self._server = subprocess.Popen(
            [Path(sys.executable).with_name("weed"), "server", "-s3", "-s3.config=s3.json"]
            + ["-dir=.", "-ip=127.0.0.1", "-ip.bind=127.0.0.1", "-master.telemetry=false"]
            + ["-s3.port.iceberg=0", "-volume.max=200", "-master.volumeSizeLimitMB=1024"]
            + [f"-{name}={port}" for name, port in ports.items()],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        self.filesystem = fs.S3FileSystem(
            access_key=self.KEY,
            secret_key=self.SECRET,
            region=self.REGION,
            scheme="http",
            endpoint_override=self._endpoint,
            allow_bucket_creation=True,
        )
        self._wait_until_it_stores()

    def _wait_until_it_stores(self):
        deadline = time.monotonic() + 120
        while True:
            try:
                return self.new_bucket({"ready": b"?"})
            except OSError:
                if time.monotonic() > deadline or self._server.poll() is not None:
                    self.stop()
                    raise
                time.sleep(0.2)

    def stop(self):
        self._server.kill()
        self._server.wait()

    def url(self, path):
        settings = f"scheme=http&region={self.REGION}&endpoint_override={self._endpoint}"
        return f"s3://{self.KEY}:{self.SECRET}@{path}?{settings}"

    def new_bucket(self, objects):
        bucket = f"bucket-{next(self._numbers)}"
        self.filesystem.create_dir(bucket)
        for name, data in objects.items():
            with self.filesystem.open_output_stream(f"{bucket}/{name}", compression=None) as stream:
                stream.write(data)
        return bucket

    def objects(self, folder):
        found = self.filesystem.get_file_info(fs.FileSelector(folder, True, recursive=True))
        paths = sorted(each.path for each in found if each.is_file)
        read = self.filesystem.open_input_file
        return {path.removeprefix(f"{folder}/"): read(path).read() for path in paths}
