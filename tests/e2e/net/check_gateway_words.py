"""check_gateway_words.py JAPANESE_TEXT: its words reach an old site rightly through nginx, whether
a link has them in UTF-8 or in the site's charset already."""

import sys
import unittest
import urllib.parse
from pathlib import Path

from e2e.command.check_words import CODECS, words_of
from e2e.net.nginx_request_test import RequestCase

WORDS_PER_REQUEST = 80


class Words(RequestCase):
    def arriving(self, nginx, words, codec):
        """Each word's bytes at the upstream, which must be the same in a query and in a form."""
        for start in range(0, len(words), WORDS_PER_REQUEST):
            fields = [("q", word) for word in words[start : start + WORDS_PER_REQUEST]]
            query = urllib.parse.urlencode(fields, encoding=codec)
            target, _, form = self.relayed(nginx, f"/?{query}", query.encode())
            self.assertEqual(target, b"/?" + form)
            yield from (urllib.parse.unquote_to_bytes(field[2:]) for field in form.split(b"&"))

    def test_words_arrive_in_the_charset_of_the_site(self):
        for label, codec in CODECS.items():
            nginx = self.gateway(f"escpipe_request url-normalize:to={label};")
            words = words_of(self.text, codec)
            self.assertGreater(len(words), 1000)
            for sent_as, most_wrong in (("utf-8", 0), (codec, len(words) // 1000)):
                pairs = zip(words, self.arriving(nginx, words, sent_as), strict=True)
                wrong = [word for word, got in pairs if got.decode(codec, "replace") != word]
                print(f"to={label}, sent as {sent_as}: {len(wrong)} of {len(words)} are wrong")
                self.assertLessEqual(len(wrong), most_wrong, wrong[:20])


if __name__ == "__main__":
    Words.text = Path(sys.argv.pop(1)).read_text()
    unittest.main()
