"""What a reader sees of Markdown, according to cmark-gfm."""

import subprocess
from html.parser import HTMLParser
from urllib.parse import unquote

from e2e.support import PATIENCE

MARKS = {"a", "em", "strong", "del", "code", "sup", "sub"}
BLOCKS = {"blockquote", "ul", "ol", "li", "pre", "td", "th", *(f"h{n}" for n in range(1, 7))}
EDGES = {"p", "br", "hr", "table", "thead", "tbody", "tr"}


def render(markdown):
    command = ["cmark-gfm", "--unsafe", "-e", "table", "-e", "strikethrough"]
    result = subprocess.run(command, input=markdown, capture_output=True, timeout=PATIENCE)
    result.check_returncode()
    return result.stdout.decode()


class Reading(HTMLParser):
    """The words of well-formed HTML. Each character and image has its marks and its blocks."""

    def __init__(self, html):
        super().__init__()
        self.words, self.open, self.foreign = [[]], [], set()
        self.feed(html)
        self.close()
        self.words = [word for word in self.words if word]

    def add(self, what):
        blocks = ["td" if tag == "th" else tag for tag, _ in self.open if tag in BLOCKS]
        marks = {each for each in self.open if each[0] in MARKS and "pre" not in blocks}
        self.words[-1].append((what, sorted(marks), blocks))

    def handle_starttag(self, tag, attrs):
        values = dict(attrs)
        if tag == "img":
            self.add((unquote(values["src"]), values["alt"].split()))
        elif tag in MARKS | BLOCKS:
            self.open.append((tag, unquote(values.get("href", ""))))
        elif tag not in EDGES | {"span", "div"}:
            self.foreign.add(tag)
        if tag in BLOCKS | EDGES | {"div"}:
            self.words.append([])

    def handle_endtag(self, tag):
        if tag in MARKS | BLOCKS:
            self.open.pop()
        if tag in BLOCKS | EDGES | {"div"}:
            self.words.append([])

    def handle_data(self, data):
        for character in data:
            if character.isspace():
                self.words.append([])
            else:
                self.add(character)
