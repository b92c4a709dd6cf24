"""Who races, and how each is started."""

import subprocess
import sys
from dataclasses import dataclass, field
from pathlib import Path

from events import Event

RUNNERS = Path(__file__).parent / "runners"
URL = frozenset({"url-decode", "url-encode"})
HTML = frozenset({"html-decode", "html-encode"})
CHUNK_SIZE = 1460

ESCPIPE = "escpipe"
CHUNKED = "escpipe in chunks"
MEMCPY = "memcpy"


@dataclass(frozen=True)
class Entrant:
    name: str
    command: list[str | Path]
    filters: frozenset[str] = URL | HTML
    environment: dict[str, str] = field(default_factory=dict)
    bulk_only: bool = False
    # By filter: why it may reject an input, or differ from the standard.
    caveats: dict[str, str] = field(default_factory=dict)

    def enters(self, event: Event) -> bool:
        return self.filters.issuperset(event.filters) and (event.is_bulk or not self.bulk_only)


def escpipe_entrants(native: Path) -> list[Entrant]:
    return [
        Entrant(ESCPIPE, [native, "escpipe"]),
        Entrant(CHUNKED, [native, "escpipe", str(CHUNK_SIZE)], bulk_only=True),
        Entrant(MEMCPY, [native, "memcpy"], bulk_only=True),
    ]


def kernel_entrants(native: Path) -> list[Entrant]:
    return [
        Entrant(name, [native, "escpipe"], environment={"ESCPIPE_KERNEL": name}, bulk_only=True)
        for name in subprocess.check_output([native, "kernels"], text=True).split()
    ]


def peer_entrants(native: Path) -> list[Entrant]:
    plus = "reads `+` as a space"
    return [
        Entrant(
            "PHP",
            ["php", RUNNERS / "php.php"],
            # PHP's own heap maps and unmaps every large string, which halves its rate.
            environment={"USE_ZEND_ALLOC": "0"},
            caveats={"html-decode": "needs the `;`, and leaves some numbers encoded"},
        ),
        Entrant(
            ".NET",
            ["pwsh", "-NoProfile", "-File", RUNNERS / "dotnet.ps1"],
            # A few long calls never reach the optimising compiler, so start there.
            environment={
                "DOTNET_TieredCompilation": "0",
                "DOTNET_ReadyToRun": "0",
                "DOTNET_GCRetainVM": "1",
                "DOTNET_gcConcurrent": "0",
            },
            caveats={"url-decode": plus, "html-decode": "knows HTML 4's names only"},
        ),
        Entrant(
            "Ruby",
            ["ruby", RUNNERS / "ruby.rb"],
            caveats={"url-decode": plus, "html-decode": "knows five names only"},
        ),
        Entrant("entities", ["node", RUNNERS / "entities.mjs"], HTML),
        Entrant(
            "Python",
            [sys.executable, RUNNERS / "standard_library.py"],
            caveats={
                "url-decode": "replaces invalid UTF-8 in a chain",
                "html-decode": "drops references to controls and noncharacters",
            },
        ),
        Entrant(
            "Boost.URL",
            [native, "boost"],
            URL,
            caveats={"url-decode": "rejects a value with a malformed `%`"},
        ),
        Entrant("libcurl", [native, "curl"], URL, caveats={"url-encode": "rejects over 8 MB"}),
    ]
