"""What is raced."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Event:
    pipeline: str
    corpus: str
    # What one call gets: the whole corpus, or one of its lines.
    unit: Literal["whole", "lines"] = "whole"
    # escpipe's rate over the fastest peer's should be at least this.
    target: float | None = None

    @property
    def filters(self) -> list[str]:
        return self.pipeline.split(" | ")

    @property
    def is_bulk(self) -> bool:
        return self.unit == "whole" and len(self.filters) == 1


EVENTS = [
    Event("url-decode", "crawl", target=5),
    Event("url-decode", "urls", target=5),
    Event("url-decode", "percent-ja", target=4),
    Event("url-decode", "worst-percent", target=5),
    Event("url-encode", "urls", target=5),
    Event("url-encode", "ja", target=5),
    Event("html-decode", "crawl", target=1.2),
    Event("html-decode", "named", target=3),
    Event("html-decode", "hex", target=4),
    Event("html-decode", "decimal", target=4),
    Event("html-decode", "worst-names", target=1.2),
    Event("html-decode", "worst-ampersand"),
    Event("html-decode", "worst-prefix"),
    Event("html-encode", "crawl", target=3),
    Event("url-decode", "urls", "lines", target=1),
    Event("url-encode", "urls", "lines", target=1),
    Event("html-decode", "urls", "lines"),
    Event("html-encode", "urls", "lines"),
    Event("html-decode | html-decode | url-decode", "named"),
    Event("url-decode | html-encode | url-encode", "percent-ja"),
]
