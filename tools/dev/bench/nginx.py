#!/usr/bin/env python3
"""Races the nginx module under wrk, against one sub_filter and against no filter at all."""

import contextlib
import html
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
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
  upstream origin {{ server {host}:{origin}; keepalive 16; }}
  server {{
    listen {host}:{port};
    location /escpipe/ {{ alias ./; escpipe html-decode; }}
    location /sub_filter/ {{ alias ./; sub_filter "&amp;" "&"; sub_filter_once off; }}
    location /labelled/ {{ alias ./; charset shift_jis; }}
    location /declared/ {{ alias ./; }}
    proxy_http_version 1.1;
    proxy_set_header Connection "";
    proxy_buffers 16 16k;
    location /unfiltered/ {{ proxy_pass http://origin/; }}
    location /gateway/ {{
      escpipe to-utf8;
      escpipe_request "url-normalize:to=shift_jis";
      proxy_pass http://origin/;
    }}
  }}
}}
"""


def requests_per_second(url: str) -> float:
    report = subprocess.check_output(["wrk", "-t1", "-c8", "-d1s", url], text=True)
    rate = re.search(r"Requests/sec:\s*([\d.]+)", report)
    if not rate or "Non-2xx" in report or "Socket errors" in report:
        raise RuntimeError(report)
    return float(rate[1])


def race(title: str, size: int, urls: list[str], rounds: int, floor: float) -> None:
    laps = [[requests_per_second(url) for url in urls] for _ in range(rounds)]
    ours, theirs = (max(rates) for rates in zip(*laps, strict=True))
    print_ratio(f"{title}, {size >> 10} KiB pages", size, 1 / ours, 1 / theirs, floor)


def race_sub_filter(site: str, page: Path, rounds: int) -> None:
    urls = [f"{site}/{name}/{page.name}" for name in ("escpipe", "sub_filter")]
    race("html-decode against one sub_filter", page.stat().st_size, urls, rounds, floor=1)


def race_unfiltered(site: str, page: Path, rounds: int) -> None:
    for how in ("labelled", "declared"):
        urls = [f"{site}/{name}/{how}/{page.name}" for name in ("gateway", "unfiltered")]
        title = f"the gateway against no filter, Shift_JIS {how}"
        race(title, page.stat().st_size, urls, rounds, floor=0.33)


def shift_jis_page(text: str, size: int) -> bytes:
    """Each line of the text is a paragraph."""
    paragraphs = "".join(f"<p>{html.escape(line)}</p>\n" for line in text[:size].splitlines())
    page = f'<meta charset="shift_jis">\n{paragraphs}'.encode("cp932", "ignore")
    return page[: page.rindex(b"\n", 0, size + 100)]


@contextlib.contextmanager
def nginx(module: Path, port: int, origin: int) -> Iterator[tuple[Path, int]]:
    """Runs one, and gives the folder that it serves and its process id."""
    with tempfile.TemporaryDirectory() as folder:
        root = Path(folder)
        settings = CONFIGURATION.format(module=module, host=HOST, port=port, origin=origin)
        (root / "nginx.conf").write_text(settings)
        with running(["nginx", "-p", root, "-c", "nginx.conf"], port) as pid:
            yield root, pid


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
    japanese = (arguments.corpus / "ja").read_text()
    port, origin = free_port(), free_port()
    site = f"http://{HOST}:{port}"
    with nginx(module, port, origin) as (root, pid), nginx(module, origin, origin) as (pages, _):
        weigh_stalled_reader(site, repeat_to_size(crawl, 200 * MIB, root / "large"), pid)
        for size in PAGE_SIZES:
            (root / "page").write_bytes(crawl[:size])
            race_sub_filter(site, root / "page", arguments.rounds)
        for size in PAGE_SIZES[:2]:
            (pages / "page").write_bytes(shift_jis_page(japanese, size))
            race_unfiltered(site, pages / "page", arguments.rounds)


if __name__ == "__main__":
    main()
