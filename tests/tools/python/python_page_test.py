import json
import sys
import threading
import unittest
from concurrent.futures import ThreadPoolExecutor

import escpipe
from e2e.support import PATIENCE, CommandTest

PAGE = '<html lang=ja><meta charset=sjis><title>表\n示</title><p>"本"<a href=../a rel=b>文</a>'
URL = "https://a.example/b/c"
FIELDS = [
    "url",
    "charset",
    "title",
    "text",
    "links",
    "html",
    "truncated",
    "markdown",
    "a=url-encode",
]


class Page(CommandTest):
    def test_equals_the_command(self):
        body = PAGE.encode("sjis")
        options = [f"-f{field}" for field in FIELDS]
        line = self.output("extract", *options, "--base-url", URL, stdin=body)
        for data in body, bytearray(body), memoryview(body):
            page = escpipe.page(data, FIELDS, url=URL)
            self.assertEqual(list(page.items()), list(json.loads(line).items()))
        self.assertEqual(page["links"], ["https://a.example/a"])

    def test_the_default_keys(self):
        expected = dict.fromkeys(["id", "url", "date", "title"]) | {"text": "a"}
        self.assertEqual(escpipe.page(b"<p>a"), expected)

    def test_the_header_names_the_charset_of_bytes_and_not_of_a_str(self):
        for header in "text/html; charset=koi8-r", b"text/html; charset=koi8-r":
            for data in b"\xd1", "я":
                self.assertEqual(escpipe.page(data, ["text"], content_type=header), {"text": "я"})
        self.assertEqual(escpipe.page(PAGE, ["title"]), {"title": "表 示"})

    def test_a_filter_guesses_as_a_page_does(self):
        text = "今日は天気がよいので、公園まで散歩に出かけました。"
        body = text.encode("euc_jp")
        self.assertEqual(escpipe.apply("to-utf8:fallback=auto", body), text.encode())
        self.assertEqual(escpipe.page(body, ["t=to-utf8:fallback=auto"]), {"t": text})

    def test_what_is_no_page(self):
        with self.assertRaisesRegex(escpipe.DataError, "PDF"):
            escpipe.page(b"%PDF-1.4")
        with self.assertRaisesRegex(escpipe.DataError, "media_type"):
            escpipe.page(b"{}", content_type="application/json")
        with self.assertRaisesRegex(escpipe.DataError, "'a': url-decode"):
            escpipe.page(b"%", ["a=url-decode:strict"])
        self.assertEqual(escpipe.page(b"%41", ["a=url-decode:strict"]), {"a": "A"})

    def test_mistakes(self):
        self.assertRaisesRegex(escpipe.UsageError, "mean 'text'", escpipe.page, b"", ["txet"])
        for arguments in (5,), (None,), (b"", "text"), (b"", [1]):
            self.assertRaises(TypeError, escpipe.page, *arguments)

    def test_threads_share_it(self):
        texts = [f"{number} " * 500 + "." for number in range(400)]
        with ThreadPoolExecutor(4) as threads:
            self.assertEqual([page["text"] for page in threads.map(escpipe.page, texts)], texts)

    def test_it_lets_go_of_the_gil(self):
        """With so long an interval, another thread runs only when this one lets it."""
        escpipe.page(b"")
        self.addCleanup(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(10 * PATIENCE)
        gate, has_run = threading.Lock(), []
        gate.acquire()
        other = threading.Thread(target=lambda: has_run.append(gate.acquire()))
        other.start()
        self.addCleanup(other.join)
        gate.release()
        self.assertTrue(any(escpipe.page(b"<p>a" * 1000) and has_run for _ in range(100_000)))


class ErrorPolicy(unittest.TestCase):
    def test_of_a_batch(self):
        values, strict = (
            ["%41", "%", None, b"%", "%41\ud800"],
            escpipe.Pipeline("url-decode:strict"),
        )
        self.assertEqual(strict.batch(values, on_error="keep"), ["A", *values[1:]])
        self.assertEqual(strict.batch(values, on_error="null"), ["A", None, None, None, None])
        self.assertRaises(escpipe.DataError, strict.batch, values, on_error="raise")
        self.assertRaises(escpipe.UsageError, strict.batch, [], on_error="skip")
        self.assertRaises(TypeError, strict.batch, [1], on_error="null")


if __name__ == "__main__":
    unittest.main()
