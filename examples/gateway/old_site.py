"""old_site.py PORT: a site that knows only Shift_JIS. It serves site/, a search and an upload."""

import csv
import hashlib
import html
import http.server
import sys
import urllib.parse
from pathlib import Path

SITE = Path(__file__).with_name("site")
CHARSET = "cp932"
SHOWN_BYTES = 4096


class OldSite(http.server.SimpleHTTPRequestHandler):
    def do_GET(self) -> None:
        path, _, query = self.path.partition("?")
        if path != "/search":
            return super().do_GET()
        word = urllib.parse.parse_qs(query, encoding=CHARSET).get("q", [""])[0]
        _, *shops = csv.reader((SITE / "shops.csv").read_text(CHARSET).splitlines())
        found = "、".join(name for name, town in shops if word in name or word in town)
        self.send_result(f"「{word}」の検索結果: {found or 'なし'}", query.encode("latin-1"))

    def do_POST(self) -> None:
        body = self.rfile.read(int(self.headers["Content-Length"]))
        # Browsers make up a boundary each time.
        body = body.replace((self.headers.get_boundary() or "BOUNDARY").encode(), b"BOUNDARY")
        self.send_result(f"受け取りました。SHA-256: {hashlib.sha256(body).hexdigest()}", body)

    def send_result(self, message: str, received: bytes) -> None:
        shown = received[:SHOWN_BYTES].decode(CHARSET, "backslashreplace")
        page = (SITE / "result.html").read_text(CHARSET)
        page = page.format(message=html.escape(message), received=html.escape(shown))
        self.send_response(200)
        self.send_header("Content-Type", "text/html; charset=Shift_JIS")
        self.end_headers()
        self.wfile.write(page.encode(CHARSET, "xmlcharrefreplace"))


if __name__ == "__main__":
    http.server.ThreadingHTTPServer(
        ("127.0.0.1", int(sys.argv[1])), lambda *client: OldSite(*client, directory=str(SITE))
    ).serve_forever()
