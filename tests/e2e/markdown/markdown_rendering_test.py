"""Random trees with hostile text render from their Markdown as they were.

ESCPIPE_TREES and ESCPIPE_SEED ask for a longer run, or another.
"""

import html
import json
import os
import random
import unittest

from e2e.markdown.rendering import Reading, render
from e2e.support import CommandTest

HOSTILE = [
    *"\\`*_~[]()<>&!#+-=|:.;^@\"'/?{}$",
    *["**", "***", "__", "___", "~~", "~~~", "``", "```", "---", "===", "##", "1.", "2)", "10"],
    *["- ", "+ ", "* ", "> ", "# ", " #", "1. ", "-|-", "|-|", "- -", "    ", "\t", "\n", "\r"],
    *["[a]", "[a]: b", "](u)", "![", "[^", "[ ] ", "<b>", "</p>", "<!--", "<?", "<script>"],
    *["<http://a>", "<1@a.b>", "&amp;", "&#35;", "amp;", "\\|", "\\\n", "a_b", "\v", "\f"],
    *["\xa0", "\u3000", "\ufeff", "é", "я", "雨", "「", "」", "。", "€", "😀", "“", "ก", "\x01"],
]
PLAIN = ["a", "b", "word", " "]
URLS = ["u", "/a b", "/a(b)", "/a)b(", "/<a>", "/\\", "/?a&amp;b", "/a|b", "/`", "/*_", "/]:", "#"]
MARKS = ["em", "strong", "em", "strong", "del", "code", "sup", "sub", "span"]


class Trees:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.pieces = PLAIN

    def some(self, make, most, least=1):
        return "".join(make() for _ in range(self.random.randint(least, most)))

    def text(self):
        pieces = self.some(lambda: self.random.choice(self.pieces), 3)
        return html.escape(pieces).replace("\r", "&#13;")

    def inline(self, depth, in_link=False):
        roll, url = self.random.random(), html.escape(self.random.choice(URLS))
        if depth == 0 or roll < 0.4:
            return self.text()
        if roll < 0.45:
            return "<br>"
        if roll < 0.55 and not in_link:
            return f'<a href="{url}">{self.some(lambda: self.inline(depth - 1, True), 3)}</a>'
        tag = self.random.choice(MARKS)
        # No code span can hold an image, nor in a link, the end of a label.
        if tag == "code":
            return f"<code>{self.text().replace(']', '')}</code>"
        if roll < 0.6:
            return f'<img src="{url}" alt="{self.text()}">'
        return f"<{tag}>{self.some(lambda: self.inline(depth - 1, in_link), 3)}</{tag}>"

    def line(self):
        return self.some(lambda: self.inline(3), 4)

    def table(self):
        def cell():
            paragraphs = self.some(lambda: f"<p>{self.line()}</p>", 2, least=0)
            return f"<td>{self.random.choice([self.line(), paragraphs])}</td>"

        head = f"<tr><th>{self.line()}</th></tr>"
        return f"<table>{head}{self.some(lambda: f'<tr>{self.some(cell, 3)}</tr>', 2)}</table>"

    def blocks(self, depth):
        return self.some(lambda: self.block(depth), 3)

    def block(self, depth):
        leaves = ["p", "p", "div", "h2", "pre", "hr", "table"]
        tag = self.random.choice(leaves + ["blockquote", "ul", "ol", "ul"] * depth)
        if tag == "hr":
            return "<hr>"
        if tag == "table":
            return self.table()
        if tag == "pre":
            return f"<pre>{self.some(self.text, 6)}</pre>"
        if tag == "blockquote":
            return f"<blockquote>{self.blocks(depth - 1)}</blockquote>"
        if tag in ("ul", "ol"):
            items = self.some(lambda: f"<li>{self.blocks(depth - 1)}</li>", 2, least=0)
            return f"<{tag} start={self.random.choice([0, 1, 1, 9, 999999999])}>{items}</{tag}>"
        return f"<{tag}>{self.line()}</{tag}>"

    def page(self):
        # Few kinds of piece meet each other often.
        self.pieces = self.random.sample(HOSTILE, 5) + self.random.sample(PLAIN, 2)
        return self.blocks(self.random.randint(0, 3))


class RenderingTest(CommandTest):
    def test_the_same_words_marks_and_blocks_and_nothing_else(self):
        trees = Trees(int(os.environ.get("ESCPIPE_SEED", "1")))
        pages = [trees.page() for _ in range(int(os.environ.get("ESCPIPE_TREES", "500")))]
        lines = "".join(json.dumps({"page": page}) + "\n" for page in pages)
        results = self.output("html-markdown", "-F", "jsonl", stdin=lines).splitlines()
        for page, result in zip(pages, results, strict=True):
            markdown = json.loads(result)["page"]
            shown = Reading(render(markdown.encode()))
            same = shown.words == Reading(page).words and not shown.foreign
            self.assertTrue(same, f"{page!r} became {markdown!r}")


if __name__ == "__main__":
    unittest.main()
