"""An entrant's process, which stays up for the whole race.

It speaks in lines on its standard streams, and begins with its version. To

    PIPELINE <tab> whole|lines <tab> INPUT <tab> OUTPUT

it loads INPUT into its own kind of string, filters it, writes the results to OUTPUT with a line
feed between them, and answers `ready` or `rejected`. To an empty line it filters the same values
again, in memory, and answers with the seconds that took.
"""

import os
import subprocess
from pathlib import Path

from entrants import Entrant

# Most peers allocate their result. Keeping freed memory spares them the page faults, which escpipe
# does not pay for a buffer that it is handed again.
KEEP_FREED_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(1 << 30)}


class Runner:
    def __init__(self, entrant: Entrant) -> None:
        """Raises OSError if the entrant is not installed."""
        self.entrant = entrant
        self._process = subprocess.Popen(
            entrant.command,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | KEEP_FREED_MEMORY | entrant.environment,
            text=True,
        )
        self.version = self._answer()

    def load(self, pipeline: str, unit: str, source: Path, target: Path) -> bool:
        """False if the input is rejected."""
        return self._ask(f"{pipeline}\t{unit}\t{source}\t{target}") == "ready"

    def time(self) -> float:
        return float(self._ask(""))

    def close(self) -> None:
        self._process.communicate()

    def _ask(self, request: str) -> str:
        print(request, file=self._process.stdin, flush=True)
        return self._answer()

    def _answer(self) -> str:
        assert self._process.stdout
        line: str = self._process.stdout.readline()
        if not line:
            raise OSError(f"{self.entrant.name} ended with status {self._process.wait()}")
        return line.strip()
