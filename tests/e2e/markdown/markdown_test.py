"""How html-markdown spells a page. markdown_rendering_test.py shows that it means the same."""

import json
import os
import unittest

from e2e.markdown.rendering import render
from e2e.support import CommandTest

MIB = 1 << 20


class MarkdownCase(CommandTest):
    def markdown(self, page, pipeline="html-markdown"):
        return self.output(pipeline, stdin=page).decode()

    def check(self, cases, pipeline="html-markdown"):
        for page, expected in cases.items():
            with self.subTest(page):
                self.assertEqual(self.markdown(page, pipeline), expected + "\n" * bool(expected))


class Spelling(MarkdownCase):
    def test_blocks(self):
        self.check(
            {
                "<title>t</title><p> <div><br></div>": "",
                "<h2>a<br>b</h2><div><p>c\n d</div><hr>e": "## a b\n\nc d\n\n---\n\ne",
                "a<br>b<br><br><br>c<br>": "a  \nb  \n\\\nc",
                "<blockquote>a<blockquote>b</blockquote>c": "> a\n>\n> > b\n>\n> c",
                "<h1>C #</h1><h1>C#</h1>": "# C \\#\n\n# C#",
            }
        )

    def test_lists(self):
        self.check(
            {
                "<ul><li><p>a<li>b<ol><li>c</ol><li><li>d": "- a\n- b\n  1. c\n- d",
                "<ol start=9><li>a<li><p>b<p>c<li>d": "9. a\n10. b\n\n    c\n\n11. d",
                "<ul><li>a</ul><ul><li>b</ul>": "- a\n\n<!-- -->\n\n- b",
                "<ul><li>a</li><ul><li>b</ul></ul>": "- a\n  - b",
                "<li>a<li>b": "- a\n- b",
                "<blockquote>" * 20 + "a": "> " * 16 + "a",
            }
        )

    def test_code(self):
        self.check(
            {
                "<pre><code class='x language-c'>*a*\n\n  b\n": "```c\n*a*\n\n  b\n```",
                "<pre class=lang-`>```<br><b>a</b>": "````\n```\na\n````",
                "<ul><li><pre>a\n\nb": "- ```\n  a\n\n  b\n  ```",
                "<kbd>a*</kbd> <tt>`b</tt>": "`a*` `` `b ``",
            }
        )

    def test_marks(self):
        self.check(
            {
                "a<i> b </i><b>c</b><strong>d<b>e</b></strong> <s>f</s>": "a *b* **cde** ~~f~~",
                "<b>a<p>b</b>c": "**a**\n\n**b**c",
                "x<sup>2</sup><i></i><sub>i</sub>": "x<sup>2</sup><sub>i</sub>",
                "は<b>「雨」</b>が<b>雪</b>": "は<strong>「雨」</strong>が**雪**",
            }
        )

    def test_links_and_images(self):
        self.check(
            {
                "<a href=' /a b(c)' title=t>d</a>": "[d](/a%20b(c))",
                "<a href=u><h2>a</h2><p>b</a>": "## [a](u)\n\n[b](u)",
                "a!<a href=u><img src=i alt='b\nc'></a>": "a\\![![b c](i)](u)",
                "<a>a</a> <a href='Java\nScript:x'>b</a><a href=u> </a>": "a b",
                "<img src=data:,x alt=*a*> <img alt=b>": "\\*a\\* b",
                f"<a href={'u' * 2049}>a</a> <a href={'u' * 2048}>b": f"a [b]({'u' * 2048})",
            }
        )
        self.check({"<a href=u>a</a><img src=i>": "a![](i)"}, "html-markdown:no-links")

    def test_tables(self):
        self.check(
            {
                "<table><tr><td>a<td>b|c<tr><td><p>d<p>e<caption>f": (
                    "f\n\n| a | b\\|c |\n| --- | --- |\n| d<br>e | |"
                ),
                "<table><tr><td rowspan=2>a<td colspan=2>b<tr><td>c<td>d": (
                    "| a | b | |\n| --- | --- | --- |\n| | c | d |"
                ),
                "<table><tr><td>a<td>b": "a\n\nb",
                "<h1><table><th>a<th>b": "# a\n\nb",
                "<table><th>a</th>b": "b\n\n| a |\n| --- |",
                "<table><tr><th>a<th>b<tr><td><h1>c</h1><td>d": "a\n\nb\n\n# c\n\nd",
            }
        )

    def test_text_that_needs_no_escape(self):
        texts = ["snake_case_name", "a * b * c", "C# #1", "[1] [a b]", "C:\\dir", "R&D 1 < 2 > 0"]
        texts += ["~5 km", "-1", "3.14", "a | b", "Hi!"]
        self.check({text: text for text in texts})

    def test_text_that_does(self):
        self.check(
            {
                "1. a<br>- b<br># c<br>&gt; d<br>==": "1\\. a  \n\\- b  \n\\# c  \n\\> d  \n\\==",
                "&lt;b&gt; &amp;lt; [a](b) `c`": "\\<b> \\&lt; [a\\](b) \\`c\\`",
                "[a]: b": "\\[a]: b",
                "_<sup>_</sup>": "\\_<sup>\\_</sup>",
            }
        )

    def test_a_part_of_the_page(self):
        page = "<nav>a</nav><ul><li>b<img src=i><li class=x>c</ul><noscript><p>d</noscript>"
        self.check({page: "- b"}, "html-markdown:only=ul,skip=img+.x")
        self.check({page: "d"}, "html-markdown:only=noscript")


class Records(MarkdownCase):
    def test_a_value_has_no_last_line_feed(self):
        line = self.output("html-markdown", "-F", "jsonl", stdin='{"a":"<h1>b</h1>c"}\n')
        self.assertEqual(json.loads(line), {"a": "# b\n\nc"})

    def test_a_line_stays_one(self):
        lines = self.output("html-markdown", "-l", stdin="<p>a<p><b>b\n<i>c\n")
        self.assertEqual(lines, b"a  **b**\n*c*\n")


class MoreThanIsHeld(MarkdownCase):
    """A block or table of some MiB is written a stretch at a time, and no seam shows."""

    def test_a_paragraph(self):
        text = "*word* [a](b) " * (MIB // 4)
        self.assertTrue(render(self.markdown(text).encode()) == f"<p>{text.strip()}</p>\n")

    def test_marks_go_on(self):
        word = "a" * MIB
        shown = render(self.markdown(f"<b>{word} {word} {word} {word}</b>").encode())
        joined = shown.replace("</strong> <strong>", " ").replace("</strong><strong>", "")
        self.assertTrue(joined == f"<p><strong>{word} {word} {word} {word}</strong></p>\n")

    def test_a_late_fence_does_not_end_code(self):
        code = ("a" * 63 + "\n") * (MIB // 16) + "```\n~~~\n&lt;script&gt;"
        shown = render(self.markdown("<pre>" + code).encode())
        self.assertTrue(
            shown.replace("</code></pre>\n<pre><code>", "") == f"<pre><code>{code}\n</code></pre>\n"
        )

    def test_the_seams_are_the_same_for_every_kernel(self):
        for start in "<p>", "<pre>", "<table><th>":
            page = (start + "雨 <b>é*</b>&amp;<a href=u>a b</a>" + "text " * 20).encode()
            page += page[len(start) :] * 40_000
            scalar = os.environ | {"ESCPIPE_KERNEL": "scalar"}
            self.assertTrue(
                self.output("html-markdown", stdin=page)
                == self.output("html-markdown", self.write("page", page), env=scalar)
            )

    def test_a_table(self):
        cell = "a" * 1000
        markdown = self.markdown("<table>" + f"<tr><td>{cell}<td>b" * 5000)
        row = f"| {cell} | b |\n"
        self.assertTrue(markdown == row + "| --- | --- |\n" + row * 4999)


if __name__ == "__main__":
    unittest.main()
