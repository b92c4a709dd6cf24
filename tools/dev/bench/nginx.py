#!/usr/bin/env python3
"""Races the nginx module against one sub_filter under wrk, and weighs a stalled reader."""

import re
import subprocess
import tempfile
import time
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from loopback import HOST, free_port, peak_mib, print_memory, running
from timing import MIB, argument_parser, print_ratio, repeat_to_size

PAGE_SIZES = (4 << 10, 100 << 10, 4 * MIB)

CONFIGURATION = """
load_module "{module}";
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
  access_log off;
  client_body_temp_path temp; proxy_temp_path temp; fastcgi_temp_path temp;
  uwsgi_temp_path temp; scgi_temp_path temp;
  default_type text/html;
  sendfile on;
  server {{
    listen {host}:{port};
    location /escpipe/ {{ alias ./; escpipe html-decode; }}
    location /sub_filter/ {{ alias ./; sub_filter "&amp;" "&"; sub_filter_once off; }}
  }}
}}
"""


def requests_per_second(url: str) -> float:
    report = subprocess.check_output(["wrk", "-t1", "-c8", "-d1s", url], text=True)
    rate = re.search(r"Requests/sec:\s*([\d.]+)", report)
    if not rate or "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    return float(rate[1])


def race_sub_filter(site: str, page: Path, rounds: int) -> None:
    laps = [
        [requests_per_second(f"{site}/{name}/{page.name}") for name in ("escpipe", "sub_filter")]
        for _ in range(rounds)
    ]
    ours, theirs = (max(rates) for rates in zip(*laps, strict=True))
    size = page.stat().st_size
    title = f"html-decode against one sub_filter, {size >> 10} KiB pages"
    print_ratio(title, size, 1 / ours, 1 / theirs, floor=1)


def weigh_stalled_reader(site: str, page: Path, pid: int) -> None:
    before = peak_mib(pid)
    with build_opener(ProxyHandler({})).open(f"{site}/escpipe/{page.name}"):
        time.sleep(1)
        print_memory("a stalled reader of 200 MiB adds", peak_mib(pid) - before, 16)


def main() -> None:
    parser = argument_parser(__doc__)
    parser.set_defaults(rounds=3)
    arguments = parser.parse_args()
    module = arguments.escpipe.resolve().parents[1] / "lib/ngx_http_escpipe_module.so"
    crawl = (arguments.corpus / "crawl").read_bytes()
    port = free_port()
    site = f"http://{HOST}:{port}"
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        (root / "nginx.conf").write_text(CONFIGURATION.format(module=module, host=HOST, port=port))
        with running(["nginx", "-p", root, "-c", "nginx.conf"], port) as pid:
            weigh_stalled_reader(site, repeat_to_size(crawl, 200 * MIB, root / "large"), pid)
            for size in PAGE_SIZES:
                (root / "page").write_bytes(crawl[:size])
                race_sub_filter(site, root / "page", arguments.rounds)


if __name__ == "__main__":
    main()
