"""The job of `escpipe extract ARCHIVE`, done with lxml, for the benchmark.

It does less: it takes every record for a page in UTF-8, and writes the text as one line.
"""

import gzip
import json
import sys
from http.client import parse_headers

from lxml import etree, html

HEADERS = {"id": "WARC-Record-ID", "url": "WARC-Target-URI", "date": "WARC-Date"}


def main() -> None:
    parser = html.HTMLParser(encoding="utf-8")
    with gzip.open(sys.argv[1]) as archive:
        while archive.readline():
            head = parse_headers(archive)
            block = archive.read(int(head["Content-Length"]) + len(b"\r\n\r\n"))
            document = html.document_fromstring(block.partition(b"\r\n\r\n")[2], parser)
            page = {key: head[name] for key, name in HEADERS.items()}
            page["title"] = document.findtext(".//title")
            etree.strip_elements(document, "script", "style", "title", with_tail=False)
            page["text"] = " ".join(document.text_content().split())
            print(json.dumps(page, ensure_ascii=False))


if __name__ == "__main__":
    main()
