"""examples/gateway, in a real browser. Needs Debian's chromium."""

import random
import subprocess
import unittest
import urllib.parse

from e2e.net import peers
from e2e.net.browser import Browser
from e2e.net.http_case import HttpCase
from e2e.support import PATIENCE, ROOT, wait_until

EXAMPLE = ROOT / "examples/gateway"


def is_listening(server):
    try:
        peers.connect(server.address).close()
    except ConnectionRefusedError:
        return False
    return True


class GatewayExample(HttpCase):
    def setUp(self):
        super().setUp()
        with peers.Upstream() as self.gateway, peers.Upstream() as self.site:
            command = [EXAMPLE / "run", str(self.gateway.port), str(self.site.port)]
        log = self.closing((self.folder / "log").open("w"))
        example = subprocess.Popen(command, stdout=log, stderr=log)
        self.addCleanup(self.assert_stops, example)
        wait_until(
            lambda: (
                example.poll() is not None
                or (is_listening(self.gateway) and is_listening(self.site))
            )
        )

    def assert_stops(self, example):
        example.terminate()
        log = (self.folder / "log").read_text()
        self.assertEqual(example.wait(PATIENCE), 0, log)
        self.assertNotRegex(log, r"\[(error|crit|alert|emerg)\]")
        self.assertFalse(is_listening(self.gateway) or is_listening(self.site))

    def visit(self, browser, server):
        """Uses all of the site. Returns the pages' charset, and what was seen and sent."""
        home = f"http://{server.address}/"
        browser.open(f"{home}about.html")
        seen = {"about": browser.evaluate("document.body.innerText")}
        browser.open(home)
        charset = browser.evaluate("document.characterSet")
        seen["style"] = browser.evaluate(
            "getComputedStyle(document.querySelector('h1'), '::before').content"
        )
        seen["script"] = browser.evaluate("notice.textContent")
        photo = self.write("予定表 ソ.txt", "テスト".encode() + random.Random(1).randbytes(100_000))
        for name, action in {
            "escaped link": "escaped.click()",
            "literal link": "literal.click()",
            "search": "search.q.value = 'カフェ・ソ'; search.submit()",
            "odd search": "search.q.value = '①～ｶﾅ ☃&=+%41'; search.submit()",
            "upload": r"upload['感想'].value = '表示\n①～ｶﾅ ☃&=+%41'; upload.submit()",
        }.items():
            browser.open(home)
            browser.choose_file("[type=file]", photo)
            browser.leave_by(action)
            seen[name] = browser.evaluate("message.textContent")
            if name != "upload":  # Its message has the digest of all that was received.
                # In a query, a browser writes テ as %83e, and url-normalize as %83%65.
                query = browser.evaluate("received.textContent")
                seen[f"{name}'s bytes"] = urllib.parse.parse_qsl(query, encoding="latin-1")
        seen["upload's start"] = browser.evaluate("received.textContent")[:400]
        return charset, seen

    def test_browser_sees_and_sends_the_same_as_without_the_gateway(self):
        browser = self.closing(Browser())
        browser.start()
        old_charset, direct = self.visit(browser, self.site)
        new_charset, seen = self.visit(browser, self.gateway)
        self.assertEqual((old_charset, new_charset), ("Shift_JIS", "UTF-8"))
        self.assertEqual(seen, direct)
        self.assertEqual(seen["style"], '"【ソファ席あり】"')
        self.assertEqual(seen["script"], "本日も営業中。最新の予定表")
        self.assertEqual(seen["escaped link"], "「青森」の検索結果: 喫茶りんご")
        self.assertEqual(seen["search"], "「カフェ・ソ」の検索結果: カフェ・ソレイユ")
        self.assertIn('filename="予定表 ソ.txt"', seen["upload's start"])

    def test_download_stays_in_shift_jis(self):
        download = self.get(self.gateway, "/shops.csv").read()
        self.assertEqual(download, (EXAMPLE / "site/shops.csv").read_bytes())

    def test_recipe_of_the_manual_is_the_example(self):
        manual = (ROOT / "docs/proxies.md").read_text()
        self.assertIn(f"```nginx\n{(EXAMPLE / 'nginx.conf').read_text()}```", manual)


if __name__ == "__main__":
    unittest.main()
