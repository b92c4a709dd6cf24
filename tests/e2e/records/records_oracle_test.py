"""Random records, checked with Python's own json, csv and xml modules."""

import csv
import html
import io
import json
import random
import re
import unittest
from urllib.parse import quote, unquote
from xml.etree import ElementTree

from e2e.support import CommandTest

PIECES = [
    *"ab1 ,;\t\"'\\/[]{}=-é日😀\n\r\x01",
    *("%41", "%22", "%2C", "%3B", "%09", "%0A", "%0D", "%5C", "%20", "%5B", "%3D", "%E6%97%A5"),
    *("&quot;", "&amp;", "&#10;", "&#9;", "&bsol;", "&eacute;", "&comma;"),
]
PIPELINES = {
    "url-decode": unquote,
    "html-decode": html.unescape,
    "url-decode | url-encode:set=rfc3986": lambda text: quote(unquote(text), safe=""),
}


def deep(function, value):
    if isinstance(value, dict):
        return {key: deep(function, each) for key, each in value.items()}
    if isinstance(value, list):
        return [deep(function, each) for each in value]
    return function(value) if isinstance(value, str) else value


class RecordsOracleTest(CommandTest):
    def setUp(self):
        super().setUp()
        self.random = random.Random(1)

    def text(self, without=""):
        pieces = [piece for piece in PIECES if piece not in without]
        return "".join(self.random.choices(pieces, k=self.random.choice([0, 1, 3, 10, 100])))

    def json_value(self, depth=0):
        size = self.random.randrange(4)
        match self.random.randrange(2 if depth == 3 else 4):
            case 0:
                return self.random.choice(
                    [None, True, -1.5e-300, 10**30, float("inf"), float("-inf")]
                )
            case 1:
                return self.text()
            case 2:
                return [self.json_value(depth + 1) for _ in range(size)]
        return {self.text(): self.json_value(depth + 1) for _ in range(size)}

    def test_jsonl(self):
        records = [{"a": self.json_value(), "b": self.json_value()} for _ in range(500)]
        data = "\n".join(json.dumps(r, ensure_ascii=self.random.random() < 0.5) for r in records)
        for pipeline, function in PIPELINES.items():
            with self.subTest(pipeline):
                lines = self.output("-F", "jsonl", "-f", ".b", pipeline, stdin=data).split(b"\n")
                for line, record in zip(lines, records, strict=True):
                    self.assertEqual(json.loads(line), record | {"b": deep(function, record["b"])})

    def test_json(self):
        records = [{"a": self.json_value(), "b": self.json_value()} for _ in range(500)]
        for layout in {}, {"indent": 2, "ensure_ascii": False}, {"separators": (",", ":")}:
            data = json.dumps(records, **layout)
            for pipeline, function in PIPELINES.items():
                with self.subTest(pipeline, **layout):
                    out = self.output("-F", "json", "-f", ".[].b", pipeline, stdin=data)
                    expected = [record | {"b": deep(function, record["b"])} for record in records]
                    self.assertEqual(json.loads(out), expected)

    def test_json_is_refused_when_python_refuses_it(self):
        document = '[{"a": [1.5, "x\\"]"]}, NaN, "", {}]'
        for at in range(len(document)):
            damaged = document[:at] + document[at + 1 :]
            try:
                json.loads(damaged)
                status = 0
            except ValueError:
                status = 1
            with self.subTest(damaged):
                self.escpipe("-F", "json", "url-decode", stdin=damaged, status=status)

    def xml_text(self, quote=""):
        """Text as a document may spell it."""
        text = "x" + self.text(without="\x01") + self.random.choice(["", "%5D%5D%3E", "<>"])
        if not quote and self.random.random() < 0.3:
            return "<![CDATA[" + text.replace("]]>", "]]]]><![CDATA[>") + "]]>"
        spellings = "&#{};", "&#x{:X};"
        return "".join(
            self.random.choice(spellings).format(ord(c))
            if c in "<>&" + quote or self.random.random() < 0.1
            else c
            for c in text
        )

    def xml_element(self, depth=0):
        name = self.random.choice("ab")
        attributes = "".join(f" {k}={q}{self.xml_text(q)}{q}" for k, q in ("k'", 'j"'))
        children = (self.xml_element(depth + 1) for _ in range(self.random.randrange(4 - depth)))
        content = self.xml_text() + "".join(child + self.xml_text() for child in children)
        return f"<{name}{attributes}>{content}</{name}>"

    def test_xml(self):
        data = "<r>" + "<!-- <b>%41</b> -->".join(self.xml_element() for _ in range(100)) + "</r>"
        for pipeline, function in PIPELINES.items():
            expected = ElementTree.fromstring(data)
            for element in expected.iter("b"):
                element.text = function(element.text)
                for child in element:
                    child.tail = function(child.tail)
            for element in expected.iter("a"):
                element.set("k", function(element.get("k")))
                element.set("j", function(element.get("j")))
            with self.subTest(pipeline):
                out = self.output("-F", "xml", "-f", "b", "-f", "a/@*", pipeline, stdin=data)
                for got, right in zip(
                    ElementTree.fromstring(out).iter(), expected.iter(), strict=True
                ):
                    self.assertEqual(
                        (got.tag, got.attrib, got.text, got.tail),
                        (right.tag, right.attrib, right.text, right.tail),
                    )

    def test_csv(self):
        rows = [[self.text() for _ in range(3)] for _ in range(500)]
        styles = (",", csv.QUOTE_MINIMAL), (";", csv.QUOTE_ALL), ("\t", csv.QUOTE_MINIMAL)
        for delimiter, quoting in styles:
            data = io.StringIO()
            csv.writer(data, delimiter=delimiter, quoting=quoting).writerows(["abc", *rows])
            for pipeline, function in PIPELINES.items():
                with self.subTest(pipeline, delimiter=delimiter):
                    options = "-F", "csv", "-f", "b", "--allow-formulas"
                    out = self.output(*options, pipeline, stdin=data.getvalue()).decode()
                    lines = io.StringIO(out, newline="")
                    header, *read = csv.reader(lines, delimiter=delimiter, strict=True)
                    self.assertEqual(header, ["a", "b", "c"])
                    for row, (a, b, c) in zip(read, rows, strict=True):
                        self.assertEqual(row, [a, function(b), c])

    def test_tsv(self):
        rows = [[self.text(without="\t\r\n") for _ in range(3)] for _ in range(500)]
        data = "\n".join("\t".join(row) for row in rows)
        out = self.output("-F", "tsv", "-f", "2", "--allow-formulas", "url-decode", stdin=data)
        for line, (a, b, c) in zip(out.decode().split("\n"), rows, strict=True):
            self.assertEqual(line.split("\t"), [a, unquote(re.sub("%(0[9AD])", r"%25\1", b)), c])

    def test_log(self):
        def decoded(text):
            return unquote(re.sub("%(0[9AD]|2[02]|5[BC])", r"%25\1", text))

        def line(bare, quoted):
            return f'x{bare} [1/Jan/2024:00:00:00 +0000] "{quoted}" 200\n'

        fields = [
            (self.text(without=" \r\n"), re.sub(r'["\\]', r"\\\g<0>", self.text(without="\r\n")))
            for _ in range(500)
        ]
        data = "".join(line(bare, quoted) for bare, quoted in fields)
        out = self.output("-F", "log", "-f", "1", "-f", "3", "url-decode", stdin=data).decode()
        for got, (bare, quoted) in zip(re.findall(".*\n", out), fields, strict=True):
            self.assertEqual(got, line(decoded(bare), decoded(quoted)))


if __name__ == "__main__":
    unittest.main()
