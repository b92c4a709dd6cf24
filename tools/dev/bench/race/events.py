"""What is raced."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Event:
    pipeline: str
    corpus: str
    # What one call gets: the whole corpus, or one of its lines.
    unit: Literal["whole", "lines"] = "whole"
    # How many times the corpus is repeated.
    copies: int = 1

    @property
    def input_name(self) -> str:
        return self.corpus if self.copies == 1 else f"{self.corpus} × {self.copies}"

    @property
    def filters(self) -> list[str]:
        return self.pipeline.split(" | ")

    @property
    def is_bulk(self) -> bool:
        return self.unit == "whole" and len(self.filters) == 1


EVENTS = [
    Event("url-decode", "crawl"),
    Event("url-decode", "crawl", copies=16),  # far larger than the cache
    Event("url-decode", "urls"),
    Event("url-decode", "percent-ja"),
    Event("url-decode", "worst-percent"),
    Event("url-encode", "urls"),
    Event("url-encode", "ja"),
    Event("html-decode", "crawl"),
    Event("html-decode", "named"),
    Event("html-decode", "hex"),
    Event("html-decode", "decimal"),
    Event("html-decode", "worst-names"),
    Event("html-decode", "worst-ampersand"),
    Event("html-decode", "worst-prefix"),
    Event("html-encode", "crawl"),
    Event("url-decode", "urls", "lines"),
    Event("url-encode", "urls", "lines"),
    Event("html-decode", "urls", "lines"),
    Event("html-encode", "urls", "lines"),
    Event("html-decode | html-decode | url-decode", "named"),
    Event("url-decode | html-encode | url-encode", "percent-ja"),
]
